#include "kernels/flow/riverbed.hpp"

#include <limits>
#include <set>

namespace flowbake {
namespace {

int half(int count) { return (count + 1) / 2; }

// Of value(x, y) over each 2 x 2 block, where `layout` has tiles.
template <typename Value>
Plane block_sums(const Plane& layout, const Value& value) {
  Plane sums(half(layout.width()), half(layout.height()));
  parallel_for(sums.tile_count(), [&](int t) {
    sums.for_each_cell(t, [&](int x, int y, int i) {
      if (!layout.tile(layout.tile_at(2 * x, 2 * y))) return;
      sums.touch(t)[i] =
          (value(2 * x, 2 * y) + value(2 * x + 1, 2 * y + 1)) + (value(2 * x + 1, 2 * y) + value(2 * x, 2 * y + 1));
    });
  });
  return sums;
}

// NaN where at least half of a block is, so that thin walls stay, unless `keep_open` says otherwise.
template <typename KeepOpen>
Grid<float> block_means(const Grid<float>& fine, const KeepOpen& keep_open) {
  Grid<float> coarse(half(fine.width()), half(fine.height()));
  parallel_for(coarse.height(), [&](int y) {
    for (int x = 0; x < coarse.width(); ++x) {
      double sum = 0;
      int known = 0;
      for (int k = 0; k < 4; ++k) {
        const float value = fine(std::min(2 * x + k % 2, fine.width() - 1), std::min(2 * y + k / 2, fine.height() - 1));
        sum += std::isnan(value) ? 0 : value;
        known += !std::isnan(value);
      }
      const bool open = known > 2 || (known > 0 && keep_open(x, y));
      coarse(x, y) = open ? static_cast<float>(sum / known) : std::numeric_limits<float>::quiet_NaN();
    }
  });
  return coarse;
}

}  // namespace

Riverbed coarsen(const Riverbed& fine) {
  Riverbed coarse;
  coarse.spacing = {2 * fine.spacing.x, 2 * fine.spacing.y};
  coarse.gravity = fine.gravity;
  coarse.viscosity = fine.viscosity;
  coarse.inflow = block_sums(fine.inflow, fine.inflow);
  coarse.push_east = block_sums(fine.push_east, [&](int x, int y) { return fine.push_east(x, y) / 4; });
  coarse.push_north = block_sums(fine.push_north, [&](int x, int y) { return fine.push_north(x, y) / 4; });
  std::set<std::pair<int, int>> drained;
  for (const Drain& drain : fine.drains) {
    if (drained.emplace(drain.x / 2, drain.y / 2).second)
      coarse.drains.push_back({drain.x / 2, drain.y / 2, drain.level, drain.is_weir});
  }
  coarse.bed =
      block_means(fine.bed, [&](int x, int y) { return coarse.inflow(x, y) != 0 || drained.contains({x, y}); });
  coarse.roughness = block_means(fine.roughness, [](int, int) { return true; });
  return coarse;
}

Water coarsen(const Water& fine) {
  const auto depth = [&](int x, int y) { return fine.depth(x, y) * fine.wet(x, y) / 4; };
  Water coarse(half(fine.wet.width()), half(fine.wet.height()));
  coarse.depth = block_sums(fine.wet, depth);
  coarse.east = block_sums(fine.wet, [&](int x, int y) { return depth(x, y) * fine.east(x, y); });
  coarse.north = block_sums(fine.wet, [&](int x, int y) { return depth(x, y) * fine.north(x, y); });
  coarse.depth.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) {
      if (coarse.depth.tile(t)[i] == 0) continue;
      coarse.wet.touch(t)[i] = 1;
      coarse.east.tile(t)[i] /= coarse.depth.tile(t)[i];
      coarse.north.tile(t)[i] /= coarse.depth.tile(t)[i];
    }
  });
  return coarse;
}

Water refine(const Water& coarse, const Grid<float>& coarse_bed, const Grid<float>& bed) {
  Water fine(bed.width(), bed.height());
  parallel_for(fine.wet.tile_count(), [&](int t) {
    constexpr int kStride = kTileSide / 2 + 2;
    const Window near{fine.wet.window(t).x / 2 - 1, fine.wet.window(t).y / 2 - 1, kStride, kStride};
    std::array<std::array<float, size_t{kStride} * kStride>, 3> values{};
    auto& [depths, easts, norths] = values;
    coarse.depth.read(near, depths.data());
    if (std::ranges::max(depths) == 0) return;
    coarse.east.read(near, easts.data());
    coarse.north.read(near, norths.data());
    fine.wet.for_each_cell(t, [&](int x, int y, int i) {
      double weights = 0;
      double depth = 0;
      double deepest = 0;
      Point velocity;
      for (int k = 0; k < 4; ++k) {
        const int from_x = x / 2 + k % 2 * (x % 2 ? 1 : -1);
        const int from_y = y / 2 + k / 2 * (y % 2 ? 1 : -1);
        const int from = (from_y - near.y) * kStride + from_x - near.x;
        if (values[0][from] == 0) continue;
        const double weight = (k % 2 ? 1 : 3) * (k / 2 ? 1 : 3);
        weights += weight;
        depth += weight * (values[0][from] + (coarse_bed(from_x, from_y) - bed(x, y)));
        deepest = std::max<double>(deepest, values[0][from]);
        velocity = velocity + Point{values[1][from], values[2][from]} * weight;
      }
      if (!(depth > 0)) return;
      fine.wet.touch(t)[i] = 1;
      // Below a thin flow on a steep slope, a level surface would be far too deep.
      fine.depth.touch(t)[i] = static_cast<float>(std::min(depth / weights, 2 * deepest));
      fine.east.touch(t)[i] = static_cast<float>(velocity.x / weights);
      fine.north.touch(t)[i] = static_cast<float>(velocity.y / weights);
    });
  });
  return fine;
}

}  // namespace flowbake
