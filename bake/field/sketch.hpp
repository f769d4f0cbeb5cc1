// The water of a bake in a few kilobytes, to tell later what has become of it.
#pragma once

#include <string>

#include "bake/field/encode.hpp"
#include "bake/field/flow_field.hpp"

namespace flowbake {

struct Sketch {
  Bounds bounds;
  int width = 0;
  int height = 0;
  float top_speed = 0;  // m/s
  std::string cells;    // three bytes each: east, north and the wet share, in steps that are finer near 0
  friend bool operator==(const Sketch&, const Sketch&) = default;
};

Sketch sketch_of(const FlowField& field);

/// Shares of all the area that was or is wet.
struct WaterChange {
  double dried = 0;
  double flooded = 0;
  double redirected = 0;  // still wet, with a clearly other direction or speed
  [[nodiscard]] double moved() const { return dried + flooded + redirected; }
};

struct Comparison {
  WaterChange change;
  Grid<Rgb> before;
  Grid<Rgb> after;  // with what dried in red, what flooded in green and what was redirected in yellow
};

/// They are laid over one another on the map, so their canvases may differ.
Comparison compare(const Sketch& before, const Sketch& after);

}  // namespace flowbake
