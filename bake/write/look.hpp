#pragma once

#include <array>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "bake/job/setting.hpp"

namespace flowbake {

struct Interval {
  double low = 0;
  double high = 0;
};

/// An unassigned texture, a number, a file name, or a colour or other vector.
using Property = std::variant<std::monostate, double, std::string, std::vector<double>>;
using Properties = std::map<std::string, Property>;

/// sRGB colours from 0 to 1, evenly spaced.
using ColourRamp = std::vector<std::array<float, 3>>;

/// A file in configs/looks, or the user's own. docs/outputs.md explains the keys.
struct Look {
  std::string name;
  double tile_size = 1;    // metres
  double max_stretch = 1;  // shear times the length of a cycle
  Interval strength;
  Interval flow_speed;
  Interval flow_cycle;
  ColourRamp speed_colours;
  ColourRamp land_colours;
  Properties properties;
};

/// `look` is the name of a built-in look, or a path.
Look read_look(const Setting& look);

}  // namespace flowbake
