// The horizontal velocity of a block of cells, and its sum over a pile of blocks.
#pragma once

#include "kernels/volume/shifted_block.hpp"

namespace flowbake {

struct BlockVelocity {
  alignas(64) BlockValues east;
  BlockValues north;
  BlockValues known;  // 1 or 0; in a sum, the weight
};

/// Adds one component of the file's vectors, or starts with it. It counts where its cover is over `least_cover`. Where
/// each is a grid of its own (`split`), any one makes a cell known; otherwise all must.
void add_component(const BlockSamples& samples, float to_east, float to_north, bool split, float least_cover,
                   bool is_first, BlockVelocity& velocity);

/// Of a pile of blocks, for each place in a block.
struct PileSums {
  BlockVelocity velocity;  // weighted by the fill
  BlockValues cells;
  BlockValues height;  // of the last block in which it counted
};

/// Adds the cells with at least `least_fill`.
void add_filled(const BlockVelocity& velocity, const BlockValues& fill, float least_fill, float height, PileSums& sums);

}  // namespace flowbake
