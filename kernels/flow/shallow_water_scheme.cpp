#include "kernels/flow/shallow_water_scheme.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/flow/shallow_water_scheme.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlockWidth>;
using Vector = hn::Vec<Floats>;

// The eddy viscosity over friction velocity times depth. It is at the high end of what rivers show, which keeps wakes
// steady and the same at any resolution.
constexpr float kMixing = 2.2F;
constexpr float kSteepestSurface = 1;  // a waterfall loses the rest of its energy
constexpr float kTopSpeed = 30;        // m/s
constexpr float kWaveCourant = 0.85F;
constexpr float kFlowCourant = 0.33F;

HWY_INLINE Vector all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Vector at(const float* cell) { return hn::LoadU(Floats(), cell); }
HWY_INLINE Vector positive(Vector value) { return hn::Max(value, all(0)); }

// x^(-1/6) to 0.01%: a guess from the float's bits, then Newton's method.
HWY_INLINE Vector inverse_sixth_root(Vector x) {
  const hn::RebindToSigned<Floats> integers;
  const auto bits = all(1.242352e9F) - hn::ConvertTo(Floats(), hn::BitCast(integers, x)) * all(1.0F / 6);
  auto root = hn::BitCast(Floats(), hn::ConvertTo(integers, bits));
  for (int round = 0; round < 2; ++round) {
    const auto square = root * root;
    root = root * (all(7.0F / 6) - (x * all(1.0F / 6)) * square * (square * square));
  }
  return root;
}

struct Faces {
  Vector velocity;
  Vector discharge;
};

// The faces between the cells at i and the next ones along an axis.
template <int kAxis>
HWY_INLINE Faces advance_faces(const SchemeArrays& a, const SchemeConstants& c, ptrdiff_t i) {
  const ptrdiff_t along = kAxis == 0 ? 1 : a.stride;
  const ptrdiff_t aside = kAxis == 0 ? a.stride : 1;
  const float* h = a.depth + i;
  const float* u = a.velocity[kAxis] + i;
  const float* q = a.discharge[kAxis] + i;
  const float* v = a.velocity[1 - kAxis] + i;
  const float* p = a.discharge[1 - kAxis] + i;

  // Heights are only ever subtracted from their neighbours, so that a bed 3,000 m up loses no precision.
  const auto step_up = at(a.bed + i + along) - at(a.bed + i);
  const auto over_from_here = at(h) - positive(step_up);
  const auto over_from_there = at(h + along) + hn::Min(step_up, all(0));
  const auto face_depth = hn::Max(hn::Max(over_from_here, over_from_there), all(kDryDepth));
  const auto root =
      hn::IfThenElse(over_from_here > over_from_there, at(a.depth_root + i), at(a.depth_root + i + along));
  const auto per_cube_root = root * root;
  const auto per_depth = per_cube_root * per_cube_root * per_cube_root;
  const auto sideways = ((at(v) + at(v + along)) + (at(v - aside) + at(v + along - aside))) * all(0.25F);
  const auto speed = hn::Sqrt(at(u) * at(u) + sideways * sideways);
  const auto friction = (at(a.friction + i) + at(a.friction + i + along)) * all(0.5F) * root;
  const auto viscosity = all(kMixing) * friction * speed * face_depth + all(c.viscosity);

  // Each neighbouring face brings its velocity in with the water that comes from it, and with mixing as far as
  // upwinding has not already mixed. No stress reaches across dry ground, so walls are free to slip.
  const auto mean_depth = (at(h) + at(h + along)) * all(0.5F);
  auto exchange = all(0);
  auto gain = all(0);
  const auto exchange_with = [&](float per_metre, ptrdiff_t offset, Vector twice_in_before, Vector depth_before,
                                 Vector twice_out_after, Vector depth_after) HWY_ATTR {
    const auto mixing = viscosity * all(2 * per_metre);
    const auto before =
        positive(twice_in_before) + positive(mixing * depth_before - hn::Abs(twice_in_before) * all(0.5F));
    const auto after =
        positive(hn::Neg(twice_out_after)) + positive(mixing * depth_after - hn::Abs(twice_out_after) * all(0.5F));
    exchange = exchange + (before + after) * all(per_metre / 2);
    gain = gain + (before * (at(u - offset) - at(u)) + after * (at(u + offset) - at(u))) * all(per_metre / 2);
  };
  const auto shared_depth = [&](ptrdiff_t offset) HWY_ATTR {
    return hn::Min(mean_depth, hn::Min(at(h + offset), at(h + offset + along)));
  };
  // Smooth flow keeps its energy head; only where the depth changes abruptly, as in a jump, is momentum kept instead.
  const auto smooth = hn::Abs(at(h - along) - at(h + along)) + hn::Abs(at(h) - at(h + along)) < mean_depth * all(0.15F);
  exchange_with(c.per_metre[kAxis], along,
                hn::IfThenElse(smooth, (at(u - along) + at(u)) * mean_depth, at(q - along) + at(q)), at(h),
                hn::IfThenElse(smooth, (at(u) + at(u + along)) * mean_depth, at(q) + at(q + along)), at(h + along));
  exchange_with(c.per_metre[1 - kAxis], aside, at(p - aside) + at(p + along - aside), shared_depth(-aside),
                at(p) + at(p + along), shared_depth(aside));

  const auto dt = all(c.seconds);
  const auto slope = (step_up + (at(h + along) - at(h))) * all(c.per_metre[kAxis]);
  auto force = hn::Min(hn::Max(slope, all(-kSteepestSurface)), all(kSteepestSurface)) * all(-c.gravity);
  if (a.push[kAxis]) force = force + (at(a.push[kAxis] + i) + at(a.push[kAxis] + i + along)) * all(0.5F);
  const auto drag = (friction * friction * speed + all(3 * c.viscosity) * per_depth) * per_depth;
  // Never more than a face's own water is exchanged in a step, however thin that is.
  const auto mass = hn::Max(hn::Max(mean_depth, all(kDryDepth)), exchange * dt * all(1.5F));
  const auto free = ((at(u) + force * dt) * mass + gain * dt) / (mass * (all(1) + drag * dt));
  const auto limit = all(std::min(kTopSpeed, 0.48F / (c.per_metre[kAxis] * c.seconds)));
  const auto upwind_depth = hn::IfThenElse(free > all(0), over_from_here, over_from_there);
  const auto next = hn::IfThenElseZero(upwind_depth > all(kDryDepth), hn::Min(hn::Max(free, hn::Neg(limit)), limit));
  // Dropping the tiniest speeds keeps denormal numbers, which are slow, out of still water.
  const auto kept = hn::IfThenElseZero(hn::Abs(next) > all(1e-12F), next);
  return {kept, kept * positive(upwind_depth)};
}

