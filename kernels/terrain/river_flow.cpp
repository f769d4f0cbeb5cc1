#include "kernels/terrain/river_flow.hpp"

#include "kernels/flow/conserve.hpp"
#include "kernels/flow/foam.hpp"
#include "kernels/rivers/bed_shape.hpp"
#include "kernels/rivers/flood.hpp"
#include "kernels/terrain/sea.hpp"

namespace flowbake {
namespace {

constexpr double kMouthCells = 3;  // how far from its width a mouth is sought

// Water leaves freely near a mouth, through the cells that lie on an exit or beside the sea. False if there are none.
bool open_mouth(const Gain& mouth, const Relief& ground, const Grid<Exit>& exits, const Frame& frame, const Plane& wet,
                Plane& open) {
  const auto exit_at = [&](Point at) {
    const Point cell = ground.to_cells(at);
    return exits(static_cast<int>(std::clamp(cell.x, 0.0, exits.width() - 1.0)),
                 static_cast<int>(std::clamp(cell.y, 0.0, exits.height() - 1.0)));
  };
  bool found = false;
  for (const auto& [x, y] : wet_cells_near(mouth.at, 2 * mouth.radius + kMouthCells * ground.cell(), wet, frame)) {
    const Point at = frame.centre(x, y);
    bool leaves = exit_at(at) == Exit::kOutlet;
    for (const auto& [dx, dy] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const Point next = frame.centre(x + dx, y + dy);
      leaves |= is_at_sea(next, ground, exits) || (exit_at(at) == Exit::kEdge && std::isnan(ground.at(next)));
    }
    if (leaves) open.touch(x, y) = 1;
    found |= leaves;
  }
  return found;
}

// Where the frame cuts through the terrain.
void open_border(const Relief& ground, const Frame& frame, const Plane& wet, Plane& open) {
  const auto cut = [&](int x, int y, int dx, int dy) {
    if (wet(x, y) > 0 && ground.contains(frame.centre(x + dx, y + dy))) open.touch(x, y) = 1;
  };
  for (int x = 0; x < frame.width; ++x) {
    cut(x, 0, 0, -1);
    cut(x, frame.height - 1, 0, 1);
  }
  for (int y = 0; y < frame.height; ++y) {
    cut(0, y, -1, 0);
    cut(frame.width - 1, y, 1, 0);
  }
}

// A trickle into each lake tells one that nothing feeds from a puddle.
Gain trickle_into(const Lake& lake, double cell) {
  constexpr double kRadiusCells = 4, kDischarge = 1e-9;
  return {std::ranges::min(lake.outline[0], {}, &Point::y), kRadiusCells * cell, kDischarge};
}

}  // namespace

RiverFlow flow_over(const Network& network, const Relief& carved, const Grid<Exit>& exits, const Frame& frame,
                    const Plane& obstacles, const Water* lake_drift, const std::function<void()>& before_solve) {
  Flood flooded = flood(network, carved, frame, lake_drift);
  Water& water = flooded.water;
  obstacles.for_each_tile([&](int t) {
    for (int i = 0; water.wet.tile(t) && i < kTileCells; ++i) water.wet.tile(t)[i] *= 1 - obstacles.tile(t)[i];
  });
  Water sea = network.sea_level ? take_sea(water, carved, exits, frame) : Water{};
  if (network.sea_level || obstacles.has_tiles()) water.clear_dry_cells();

  Plane inflow = water.wet.blank();
  Plane open = water.wet.blank();
  if (lake_drift != nullptr) open_border(carved, frame, water.wet, open);
  const Point far_corner = frame.centre(frame.width, frame.height);
  std::vector<Gain> gains = gains_of(network);
  for (const Lake& lake : network.lakes) gains.push_back(trickle_into(lake, carved.cell()));
  std::vector<Gain> poured;
  for (const Gain& gain : gains) {
    const bool in_frame = gain.at.x >= frame.origin.x && gain.at.y >= frame.origin.y && gain.at.x <= far_corner.x &&
                          gain.at.y <= far_corner.y;
    if (gain.discharge < 0 && open_mouth(gain, carved, exits, frame, water.wet, open)) continue;
    if (in_frame || lake_drift == nullptr) poured.push_back(gain);
  }
  pour(poured, water, frame, inflow);
  before_solve();
  const bool has_sea = std::ranges::any_of(network.lakes, &Lake::is_sea);
  const bool converged =
      conserve(water, inflow, open, frame.spacing, has_sea ? Puddles::kKeep : Puddles::kDry).converged;
  if (has_sea) {
    draw_plumes(network, frame, sea);
    return_sea(std::move(sea), water);
  }

  whiten_rapids(water, frame.spacing);
  flooded.still.for_each_tile([&](int t) {
    for (int i = 0; water.wet.tile(t) && i < kTileCells; ++i) {
      if (water.wet.tile(t)[i] > 0) water.depth.tile(t)[i] += flooded.still.tile(t)[i];
    }
  });
  return {std::move(water), converged};
}

void match_shores(Water& water, const Relief& carved, const Frame& frame) {
  constexpr float kJustOverHalf = 1 - kJustUnderHalf;
  water.wet.for_each_tile([&](int t) {
    water.wet.for_each_cell(t, [&](int x, int y, int i) {
      float& wet = water.wet.tile(t)[i];
      if (wet == 0) return;
      const bool is_under = carved.at(frame.centre(x, y)) <= water.level.view(t)[i];
      const float matched = is_under ? std::max(wet, kJustOverHalf) : std::min(wet, kJustUnderHalf);
      water.depth.touch(t)[i] *= wet / matched;
      wet = matched;
    });
  });
}

}  // namespace flowbake
