// Reads a volume on another lattice, a block at a time, so that no turned or resampled copy of it is ever held.
#pragma once

#include <span>

#include "kernels/volume/shifted_block.hpp"

namespace flowbake {

template <typename Visit>
void for_each_index(Index3 low, Index3 high, const Visit& visit) {
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) visit(Index3{x, y, z});
    }
  }
}

/// One component of a volume, and where its values lie on the lattice.
struct VolumeChannel {
  const Volume* volume = nullptr;
  int component = 0;
  Affine3 to_lattice;

  explicit operator bool() const { return volume != nullptr; }
};

/// For one thread at a time.
class VolumeSampler {
 public:
  explicit VolumeSampler(const VolumeChannel& channel);

  /// Samples the cells of one block of the lattice.
  void sample(Index3 block, BlockSamples& out);

 private:
  struct Voxel {
    float value;   // 0 if it is inactive
    float active;  // 1 or 0
  };

  bool gather(const Box& box);
  void copy_block(const Block& block, Index3 index);
  void sample_shifted(Vector3 low, BlockSamples& out) const;
  void sample_scaled(Vector3 first, BlockSamples& out) const;
  void sample_anyhow(Vector3 first, BlockSamples& out) const;

  VolumeChannel channel_;
  Affine3 to_volume_;
  bool same_steps_;  // the lattice is the volume's own, shifted, mirrored or turned by quarters
  // For any other lattice, a dense copy of the voxels under the block.
  Index3 low_{};
  Index3 high_{};
  Index3 strides_{};
  std::vector<Voxel> copy_;
};

/// The blocks of the lattice that hold a cell within the channels' blocks, sorted. A channel may be missing.
std::vector<Index3> lattice_blocks(std::span<const VolumeChannel> channels);

}  // namespace flowbake