// Adjoining blocks go row by row together. A narrow river's rows are too short for the processor to see what comes
// next, so the arrays in `used` are fetched a run of blocks ahead.
template <typename Body>
HWY_INLINE void for_each_vector(ptrdiff_t stride, std::span<const uint32_t> blocks,
                                std::initializer_list<const float*> used, const Body& body) {
  for (size_t first = 0, last = 0; first < blocks.size(); first = ++last) {
    while (last + 1 < blocks.size() && blocks[last + 1] == blocks[last] + kBlockWidth) ++last;
    const ptrdiff_t ahead = last + 1 < blocks.size() ? ptrdiff_t{blocks[last + 1]} - blocks[first] : 0;
    for (ptrdiff_t row = 0; row < kBlockHeight * stride; row += stride) {
      for (const float* cells : used) hwy::Prefetch(cells + row + ahead + blocks[first] - kBlockWidth);
      for (ptrdiff_t i = blocks[first]; i < blocks[last] + kBlockWidth; i += hn::Lanes(Floats())) {
        for (const float* cells : used) hwy::Prefetch(cells + row + ahead + i);
        body(row + i);
      }
      for (const float* cells : used) hwy::Prefetch(cells + row + ahead + blocks[last] + kBlockWidth);
    }
  }
}

HWY_FLATTEN void momentum(SchemeArrays a, SchemeConstants c, std::span<const uint32_t> blocks) {
  for_each_vector(
      a.stride, blocks,
      {a.depth + a.stride, a.depth_root + a.stride, a.bed + a.stride, a.friction + a.stride, a.velocity[0] + a.stride,
       a.velocity[1] + a.stride, a.discharge[0] + a.stride, a.discharge[1] + a.stride, a.next_velocity[0],
       a.next_velocity[1], a.next_discharge[0], a.next_discharge[1]},
      [&](ptrdiff_t i) HWY_ATTR {
        // Nothing is stored until both are known, so that the compiler can interleave two long chains of arithmetic.
        const Faces east = advance_faces<0>(a, c, i);
        const Faces south = advance_faces<1>(a, c, i);
        hn::StoreU(east.velocity, Floats(), a.next_velocity[0] + i);
        hn::StoreU(east.discharge, Floats(), a.next_discharge[0] + i);
        hn::StoreU(south.velocity, Floats(), a.next_velocity[1] + i);
        hn::StoreU(south.discharge, Floats(), a.next_discharge[1] + i);
      });
}

