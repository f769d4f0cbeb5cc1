#include "bake/field/encode.hpp"

#include <hwy/cache_control.h>

#include <cstring>

#include "kernels/image/noise.hpp"
#include "kernels/image/quantise.hpp"

namespace flowbake {
namespace {

// Calls write(tile, offset in it, x, count) for each tile's stretch of a row.
template <typename Write>
void for_each_stretch(const Plane& plane, int y, const Write& write) {
  for (int x = 0; x < plane.width(); x += kTileSide) {
    write(plane.tile_at(x, y), Plane::offset_at(x, y), x, std::min(kTileSide, plane.width() - x));
  }
}

// A tile's stretch of a row. The processor cannot foresee reads from so many tiles in turn, so it is told of the next.
const float* stretch_of(const Plane& plane, int t, int offset) {
  const float* next = plane.view(t) + (offset + kTileSide) % kTileCells;
  for (const int x : {0, kTileSide / 2, kTileSide - 1}) hwy::Prefetch(next + x);
  return plane.view(t) + offset;
}

// Finer noise would alias, and would cost more to compress than the flow itself.
int lattice_size(double metres, double noise_metres, int texels) {
  constexpr int kLeastTexelsPerKnot = 24;
  return static_cast<int>(std::clamp<double>(metres / noise_metres, 4, std::max(4, texels / kLeastTexelsPerKnot)));
}

std::vector<float> cut_row(const std::vector<float>& row, const Cutout& cutout, int width) {
  std::vector<float> part(width + kTileSide);
  for (int x = 0; x < width; ++x) part[x] = row[cutout.column(x)];
  return part;
}

}  // namespace

Grid<Rgb> RgbRows::whole() const {
  Grid<Rgb> image(width, height);
  parallel_for(height, [&](int y) { write(y, image.row(y)); });
  return image;
}

RgbRows encode_flow(const FinishedField& finished, const Encoding& encoding) {
  const Water& water = finished.field.water;
  const Plane* red = &water.east;
  const Plane* green = &water.north;
  VelocityCoding coding{static_cast<float>(finished.max_speed), encoding.red_left ? -1.0F : 1.0F,
                        encoding.green_down ? -1.0F : 1.0F, encoding.layout == Layout::kDirectionSpeed};
  if (encoding.swap_red_green) {
    std::swap(red, green);
    std::swap(coding.red_sign, coding.green_sign);
  }
  std::array<Rgb, kTileSide> land{};
  land.fill({128, 128, 0});
  const auto write = [&water, red, green, coding, land](int y, Rgb* row) {
    for_each_stretch(water.wet, y, [&](int t, int offset, int x, int count) {
      if (!water.wet.tile(t) && !red->tile(t) && !green->tile(t)) {
        std::copy_n(land.begin(), count, row + x);
        return;
      }
      quantise_velocity(stretch_of(*red, t, offset), stretch_of(*green, t, offset), stretch_of(water.wet, t, offset),
                        coding, count, row[x].data());
    });
  };
  return {water.wet.width(), water.wet.height(), write};
}

RgbRows encode_aux(const FinishedField& finished, double noise_metres) {
  const Canvas& canvas = finished.field.canvas;
  const Plane& foam = finished.field.water.foam;
  const Cutout cutout = finished.cutout.value_or(Cutout{canvas});
  const Canvas& whole = cutout.whole;
  const TilingNoise noise(whole.width, whole.height, lattice_size(whole.size_in_metres().x, noise_metres, whole.width),
                          lattice_size(whole.size_in_metres().y, noise_metres, whole.height), 0);
  const auto write = [&finished, &canvas, &foam, cutout, noise](int y, Rgb* row) {
    std::vector<float> phase(cutout.whole.width + kTileSide);
    noise.row(cutout.row(y), phase.data());
    if (finished.cutout) phase = cut_row(phase, cutout, canvas.width);
    // The spline keeps to the middle of its range, and the phase wants all of it.
    for (float& value : phase) value = 0.5F + 1.4F * (value - 0.5F);
    for_each_stretch(foam, y, [&](int t, int offset, int x, int count) {
      quantise_channels(stretch_of(foam, t, offset), stretch_of(finished.bank_distance, t, offset), &phase[x],
                        static_cast<float>(1 / finished.max_bank_distance), count, row[x].data());
    });
  };
  return {canvas.width, canvas.height, write};
}

RgbRows encode_body(const FinishedField& finished) {
  constexpr float kMiddleDepth = 2;         // m; surface.glsl decodes it
  constexpr float kLeastCode = 1.0F / 255;  // 0 means that the depth is not known
  const Water& water = finished.field.water;
  const auto write = [&finished, &water](int y, Rgb* row) {
    std::memset(row, 0, sizeof(Rgb) * water.wet.width());
    for_each_stretch(water.wet, y, [&](int t, int offset, int x, int count) {
      if (!water.wet.tile(t)) return;
      const std::array<float, kTileSide> nothing{};
      std::array<float, kTileSide> depth{};
      const float* deep = stretch_of(water.depth, t, offset);
      const float* wet = stretch_of(water.wet, t, offset);
      for (int i = 0; i < kTileSide; ++i) {
        const float metres = deep[i] * wet[i];
        depth[i] = std::max(metres / (metres + kMiddleDepth), metres > 0 ? kLeastCode : 0);
      }
      quantise_channels(depth.data(), finished.freshness.view(t) + offset, nothing.data(), 1, count, row[x].data());
    });
  };
  return {water.wet.width(), water.wet.height(), write};
}

}  // namespace flowbake
