// A part of a terrain is simulated alone. What its border cuts through is replaced by what the network says of it.
#pragma once

#include <map>

#include "kernels/rivers/waterside.hpp"
#include "kernels/terrain/exits.hpp"
#include "kernels/water.hpp"

namespace flowbake {

/// A rectangle in the ground's metres. It has no end on a side where the terrain itself ends.
struct Part {
  Point low;
  Point high;

  [[nodiscard]] bool contains(Point at, double margin = 0) const {
    return at.x >= low.x - margin && at.y >= low.y - margin && at.x <= high.x + margin && at.y <= high.y + margin;
  }
};

struct Cut {
  std::map<uint32_t, double> inflow;               // m³/s into cells of the border, or out of them
  std::map<uint32_t, std::optional<float>> weirs;  // where rivers and lakes go on, and any level that they are held at
};

/// Opens the cut where rivers leave and where it is dry, and closes it across the other valleys. `ground` is the
/// whole terrain. The grids and `water`, which is the network's, are on `frame`, which covers the part.
Cut cut_out(const Part& part, const Frame& frame, const Network& network, const Relief& ground, const Water& water,
            const Grid<float>& bed, Grid<Exit>& exits);

}  // namespace flowbake
