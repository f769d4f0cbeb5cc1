#pragma once

#include <vector>

#include "kernels/terrain/descent.hpp"

namespace flowbake {

/// A stream from its spring to a mouth or to a larger stream, as the cells that it is routed through.
struct Reach {
  std::vector<uint32_t> cells;    // downstream; the last is an exit, or a cell of the parent
  std::vector<double> discharge;  // m³/s through each
  std::vector<double> runoff;     // m³/s of rain that joins at each, not counting other reaches
  std::vector<double> inflow;     // m³/s of the inflows that start at each
  size_t first_fed = 0;           // the first that carries an inflow's water; past the end if none does
  int parent = -1;                // an earlier reach, or -1 at a mouth
};

struct Supply {
  double rain = 0;                                   // m³/s on each cell
  double catchment_cells = 0;                        // it takes the rain of this many to start a stream
  std::vector<std::pair<uint32_t, double>> inflows;  // a cell and m³/s
};

/// The cell where water from this one leaves or gets stuck.
uint32_t follow_to_end(const Routes& routes, uint32_t cell);

/// Those that end at a mouth come first, the largest first.
std::vector<Reach> trace_reaches(const Routes& routes, const Grid<float>& heights, const Supply& supply);

}  // namespace flowbake
