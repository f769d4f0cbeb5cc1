#include "kernels/terrain/descent.hpp"

#include <limits>

#include "kernels/image/noise.hpp"
#include "kernels/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/terrain/descent.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

struct Step {
  hn::Vec<Floats> drop;
  hn::Vec<Floats> route;
};

HWY_INLINE void consider(Step& best, hn::Vec<Floats> height, const float* neighbour, float route) {
  const Floats d;
  const auto drop = height - hn::LoadU(d, neighbour);
  const auto steeper = drop > best.drop;
  best = {hn::IfThenElse(steeper, drop, best.drop), hn::IfThenElse(steeper, hn::Set(d, route), best.route)};
}

// The rows have NaN on either side, and every buffer has room for whole vectors.
void route_row(const float* above, const float* row, const float* below, int y, int width, int height, Spacing spacing,
               float* dither, uint8_t* routes) {
  // The dither has the symmetry of the grid, so a mirrored or turned terrain gets the same routes.
  const int from_edge = std::min(y, height - 1 - y);
  for (int x = 0; x < width; ++x) {
    const int from_side = std::min(x, width - 1 - x);
    dither[x] = hash_to_unit(std::min(from_side, from_edge), std::max(from_side, from_edge), 0);
  }
  const Floats d;
  const auto zero = hn::Zero(d);
  const auto per_x = hn::Set(d, static_cast<float>(1 / (spacing.x * spacing.x)));
  const auto per_y = hn::Set(d, static_cast<float>(1 / (spacing.y * spacing.y)));
  for (int x = 0; x < width; x += static_cast<int>(hn::Lanes(d))) {
    const auto here = hn::LoadU(d, row + x);
    Step across{zero, hn::Set(d, kStuck)};
    Step along = across;
    Step diagonal = across;
    consider(across, here, row + x + 1, 0);
    consider(across, here, row + x - 1, 1);
    consider(along, here, above + x, 2);
    consider(along, here, below + x, 3);
    consider(diagonal, here, above + x + 1, 4);
    consider(diagonal, here, below + x - 1, 5);
    consider(diagonal, here, above + x - 1, 6);
    consider(diagonal, here, below + x + 1, 7);
    // Rates are in cells: the water's progress along the straight step, and to the side of it.
    const auto is_across = across.drop * per_x > along.drop * per_y;
    const auto straight_rate = hn::IfThenElse(is_across, across.drop * per_x, along.drop * per_y);
    const auto side_rate =
        hn::IfThenElse(is_across, (diagonal.drop - across.drop) * per_y, (diagonal.drop - along.drop) * per_x);
    const auto route = hn::IfThenElse(side_rate > straight_rate * hn::LoadU(d, dither + x), diagonal.route,
                                      hn::IfThenElse(is_across, across.route, along.route));
    const hn::Rebind<uint8_t, Floats> bytes;
    const auto code = hn::IfThenElse(hn::IsNaN(here), hn::Set(d, kNoGround), route);
    hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(hn::Rebind<int32_t, Floats>(), code)), bytes, routes + x);
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(route_row);

void route_downhill(const Grid<float>& heights, const Grid<Exit>& exits, Spacing spacing, Routes& routes) {
  constexpr int kBand = 32;
  constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
  const int width = heights.width();
  parallel_for((heights.height() + kBand - 1) / kBand, [&](int band) {
    Grid<float> rows(width + 18, 3, kNaN);
    std::vector<float> dither(width + 16);
    std::vector<uint8_t> codes(width + 16);
    const auto padded = [&](int y) { return rows.row((y + 3) % 3) + 1; };
    const int first = band * kBand;
    for (int y = first - 2; y < std::min(heights.height(), first + kBand); ++y) {
      if (heights.contains(0, y + 1)) {
        std::copy_n(heights.row(y + 1), width, padded(y + 1));
      } else {
        std::fill_n(padded(y + 1), width, kNaN);
      }
      if (y < first) continue;
      HWY_DYNAMIC_DISPATCH(route_row)
      (padded(y - 1), padded(y), padded(y + 1), y, width, heights.height(), spacing, dither.data(), codes.data());
      std::transform(exits.row(y), exits.row(y) + width, codes.data(), routes.row(y),
                     [](Exit exit, uint8_t code) { return exit == Exit::kNone ? code : kLeaves; });
    }
  });
}

}  // namespace flowbake
#endif
