#include "kernels/flow/laps.hpp"

#include <map>
#include <optional>

#include "kernels/flow/faces.hpp"
#include "kernels/image/parts.hpp"

namespace flowbake {
namespace {

constexpr double kNegligibleShare = 1e-4;  // of a lap's turnover
// A step at the edge sends about this share of its own faces' discharge round a river of 100,000 cells. Less is a dam.
constexpr double kDammedShare = 1e-5;
constexpr double kTolerance = 1e-4;  // its square must be far under that share

// The face by which water leaves over an edge.
struct Exit {
  int place = 0;
  std::array<int, 2> from{};
  std::array<int, 2> to{};
  float weight = 0;
  float discharge = 0;  // at the water's present velocity
};

std::optional<Exit> exit_at(const Water& water, const Faces& faces, size_t axis, int place) {
  const std::array from = axis == 0 ? std::array{water.wet.width() - 1, place} : std::array{place, 0};
  const std::array to = axis == 0 ? std::array{0, place} : std::array{place, water.wet.height() - 1};
  if (from == to || !(water.wet(from[0], from[1]) > 0 && water.wet(to[0], to[1]) > 0)) return {};
  const auto depth = [&](std::array<int, 2> cell) {
    return Faces::depth_at(water, water.wet.tile_at(cell[0], cell[1]), Plane::offset_at(cell[0], cell[1]));
  };
  const float weight = faces.weight(axis, depth(from), depth(to));
  const Plane& speed = axis == 0 ? water.east : water.north;
  return Exit{place, from, to, weight, faces.discharge(axis, weight, speed(from[0], from[1]), speed(to[0], to[1]))};
}

int places_along(const Water& water, size_t axis) { return axis == 0 ? water.wet.height() : water.wet.width(); }

// What obstacles have left of a lap.
struct Outlet {
  struct Face {
    Exit exit;
    uint32_t from = 0;  // nodes
    uint32_t to = 0;
  };
  const Lap* lap = nullptr;
  std::vector<Face> faces;
  double weight = 0;
  double shortfall = 0;  // m³/s

  [[nodiscard]] double discharge(const NodeValues<float>& pressure) const {
    double sum = 0;
    for (const Face& face : faces) sum += double{face.exit.weight} * (pressure[face.from] - pressure[face.to]);
    return sum;
  }
};

// Of those laps along an axis whose discharge has changed.
std::vector<Outlet> short_outlets(std::span<const Lap> laps, size_t axis, const Water& water, const Faces& faces,
                                  const CellNodes& nodes, const NodeValues<float>& pressure) {
  std::vector<Outlet> outlets;
  for (const Lap& lap : laps) {
    if (lap.axis != axis) continue;
    Outlet outlet{&lap, {}, 0, lap.discharge};
    for (const int place : lap.places) {
      const std::optional<Exit> exit = exit_at(water, faces, axis, place);
      if (!exit) continue;
      const CellNode from = nodes.at(exit->from[0], exit->from[1]);
      outlet.faces.push_back({*exit, from.number, from.around[2 * axis]});
      outlet.weight += exit->weight;
      outlet.shortfall -= exit->discharge;
    }
    outlet.shortfall -= outlet.discharge(pressure);
    if (std::abs(outlet.shortfall) > kNegligibleShare * lap.turnover) outlets.push_back(std::move(outlet));
  }
  return outlets;
}

Imbalance dam_of(const Outlet& outlet, const Water& water) {
  const Lap& lap = *outlet.lap;
  const double along = lap.places[lap.places.size() / 2] + 0.5;
  return {lap.axis == 0 ? Point{water.wet.width() - 0.5, along} : Point{along, 0.5}, std::abs(outlet.shortfall),
          lap.turnover};
}

}  // namespace

std::vector<Lap> laps_of(const Water& water, Spacing spacing) {
  const Tiled<uint32_t> parts = label_parts(water.wet);
  std::map<uint32_t, uint32_t> joined;  // parts to lower ones that they meet across an edge
  const auto body_at = [&](std::array<int, 2> cell) {
    uint32_t part = parts(cell[0], cell[1]);
    while (joined.contains(part)) part = joined[part];
    return part;
  };
  std::vector<std::pair<size_t, Exit>> exits;
  for (size_t axis = 0; axis < 2; ++axis) {
    for (int place = 0; place < places_along(water, axis); ++place) {
      const std::optional<Exit> exit = exit_at(water, Faces(spacing), axis, place);
      if (!exit) continue;
      exits.emplace_back(axis, *exit);
      const auto [lower, higher] = std::minmax({body_at(exit->from), body_at(exit->to)});
      if (lower != higher) joined[higher] = lower;
    }
  }
  std::map<std::pair<size_t, uint32_t>, size_t> numbers;
  std::vector<Lap> laps;
  for (const auto& [axis, exit] : exits) {
    const auto [entry, is_new] = numbers.try_emplace({axis, body_at(exit.from)}, laps.size());
    if (is_new) laps.push_back({axis, {}});
    Lap& lap = laps[entry->second];
    lap.places.push_back(exit.place);
    lap.discharge += exit.discharge;
    lap.turnover += 2 * std::abs(exit.discharge);
  }
  return laps;
}

// Bodies do not touch, so one solve finds what a step of 1 does to each. The second axis disturbs the first only by a
// share of a correction that is small itself.
Heads drive_laps(std::span<const Lap> laps, const Water& water, Spacing spacing, const CellNodes& nodes,
                 PoissonSolver& solver, NodeValues<float>& pressure) {
  Heads heads;
  for (size_t axis = 0; axis < 2; ++axis) {
    heads.steps[axis].resize(places_along(water, axis));
    const std::vector<Outlet> outlets = short_outlets(laps, axis, water, Faces(spacing), nodes, pressure);
    if (outlets.empty()) continue;
    NodeValues<float> load(nodes.size());
    for (const Outlet& outlet : outlets) {
      for (const Outlet::Face& face : outlet.faces) {
        load[face.from] -= face.exit.weight;
        load[face.to] += face.exit.weight;
      }
    }
    const PoissonSolver::Result unit = solver.solve(std::move(load), kTolerance);
    heads.outcome.converged = heads.outcome.converged && unit.converged;
    const NodeValues<uint32_t> part = solver.parts();
    std::vector<float> step_of_part(solver.part_count());
    for (const Outlet& outlet : outlets) {
      const double yield = outlet.weight + outlet.discharge(unit.values);
      if (!(yield > kDammedShare * outlet.weight)) {
        heads.outcome.imbalances.push_back(dam_of(outlet, water));
        continue;
      }
      const auto step = static_cast<float>(outlet.shortfall / yield);
      for (const Outlet::Face& face : outlet.faces)
        heads.steps[axis][face.exit.place] = step_of_part[part[face.from]] = step;
    }
    parallel_blocks(0, nodes.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) pressure[i] += step_of_part[part[i]] * unit.values[i];
    });
  }
  return heads;
}

}  // namespace flowbake
