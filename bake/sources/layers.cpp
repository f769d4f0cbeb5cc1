#include "bake/sources/layers.hpp"

#include <utility>

#include "bake/field/compose.hpp"
#include "bake/field/error.hpp"
#include "bake/field/obstruct.hpp"
#include "bake/field/wrap.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/job_canvas.hpp"
#include "kernels/flow/foam.hpp"

namespace flowbake {
namespace {

void check_weight(const Setting& settings) {
  const Setting weight = settings["weight"];
  if (settings["blend"].is("add") || (weight.number() >= 0 && weight.number() <= 1)) return;
  fail(R"({}: under the blend "over" the weight is an opacity. Give 0 to 1, or set blend to "add".)", weight.place());
}

Blend choose_blend(const Setting& settings, const Source& source, const Water& below) {
  if (settings["blend"].is("over")) return Blend::kOver;
  return source.has_banks() || !below.wet.has_tiles() ? Blend::kAdd : Blend::kStir;
}

void make_seamless(Water& water, const std::string& place, Log& log) {
  const Seams seams = close_seams(water);
  if (seams.blended) log.note(fmt::format("{}: its flow does not tile, so it is evened out near the edges.", place));
  if (seams.banks_differ) {
    log.warn(fmt::format(
        "{}: its water on one edge of the canvas faces land on the opposite one, so the tiles will show a seam. Make "
        "the banks meet, or turn canvas.wrap off.",
        place));
  }
}

}  // namespace

Layers::Layers(const Setting& sources, Log& log) {
  for (const Setting& settings : sources.items()) {
    check_weight(settings);
    log.stage("read");
    layers_.push_back({settings, open_source(settings, extent_ ? &extent_->space : nullptr, log)});
    if (!extent_ && layers_.back().source->has_place()) extent_ = layers_.back().source->extent();
  }
}

Canvas Layers::canvas(const Setting& settings, Log& log) const {
  if (extent_) return choose_canvas(settings, *extent_, log);
  const auto sized = std::ranges::find_if(layers_, [](const Layer& layer) { return layer.source->extent().width > 0; });
  return choose_free_canvas(settings, sized == layers_.end() ? Canvas{} : sized->source->extent(), log);
}

std::optional<Ground> Layers::ground(const Canvas& canvas) const {
  for (const Layer& layer : layers_) {
    if (std::optional<Ground> ground = layer.source->ground(canvas)) return ground;
  }
  return {};
}

void Layers::cut_meshes(Shape& shape) const {
  const auto level = [&](Point place) {
    double height = NAN;
    for (auto layer = layers_.rbegin(); layer != layers_.rend() && std::isnan(height); ++layer)
      height = layer->source->water_level(place);
    return height;
  };
  for (const Mesh& mesh : std::exchange(shape.meshes, {})) {
    MeshOutline outline = outline_of(mesh, level);
    shape.add({{}, std::move(outline.walls), std::move(outline.areas), {}, {}});
  }
}

std::optional<double> Layers::finished_max_speed() const {
  return layers_.size() == 1 ? layers_.front().source->finished_max_speed() : std::nullopt;
}

// Deflecting each source by itself leaves alone one that has already found its way round, whatever lies under it.
Water Layers::flow(const Scene& scene) {
  const Canvas& canvas = scene.canvas;
  const Plane obstacles = wrapped_coverage_of(scene.obstacles, canvas);
  Water water(canvas.width, canvas.height);
  for (auto& [settings, source] : layers_) {
    const auto weight = static_cast<float>(settings["weight"].number());
    if (weight == 0) continue;
    const Blend blend = choose_blend(settings, *source, water);
    Water layer = source->flow(scene);
    scene.log.stage("compose");
    if (canvas.wrap && !source->wraps()) make_seamless(layer, settings.place(), scene.log);
    source.reset();
    obstruct(layer, obstacles, canvas, settings.place(), scene.log);
    if (const Setting mask = settings["mask"]) {
      keep_inside(layer, wrapped_coverage_of(read_shape(mask, canvas, scene.log), canvas));
    }
    compose(water, std::move(layer), blend, weight);
  }
  if (obstacles.has_tiles()) {
    solve_wrapped(water, obstacles, canvas, [&](Water& flow, const Plane& blocked) {
      carry_foam(flow, foam_of_impact(flow, blocked, canvas.spacing()), canvas.spacing());
    });
  }
  layers_.clear();
  return water;
}

}  // namespace flowbake
