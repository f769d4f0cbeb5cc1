#include "kernels/volume/volume_sampler.hpp"

#include <algorithm>

namespace flowbake {
namespace {

/// Transforms are often stored as floats, and their rounding must not let a neighbour in.
constexpr double kSliver = 1e-3;

int floor_of(double value) { return static_cast<int>(std::floor(value + kSliver)); }
int ceiling_of(double value) { return static_cast<int>(std::ceil(value - kSliver)); }

/// The weight of one corner of a cell, for a place that lies `past` its first corner.
float trilinear_weight(Index3 corner, const Vector3& past) {
  double weight = 1;
  for (int i = 0; i < 3; ++i) weight *= corner[i] == 1 ? past[i] : 1 - past[i];
  return static_cast<float>(weight);
}

/// The voxel at or before a place, and how far past it the place lies.
std::pair<Index3, Vector3> whole_and_past(Vector3 at) {
  Index3 whole{};
  Vector3 past{};
  for (int i = 0; i < 3; ++i) {
    whole[i] = floor_of(at[i]);
    past[i] = at[i] - whole[i] > kSliver ? at[i] - whole[i] : 0;
  }
  return {whole, past};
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
  const Box box = centres.through(to_volume_);
  if (same_steps_) {
    sample_shifted(box.low, out);
    return;
  }
  out = {};
  if (!gather(box)) return;
  if (to_volume_.keeps_axes()) {
    sample_scaled(centres.low, out);
  } else {
    sample_anyhow(centres.low, out);
  }
}

bool VolumeSampler::gather(const Box& box) {
  constexpr int kMargin = 1;  // for the map's rounding
  for (int i = 0; i < 3; ++i) {
    low_[i] = floor_of(box.low[i]) - kMargin;
    high_[i] = ceiling_of(box.high[i]) + kMargin;
  }
  strides_ = {(high_[1] - low_[1] + 1) * (high_[2] - low_[2] + 1), high_[2] - low_[2] + 1, 1};
  copy_.assign(static_cast<size_t>(high_[0] - low_[0] + 1) * strides_[0], {});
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
      for (int z = 0; z < count; ++z) {
        if ((bits >> z & 1) != 0) row[z] = {source[z * components], 1};
      }
    }
  }
}

void VolumeSampler::sample_shifted(Vector3 low, BlockSamples& out) const {
  constexpr Index3 kStrides{kBlockSide * kBlockSide, kBlockSide, 1};
  Index3 steps{};  // through the volume's block, for each of the lattice's axes
  for (int i = 0; i < 3; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(to_volume_.rows[i][axis]) < 0.5) continue;
      steps[axis] = to_volume_.rows[i][axis] < 0 ? -kStrides[i] : kStrides[i];
    }
  }
  const auto [first, past] = whole_and_past(low);
  BlockSamples unturned;
  sample_shifted_block(*channel_.volume, channel_.component, first, past, steps == kStrides ? out : unturned);
  if (steps == kStrides) return;
  turn_block(unturned.sum, steps, out.sum);
  turn_block(unturned.cover, steps, out.cover);
}

/// Each axis of the lattice runs along one of the volume's, so eight pairs of taps for each serve the whole block.
void VolumeSampler::sample_scaled(Vector3 first, BlockSamples& out) const {
  struct Tap {
    int offset;
    float weight;
  };
  std::array<std::array<std::array<Tap, 2>, kBlockSide>, 3> taps{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto share = [&](const Vector3& row) { return std::abs(row[axis]); };
    const auto along = std::ranges::max_element(to_volume_.rows, {}, share) - to_volume_.rows.begin();
    for (Vector3 at = first; std::array<Tap, 2> & pair : taps[axis]) {
      const auto [whole, past] = whole_and_past(to_volume_(at));
      const int offset = (whole[along] - low_[along]) * strides_[along];
      pair = {
          {{offset, static_cast<float>(1 - past[along])}, {offset + strides_[along], static_cast<float>(past[along])}}};
      ++at[axis];
    }
  }
  for (int i = 0; i < kBlockVoxels; ++i) {
    Voxel total{};
    for (const Tap x : taps[0][i >> 6]) {
      for (const Tap y : taps[1][i >> 3 & 7]) {
        for (const Tap z : taps[2][i & 7]) {
          const Voxel voxel = copy_[x.offset + y.offset + z.offset];
          const float weight = x.weight * y.weight * z.weight;
          total = {total.value + weight * voxel.value, total.active + weight * voxel.active};
        }
      }
    }
    out.sum[i] = total.value;
    out.cover[i] = total.active;
  }
}

void VolumeSampler::sample_anyhow(Vector3 first, BlockSamples& out) const {
  for (int i = 0; i < kBlockVoxels; ++i) {
    const auto place = whole_and_past(to_volume_({first[0] + (i >> 6), first[1] + (i >> 3 & 7), first[2] + (i & 7)}));
    const Vector3& past = place.second;
    for_each_index({}, {past[0] > 0, past[1] > 0, past[2] > 0}, [&](Index3 tap) {
      int from = 0;
      for (int axis = 0; axis < 3; ++axis) from += (place.first[axis] + tap[axis] - low_[axis]) * strides_[axis];
      const float weight = trilinear_weight(tap, past);
      out.sum[i] += weight * copy_[from].value;
      out.cover[i] += weight * copy_[from].active;
    });
  }
}

std::vector<Index3> lattice_blocks(std::span<const VolumeChannel> channels) {
  std::vector<Index3> blocks;
  for (const VolumeChannel& first : channels) {
    // The components of one volume mostly reach the same blocks, so they are listed together.
    if (!first || &*std::ranges::find(channels, first.volume, &VolumeChannel::volume) != &first) continue;
    for (const auto& [index, block] : first.volume->blocks) {
      const Box voxels = centres_of(index).grown(0.5 - 2 * kSliver);
      Box box;
      for (const VolumeChannel& channel : channels) {
        if (channel.volume == first.volume) box.add(voxels.through(channel.to_lattice));
      }
      Index3 low{};
      Index3 high{};
      for (int i = 0; i < 3; ++i) {
        low[i] = ceiling_of(box.low[i]);
        high[i] = std::max(low[i], floor_of(box.high[i]));
      }
      for_each_index(Block::holding(low), Block::holding(high), [&](Index3 touched) { blocks.push_back(touched); });
    }
  }
  std::ranges::sort(blocks);
  blocks.erase(std::ranges::unique(blocks, SameIndex{}).begin(), blocks.end());
  return blocks;
}

}  // namespace flowbake
