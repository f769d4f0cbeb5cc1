#include "kernels/image/extremes.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/extremes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

bool finite_lanes(std::span<const float> values) {
  const Floats d;
  auto finite = hn::FirstN(d, hn::Lanes(d));
  size_t i = 0;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    finite = hn::And(finite, hn::IsFinite(hn::LoadU(d, &values[i])));
  }
  return hn::AllTrue(d, finite) &&
         std::ranges::all_of(values.subspan(i), [](float rest) { return std::isfinite(rest); });
}

std::pair<float, float> extreme_lanes(std::span<const float> values) {
  const Floats d;
  auto lows = hn::Set(d, INFINITY);
  auto highs = hn::Set(d, -INFINITY);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, &values[i]);
    lows = hn::IfThenElse(value < lows, value, lows);
    highs = hn::IfThenElse(value > highs, value, highs);
  }
  float low = hn::GetLane(hn::MinOfLanes(d, lows));
  float high = hn::GetLane(hn::MaxOfLanes(d, highs));
  for (const float rest : values.subspan(i)) {
    low = std::min(low, rest);
    high = std::max(high, rest);
  }
  return {low + 0.0F, high + 0.0F};  // which zero wins depends on the vector's width
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(finite_lanes);
HWY_EXPORT(extreme_lanes);

bool all_finite(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(finite_lanes)(values); }

std::pair<float, float> extremes_of(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(extreme_lanes)(values);
}

}  // namespace flowbake
#endif
