#include "kernels/flow/patterns.hpp"

#include <numeric>

#include "kernels/flow/conserve.hpp"
#include "kernels/grid.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/portable_math.hpp"

namespace flowbake {
namespace {

// Calls write(x, y, count, east, north) for each tile's stretch of each row.
template <typename Write>
Water fill_rows(const PatternGrid& grid, const Write& write) {
  Water water(grid.width, grid.height);
  parallel_for(water.wet.tile_count(), [&](int t) {
    const Window area = water.wet.window(t);
    for (int row = 0; row < area.height; ++row) {
      const int first = row * kTileSide;
      std::fill_n(water.wet.touch(t) + first, area.width, 1.0F);
      std::fill_n(water.depth.touch(t) + first, area.width, 1.0F);
      write(area.x, area.y + row, area.width, water.east.touch(t) + first, water.north.touch(t) + first);
    }
  });
  return water;
}

// One axis of a Gaussian: exp(-s² / 2) and s times that, where s is the offset in radii.
struct Bell {
  std::vector<float> height;
  std::vector<float> moment;
};

Bell bell_along(int count, double centre, double radius_in_cells, bool periodic) {
  constexpr double kReach = 7;  // radii; beyond it nothing is left in a float
  const int repeats = periodic ? static_cast<int>(std::min(64.0, kReach * radius_in_cells / count)) + 1 : 0;
  if (periodic) centre -= count * std::floor(centre / count);
  Bell bell{std::vector<float>(count), std::vector<float>(count)};
  for (int i = 0; i < count; ++i) {
    for (int repeat = -repeats; repeat <= repeats; ++repeat) {
      const double offset = (i + 0.5 - centre + repeat * count) / radius_in_cells;
      if (std::abs(offset) > kReach) continue;
      const double height = portable::exp(-offset * offset / 2);
      bell.height[i] += static_cast<float>(height);
      bell.moment[i] += static_cast<float>(offset * height);
    }
  }
  return bell;
}

TilingNoise octave(const PatternGrid& grid, double scale, uint32_t seed) {
  const auto knots = [&](int cells, double step) {
    return static_cast<int>(std::lround(std::clamp(cells * step / scale, 2.0, std::max(2.0, cells / 2.0))));
  };
  return {grid.width, grid.height, knots(grid.width, grid.spacing.x), knots(grid.height, grid.spacing.y), seed};
}

// With a rim of one cell that repeats the far side.
Grid<float> stream_function(const PatternGrid& grid, double scale, uint32_t seed) {
  // The second octave is out of step with the first, which hides the lattice.
  const TilingNoise coarse = octave(grid, scale, 2 * seed);
  const TilingNoise fine = octave(grid, 0.57 * scale, 2 * seed + 1);
  Grid<float> stream(grid.width + 2, grid.height + 2);
  parallel_for(stream.height(), [&](int y) {
    std::vector<float> detail(grid.width);
    float* row = stream.row(y) + 1;
    coarse.row(y - 1, row);
    fine.row(y - 1, detail.data());
    for (int x = 0; x < grid.width; ++x) row[x] += 0.4F * detail[x];
    row[-1] = row[grid.width - 1];
    row[grid.width] = row[0];
  });
  return stream;
}

void scale_to_speed(Water& water, double speed) {
  std::vector<double> squares(water.wet.tile_count());
  water.wet.for_each_tile([&](int t) {
    for (const float* cells : {water.east.view(t), water.north.view(t)}) {
      squares[t] = std::inner_product(cells, cells + kTileCells, cells, squares[t]);
    }
  });
  const double mean = std::accumulate(squares.begin(), squares.end(), 0.0) / water.wet.width() / water.wet.height();
  const auto factor = static_cast<float>(mean > 0 ? speed / std::sqrt(mean) : 0);
  water.wet.for_each_tile([&](int t) {
    for (float* cells : {water.east.tile(t), water.north.tile(t)}) {
      for (int i = 0; i < kTileCells; ++i) cells[i] *= factor;
    }
  });
}

}  // namespace

Water uniform_flow(const PatternGrid& grid, Point velocity) {
  return fill_rows(grid, [&](int, int, int count, float* east, float* north) {
    std::fill_n(east, count, static_cast<float>(velocity.x));
    std::fill_n(north, count, static_cast<float>(velocity.y));
  });
}

Water vortex_flow(const PatternGrid& grid, const Vortex& vortex) {
  const Bell across = bell_along(grid.width, vortex.centre.x, vortex.radius / grid.spacing.x, vortex.periodic);
  const Bell down = bell_along(grid.height, vortex.centre.y, vortex.radius / grid.spacing.y, vortex.periodic);
  const auto peak = static_cast<float>(vortex.speed * portable::exp(0.5));
  return fill_rows(grid, [&](int x, int y, int count, float* east, float* north) {
    const float eastward = peak * down.moment[y];
    const float northward = peak * down.height[y];
    for (int i = 0; i < count; ++i) east[i] = eastward * across.height[x + i];
    for (int i = 0; i < count; ++i) north[i] = northward * across.moment[x + i];
  });
}

Water curl_flow(const PatternGrid& grid, double scale, double speed, uint32_t seed) {
  const Grid<float> stream = stream_function(grid, scale, seed);
  const auto aspect = static_cast<float>(grid.spacing.y / grid.spacing.x);
  Water water = fill_rows(grid, [&](int x, int y, int count, float* east, float* north) {
    const float* above = &stream(x + 1, y);
    const float* level = &stream(x + 1, y + 1);
    const float* below = &stream(x + 1, y + 2);
    for (int i = 0; i < count; ++i) east[i] = above[i] - below[i];
    for (int i = 0; i < count; ++i) north[i] = aspect * (level[i - 1] - level[i + 1]);
  });
  scale_to_speed(water, speed);
  return water;
}

bool hold_within_banks(Water& water, const Plane& inside, Spacing spacing, Edges edges) {
  Plane border = inside.blank();
  if (edges == Edges::kClosed) {
    for (int x = 0; x < border.width(); ++x) border.touch(x, 0) = border.touch(x, border.height() - 1) = 1;
    for (int y = 0; y < border.height(); ++y) border.touch(0, y) = border.touch(border.width() - 1, y) = 1;
  }
  water.wet.for_each_tile([&](int t) { std::copy_n(inside.view(t), kTileCells, water.wet.tile(t)); });
  water.clear_dry_cells();
  return conserve(water, border.blank(), border, spacing, Puddles::kKeep, edges).converged;
}

}  // namespace flowbake
