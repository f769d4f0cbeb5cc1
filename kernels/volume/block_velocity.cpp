#include "kernels/volume/block_velocity.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/volume/block_velocity.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

HWY_INLINE void add_to(float* sums, hn::Vec<Floats> terms) {
  hn::StoreU(hn::LoadU(Floats(), sums) + terms, Floats(), sums);
}

void component_lanes(const BlockSamples& samples, float to_east, float to_north, bool split, float least_cover,
                     bool is_first, BlockVelocity& velocity) {
  const Floats d;
  for (size_t i = 0; i < kBlockVoxels; i += hn::Lanes(d)) {
    const auto cover = hn::LoadU(d, &samples.cover[i]);
    const auto value = hn::LoadU(d, &samples.sum[i]) / (cover + hn::Set(d, 1e-30F));
    const auto so_far = [&](const BlockValues& values, float start)
                            HWY_ATTR { return is_first ? hn::Set(d, start) : hn::LoadU(d, &values[i]); };
    hn::StoreU(so_far(velocity.east, 0) + hn::Set(d, to_east) * value, d, &velocity.east[i]);
    hn::StoreU(so_far(velocity.north, 0) + hn::Set(d, to_north) * value, d, &velocity.north[i]);
    const auto known = so_far(velocity.known, split ? 0 : 1);
    const auto counts = cover > hn::Set(d, least_cover);
    hn::StoreU(split ? hn::IfThenElse(counts, hn::Set(d, 1), known) : hn::IfThenElseZero(counts, known), d,
               &velocity.known[i]);
  }
}

void filled_lanes(const BlockVelocity& velocity, const BlockValues& fill, float least_fill, float height,
                  PileSums& sums) {
  const Floats d;
  for (size_t i = 0; i < kBlockVoxels; i += hn::Lanes(d)) {
    const auto share = hn::LoadU(d, &fill[i]);
    const auto absent = share < hn::Set(d, least_fill);
    const auto present = hn::IfThenZeroElse(absent, hn::Set(d, 1));
    const auto weight = present * share * hn::LoadU(d, &velocity.known[i]);
    add_to(&sums.velocity.east[i], weight * hn::LoadU(d, &velocity.east[i]));
    add_to(&sums.velocity.north[i], weight * hn::LoadU(d, &velocity.north[i]));
    add_to(&sums.velocity.known[i], weight);
    add_to(&sums.cells[i], present);
    hn::StoreU(hn::IfThenElse(absent, hn::LoadU(d, &sums.height[i]), hn::Set(d, height)), d, &sums.height[i]);
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(component_lanes);
HWY_EXPORT(filled_lanes);

void add_component(const BlockSamples& samples, float to_east, float to_north, bool split, float least_cover,
                   bool is_first, BlockVelocity& velocity) {
  HWY_DYNAMIC_DISPATCH(component_lanes)(samples, to_east, to_north, split, least_cover, is_first, velocity);
}

void add_filled(const BlockVelocity& velocity, const BlockValues& fill, float least_fill, float height,
                PileSums& sums) {
  HWY_DYNAMIC_DISPATCH(filled_lanes)(velocity, fill, least_fill, height, sums);
}

}  // namespace flowbake
#endif
