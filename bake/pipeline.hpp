#pragma once

#include <filesystem>
#include <vector>

#include "bake/field/flow_field.hpp"
#include "bake/field/log.hpp"
#include "bake/job/job.hpp"
#include "bake/sources/layers.hpp"

namespace flowbake {

/// A job's sources, opened. What it yields does not depend on how that is finished or written.
class Solver {
 public:
  Solver(const Job& job, Log& log);

  [[nodiscard]] const Canvas& canvas() const { return canvas_; }
  /// Absent unless the job is a sequence or a flipbook.
  [[nodiscard]] const std::optional<Timeline>& timeline() const { return layers_.timeline(); }
  /// Where the only source is a finished texture, its max_speed.
  [[nodiscard]] std::optional<double> finished_max_speed() const { return layers_.finished_max_speed(); }

  /// The sources, laid over one another on the canvas. Only for a job with no timeline, and only once.
  FlowField solve();
  /// The same at a place in the timeline. Threads may solve different frames at once, and a frame again later.
  [[nodiscard]] FlowField solve(int frame) const;

 private:
  [[nodiscard]] Scene scene() const { return {canvas_, obstacles_, ground_, log_}; }

  Log& log_;
  Layers layers_;
  Canvas canvas_;
  Shape obstacles_;
  std::optional<Ground> ground_;
  std::optional<Plane> mask_;
};

/// Solves and delivers. Returns the files written. Under `strict` a warning fails the job, and nothing is written.
std::vector<std::filesystem::path> bake(const Job& job, bool strict, Log& log);

}  // namespace flowbake
