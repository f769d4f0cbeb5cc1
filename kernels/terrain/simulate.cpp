#include "kernels/terrain/simulate.hpp"

#include <limits>
#include <map>
#include <set>
#include <utility>

#include "kernels/flow/conserve.hpp"
#include "kernels/image/parts.hpp"
#include "kernels/rivers/hydraulic_geometry.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/shores.hpp"

namespace flowbake {
namespace {

bool has_exit(const Grid<Exit>& exits, Window area) {
  int count = 0;
  const int right = std::min(exits.width(), area.x + area.width);
  for (int y = std::max(0, area.y); y < std::min(exits.height(), area.y + area.height); ++y) {
    for (int x = std::max(0, area.x); x < right; ++x) count += exits(x, y) != Exit::kNone;
  }
  return count > 0;
}

// Wet cells that water leaves through: exits, and those beside the sea.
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

void set_levels(Water& water, const Grid<float>& bed) {
  water.wet.for_each_tile([&](int t) {
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      if (water.wet.tile(t)[i] > 0) water.level.touch(t)[i] = bed(x, y) + water.depth.view(t)[i];
    });
  });
}

void pour_into(uint32_t cell, double discharge, Plane& inflow) {
  inflow.touch(static_cast<int>(cell % inflow.width()), static_cast<int>(cell / inflow.width())) +=
      static_cast<float>(discharge);
}

// Evenly over the shape, less any part of it that lies up a bank.
void pour_evenly(const Inflow& source, const Grid<float>& heights, Plane& inflow) {
  const double highest = heights[lowest_cell(source, heights)] + 1.5 * ChannelSize(source.discharge).depth;
  std::vector<uint32_t> cells;
  std::ranges::copy_if(source.cells, std::back_inserter(cells),
                       [&](uint32_t cell) { return heights[cell] <= highest; });
  for (const uint32_t cell : cells) pour_into(cell, source.discharge / static_cast<double>(cells.size()), inflow);
}

// The open sea becomes a wall behind its coast, as nothing need be computed there.
std::vector<Drain> drains_of(const Grid<Exit>& exits, const SimulationSettings& settings, Grid<float>& bed) {
  const std::map<uint32_t, float> levels(settings.levels.begin(), settings.levels.end());
  std::vector<Drain> drains;
  for (uint32_t i = 0; i < exits.size(); ++i) {
    if (exits[i] == Exit::kNone) continue;
    Drain drain{static_cast<int>(i % exits.width()), static_cast<int>(i / exits.width()), {}};
    if (exits[i] == Exit::kSea) {
      bool is_coast = false;
      for_each_neighbour(exits, i, [&](int, size_t j) { is_coast |= exits[j] != Exit::kSea; });
      drain.level = settings.sea_level;
      bed[i] = is_coast ? settings.sea_level - 0.5F : std::numeric_limits<float>::quiet_NaN();
      if (!is_coast) continue;
    } else if (const auto level = levels.find(i); level != levels.end()) {
      drain.level = level->second;
    } else if (const auto weir = settings.cut.weirs.find(i); weir != settings.cut.weirs.end()) {
      drain.level = weir->second;
      drain.is_weir = true;
    }
    drains.push_back(drain);
  }
  return drains;
}

// Fills what lies under the level of a drain and is joined to it, by ground or water no lower than `floor`.
void flood_from(const Drain& drain, float floor, const Grid<float>& bed, std::vector<bool>& seen, Water& water) {
  std::vector<std::pair<int, int>> front;
  const auto reach = [&](int x, int y) {
    if (!bed.contains(x, y) || seen[bed.index(x, y)] || !(bed(x, y) < *drain.level)) return;
    if (bed(x, y) < floor && (water.wet(x, y) == 0 || water.level(x, y) < floor)) return;
    seen[bed.index(x, y)] = true;
    front.emplace_back(x, y);
  };
  for (reach(drain.x, drain.y); !front.empty();) {
    const auto [x, y] = front.back();
    front.pop_back();
    const float before = water.depth(x, y) * water.wet(x, y);
    const float depth = std::max(before, *drain.level - bed(x, y));
    water.east.touch(x, y) *= before / depth;
    water.north.touch(x, y) *= before / depth;
    water.depth.touch(x, y) = depth;
    water.wet.touch(x, y) = 1;
    for (int k = 0; k < 4; ++k) reach(x + kNeighbourX[k], y + kNeighbourY[k]);
  }
}

