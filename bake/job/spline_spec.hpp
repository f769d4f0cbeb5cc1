#pragma once

#include "bake/job/fluid.hpp"
#include "bake/job/shape_spec.hpp"

namespace flowbake {

enum class Direction : uint8_t { kAuto, kForward, kReverse };
template <>
inline constexpr auto kWordsFor<Direction> = std::to_array({"auto", "forward", "reverse"});

/// One number for a whole line, or one for each point.
using AlongLine = Keyed<std::vector<double>>;

/// What a source states for all its lines, or a line for itself.
struct RiverSpec {
  AlongLine width;
  AlongLine depth;
  AlongLine speed;
  Keyed<double> discharge;
  Keyed<Direction> direction;
};

struct LineSpec : Stated, RiverSpec {
  Keyed<std::vector<std::vector<double>>> points;  // x, y and perhaps a height
};

/// Has lines or a path.
struct SplineSpec : VectorFileSpec, RiverSpec {
  Keyed<std::vector<LineSpec>> lines;
  Keyed<bool> straight;  // the curve
  Keyed<double> snap;
  Keyed<bool> simulate;
  Keyed<bool> rounded;
  Keyed<ShapeSpec> banks;
  Keyed<Fluid> fluid;
};

}  // namespace flowbake
