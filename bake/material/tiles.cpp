#include "bake/material/tiles.hpp"

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"

namespace flowbake {
namespace {

Plane cut_plane(const Plane& whole, const Cutout& cutout, Window area) {
  Plane part(area.width, area.height);
  parallel_for(part.tile_count(), [&](int t) {
    const Window own = part.window(t);
    const Window there{area.x + own.x, area.y + own.y, kTileSide, kTileSide};
    const bool is_inside =
        whole.contains(there.x, there.y) && whole.contains(there.x + kTileSide - 1, there.y + kTileSide - 1);
    std::array<float, kTileCells> cells{};
    if (is_inside) whole.read(there, cells.data());
    if (is_inside && std::ranges::count(cells, 0.0F) == kTileCells) return;
    part.for_each_cell(t, [&](int x, int y, int offset) {
      const float value = is_inside ? cells[offset] : whole(cutout.column(x), cutout.row(y));
      if (value != 0) part.touch(t)[offset] = value;
    });
  });
  return part;
}

}  // namespace

Tiling lay_out_tiles(const TilesSpec& spec, const Engine& engine, const Canvas& canvas) {
  const auto [columns, rows] = *spec.count;
  if (canvas.width % columns != 0 || canvas.height % rows != 0) {
    fail("{}: {} x {} texels do not divide into {} x {} equal tiles. Set canvas.size to [{}, {}], or change the count.",
         spec.count.place, canvas.width, canvas.height, columns, rows, (canvas.width + columns - 1) / columns * columns,
         (canvas.height + rows - 1) / rows * rows);
  }
  if (std::max(canvas.width / columns, canvas.height / rows) > limits::kTextureSide) {
    fail("{}: a tile of {} x {} texels is past the limit of {} a side. Raise the count.", spec.count.place,
         canvas.width / columns, canvas.height / rows, limits::kTextureSide);
  }
  const bool north_first = spec.north_first.value_or(engine.north_tile_first);
  return {columns, rows, canvas.width / columns, canvas.height / rows, *spec.overlap, north_first};
}

Window window_of(const Tiling& tiling, int tile) {
  const int row = tiling.north_first ? tile / tiling.columns : tiling.rows - 1 - tile / tiling.columns;
  return {tile % tiling.columns * tiling.width, row * tiling.height, tiling.width, tiling.height};
}

Canvas canvas_of(const Canvas& whole, Window area) {
  const Point south_west = whole.to_map({1.0 * area.x, 1.0 * area.y + area.height});
  const Point north_east = whole.to_map({1.0 * area.x + area.width, 1.0 * area.y});
  return {area.width, area.height, {south_west.x, south_west.y, north_east.x, north_east.y}, whole.space};
}

FinishedField cut_tile(const FinishedField& whole, const Tiling& tiling, int tile) {
  const Window area = window_of(tiling, tile).grown(tiling.overlap, tiling.overlap);
  const Cutout cutout{whole.field.canvas, area.x, area.y};
  FlowField field{canvas_of(whole.field.canvas, area), {}, {}};
  for (size_t i = 0; i < field.water.planes().size(); ++i) {
    *field.water.planes()[i] = cut_plane(*whole.field.water.planes()[i], cutout, area);
  }
  return {std::move(field), cut_plane(whole.bank_distance, cutout, area),
          whole.max_speed,  whole.max_bank_distance,
          whole.shear,      whole.moves,
          cutout,           cut_plane(whole.freshness, cutout, area)};
}

Preset preset_of_tile(const Preset& whole, int tile) {
  const Canvas& canvas = whole.canvas;
  const int overlap = whole.tiling->overlap;
  const Window own = window_of(*whole.tiling, tile);
  Preset preset = whole;
  preset.canvas = canvas_of(canvas, own.grown(overlap, overlap));
  preset.own_bounds = canvas_of(canvas, own).bounds;

  const Point start{1.0 * own.x / canvas.width,
                    1.0 * (whole.engine.v_down ? own.y : canvas.height - own.y - own.height) / canvas.height};
  const auto fraction = [](double repeats) { return repeats - std::floor(repeats); };
  for (const char* name : kWorldTilings) {
    auto& tiling = std::get<std::vector<double>>(preset.material.properties.at(name));
    tiling.resize(4);
    tiling = {tiling[0] * own.width / canvas.width, tiling[1] * own.height / canvas.height,
              fraction(tiling[2] + tiling[0] * start.x), fraction(tiling[3] + tiling[1] * start.y)};
  }
  // Takes UVs over the tile's own ground to its textures.
  const Point margin{1.0 * overlap / preset.canvas.width, 1.0 * overlap / preset.canvas.height};
  preset.material.properties["_FlowMap_ST"] = std::vector{1 - 2 * margin.x, 1 - 2 * margin.y, margin.x, margin.y};
  return preset;
}

}  // namespace flowbake
