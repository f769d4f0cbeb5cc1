#include "bake/sources/simulated_part.hpp"

#include "bake/field/regrid.hpp"
#include "kernels/rivers/clip_network.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

// Water comes in with no speed and leaves with no backwater, and needs this much room to forget both.
constexpr double kMarginWidths = 1, kMarginCells = 8;
constexpr double kNearbyWidths = 4, kNearbyCells = 32;  // further than a river's earthworks reach
constexpr double kLargestShare = 0.5;                   // of the terrain; any more saves too little

Part part_of(const Bounds& bounds, const Canvas& cells) {
  return {cells.to_metres({bounds.xmin, bounds.ymax}), cells.to_metres({bounds.xmax, bounds.ymin})};
}

double widest_river_near(const Part& part, const Network& network) {
  double widest = 0;
  for (const Link& link : network.links) {
    for (const Station& station : link.course) {
      if (part.contains(station.at, station.width)) widest = std::max(widest, station.width);
    }
  }
  return widest;
}

// Whole cells of the extent.
Canvas cells_round(const Bounds& bounds, double margin, const Canvas& extent) {
  const Point by{margin / extent.spacing().x, margin / extent.spacing().y};
  const auto within = [&](double x, double y) {
    return Point{std::clamp<double>(x, 0, extent.width), std::clamp<double>(y, 0, extent.height)};
  };
  const Point from = extent.to_cells({bounds.xmin, bounds.ymax}) - by;
  const Point to = extent.to_cells({bounds.xmax, bounds.ymin}) + by;
  const Point first = within(std::floor(from.x), std::floor(from.y));
  const Point end = within(std::ceil(to.x), std::ceil(to.y));
  const Point north_west = extent.to_map(first);
  const Point south_east = extent.to_map(end);
  return {static_cast<int>(end.x - first.x),
          static_cast<int>(end.y - first.y),
          {north_west.x, south_east.y, south_east.x, north_west.y},
          extent.space};
}

// The network knows nothing of the level that an outlet holds.
bool may_be_flooded(const Canvas& area, const Ground& ground, const TerrainBounds& bounds) {
  if (bounds.levels.empty()) return false;
  const float level = std::ranges::max(bounds.levels, {}, &std::pair<uint32_t, float>::second).second;
  const Grid<float> heights = regrid(ground.heights, ground.canvas, area);
  return std::ranges::any_of(heights.cells(), [&](float height) { return height < level; });
}

}  // namespace

std::optional<SimulatedPart> SimulatedPart::round(const Canvas& canvas, const Land& land, const TerrainBounds& bounds,
                                                  const Network& network, Fluid fluid) {
  if (fluid.viscosity > 0) return {};  // it spreads far from any river's course
  const Canvas& extent = land.extent;
  const double margin = kMarginWidths * widest_river_near(part_of(canvas.bounds, land.ground.canvas), network) +
                        kMarginCells * extent.spacing().coarsest();
  const Canvas area = cells_round(canvas.bounds, margin, extent);
  const double share = (1.0 * area.width / extent.width) * area.height / extent.height;
  if (share == 0 || share > kLargestShare || may_be_flooded(area, land.ground, bounds)) return {};
  return SimulatedPart(working_canvas(area, canvas), land);
}

SimulatedPart::SimulatedPart(Canvas work, const Land& land)
    : work_(std::move(work)),
      metres_(part_of(work_.bounds, land.ground.canvas)),
      cell_(land.extent.spacing().coarsest()) {
  const Part all = part_of(land.extent.bounds, land.ground.canvas);
  const double rounding = 0.75 * work_.spacing().coarsest();
  for (const auto axis : {&Point::x, &Point::y}) {
    if (metres_.low.*axis < all.low.*axis + rounding) metres_.low.*axis = -HUGE_VAL;
    if (metres_.high.*axis > all.high.*axis - rounding) metres_.high.*axis = HUGE_VAL;
  }
}

Network SimulatedPart::nearby(const Network& network) const {
  Network near = clip_network(network, [&](const Link& link) {
    std::vector<bool> keep(link.course.size());
    for (size_t i = 0; i < keep.size(); ++i) {
      keep[i] = metres_.contains(link.course[i].at, kNearbyWidths * link.course[i].width + kNearbyCells * cell_);
    }
    return keep;
  });
  near.sea_level = network.sea_level;
  std::ranges::copy_if(network.lakes, std::back_inserter(near.lakes), [&](const Lake& lake) {
    const auto overlaps = [&](double Point::* axis) {
      const auto [low, high] = std::ranges::minmax(lake.outline[0], {}, axis);
      return low.*axis < metres_.high.*axis + kNearbyCells * cell_ &&
             high.*axis > metres_.low.*axis - kNearbyCells * cell_;
    };
    return overlaps(&Point::x) && overlaps(&Point::y);
  });
  return near;
}

void SimulatedPart::inherit(const TerrainBounds& whole, const Relief& ground, const Frame& frame,
                            TerrainBounds& own) const {
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      if (own.exits(x, y) != Exit::kEdge) continue;
      const Point at = ground.to_cells(frame.centre(x, y));
      const size_t cell = whole.exits.index(std::clamp(static_cast<int>(at.x), 0, whole.exits.width() - 1),
                                            std::clamp(static_cast<int>(at.y), 0, whole.exits.height() - 1));
      bool is_open = whole.exits[cell] == Exit::kEdge;
      for_each_neighbour(whole.exits, cell, [&](int, size_t next) { is_open |= whole.exits[next] == Exit::kEdge; });
      if (!is_open) own.exits(x, y) = Exit::kNone;
    }
  }
  for (size_t i = 0; i < own.inflows.size(); ++i) {
    if (!metres_.contains(ground.centre(lowest_cell(whole.inflows[i], ground.heights)))) own.inflows[i].cells.clear();
  }
  std::erase_if(own.inflows, [](const Inflow& inflow) { return inflow.cells.empty(); });
}

}  // namespace flowbake
