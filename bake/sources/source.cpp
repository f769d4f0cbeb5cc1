#include "bake/sources/source.hpp"

#include <map>

#include "bake/sources/flowmap.hpp"
#include "bake/sources/pattern.hpp"
#include "bake/sources/sim.hpp"
#include "bake/sources/spline.hpp"
#include "bake/sources/terrain.hpp"

namespace flowbake {

std::unique_ptr<Source> open_source(const Setting& settings, const Space* space, Log& log) {
  static const std::map<std::string, decltype(&open_source)> openers{
      {"flowmap", open_flowmap}, {"pattern", open_pattern}, {"sim", open_sim},
      {"spline", open_spline},   {"terrain", open_terrain},
  };
  return openers.at(settings["type"].text())(settings, space, log);
}

}  // namespace flowbake
