#include "bake/sources/sim_review.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "kernels/image/histogram.hpp"
#include "kernels/in_order.hpp"

namespace flowbake {
namespace {

float high_speed(const Water& water) {
  Histogram speeds;
  for (int t = 0; t < water.wet.tile_count(); ++t) {
    if (!water.wet.tile(t)) continue;
    const float* east = water.east.view(t);
    const float* north = water.north.view(t);
    for (int i = 0; i < kTileCells; ++i) speeds.add(std::sqrt(east[i] * east[i] + north[i] * north[i]));
  }
  return speeds.percentile(0.95);
}

}  // namespace

SimReview::SimReview(const SimCache& cache)
    : cache_(cache), speeds_(cache.layout().frames.size()), bad_voxels_(speeds_.size()) {}

Water SimReview::read(int frame) {
  SimFrame read = cache_.read(frame);
  speeds_[frame] = high_speed(read.water);
  bad_voxels_[frame] = read.bad_voxels;
  return std::move(read.water);
}

void SimReview::read_all(Log& log, const std::function<void(const Water&)>& take) {
  constexpr int kRoundsABatch = 4;  // threads wait for each other at its end
  const int count = static_cast<int>(speeds_.size());
  stream_in_order(
      count, frames_at_once(), kRoundsABatch * frames_at_once(), [&](int frame) { return read(frame); },
      [&](int frame, const Water& water) {
        take(water);
        log.progress((frame + 1.0) / count);
      });
}

bool SimReview::is_spike(int frame) const {
  constexpr int kReach = 4;
  constexpr float kSpikeRatio = 5;
  std::vector<float> around;
  for (int other = std::max(0, frame - kReach); other <= frame + kReach && other < std::ssize(speeds_); ++other) {
    if (other != frame && speeds_[other] > 0) around.push_back(speeds_[other]);
  }
  if (around.empty()) {
    // With nothing to compare: no fluid starts by crossing so many voxels a second.
    constexpr double kMostVoxels = 100;
    const SimLayout& layout = cache_.layout();
    return layout.from_blender && layout.frames[frame] <= 1 &&
           speeds_[frame] > kMostVoxels * layout.canvas.spacing().finest();
  }
  std::ranges::sort(around);
  return speeds_[frame] > kSpikeRatio * around[(around.size() - 1) / 2];
}

void SimReview::warn(Log& log) const {
  const std::vector<int>& numbers = cache_.layout().frames;
  const auto bad = std::ranges::find_if(bad_voxels_, [](int64_t count) { return count > 0; });
  if (bad != bad_voxels_.end()) {
    const auto frame = static_cast<int>(bad - bad_voxels_.begin());
    log.warn(fmt::format(
        "{}: frame {} has {} voxels that are NaN or infinite, of {} in all frames; they are left out. The simulation "
        "may have blown up: check it, or set frames.",
        cache_.file_of(frame), numbers[frame], *bad, std::reduce(bad, bad_voxels_.end())));
  }
  constexpr int kMostNamed = 5;
  for (int frame = 0, named = 0; frame < std::ssize(speeds_) && named < kMostNamed; ++frame) {
    if (!is_spike(frame)) continue;
    ++named;
    log.warn(
        fmt::format("{}: frame {} reaches {:.3g} m/s, which looks like a spike, as at a simulation's start. Set "
                    "frames to leave it out.",
                    cache_.file_of(frame), numbers[frame], speeds_[frame]));
  }
}

}  // namespace flowbake
