#include "bake/pipeline.hpp"

#include "bake/field/compose.hpp"
#include "bake/field/regrid.hpp"
#include "bake/field/wrap.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/conversion.hpp"
#include "bake/sources/layers.hpp"
#include "bake/write/outputs.hpp"

namespace flowbake {
namespace {

constexpr int kGroundSide = 1536;  // enough for a preview, and to tell which way a river runs

Shape read_obstacles(const Setting& list, const Canvas& canvas, Log& log) {
  Shape obstacles;
  for (const Setting& shape : list.items()) obstacles.add(read_shape(shape, canvas, log));
  return obstacles;
}

FlowField solve_layers(const Job& job, Layers layers, Log& log) {
  FlowField field;
  const Canvas& canvas = field.canvas = layers.canvas(job.settings["canvas"], log);
  Shape obstacles = read_obstacles(job.settings["obstacles"], canvas, log);
  layers.cut_meshes(obstacles);
  if (job.settings["output"]["preview"].flag() || job.settings["sources"].items().size() > 1) {
    const bool small = std::max(canvas.width, canvas.height) <= kGroundSide;
    field.ground = layers.ground(small ? canvas : with_longer_side(canvas, kGroundSide));
  }
  field.water = layers.flow({canvas, obstacles, field.ground, log});
  if (const Setting mask = job.settings["finish"]["mask"]) {
    keep_inside(field.water, wrapped_coverage_of(read_shape(mask, canvas, log), canvas));
  }
  return field;
}

}  // namespace

FlowField solve(const Job& job, Log& log) { return solve_layers(job, {job.settings["sources"], log}, log); }

std::vector<std::filesystem::path> bake(const Job& job, bool strict, Log& log) {
  Layers layers(job.settings["sources"], log);
  const Job delivered = with_conversion_defaults(job, layers.finished_max_speed(), log);
  return deliver(delivered, solve_layers(job, std::move(layers), log), strict, log);
}

}  // namespace flowbake
