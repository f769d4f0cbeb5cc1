#include "kernels/image/confined_filter.hpp"

#include <span>

#include "kernels/portable_math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/confined_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Filters a rectangle of a buffer with rows `stride` apart, along cells `step` apart. Its width is whole vectors.
template <bool kMaximum>
void pass(const float* values, const float* wet, Window area, int stride, int step, std::span<const float> taps,
          float* out) {
  const hn::CappedTag<float, 16> d;
  const auto zero = hn::Zero(d);
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; x += static_cast<int>(hn::Lanes(d))) {
      const int i = y * stride + x;
      auto weight = hn::LoadU(d, wet + i);
      const auto is_wet = weight > zero;
      auto result = kMaximum ? hn::LoadU(d, values + i) : hn::LoadU(d, values + i) * weight;
      auto open_before = is_wet;
      auto open_after = is_wet;
      for (int k = 1; k < std::ssize(taps) && !hn::AllFalse(d, hn::Or(open_before, open_after)); ++k) {
        const auto before = hn::IfThenElseZero(open_before, hn::LoadU(d, wet + i - k * step));
        const auto after = hn::IfThenElseZero(open_after, hn::LoadU(d, wet + i + k * step));
        open_before = before > zero;
        open_after = after > zero;
        const auto value_before = hn::LoadU(d, values + i - k * step);
        const auto value_after = hn::LoadU(d, values + i + k * step);
        if constexpr (kMaximum) {
          result = hn::Max(result, hn::Max(hn::IfThenElseZero(open_before, value_before),
                                           hn::IfThenElseZero(open_after, value_after)));
        } else {
          const auto tap = hn::Set(d, taps[k]);
          result = result + tap * (before * value_before + after * value_after);
          weight = weight + tap * (before + after);
        }
      }
      // Adding 0 turns -0 into 0, whose sign would otherwise depend on when the loop above ended.
      hn::StoreU(hn::IfThenElseZero(is_wet, (kMaximum ? result : result / weight) + zero), d, out + i);
    }
  }
}

template <bool kMaximum>
Plane filter(const Plane& values, const Plane& wet, std::span<const float> taps_x, std::span<const float> taps_y) {
  // The margin is whole vectors, so that the pass down the columns can run over all of it.
  const int margin_x = (static_cast<int>(taps_x.size()) + 6) / 8 * 8;
  const int margin_y = static_cast<int>(taps_y.size()) - 1;
  const Window inner{margin_x, margin_y, kTileSide, kTileSide};
  const int stride = kTileSide + 2 * margin_x;
  const size_t cells = static_cast<size_t>(stride) * (kTileSide + 2 * margin_y);
  Plane result = wet.blank();
  parallel_for(wet.tile_rows(), [&](int row) {
    std::vector<float> buffer(5 * cells);
    float* near_values = buffer.data();
    float* near_wet = near_values + cells;
    float* half_done = near_wet + cells;
    float* rows_first = half_done + cells;
    float* columns_first = rows_first + cells;
    for (int t = row * wet.tile_columns(); t < (row + 1) * wet.tile_columns(); ++t) {
      if (!wet.tile(t)) continue;
      const Window area = Window{wet.window(t).x, wet.window(t).y, kTileSide, kTileSide}.grown(margin_x, margin_y);
      values.read(area, near_values);
      wet.read(area, near_wet);
      pass<kMaximum>(near_values, near_wet, inner.grown(0, margin_y), stride, 1, taps_x, half_done);
      pass<kMaximum>(half_done, near_wet, inner, stride, stride, taps_y, rows_first);
      pass<kMaximum>(near_values, near_wet, inner.grown(margin_x, 0), stride, stride, taps_y, half_done);
      pass<kMaximum>(half_done, near_wet, inner, stride, 1, taps_x, columns_first);
      float* out = result.touch(t);
      for (int y = 0; y < kTileSide; ++y) {
        const int i = (y + margin_y) * stride + margin_x;
        for (int x = 0; x < kTileSide; ++x) out[y * kTileSide + x] = 0.5F * (rows_first[i + x] + columns_first[i + x]);
      }
    }
  });
  return result;
}

Plane run_filter(bool maximum, const Plane& values, const Plane& wet, std::span<const float> taps_x,
                 std::span<const float> taps_y) {
  return maximum ? filter<true>(values, wet, taps_x, taps_y) : filter<false>(values, wet, taps_x, taps_y);
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(run_filter);

std::vector<float> gaussian_taps(double sigma) {
  std::vector<float> taps{1};
  for (int k = 1; k <= std::ceil(3 * sigma); ++k) {
    taps.push_back(static_cast<float>(portable::exp(-0.5 * k * k / (sigma * sigma))));
  }
  return taps;
}

}  // namespace

Plane blur_within_water(const Plane& values, const Plane& wet, Point sigma) {
  return HWY_DYNAMIC_DISPATCH(run_filter)(false, values, wet, gaussian_taps(sigma.x), gaussian_taps(sigma.y));
}

Plane maximum_within_water(const Plane& values, const Plane& wet, int reach_x, int reach_y) {
  return HWY_DYNAMIC_DISPATCH(run_filter)(true, values, wet, std::vector<float>(reach_x + 1),
                                          std::vector<float>(reach_y + 1));
}

}  // namespace flowbake
#endif
