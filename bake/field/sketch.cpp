#include "bake/field/sketch.hpp"

#include <algorithm>
#include <cmath>

namespace flowbake {
namespace {

constexpr int kLongestSide = 192;
constexpr double kSteps = 127;

struct Patch {
  Point velocity;
  double wet = 0;
};

char code_of(double share) { return static_cast<char>(std::lround(kSteps * share)); }
double share_of(char code) { return static_cast<int8_t>(code) / kSteps; }

std::vector<Patch> average(const Water& water, int width, int height) {
  const int columns = water.wet.width();
  const int rows = water.wet.height();
  std::vector<int> patch_of(columns);
  std::vector<int> patch_width(width);
  for (int x = 0; x < columns; ++x) ++patch_width[patch_of[x] = static_cast<int>(int64_t{x} * width / columns)];
  std::vector<Patch> patches(static_cast<size_t>(width) * height);
  parallel_for(height, [&](int row) {
    Patch* sums = &patches[static_cast<size_t>(row) * width];
    const int top = row * rows / height;
    const int bottom = (row + 1) * rows / height;
    for (int y = top; y < bottom; ++y) {
      for (int left = 0; left < columns; left += kTileSide) {
        const int t = water.wet.tile_at(left, y);
        for (int x = left; water.wet.tile(t) && x < std::min(columns, left + kTileSide); ++x) {
          const int i = Plane::offset_at(x, y);
          const float wet = water.wet.tile(t)[i];
          if (wet == 0) continue;
          Patch& sum = sums[patch_of[x]];
          sum = {sum.velocity + Point{water.east.view(t)[i], water.north.view(t)[i]} * wet, sum.wet + wet};
        }
      }
    }
    for (int x = 0; x < width; ++x) {
      if (sums[x].wet > 0)
        sums[x] = {sums[x].velocity * (1 / sums[x].wet), sums[x].wet / patch_width[x] / (bottom - top)};
    }
  });
  return patches;
}

Patch patch_at(const Sketch& sketch, Point map) {
  const Point cell = Canvas{sketch.width, sketch.height, sketch.bounds, {}}.to_cells(map);
  if (!(cell.x >= 0 && cell.y >= 0 && cell.x < sketch.width && cell.y < sketch.height)) return {};
  const char* codes = &sketch.cells[3 * (static_cast<size_t>(cell.y) * sketch.width + static_cast<size_t>(cell.x))];
  const Point root{share_of(codes[0]), share_of(codes[1])};
  return {root * (length(root) * sketch.top_speed), share_of(codes[2]) * share_of(codes[2])};
}

/// A brook that fills little of its patch still shows.
Rgb tinted(Rgb ground, Rgb tint, double share) {
  const double weight = std::min(1.0, 1.5 * std::sqrt(share));
  for (size_t i = 0; i < ground.size(); ++i)
    ground[i] = static_cast<uint8_t>(ground[i] + (tint[i] - ground[i]) * weight);
  return ground;
}

}  // namespace

Sketch sketch_of(const FlowField& field) {
  const Canvas& canvas = field.canvas;
  const int longer = std::max({canvas.width, canvas.height, kLongestSide});
  Sketch sketch{canvas.bounds, std::max(1, canvas.width * kLongestSide / longer),
                std::max(1, canvas.height * kLongestSide / longer), 0, ""};
  const std::vector<Patch> patches = average(field.water, sketch.width, sketch.height);
  for (const Patch& patch : patches) {
    if (patch.wet > 0) sketch.top_speed = std::max(sketch.top_speed, static_cast<float>(length(patch.velocity)));
  }
  sketch.cells.resize(3 * patches.size());
  for (size_t i = 0; i < patches.size(); ++i) {
    if (patches[i].wet == 0) continue;
    const double scale = std::sqrt(length(patches[i].velocity) * sketch.top_speed);
    sketch.cells[3 * i] = code_of(scale > 0 ? patches[i].velocity.x / scale : 0);
    sketch.cells[3 * i + 1] = code_of(scale > 0 ? patches[i].velocity.y / scale : 0);
    sketch.cells[3 * i + 2] = code_of(std::sqrt(patches[i].wet));
  }
  return sketch;
}

Comparison compare(const Sketch& before, const Sketch& after) {
  constexpr double kClearDifference = 0.25;  // of the greater speed, which is a turn of 14 degrees
  constexpr double kStill = 0.01;            // of the top speed
  constexpr Rgb kLand{40, 43, 50};
  constexpr Rgb kWater{80, 150, 235};
  constexpr Rgb kDried{245, 80, 70};
  constexpr Rgb kFlooded{90, 225, 120};
  constexpr Rgb kRedirected{240, 205, 80};
  const Bounds both{std::min(before.bounds.xmin, after.bounds.xmin), std::min(before.bounds.ymin, after.bounds.ymin),
                    std::max(before.bounds.xmax, after.bounds.xmax), std::max(before.bounds.ymax, after.bounds.ymax)};
  const double across = after.width * both.width() / after.bounds.width();
  const double down = after.height * both.height() / after.bounds.height();
  const double scale = std::min(1.0, kLongestSide / std::max(across, down));
  const auto side = [&](double cells) { return std::max(1, static_cast<int>(std::lround(cells * scale))); };
  const Canvas canvas{side(across), side(down), both, {}};
  const double still = kStill * std::max(before.top_speed, after.top_speed);

  Comparison result{{}, {canvas.width, canvas.height}, {canvas.width, canvas.height}};
  WaterChange sum;
  double area = 0;
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      const Patch was = patch_at(before, canvas.to_map({x + 0.5, y + 0.5}));
      const Patch now = patch_at(after, canvas.to_map({x + 0.5, y + 0.5}));
      result.before(x, y) = result.after(x, y) = kLand;
      const double ever = std::max(was.wet, now.wet);
      if (ever == 0) continue;
      const double speed = std::max(length(was.velocity), length(now.velocity));
      const bool differs = length(now.velocity - was.velocity) > std::max(kClearDifference * speed, still);
      const WaterChange here{ever - now.wet, ever - was.wet, differs ? std::min(was.wet, now.wet) : 0};
      sum = {sum.dried + here.dried, sum.flooded + here.flooded, sum.redirected + here.redirected};
      area += ever;
      const Rgb tint = 2 * here.dried > ever     ? kDried
                       : 2 * here.flooded > ever ? kFlooded
                       : differs                 ? kRedirected
                                                 : kWater;
      result.before(x, y) = tinted(kLand, kWater, was.wet);
      result.after(x, y) = tinted(kLand, tint, ever);
    }
  }
  if (area > 0) result.change = {sum.dried / area, sum.flooded / area, sum.redirected / area};
  return result;
}

}  // namespace flowbake
