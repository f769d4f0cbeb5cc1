#include "kernels/terrain/drainage.hpp"

#include "kernels/flow/conserve.hpp"
#include "kernels/terrain/depressions.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/river_beds.hpp"
#include "kernels/terrain/routing.hpp"

namespace flowbake {
namespace {

Supply supply_of(const Grid<float>& heights, const Grid<Exit>& exits, const DrainageSettings& settings) {
  const double land = parallel_sum(0, heights.size(), [&](size_t begin, size_t end) {
    int count = 0;
    for (size_t i = begin; i < end; ++i) count += int{heights[i] == heights[i]} & int{exits[i] != Exit::kSea};
    return count;
  });
  const double cell_area = settings.channels.spacing.area();
  // On a very small canvas, streams of the least width would otherwise cover the land.
  const double least_catchment = 16 * settings.channels.least_width * settings.channels.least_width / cell_area;
  Supply supply{settings.rain * cell_area, std::max(settings.catchment * land, least_catchment), {}};
  for (const Inflow& inflow : settings.inflows)
    supply.inflows.emplace_back(lowest_cell(inflow, heights), inflow.discharge);
  return supply;
}

// Shares a discharge among the wet ones of some cells, by the water that each holds. False if all are dry.
bool pour(double discharge, const std::vector<std::pair<int, int>>& cells, const Water& water, Plane& inflow) {
  double volume = 0;
  for (const auto& [x, y] : cells) volume += water.wet(x, y) * water.depth(x, y);
  for (const auto& [x, y] : cells) {
    if (water.wet(x, y) > 0)
      inflow.touch(x, y) += static_cast<float>(discharge * water.wet(x, y) * water.depth(x, y) / volume);
  }
  return volume > 0;
}

std::vector<std::pair<int, int>> cells_around(Point cell, double radius) {
  std::vector<std::pair<int, int>> cells;
  for (auto y = static_cast<int>(cell.y - radius); y < cell.y + radius; ++y) {
    for (auto x = static_cast<int>(cell.x - radius); x < cell.x + radius; ++x) {
      if (length(Point{x + 0.5, y + 0.5} - cell) < radius) cells.emplace_back(x, y);
    }
  }
  return cells;
}

Plane runoff_of(const std::vector<Channel>& channels, const Water& water, Spacing spacing) {
  Plane inflow = water.wet.blank();
  for (const Channel& channel : channels) {
    for (size_t i = 0; i < channel.points.size(); ++i) {
      if (channel.runoff[i] == 0) continue;
      const Point cell{channel.points[i].x / spacing.x, channel.points[i].y / spacing.y};
      pour(channel.runoff[i], cells_around(cell, std::clamp(channel.core[i] / spacing.coarsest(), 1.3, 4.3)), water,
           inflow);
    }
  }
  return inflow;
}

Plane with_inflows(Plane inflow, const std::vector<Inflow>& inflows, const Water& water) {
  const int width = water.wet.width();
  for (const Inflow& source : inflows) {
    std::vector<std::pair<int, int>> cells;
    for (const uint32_t cell : source.cells) cells.emplace_back(cell % width, cell / width);
    const Point first{cells[0].first + 0.5, cells[0].second + 0.5};
    // The channel may have moved to the middle of its bed, away from a small shape.
    for (int radius = 2; !pour(source.discharge, cells, water, inflow) && radius < 1024; radius *= 2) {
      cells = cells_around(first, radius);
    }
  }
  return inflow;
}

bool has_exit(const Grid<Exit>& exits, Window area) {
  int count = 0;
  const int right = std::min(exits.width(), area.x + area.width);
  for (int y = std::max(0, area.y); y < std::min(exits.height(), area.y + area.height); ++y) {
    for (int x = std::max(0, area.x); x < right; ++x) count += exits(x, y) != Exit::kNone;
  }
  return count > 0;
}

}  // namespace

Plane open_cells(const Plane& wet, const Grid<Exit>& exits) {
  Plane open = wet.blank();
  wet.for_each_tile([&](int t) {
    if (!has_exit(exits, wet.window(t).grown(1, 1))) return;
    wet.for_each_cell(t, [&](int x, int y, int i) {
      if (wet.tile(t)[i] == 0) return;
      bool leaves = exits(x, y) != Exit::kNone;
      for_each_neighbour(exits, exits.index(x, y), [&](int, size_t j) { leaves |= exits[j] == Exit::kSea; });
      if (leaves) open.touch(t)[i] = 1;
    });
  });
  return open;
}

Drainage drain(Grid<float>& heights, const Grid<Exit>& exits, const Plane& obstacles,
               const DrainageSettings& settings) {
  const Spacing spacing = settings.channels.spacing;
  const Supply supply = supply_of(heights, exits, settings);
  Drainage result;
  Routes routes(heights.width(), heights.height());
  Grid<uint32_t> upstream(heights.width(), heights.height());
  Grid<float> surface = fill_depressions(heights, exits, spacing, settings.breach, routes, upstream);
  settings.progress(0.25);

  route_across_flats(surface, heights, routes);
  for (size_t i = 0; i < supply.inflows.size() && !result.trapped_inflow; ++i) {
    if (routes[follow_to_end(routes, supply.inflows[i].first)] != kLeaves) result.trapped_inflow = i;
  }
  if (result.trapped_inflow) return result;
  accumulate(routes, upstream);
  const std::vector<Reach> reaches = trace_reaches(routes, upstream, supply);
  routes = {};
  upstream = {};
  settings.progress(0.5);

  std::vector<Channel> channels;
  Lakes lakes;
  parallel_for(2, [&](int task) {
    if (task == 0) lakes = find_lakes(reaches, surface, heights, exits, spacing);
    if (task == 1) channels = fit_channels(reaches, surface, obstacles, settings.channels);
  });
  Water& water = result.water = draw_river_beds(channels, lakes, surface, exits, obstacles, spacing);
  surface = {};
  lakes.wet = {};
  lakes.layer = {};
  settings.progress(0.65);

  result.runoff = runoff_of(channels, water, spacing);
  const Plane inflow = with_inflows(result.runoff.clone(), settings.inflows, water);
  result.converged = conserve(water, inflow, open_cells(water.wet, exits), spacing, Puddles::kDry).converged;
  lakes.still.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) {
      if (water.wet.view(t)[i] > 0) water.depth.touch(t)[i] += lakes.still.tile(t)[i];
    }
  });
  return result;
}

}  // namespace flowbake
