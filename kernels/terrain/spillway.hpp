// A network's lake lies level with its sill. Simulated water stands higher, by the head that drives it over.
#pragma once

#include "kernels/image/bilinear.hpp"
#include "kernels/rivers/network.hpp"

namespace flowbake {

struct StationIndex {
  size_t link = 0;
  size_t station = 0;
};

struct Spillway {
  Point at;          // where the river leaves the lake
  double level = 0;  // the least at which the tightest section below passes its discharge
};

/// Follows the river down from a station in a lake.
Spillway spillway_below(StationIndex start, const Network& network, const Relief& ground);

}  // namespace flowbake
