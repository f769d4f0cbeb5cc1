#include "bake/pipeline/frames.hpp"

#include <algorithm>

#include "bake/field/regrid.hpp"
#include "kernels/flow/water_mean.hpp"
#include "kernels/in_order.hpp"

namespace flowbake {
namespace {

double upper_quartile(std::vector<double> values) {
  std::ranges::sort(values);
  return values[(values.size() - 1) * 3 / 4];
}

}  // namespace

Frames frames_of_flipbook(const Frames& frames, const Flipbook& book) {
  Frames shown{frames.timeline, book.frame, {}};
  shown.timeline->numbers.resize(book.frames);
  // The first frames start as those that would follow the last, and fade into themselves.
  shown.solve = [solve = frames.solve, book](int frame) {
    FlowField field = solve(frame);
    if (frame < book.blended) {
      const double own = (frame + 1.0) / (book.blended + 1);
      WaterMean mean(field.canvas.width, field.canvas.height);
      mean.add(field.water, own);
      mean.add(solve(book.frames + frame).water, 1 - own);
      field.water = mean.blend();
    }
    field.water = regrid(std::move(field.water), field.canvas, book.frame);
    field.canvas = book.frame;
    return field;
  };
  return shown;
}

Pace measure_frames(const Frames& frames, const FinishSettings& settings, Log& log) {
  constexpr int kBatch = 128;
  constexpr double kSpikeRatio = 5;
  std::vector<double> speeds;
  std::vector<double> shears;
  stream_in_order(
      frames.count(), frames_at_once(), kBatch, [&](int frame) { return measure(frames.solve(frame), settings); },
      [&](int frame, const Pace& pace) {
        log.progress((frame + 1.0) / frames.count());
        if (!pace.moves) return;
        speeds.push_back(pace.max_speed);
        shears.push_back(pace.shear);
      });
  if (speeds.empty()) return {.max_speed = settings.max_speed.value_or(1)};
  std::erase_if(speeds, [limit = kSpikeRatio * upper_quartile(speeds)](double speed) { return speed > limit; });
  return {.max_speed = std::ranges::max(speeds), .shear = upper_quartile(shears), .moves = true};
}

}  // namespace flowbake
