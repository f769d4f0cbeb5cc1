#include "bake/pipeline/level_outputs.hpp"

#include "bake/base/error.hpp"
#include "bake/field/regrid.hpp"
#include "bake/material/tiles.hpp"
#include "bake/mesh/water_surface.hpp"
#include "bake/read/spatial_reference.hpp"
#include "bake/sources/terrain.hpp"

namespace flowbake {
namespace {

Tiled<uint8_t> carve_and_mark(Land& land, Network network) {
  const Grid<float> before = land.ground.heights.clone();
  carve(land, std::move(network));
  const Grid<float>& after = land.ground.heights;
  Tiled<uint8_t> carved(before.width(), before.height());
  parallel_for(carved.tile_count(), [&](int t) {
    carved.for_each_cell(t, [&](int x, int y, int offset) {
      if (after(x, y) != before(x, y)) carved.touch(t)[offset] = 1;
    });
  });
  return carved;
}

/// A terrain is moved by its `origin` after it is reprojected, and as far when it is not.
Network in_own_system(Network network, const TerrainSpec& source, const std::string& from, const std::string& to) {
  const Point shift = source.origin.value_or(Shift{}).across;
  std::vector<Point> points;
  network.move_points([&](Point at) { return points.emplace_back(at - shift); });
  const auto is_lost = [](Point at) { return std::isnan(at.x); };
  if (!reproject_points(from, to, points) || std::ranges::any_of(points, is_lost)) {
    fail("{}: the rivers have no place in its coordinate system. Make it the first source.", source.place);
  }
  auto next = points.begin();
  network.move_points([&](Point /*at*/) { return *next++ + shift; });
  return network;
}

double usual_surface_error(const Canvas& canvas) {
  constexpr double kLeastMetres = 0.02;
  constexpr double kShareOfTexel = 0.01;
  return std::max(kLeastMetres, kShareOfTexel * canvas.spacing().finest());
}

}  // namespace

CarvedTerrain carve_terrain(const Job& job, const Site& site, std::optional<Ground>& shown) {
  const TerrainSpec& source = *job.first_source<TerrainSpec>();
  const std::optional<Space>& space = site.terrain_space;
  Log heard_before;
  Land land = read_land(source, space ? &*space : nullptr, heard_before);
  Tiled<uint8_t> carved = carve_and_mark(land, site.network);
  if (shown) shown->heights = regrid(land.ground.heights, land.ground.canvas, shown->canvas);
  if (space && needs_reprojection(land.file.crs, space->crs)) {
    land = read_land(source, nullptr, heard_before);
    carved = carve_and_mark(land, in_own_system(site.network, source, space->crs, land.file.crs));
  }
  return store_heights(std::move(land.file), land.ground.heights, carved);
}

void carve_shown(Ground& shown, const Network& network) {
  Land land{std::move(shown), {}, {}, {}, {}};
  carve(land, network);
  shown = std::move(land.ground);
}

void note_if_flat(const Water& water, Log& log) {
  const auto is_zero = [](float level) { return level == 0; };
  for (int t = 0; t < water.level.tile_count(); ++t) {
    if (const float* level = water.level.tile(t); level && !std::all_of(level, level + kTileCells, is_zero)) return;
  }
  log.note("the sources have no heights, so the water's surface is flat, at height 0.");
}

std::vector<Model> water_models(const Job& job, const LevelMap& level, const std::vector<int>& tiles, Preset& preset) {
  const Tiling tiling = preset.tiling.value_or(Tiling{1, 1, level.canvas.width, level.canvas.height});
  std::vector<Window> parts(tiles.size());
  std::ranges::transform(tiles, parts.begin(), [&](int tile) { return window_of(tiling, tile); });
  const int* quad = std::get_if<int>(&*job.output.surface);
  const double error = job.output.surface_error.value_or(usual_surface_error(level.canvas));
  std::vector<Model> models;
  for (Surface& surface : quad ? quad_surfaces(level, parts, *quad) : fitted_surfaces(level, parts, error)) {
    if (preset.engine.keeps_gltf_v) {
      for (SurfaceVertex& vertex : surface.vertices) vertex.uv.y = 1 - vertex.uv.y;
    }
    models.push_back({job.name, std::move(surface)});
  }
  preset.surface = {"", models.front().surface.origin, 0, quad ? std::nullopt : std::optional(error)};
  return models;
}

}  // namespace flowbake
