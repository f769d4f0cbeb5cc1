// Trilinear samples of a block's worth of voxels, all moved by the same fraction of a cell.
#pragma once

#include "kernels/volume/volume.hpp"

namespace flowbake {

using BlockValues = std::array<float, kBlockVoxels>;

/// Trilinear samples that leave inactive voxels out: the value is `sum` over `cover`.
struct BlockSamples {
  alignas(64) BlockValues sum;
  BlockValues cover;  // the share of the weight that fell on active voxels
};

/// Samples at `first + past` and at the whole steps after it, in the order of the volume's own blocks. Each of `past`
/// is at least 0 and under 1.
void sample_shifted_block(const Volume& volume, int component, Index3 first, Vector3 past, BlockSamples& out);

/// Turns or mirrors a block, using up `values`. `steps` lead through it along each axis of `out`.
void turn_block(BlockValues& values, Index3 steps, BlockValues& out);

}  // namespace flowbake
