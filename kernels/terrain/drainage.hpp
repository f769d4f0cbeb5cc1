// Rivers and lakes from a heightmap: route the water, fit channels to the routes, then make the flow conserve it.
#pragma once

#include <functional>
#include <limits>

#include "kernels/terrain/channels.hpp"
#include "kernels/water.hpp"

namespace flowbake {

struct DrainageSettings {
  ChannelSettings channels;
  double breach = 0;     // m
  double rain = 0;       // m/s
  double catchment = 0;  // the share of the land that it takes to start a stream
  std::vector<Inflow> inflows;
  std::function<void(double)> progress = [](double) {};
};

struct Drainage {
  Water water;
  Plane runoff;  // m³/s a cell: the rain, where it joins the streams
  bool converged = false;
  std::optional<size_t> trapped_inflow;  // one whose water has no way out; nothing is drawn then
};

/// `heights` is NaN where there is no ground and under obstacles, and has its barriers cut on return.
Drainage drain(Grid<float>& heights, const Grid<Exit>& exits, const Plane& obstacles, const DrainageSettings& settings);

/// Wet cells that water leaves through: exits, and those beside the sea.
Plane open_cells(const Plane& wet, const Grid<Exit>& exits);

}  // namespace flowbake
