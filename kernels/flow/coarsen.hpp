// One step down the multigrid: each connected part of a 2 x 2 block becomes a node.
#pragma once

#include "kernels/flow/packed_links.hpp"

namespace flowbake {

/// Whole rows, whose nodes are the children of no others' parents, so that one thread can hand them down.
struct RowBand {
  uint32_t first_red = 0;
  std::array<uint32_t, 2> first_parent{};  // of each colour
};

struct Coarsened {
  NodeRows rows;
  PackedLinks links;
  NodeValues<uint32_t> parent;  // of each fine node; the ground for an unused number
  std::vector<RowBand> bands;   // and the end of the last
};

/// Links must join only neighbours, or a node and the ground. A side that wraps must be even, or 1.
Coarsened coarsen(const NodeRows& rows, const PackedLinks& links);

}  // namespace flowbake
