#include "kernels/volume/shifted_block.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/volume/shifted_block.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;

constexpr int kSlabVoxels = kBlockSide * kBlockSide;  // those of one x
constexpr Index3 kStrides{kSlabVoxels, kBlockSide, 1};

// Where to put a block's worth of samples.
struct Target {
  float* sum;
  float* cover;
};

HWY_INLINE hn::Vec<Floats> load_component(const float* voxels, int components, int component) {
  const Floats d;
  if (components == 1) return hn::LoadU(d, voxels);
  hn::Vec<Floats> x;
  hn::Vec<Floats> y;
  hn::Vec<Floats> z;
  hn::LoadInterleaved3(d, voxels, x, y, z);
  if (component == 0) return x;
  return component == 1 ? y : z;
}

// Moves along one axis at a time, each time making one block of two.
struct Shifter {
  const Volume& volume;
  int component;
  Index3 first;
  Vector3 past;

  // Only the slabs from `low` to `high` are set. A missing block is inactive.
  void copy(Index3 index, int low, int high, Target out) const {
    static constexpr auto kBits = [] {
      std::array<uint32_t, 16> bits{};
      for (size_t i = 0; i < bits.size(); ++i) bits[i] = 1U << i;
      return bits;
    }();
    const Floats d;
    const hn::RebindToUnsigned<Floats> words;
    const auto entry = volume.blocks.find(index);
    const int components = volume.components;
    for (int x = low; x <= high; ++x) {
      const uint64_t word = entry == volume.blocks.end() ? 0 : entry->second.active[x];
      const float* values = word == 0 ? nullptr : entry->second.values;
      for (int i = x * kSlabVoxels; i < (x + 1) * kSlabVoxels; i += static_cast<int>(hn::Lanes(d))) {
        const auto bits = hn::Set(words, static_cast<uint32_t>(word >> (i % kSlabVoxels)));
        const auto active = hn::RebindMask(d, hn::TestBit(bits, hn::LoadU(words, kBits.data())));
        const auto value = word == 0 ? hn::Zero(d) : load_component(values + i * components, components, component);
        hn::StoreU(hn::IfThenElseZero(active, value), d, out.sum + i);
        hn::StoreU(hn::IfThenElseZero(active, hn::Set(d, 1)), d, out.cover + i);
      }
    }
  }

  // From two blocks that lie one after the other, in memory and along the axis.
  void blend(int axis, const float* pair, float* out) const {
    const Floats d;
    const hn::RebindToSigned<Floats> offsets;
    const int stride = kStrides[axis];
    const int whole = first[axis] & (kBlockSide - 1);
    const auto near = hn::Set(d, static_cast<float>(1 - past[axis]));
    const auto far = hn::Set(d, static_cast<float>(past[axis]));
    const bool is_whole = past[axis] == 0;
    for (int i = 0; i < kBlockVoxels; i += static_cast<int>(hn::Lanes(d))) {
      const auto along =
          hn::And(hn::Iota(offsets, 0) + hn::Set(offsets, i), hn::Set(offsets, (kBlockSide - 1) * stride));
      const auto moved = [&](int by) HWY_ATTR {
        const auto in_first = hn::RebindMask(d, along < hn::Set(offsets, (kBlockSide - by) * stride));
        const float* from = pair + i + by * stride;
        return hn::IfThenElse(in_first, hn::LoadU(d, from), hn::LoadU(d, from + kBlockVoxels - kBlockSide * stride));
      };
      hn::StoreU(is_whole ? moved(whole) : near * moved(whole) + far * moved(whole + 1), d, out + i);
    }
  }

  // Moved along the axes up to this one. Beyond it, `index` picks the block.
  void shift(int axis, Index3 index, Target out) const {
    if (axis < 0) return copy(index, 0, kBlockSide - 1, out);
    const int whole = first[axis] & (kBlockSide - 1);
    if (whole == 0 && past[axis] == 0) return shift(axis - 1, index, out);
    alignas(64) std::array<float, size_t{2} * kBlockVoxels> sum;
    alignas(64) std::array<float, size_t{2} * kBlockVoxels> cover;
    for (int half = 0; half < 2; ++half, ++index[axis]) {
      const Target part{&sum[half * kBlockVoxels], &cover[half * kBlockVoxels]};
      if (axis == 0) {
        copy(index, half == 0 ? whole : 0, half == 0 ? kBlockSide - 1 : whole, part);
      } else {
        shift(axis - 1, index, part);
      }
    }
    blend(axis, sum.data(), out.sum);
    blend(axis, cover.data(), out.cover);
  }
};

void shift_lanes(const Volume& volume, int component, Index3 first, Vector3 past, BlockSamples& out) {
  Shifter{volume, component, first, past}.shift(2, Block::holding(first), {out.sum.data(), out.cover.data()});
}

// Dealing the values into four heaps, and those into two, moves the lowest three bits of their offsets to the top.
void deal_values(BlockValues& values) {
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  alignas(64) BlockValues dealt;
  auto a = hn::Zero(d);
  auto b = a;
  auto c = a;
  auto e = a;
  constexpr size_t kQuarter = kBlockVoxels / 4;
  for (size_t i = 0; i < kQuarter; i += lanes) {
    hn::LoadInterleaved4(d, &values[4 * i], a, b, c, e);
    hn::StoreU(a, d, &dealt[i]);
    hn::StoreU(b, d, &dealt[i + kQuarter]);
    hn::StoreU(c, d, &dealt[i + 2 * kQuarter]);
    hn::StoreU(e, d, &dealt[i + 3 * kQuarter]);
  }
  for (size_t i = 0; i < 2 * kQuarter; i += lanes) {
    hn::LoadInterleaved2(d, &dealt[2 * i], a, b);
    hn::StoreU(a, d, &values[i]);
    hn::StoreU(b, d, &values[i + 2 * kQuarter]);
  }
}

void turn_lanes(BlockValues& values, Index3 steps, BlockValues& out) {
  while (std::abs(steps[2]) != 1) {
    deal_values(values);
    for (int& step : steps) step = std::abs(step) == 1 ? step * kSlabVoxels : step / kBlockSide;
  }
  const float* corner = values.data() - (kBlockSide - 1) * (std::min(0, steps[0]) + std::min(0, steps[1]));
  for (int x = 0; x < kBlockSide; ++x) {
    for (int y = 0; y < kBlockSide; ++y) {
      std::memcpy(&out[x * kSlabVoxels + y * kBlockSide], corner + x * steps[0] + y * steps[1],
                  kBlockSide * sizeof(float));
    }
  }
  for (int i = 0; steps[2] < 0 && i < kBlockVoxels; i += kBlockSide) std::reverse(&out[i], &out[i] + kBlockSide);
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {

HWY_EXPORT(shift_lanes);
HWY_EXPORT(turn_lanes);

void sample_shifted_block(const Volume& volume, int component, Index3 first, Vector3 past, BlockSamples& out) {
  HWY_DYNAMIC_DISPATCH(shift_lanes)(volume, component, first, past, out);
}

void turn_block(BlockValues& values, Index3 steps, BlockValues& out) {
  HWY_DYNAMIC_DISPATCH(turn_lanes)(values, steps, out);
}

}  // namespace flowbake
#endif
