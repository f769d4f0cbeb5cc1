#include "bake/sources/terrain_bounds.hpp"

#include "bake/base/error.hpp"
#include "bake/read/shape.hpp"
#include "kernels/terrain/holes.hpp"

namespace flowbake {
namespace {

constexpr float kBlockedShare = 0.5F;

// The cells of the terrain that a shape selects.
std::vector<uint32_t> cells_on_land(const ShapeSpec& shape, const Ground& ground, const Plane& obstacles,
                                    const Scene& scene, bool may_miss) {
  std::vector<uint32_t> cells;
  for (const auto [x, y] : select_cells(read_shape(shape, scene.canvas, scene.log), ground.canvas)) {
    if (std::isnan(ground.heights(x, y)) || obstacles(x, y) >= kBlockedShare) continue;
    cells.push_back(static_cast<uint32_t>(ground.heights.index(x, y)));
  }
  if (cells.empty() && !may_miss) {
    const Bounds& bounds = ground.canvas.bounds;
    fail(
        "{}: lies off the terrain, on nodata or under an obstacle. Move it; the terrain spans x {:.10g} to {:.10g} "
        "and y {:.10g} to {:.10g}.",
        shape.place, bounds.xmin, bounds.xmax, bounds.ymin, bounds.ymax);
  }
  return cells;
}

}  // namespace

TerrainBounds::TerrainBounds(const TerrainSpec& settings, const Ground& ground, const Scene& scene, Covers covers) {
  const bool is_part = covers == Covers::kPart;
  const std::vector<OutletSpec> outlets = settings.outlets.value_or(std::vector<OutletSpec>{});
  exits = find_exits(ground.heights, ground.shore(), outlets.empty());
  if (*settings.holes_drain) open_holes(ground.heights, exits);
  const Plane obstacles = coverage_of(scene.obstacles, ground.canvas);
  for (int t = 0; t < obstacles.tile_count(); ++t) {
    if (!obstacles.tile(t)) continue;
    obstacles.for_each_cell(t, [&](int x, int y, int i) {
      if (obstacles.tile(t)[i] < kBlockedShare) return;
      blocked.push_back(static_cast<uint32_t>(exits.index(x, y)));
      if (exits(x, y) != Exit::kSea) exits(x, y) = Exit::kNone;
    });
  }
  for (const OutletSpec& outlet : outlets) {
    for (const uint32_t cell : cells_on_land(outlet, ground, obstacles, scene, is_part)) {
      exits[cell] = std::max(exits[cell], Exit::kOutlet);
      if (outlet.level) levels.emplace_back(cell, *outlet.level);
    }
  }
  for (const InflowSpec& shape : settings.inflows.value_or(std::vector<InflowSpec>{})) {
    Inflow inflow{cells_on_land(shape, ground, obstacles, scene, is_part), *shape.discharge};
    std::erase_if(inflow.cells, [&](uint32_t cell) { return ground.heights[cell] <= ground.shore(); });
    if (!is_part) {
      if (inflow.cells.empty()) fail("{}: lies in the sea. Move it onto land, or lower sea_level.", shape.place);
      wall_off_inflow(inflow, ground.heights, ground.canvas.spacing(), exits);
    }
    inflows.push_back(std::move(inflow));
  }
}

}  // namespace flowbake
