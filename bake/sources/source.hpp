#pragma once

#include <memory>

#include "bake/field/flow_field.hpp"
#include "bake/field/log.hpp"
#include "bake/field/shape.hpp"
#include "bake/job/setting.hpp"

namespace flowbake {

/// What the rest of the job tells a source.
struct Scene {
  const Canvas& canvas;
  const Shape& obstacles;
  const std::optional<Ground>& ground;
  Log& log;
};

/// One entry of a job's `sources`, with its input opened.
class Source {
 public:
  virtual ~Source() = default;

  /// The canvas that suits the source when the job gives none.
  [[nodiscard]] virtual Canvas extent() const = 0;
  /// Its heights on a canvas, if it has any.
  [[nodiscard]] virtual std::optional<Ground> ground(const Canvas& /*canvas*/) const { return {}; }
  /// Its water on the scene's canvas. Called once, so it may use up what it read.
  virtual Water flow(const Scene& scene) = 0;
};

/// `space` is that of the job's first source, or null for that source itself.
std::unique_ptr<Source> open_source(const Setting& settings, const Space* space, Log& log);

}  // namespace flowbake