void flood_from_drains(const Riverbed& riverbed, Water& water) {
  constexpr float kRounding = 0.01F;  // m
  std::vector<bool> seen(riverbed.bed.size());
  for (const Drain& drain : riverbed.drains) {
    if (!drain.level) continue;
    if (!drain.is_weir) {
      flood_from(drain, -HUGE_VALF, riverbed.bed, seen, water);
    } else if (water.wet(drain.x, drain.y) > 0) {
      // A lake that is raised must not fill the valleys beyond its sills.
      flood_from(drain, water.level(drain.x, drain.y) - kRounding, riverbed.bed, seen, water);
    }
  }
}

// A drain's own depth is only a boundary condition, so it shows the water that reaches it. The sea shows none.
void continue_into_drains(Water& water, const std::vector<Drain>& drains, const Grid<Exit>& exits) {
  for (const auto& [x, y, level, is_weir] : drains) {
    int from = -1;
    float most = 0;
    for (int k = 0; k < 4; ++k) {
      const int from_x = x + kNeighbourX[k];
      const int from_y = y + kNeighbourY[k];
      if (water.depth(from_x, from_y) <= most || exits(from_x, from_y) != Exit::kNone) continue;
      most = water.depth(from_x, from_y);
      from = k;
    }
    if (exits(x, y) == Exit::kSea && water.wet(x, y) > 0) water.wet.touch(x, y) = 0;
    if (exits(x, y) == Exit::kSea || from < 0) continue;
    const float own_depth = water.depth(x, y);
    for (Plane* plane : {&water.east, &water.north, &water.depth, &water.wet}) {
      plane->touch(x, y) = (*plane)(x + kNeighbourX[from], y + kNeighbourY[from]);
    }
    if (level && own_depth > 0.8F * most) water.depth.touch(x, y) = own_depth;
  }
}

// Those that the run left behind on its way, which nothing feeds or drains.
void dry_puddles(Water& water, const Plane& inflow, const Plane& open) {
  const Tiled<uint32_t> bodies = label_parts(water.wet);
  std::set<uint32_t> living;
  for (int t = 0; t < bodies.tile_count(); ++t) {
    for (int i = 0; (inflow.tile(t) || open.tile(t)) && i < kTileCells; ++i) {
      if (inflow.view(t)[i] > 0 || open.view(t)[i] > 0) living.insert(bodies.view(t)[i]);
    }
  }
  bodies.for_each_tile([&](int t) {
    for (int i = 0; i < kTileCells; ++i) water.wet.tile(t)[i] *= static_cast<float>(living.contains(bodies.tile(t)[i]));
  });
  water.clear_dry_cells();
}

// Adds the slight flow that carries off what the cells were still storing, so that every section has its discharge.
void pass_on(const Plane& storage, const Plane& open, Spacing spacing, Water& water) {
  const Plane east = std::exchange(water.east, water.wet.blank());
  const Plane north = std::exchange(water.north, water.wet.blank());
  conserve(water, storage, open, spacing, Puddles::kKeep);
  water.wet.for_each_tile([&](int t) {
    std::transform(east.view(t), east.view(t) + kTileCells, water.east.tile(t), water.east.tile(t), std::plus{});
    std::transform(north.view(t), north.view(t) + kTileCells, water.north.tile(t), water.north.tile(t), std::plus{});
  });
}

}  // namespace

Settled simulate_rivers(Grid<float> heights, Spacing spacing, const Grid<Exit>& exits, Water start,
                        SimulationSettings settings) {
  Riverbed riverbed;
  riverbed.spacing = spacing;
  riverbed.viscosity = settings.viscosity;
  riverbed.roughness = std::move(settings.roughness);
  riverbed.inflow = start.wet.blank();
  for (const Gain& spring : settings.springs)
    pour({&spring, 1}, start, {heights.width(), heights.height(), spacing}, riverbed.inflow);
  for (const Inflow& source : settings.inflows) pour_evenly(source, heights, riverbed.inflow);
  for (const auto& [cell, discharge] : settings.cut.inflow) pour_into(cell, discharge, riverbed.inflow);
  riverbed.drains = drains_of(exits, settings, heights);
  riverbed.bed = std::move(heights);
  flood_from_drains(riverbed, start);

  Settled settled = settle(riverbed, std::move(start), std::numeric_limits<double>::infinity(), settings.progress);
  if (settled.outcome == Settling::kUnstable) return settled;
  continue_into_drains(settled.water, riverbed.drains, exits);
  set_levels(settled.water, riverbed.bed);
  draw_shores(settled.water, riverbed);
  const Plane open = open_cells(settled.water.wet, exits);
  dry_puddles(settled.water, riverbed.inflow, open);
  pass_on(settled.storage, open, riverbed.spacing, settled.water);
  return settled;
}

}  // namespace flowbake
