#include "bake/pipeline.hpp"

#include "bake/field/compose.hpp"
#include "bake/field/regrid.hpp"
#include "bake/field/wrap.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/conversion.hpp"
#include "bake/write/outputs.hpp"

namespace flowbake {
namespace {

constexpr int kGroundSide = 1536;  // enough for a preview, and to tell which way a river runs

Shape read_obstacles(const Setting& list, const Canvas& canvas, Log& log) {
  Shape obstacles;
  for (const Setting& shape : list.items()) obstacles.add(read_shape(shape, canvas, log));
  return obstacles;
}

}  // namespace

Solver::Solver(const Job& job, Log& log)
    : log_(log),
      layers_(job.settings["sources"], log),
      canvas_(layers_.canvas(job.settings["canvas"], log)),
      obstacles_(read_obstacles(job.settings["obstacles"], canvas_, log)) {
  layers_.cut_meshes(obstacles_);
  if (job.settings["output"]["preview"].flag() || job.settings["sources"].items().size() > 1) {
    const bool small = std::max(canvas_.width, canvas_.height) <= kGroundSide;
    ground_ = layers_.ground(small ? canvas_ : with_longer_side(canvas_, kGroundSide));
  }
  if (const Setting mask = job.settings["finish"]["mask"]) {
    mask_ = wrapped_coverage_of(read_shape(mask, canvas_, log), canvas_);
  }
  if (timeline()) layers_.hold_stills(scene());
}

FlowField Solver::solve() {
  Water water = layers_.flow(scene());
  if (mask_) keep_inside(water, *mask_);
  mask_.reset();
  return {canvas_, std::move(water), std::move(ground_)};
}

FlowField Solver::solve(int frame) const {
  FlowField field{canvas_, layers_.flow_at(scene(), frame), {}};
  if (mask_) keep_inside(field.water, *mask_);
  if (ground_) field.ground = Ground{ground_->canvas, ground_->heights.clone(), ground_->sea_level};
  return field;
}

std::vector<std::filesystem::path> bake(const Job& job, bool strict, Log& log) {
  Solver solver(job, log);
  const Job delivered = with_conversion_defaults(job, solver.finished_max_speed(), log);
  if (!solver.timeline()) return deliver(delivered, solver.solve(), strict, log);
  const Frames frames{*solver.timeline(), solver.canvas(), [&](int frame) { return solver.solve(frame); }};
  return deliver(delivered, frames, strict, log);
}

}  // namespace flowbake