HWY_FLATTEN void continuity(SchemeArrays a, SchemeConstants c, std::span<const uint32_t> blocks) {
  for_each_vector(
      a.stride, blocks, {a.depth, a.depth_root, a.rise, a.discharge[0], a.discharge[1]}, [&](ptrdiff_t i) HWY_ATTR {
        const auto loss = (at(a.discharge[0] + i) - at(a.discharge[0] + i - 1)) * all(c.per_metre[0]) +
                          (at(a.discharge[1] + i) - at(a.discharge[1] + i - a.stride)) * all(c.per_metre[1]);
        const auto depth = positive(at(a.depth + i) + (at(a.rise + i) - loss) * all(c.seconds));
        hn::StoreU(depth, Floats(), a.depth + i);
        hn::StoreU(inverse_sixth_root(hn::Max(depth, all(kDryDepth))), Floats(), a.depth_root + i);
      });
}

HWY_FLATTEN void accumulate(SchemeArrays a, float kept, float seconds, std::span<const uint32_t> blocks) {
  for_each_vector(a.stride, blocks, {}, [&](ptrdiff_t i) HWY_ATTR {
    const std::array values{a.depth, a.discharge[0], a.discharge[1]};
    for (size_t k = 0; k < values.size(); ++k) {
      hn::StoreU(at(a.sums[k] + i) * all(kept) + at(values[k] + i) * all(seconds), Floats(), a.sums[k] + i);
    }
  });
}

HWY_FLATTEN float rate(SchemeArrays a, SchemeConstants c, std::span<const uint32_t> blocks) {
  const float per_area = c.per_metre[0] * c.per_metre[0] + c.per_metre[1] * c.per_metre[1];
  auto fastest = all(0);
  for_each_vector(a.stride, blocks, {}, [&](ptrdiff_t i) HWY_ATTR {
    const auto depth = hn::Max(at(a.depth + i), all(kDryDepth));
    const auto crossings = [&](int axis, ptrdiff_t back) HWY_ATTR {
      return hn::Max(hn::Abs(at(a.velocity[axis] + i)), hn::Abs(at(a.velocity[axis] + i - back))) *
             all(c.per_metre[axis]);
    };
    const auto flow = crossings(0, 1) + crossings(1, a.stride);
    // Viscosity damps waves, and so allows a longer step.
    const auto damping = all(0.75F * c.viscosity) / (depth * depth);
    const auto stiffness = depth * all(c.gravity * per_area);
    const auto waves = stiffness / (hn::Sqrt(damping * damping + stiffness) + damping);
    const auto mixing = (all(kMixing) * at(a.friction + i) * depth * flow * all(per_area / c.per_metre[0]));
    const auto together = mixing + hn::Sqrt(mixing * mixing + waves * waves) + flow;
    fastest = hn::Max(fastest, hn::Max(together * all(1 / kWaveCourant), flow * all(1 / kFlowCourant)));
  });
  return hn::GetLane(hn::MaxOfLanes(Floats(), fastest));
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(momentum);
HWY_EXPORT(continuity);
HWY_EXPORT(accumulate);
HWY_EXPORT(rate);

void advance_momentum(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks) {
  HWY_DYNAMIC_DISPATCH(momentum)(arrays, constants, blocks);
}

void advance_depth(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks) {
  HWY_DYNAMIC_DISPATCH(continuity)(arrays, constants, blocks);
}

void add_to_sums(const SchemeArrays& arrays, bool afresh, float seconds, std::span<const uint32_t> blocks) {
  HWY_DYNAMIC_DISPATCH(accumulate)(arrays, afresh ? 0 : 1, seconds, blocks);
}

float fastest_rate(const SchemeArrays& arrays, const SchemeConstants& constants, std::span<const uint32_t> blocks) {
  return HWY_DYNAMIC_DISPATCH(rate)(arrays, constants, blocks);
}

}  // namespace flowbake
#endif
