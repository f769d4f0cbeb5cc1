#include "kernels/flow/volume_sampler.hpp"

#include <algorithm>
#include <cstring>

namespace flowbake {
namespace {

/// Transforms are often stored as floats, and their rounding must not let a neighbour in.
constexpr double kSliver = 1e-3;

int floor_of(double value) { return static_cast<int>(std::floor(value + kSliver)); }
int ceiling_of(double value) { return static_cast<int>(std::ceil(value - kSliver)); }

template <typename Visit>
void for_each_index(Index3 low, Index3 high, const Visit& visit) {
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) visit(Index3{x, y, z});
    }
  }
}

Box centres_of(Index3 block) {
  const Vector3 first{8.0 * block[0], 8.0 * block[1], 8.0 * block[2]};
  return {first, {first[0] + 7, first[1] + 7, first[2] + 7}};
}

bool has_unit_steps(const Affine3& map) {
  const auto is_unit = [&](int axis) { return std::abs(map.step(axis) - 1) < 1e-6; };
  return map.keeps_axes() && is_unit(0) && is_unit(1) && is_unit(2);
}

}  // namespace

VolumeSampler::VolumeSampler(const VolumeChannel& channel)
    : channel_(channel), to_volume_(channel.to_lattice.inverse()), same_steps_(has_unit_steps(to_volume_)) {}

void VolumeSampler::sample(Index3 block, BlockSamples& out) {
  const Box centres = centres_of(block);
  const bool found = gather(centres.through(to_volume_));
  if (found && same_steps_) {
    sample_shifted(centres.low, out);
    return;
  }
  out = {};
  if (found) sample_anyhow(centres.low, out);
}

bool VolumeSampler::gather(const Box& box) {
  // Only a pure shift has the same taps at every cell. Any other map gets a margin for its rounding.
  const int margin = same_steps_ ? 0 : 1;
  for (int i = 0; i < 3; ++i) {
    low_[i] = floor_of(box.low[i]) - margin;
    high_[i] = same_steps_ ? low_[i] + kBlockSide - (box.low[i] - low_[i] > kSliver / 2 ? 0 : 1)
                           : ceiling_of(box.high[i]) + margin;
  }
  strides_ = {(high_[1] - low_[1] + 1) * (high_[2] - low_[2] + 1), high_[2] - low_[2] + 1, 1};
  copy_.resize(static_cast<size_t>(high_[0] - low_[0] + 1) * strides_[0]);
  std::memset(copy_.data(), 0, copy_.size() * sizeof(Voxel));
  bool found = false;
  for_each_index(Block::holding(low_), Block::holding(high_), [&](Index3 index) {
    const auto entry = channel_.volume->blocks.find(index);
    if (entry == channel_.volume->blocks.end()) return;
    copy_block(entry->second, index);
    found = true;
  });
  return found;
}

void VolumeSampler::copy_block(const Block& block, Index3 index) {
  Index3 from{};
  Index3 to{};
  for (int i = 0; i < 3; ++i) {
    from[i] = std::max(low_[i], index[i] * kBlockSide);
    to[i] = std::min(high_[i], index[i] * kBlockSide + kBlockSide - 1);
  }
  const int components = channel_.volume->components;
  const int count = to[2] - from[2] + 1;
  for (int x = from[0]; x <= to[0]; ++x) {
    for (int y = from[1]; y <= to[1]; ++y) {
      const int offset = Block::offset_of({x, y, from[2]});
      const uint64_t bits = block.active[offset >> 6] >> (offset & 63) & ((1U << count) - 1);
      if (bits == 0) continue;
      const float* source = block.values + offset * components + channel_.component;
      Voxel* row = &copy_[(x - low_[0]) * strides_[0] + (y - low_[1]) * strides_[1] + from[2] - low_[2]];
      if (bits == 0xff) {
        for (int z = 0; z < kBlockSide; ++z) row[z] = {source[z * components], 1};
        continue;
      }
      for (int z = 0; z < count; ++z) {
        if ((bits >> z & 1) != 0) row[z] = {source[z * components], 1};
      }
    }
  }
}

