#pragma once

#include "bake/job/job.hpp"
#include "bake/pipeline/stage.hpp"
#include "bake/sources/source.hpp"

namespace flowbake {

/// The stages of one source. Its files are opened only if the cache lacks one of them.
class Layer {
 public:
  /// The stage `read`. `space` is that of the job's first source that has a place, if that came earlier.
  Layer(const LayerSpec& spec, const SourceInputs& inputs, std::optional<Space> space, StageStore& store, Log& log);

  [[nodiscard]] const LayerSpec& spec() const { return spec_; }
  [[nodiscard]] const SourceFacts& facts() const { return facts_; }
  [[nodiscard]] const std::optional<Space>& space() const { return space_; }
  /// NaN where the source does not know it.
  double water_level(Point place);

  /// The stage `ground`, for a source that has any: on a canvas, or else on its own cells.
  Ground ground(const std::optional<Canvas>& canvas);

  /// Finds out whether the cache holds the stage `solve`. The scene has to outlive the layer's use.
  void prepare(const Scene& scene);
  /// In a job with frames, solves a source that has none, once for them all.
  void hold_still();
  /// Solves the source, leads its water round the obstacles and lays it on `below`. Threads may do different frames.
  void lay_on(Water& below, int frame);
  /// The source's rivers and lakes in map coordinates, once it is solved. A source with frames has none.
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  Source& source();
  Water solve(int frame);

  const LayerSpec& spec_;
  const SourceInputs& inputs_;
  std::optional<Space> space_;
  StageStore& store_;
  Log& log_;
  std::mutex opening_;
  std::unique_ptr<Source> source_;
  SourceFacts facts_;
  const Scene* scene_ = nullptr;
  std::optional<Stage> solve_;
  std::optional<Plane> mask_;
  std::optional<Water> still_;
  Network network_;
};

}  // namespace flowbake
