#include "bake/pipeline/pipeline.hpp"

#include <list>

#include "bake/base/error.hpp"
#include "bake/field/compose.hpp"
#include "bake/field/edits.hpp"
#include "bake/field/regrid.hpp"
#include "bake/field/wrap.hpp"
#include "bake/job/idle_keys.hpp"
#include "bake/pipeline/layer.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/job_canvas.hpp"
#include "kernels/flow/foam.hpp"

namespace flowbake {
namespace {

using Layers = std::list<Layer>;

/// The first source that has a place on the map fixes the coordinate system.
Layers read_layers(const Job& job, StageStore& store, Log& log) {
  Layers layers;
  std::optional<Space> space;
  for (const LayerSpec& spec : job.layers) {
    const SourceFacts& facts = layers.emplace_back(spec, store.sources.at(layers.size()), space, store, log).facts();
    if (!space && facts.has_place) space = facts.extent.space;
  }
  return layers;
}

std::optional<Timeline> shared_timeline(const Layers& layers) {
  std::optional<Timeline> first;
  for (const Layer& layer : layers) {
    const std::optional<Timeline>& own = layer.facts().timeline;
    if (!first) first = own;
    if (!own || (own->kind == first->kind && own->count() == first->count())) continue;
    fail("{}: its {} frames do not match the {} of an earlier source. Give both the same time and as many frames.",
         std::get<SimSpec>(layer.spec().source).time.place, own->count(), first->count());
  }
  return first;
}

/// A job that only converts a texture keeps its codes, unless it says otherwise.
Job with_conversion_defaults(Job job, const Layers& layers, Log& log) {
  const LayerSpec& first = layers.front().spec();
  const std::optional<double> max_speed = layers.front().facts().finished_max_speed;
  const bool is_reshaped = !job.obstacles.empty() || job.finish.mask || first.mask || *job.finish.fade_border;
  if (layers.size() > 1 || !max_speed || is_reshaped || std::abs(*first.weight) > 1) return job;
  if (!job.finish.blur.given) job.finish.blur = LengthSpec{};
  if (!job.finish.edge_fade.given) job.finish.edge_fade = LengthSpec{};
  const bool quickens = std::ranges::any_of(job.edits, [](const EditSpec& edit) {
    return std::abs(edit.speed.value_or(1)) > 1 || edit.swirl.value_or(0) != 0;
  });
  if (!job.finish.max_speed.given && !quickens) job.finish.max_speed = max_speed;
  log.note(fmt::format("the job only converts a texture, so it {}is not blurred or faded, unless finish says so",
                       quickens ? "" : "keeps its max_speed and "));
  return job;
}

Canvas canvas_for(const Job& job, const Layers& layers, Log& log) {
  const TileCount tiles = job.output.tiles ? *job.output.tiles->count : TileCount{1, 1};
  Canvas suggested;
  for (const Layer& layer : layers) {
    if (layer.facts().has_place) return choose_canvas(job.canvas, layer.facts().extent, tiles, log);
    if (suggested.width == 0) suggested = layer.facts().extent;
  }
  return choose_free_canvas(job.canvas, suggested, tiles, log);
}

/// A mesh is cut at the level of the topmost source that knows it.
Shape read_obstacles(const Job& job, Layers& layers, const Canvas& canvas, Log& log) {
  Shape obstacles;
  for (const ShapeSpec& shape : job.obstacles) obstacles.add(read_shape(shape, canvas, log));
  const auto level = [&](Point place) {
    double height = NAN;
    for (auto layer = layers.rbegin(); layer != layers.rend() && std::isnan(height); ++layer) {
      height = layer->water_level(place);
    }
    return height;
  };
  for (const Mesh& mesh : std::exchange(obstacles.meshes, {})) {
    MeshOutline outline = outline_of(mesh, level);
    obstacles.add({{}, std::move(outline.walls), std::move(outline.areas), {}, {}});
  }
  return obstacles;
}

Brush read_edit(const EditSpec& edit, const Canvas& canvas, Log& log) {
  Shape shape = read_shape(edit, canvas, log);
  if (shape.lines.empty()) {
    name_idle_keys({&edit.radius, &edit.steer}, Severity::kError, "is only for a line. Remove it, or draw one.", log);
  }
  const BrushEffects effects{edit.steer.value_or(0), edit.speed.value_or(1), edit.swirl.value_or(0),
                             edit.foam.value_or(0), edit.dry.value_or(false)};
  return brush_of(std::move(shape), edit.radius.value_or(0), *edit.feather, effects, canvas);
}

/// The heights of the first source that has any: on a canvas, or else on their own cells.
std::optional<Ground> first_ground(Layers& layers, const std::optional<Canvas>& canvas) {
  const auto terrain = std::ranges::find_if(layers, &SourceFacts::has_ground, &Layer::facts);
  if (terrain == layers.end()) return {};
  return terrain->ground(canvas);
}

Canvas preview_cells(const Canvas& canvas) {
  constexpr int kMostCells = 1536;
  return std::max(canvas.width, canvas.height) <= kMostCells ? canvas : with_longer_side(canvas, kMostCells);
}

Site site_of(const Layers& layers) {
  const auto terrain = std::ranges::find_if(layers, &SourceFacts::has_ground, &Layer::facts);
  if (terrain == layers.end()) return {};
  return {{}, terrain->facts().terrain, terrain->space()};
}

Network rivers_of(const Layers& layers) {
  Network all;
  for (const Layer& layer : layers) all.append(layer.network());
  return all;
}

Water compose_layers(Layers& layers, const Scene& scene, int frame) {
  const Spacing spacing = scene.canvas.spacing();
  Water water(scene.canvas.width, scene.canvas.height);
  for (Layer& layer : layers) layer.lay_on(water, frame);
  if (!scene.blocked.has_tiles()) return water;
  const Edges edges = edges_of(scene.canvas);
  carry_foam(water, foam_of_impact(water, scene.blocked, spacing, edges), spacing, edges);
  return water;
}

}  // namespace

std::vector<std::filesystem::path> bake(const Job& job, StageStore store, const Delivery& delivery, Log& log,
                                        const std::function<void(const std::vector<std::string>&)>& explain) {
  review_keys(job, log);
  Layers layers = read_layers(job, store, log);
  const std::optional<Timeline> timeline = shared_timeline(layers);
  const Job finishing = with_conversion_defaults(job, layers, log);

  const Canvas canvas = canvas_for(job, layers, log);
  const Shape obstacles = read_obstacles(job, layers, canvas, log);
  const Plane blocked = wrapped_coverage_of(obstacles, canvas);
  std::optional<Ground> ground;
  if (*job.output.preview && (!job.chosen || job.chosen->rest)) ground = first_ground(layers, preview_cells(canvas));
  std::optional<Ground> followed;
  if (std::ranges::any_of(layers, &SourceFacts::follows_ground, &Layer::facts)) followed = first_ground(layers, {});
  std::optional<Plane> mask;
  if (job.finish.mask) mask = wrapped_coverage_of(read_shape(*job.finish.mask, canvas, log), canvas);
  std::vector<Brush> edits;
  for (const EditSpec& edit : job.edits) edits.push_back(read_edit(edit, canvas, log));
  const Scene scene{canvas, obstacles, blocked, followed, log};

  Site site = site_of(layers);
  layers.remove_if([](const Layer& layer) { return layer.spec().weight == 0; });
  for (Layer& layer : layers) layer.prepare(scene);
  store.stale.insert(store.stale.end(), {"compose", "finish", "write"});
  explain(store.stale);
  if (store.dry_run) return {};
  if (timeline) {
    std::ranges::for_each(layers, &Layer::hold_still);
    site.network = rivers_of(layers);
  }

  const auto field_at = [&](int frame) {
    FlowField field{canvas, compose_layers(layers, scene, frame), {}};
    for (const Brush& edit : edits) paint(field.water, edit, canvas.spacing(), canvas.wrap);
    if (mask) keep_inside(field.water, *mask);
    if (ground && timeline) field.ground = Ground{ground->canvas, ground->heights.clone(), ground->sea_level};
    if (timeline) return field;
    field.ground = std::move(ground);  // the only frame can have all, and what made it can go
    site.network = rivers_of(layers);
    layers.clear();
    followed.reset();
    mask.reset();
    return field;
  };
  return write_outputs(finishing, {timeline, canvas, field_at}, site, delivery, log);
}

}  // namespace flowbake
