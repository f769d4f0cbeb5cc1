#pragma once

#include <vector>

#include "bake/sources/source.hpp"

namespace flowbake {

/// A job's sources, all opened. The first that has a place on the map fixes the coordinate system.
class Layers {
 public:
  Layers(const Setting& sources, Log& log);

  /// The job's `canvas`, with what it leaves out taken from the sources.
  [[nodiscard]] Canvas canvas(const Setting& settings, Log& log) const;
  /// The heights of the first source that has any.
  [[nodiscard]] std::optional<Ground> ground(const Canvas& canvas) const;
  /// Where the only source is a finished texture, its max_speed.
  [[nodiscard]] std::optional<double> finished_max_speed() const;
  /// Each source's water, led round the obstacles and laid on those before it. Uses the sources up.
  Water flow(const Scene& scene);
  /// Replaces the shape's meshes by their outlines at the level of the topmost source that knows it.
  void cut_meshes(Shape& shape) const;

 private:
  struct Layer {
    Setting settings;
    std::unique_ptr<Source> source;
  };
  std::vector<Layer> layers_;
  std::optional<Canvas> extent_;
};

}  // namespace flowbake