/// Calls visit(place in the copy, weight).
template <typename Visit>
void VolumeSampler::for_each_tap(Vector3 at, const Visit& visit) const {
  int first = 0;
  Vector3 past{};
  Index3 last{};
  for (int i = 0; i < 3; ++i) {
    const int whole = floor_of(at[i]);
    first += (whole - low_[i]) * strides_[i];
    last[i] = at[i] - whole > kSliver ? 1 : 0;
    past[i] = last[i] * (at[i] - whole);
  }
  for_each_index({}, last, [&](Index3 tap) {
    double weight = 1;
    for (int i = 0; i < 3; ++i) weight *= tap[i] == 1 ? past[i] : 1 - past[i];
    visit(first + tap[0] * strides_[0] + tap[1] * strides_[1] + tap[2], static_cast<float>(weight));
  });
}

void VolumeSampler::sample_shifted(Vector3 first, BlockSamples& out) const {
  // The place of the first cell is rebuilt from the copy's corner, so that no rounding can lead a tap outside it.
  const Box box = Box{first, {first[0] + 7, first[1] + 7, first[2] + 7}}.through(to_volume_);
  Vector3 at{};
  Index3 steps{};
  int corner = 0;
  for (int i = 0; i < 3; ++i) {
    at[i] = high_[i] - low_[i] < kBlockSide ? low_[i] : box.low[i];
    for (int axis = 0; axis < 3; ++axis) {
      const auto sign = static_cast<int>(std::lround(to_volume_.rows[i][axis]));
      steps[axis] += sign * strides_[i];
      if (sign < 0) corner += (kBlockSide - 1) * strides_[i];
    }
  }
  // Blended where the copy is contiguous, and so in vectors, before the one pass that turns it.
  const int length = (kBlockSide - 1) * (strides_[0] + strides_[1] + 1) + 1;
  std::array<Voxel, (kBlockSide + 1) * (kBlockSide + 1) * (kBlockSide + 1)> blended;
  const Voxel* source = copy_.data();
  for_each_tap(at, [&](int start, float weight) {
    if (weight == 1) return;
    const Voxel* from = &copy_[start];
    if (source != blended.data()) {
      for (int i = 0; i < length; ++i) blended[i] = {weight * from[i].value, weight * from[i].active};
    } else {
      for (int i = 0; i < length; ++i) {
        blended[i] = {blended[i].value + weight * from[i].value, blended[i].active + weight * from[i].active};
      }
    }
    source = blended.data();
  });
  for (int column = 0; column < kBlockSide * kBlockSide; ++column) {
    const Voxel* from = source + corner + (column >> 3) * steps[0] + (column & 7) * steps[1];
    for (int z = 0; z < kBlockSide; ++z) {
      out.sum[column * kBlockSide + z] = from[z * steps[2]].value;
      out.cover[column * kBlockSide + z] = from[z * steps[2]].active;
    }
  }
}

void VolumeSampler::sample_anyhow(Vector3 first, BlockSamples& out) const {
  for (int i = 0; i < kBlockVoxels; ++i) {
    const Vector3 at = to_volume_({first[0] + (i >> 6), first[1] + (i >> 3 & 7), first[2] + (i & 7)});
    for_each_tap(at, [&](int from, float weight) {
      out.sum[i] += weight * copy_[from].value;
      out.cover[i] += weight * copy_[from].active;
    });
  }
}

void list_lattice_blocks(const VolumeChannel& channel, std::vector<Index3>& blocks) {
  for (const auto& [index, block] : channel.volume->blocks) {
    const Box box = centres_of(index).grown(0.5 - 2 * kSliver).through(channel.to_lattice);
    Index3 low{};
    Index3 high{};
    for (int i = 0; i < 3; ++i) {
      low[i] = ceiling_of(box.low[i]);
      high[i] = std::max(low[i], floor_of(box.high[i]));
    }
    for_each_index(Block::holding(low), Block::holding(high), [&](Index3 touched) { blocks.push_back(touched); });
  }
}

}  // namespace flowbake
