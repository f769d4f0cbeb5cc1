#include "bake/pipeline.hpp"

#include "bake/field/compose.hpp"
#include "bake/field/regrid.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/job_canvas.hpp"
#include "bake/sources/source.hpp"
#include "bake/write/outputs.hpp"
#include "kernels/flow/deflect.hpp"

namespace flowbake {
namespace {

constexpr int kGroundSide = 1536;  // enough for a preview

Shape read_obstacles(const Setting& list, const Canvas& canvas, Log& log) {
  Shape obstacles;
  for (const Setting& shape : list.items()) obstacles.add(read_shape(shape, canvas, log));
  return obstacles;
}

}  // namespace

FlowField solve(const Job& job, Log& log) {
  log.stage("read");
  const auto source = open_source(job.settings["sources"].items().front(), nullptr, log);
  FlowField field;
  const Canvas& canvas = field.canvas = choose_canvas(job.settings["canvas"], source->extent(), log);
  const Shape obstacles = read_obstacles(job.settings["obstacles"], canvas, log);
  if (job.settings["output"]["preview"].flag()) {
    const bool small = std::max(canvas.width, canvas.height) <= kGroundSide;
    field.ground = source->ground(small ? canvas : with_longer_side(canvas, kGroundSide));
  }

  field.water = source->flow({canvas, obstacles, field.ground, log});

  log.stage("compose");
  deflect(field.water, coverage_of(obstacles, canvas), canvas.spacing());
  if (const Setting mask = job.settings["finish"]["mask"]) {
    keep_inside(field.water, coverage_of(read_shape(mask, canvas, log), canvas));
  }
  return field;
}

std::vector<std::filesystem::path> bake(const Job& job, bool strict, Log& log) {
  return deliver(job, solve(job, log), strict, log);
}

}  // namespace flowbake
