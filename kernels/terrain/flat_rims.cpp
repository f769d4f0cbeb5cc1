#include "kernels/terrain/flat_rims.hpp"

#include <hwy/cache_control.h>

#include "kernels/terrain/neighbours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/terrain/flat_rims.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <typename Floats>
HWY_INLINE void list_lanes(Floats d, hn::Mask<Floats> chosen, size_t first, std::vector<uint32_t>& cells) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, chosen, bytes.data());
  for (uint32_t bits = bytes[0] | bytes[1] << 8; bits != 0; bits &= bits - 1) {
    cells.push_back(static_cast<uint32_t>(first + hwy::Num0BitsBelowLS1Bit_Nonzero32(bits)));
  }
}

// The neighbours of the cells from (x, y) on must be in the grid wherever those of the first are.
template <typename Floats>
HWY_INLINE void search_lanes(Floats d, const Grid<float>& surface, const Routes& routes, int x, int y, FlatRim& rim) {
  const hn::Rebind<int32_t, Floats> integers;
  const hn::Rebind<uint8_t, Floats> bytes;
  const size_t first = surface.index(x, y);
  const auto stuck = hn::Set(integers, kStuck);
  const auto is_stuck = hn::RebindMask(d, hn::PromoteTo(integers, hn::LoadU(bytes, &routes[first])) == stuck);
  if (hn::AllFalse(d, is_stuck)) return;
  const auto level = hn::LoadU(d, &surface[first]);
  auto spills = hn::FirstN(d, 0);
  auto drains = spills;
  for (int k = 0; k < 8; ++k) {
    if (!surface.contains(x + kNeighbourX[k], y + kNeighbourY[k])) continue;
    const size_t beside = surface.index(x + kNeighbourX[k], y + kNeighbourY[k]);
    const auto height = hn::LoadU(d, &surface[beside]);
    const auto route = hn::PromoteTo(integers, hn::LoadU(bytes, &routes[beside]));
    const auto is_routed = hn::RebindMask(d, hn::Or(route < stuck, route == hn::Set(integers, kLeaves)));
    spills = hn::Or(spills, height < level);
    drains = hn::Or(drains, hn::And(is_routed, height == level));
  }
  list_lanes(d, hn::And(is_stuck, spills), first, rim.sills);
  list_lanes(d, hn::And(is_stuck, drains), first, rim.outlets);
}

void search_rim(const Grid<float>& surface, const Routes& routes, int y, FlatRim& rim) {
  const hn::CappedTag<float, 16> many;
  const hn::CappedTag<float, 1> one;
  const auto lanes = static_cast<int>(hn::Lanes(many));
  search_lanes(one, surface, routes, 0, y, rim);
  int x = 1;
  // Reads are too scattered for the processor to see that they stream.
  const int coming = std::min(y + 2, surface.height() - 1);
  for (; x + lanes < surface.width(); x += lanes) {
    hwy::Prefetch(&surface(x, coming));
    search_lanes(many, surface, routes, x, y, rim);
  }
  for (; x < surface.width(); ++x) search_lanes(one, surface, routes, x, y, rim);
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(search_rim);

FlatRim find_flat_rim(const Grid<float>& surface, const Routes& routes, int y) {
  FlatRim rim;
  HWY_DYNAMIC_DISPATCH(search_rim)(surface, routes, y, rim);
  return rim;
}

}  // namespace flowbake
#endif
