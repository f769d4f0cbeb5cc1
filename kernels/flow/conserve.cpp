#include "kernels/flow/conserve.hpp"

#include <limits>
#include <map>

#include "kernels/flow/faces.hpp"
#include "kernels/flow/laps.hpp"
#include "kernels/flow/water_groups.hpp"

namespace flowbake {
namespace {

constexpr double kTolerance = 1e-3;

// The water at its nodes. It is gathered when it is needed, since the solve wants the memory in between.
class Guide {
 public:
  Guide(const Water& water, const CellNodes& nodes, Spacing spacing) : faces_(spacing), cells_(nodes.size()) {
    nodes.for_each([&](const CellNode& node) {
      const int t = water.wet.tile_at(node.x, node.y);
      const int i = Plane::offset_at(node.x, node.y);
      cells_[node.number] = {Faces::depth_at(water, t, i), {water.east.view(t)[i], water.north.view(t)[i]}};
    });
  }

  [[nodiscard]] float depth(const CellNode& node) const { return cells_[node.number].depth; }

  // Of the faces to the east, west, north and south.
  [[nodiscard]] std::array<float, 4> weights(const CellNode& node) const {
    std::array<float, 4> all{};
    for (size_t k = 0; k < 4; ++k) {
      const float weight = faces_.weight(k / 2, depth(node), cells_[node.around[k]].depth);
      all[k] = node.around[k] == node.number ? 0 : weight;
    }
    return all;
  }

  // m³/s out through each of them.
  [[nodiscard]] std::array<float, 4> outflows(const CellNode& node, std::array<float, 4> weights) const {
    for (size_t k = 0; k < 4; ++k) {
      weights[k] = faces_.discharge(k / 2, k % 2 ? -weights[k] : weights[k], cells_[node.number].velocity[k / 2],
                                    cells_[node.around[k]].velocity[k / 2]);
    }
    return weights;
  }

  // The sum of them, or 0 where that is only rounding.
  [[nodiscard]] float outflow(const CellNode& node) const {
    constexpr float kRounding = 4 * std::numeric_limits<float>::epsilon();
    const auto [east, west, north, south] = outflows(node, weights(node));
    const float sum = (east + west) + (north + south);
    const float all = (std::abs(east) + std::abs(west)) + (std::abs(north) + std::abs(south));
    return std::abs(sum) <= kRounding * all ? 0 : sum;
  }

  [[nodiscard]] double energy(size_t count) const {
    return parallel_sum(0, count, [&](size_t begin, size_t end) {
      double sum = 0;
      for (size_t i = begin; i < end; ++i) {
        const Point velocity{cells_[i].velocity[0], cells_[i].velocity[1]};
        sum += cells_[i].depth * dot(velocity, velocity);
      }
      return sum;
    });
  }

 private:
  struct Cell {
    float depth;
    std::array<float, 2> velocity;
  };
  Faces faces_;
  NodeValues<Cell> cells_;
};

// A connected part of the water that has no open cell.
struct Body {
  Imbalance imbalance;
  double load = 0;
  double volume = 0;
  float peak = 0;

  void add(const Body& more) {
    load += more.load;
    volume += more.volume;
    imbalance.surplus += more.imbalance.surplus;
    imbalance.turnover += more.imbalance.turnover;
    if (more.peak <= peak) return;
    peak = more.peak;
    imbalance.cell = more.imbalance.cell;
  }
  [[nodiscard]] bool is_puddle() const { return volume > 0 && peak == 0; }
};

// For each part. Takes each one's net load out of it, evenly by volume.
std::vector<Body> balance_bodies(const CellNodes& nodes, const Guide& guide, const PoissonSolver& solver,
                                 const Plane& inflow, NodeValues<float>& load) {
  const NodeValues<uint32_t> part = solver.parts();
  std::vector<std::map<uint32_t, Body>> by_row(nodes.tile_rows());
  parallel_for(nodes.tile_rows(), [&](int row) {
    std::map<uint32_t, Body>& some = by_row[row];
    auto last = some.end();
    nodes.walk_tile_row(row, [&](const CellNode& node) {
      const auto [i, x, y, around] = node;
      if (solver.part_is_anchored(part[i])) return;
      if (last == some.end() || last->first != part[i]) last = some.try_emplace(part[i]).first;
      const float gain = inflow(x, y);
      last->second.add({{{x + 0.5, y + 0.5}, gain, std::abs(gain)}, load[i], guide.depth(node), std::abs(gain)});
    });
  });
  std::vector<Body> bodies(solver.part_count());
  for (const auto& some : by_row) {
    for (const auto& [number, body] : some) bodies[number].add(body);
  }
  nodes.for_each([&](const CellNode& node) {
    const Body& body = bodies[part[node.number]];
    if (body.volume > 0) load[node.number] -= static_cast<float>(body.load / body.volume * guide.depth(node));
  });
  return bodies;
}

// A cell moves at the mean speed through its open faces. Counting closed ones would print the grid on the banks.
void set_velocity(const CellNodes& nodes, const NodeValues<float>& pressure, const Heads& heads, Spacing spacing,
                  Water& water) {
  const Guide guide(water, nodes, spacing);
  const Faces faces(spacing);
  const std::array planes{&water.east, &water.north};
  nodes.for_each([&](const CellNode& node) {
    const auto [i, x, y, around] = node;
    const std::array<float, 4> weights = guide.weights(node);
    std::array<float, 4> outflows = guide.outflows(node, weights);
    const std::array<float, 4> steps{x == nodes.width() - 1 ? heads.steps[0][y] : 0, x == 0 ? -heads.steps[0][y] : 0,
                                     y == 0 ? heads.steps[1][x] : 0, y == nodes.height() - 1 ? -heads.steps[1][x] : 0};
    for (size_t k = 0; k < 4; ++k) outflows[k] += weights[k] * (pressure[i] - pressure[around[k]] + steps[k]);
    for (size_t axis = 0; axis < 2; ++axis) {
      const float area = weights[2 * axis] + weights[2 * axis + 1];
      planes[axis]->touch(x, y) =
          area > 0 ? (outflows[2 * axis] - outflows[2 * axis + 1]) / (area * faces.step(axis)) : 0;
    }
  });
}

void dry_puddles(const CellNodes& nodes, const PoissonSolver& solver, const std::vector<Body>& bodies, Water& water) {
  if (std::ranges::none_of(bodies, &Body::is_puddle)) return;
  const NodeValues<uint32_t> part = solver.parts();
  nodes.for_each([&](const CellNode& node) {
    if (bodies[part[node.number]].is_puddle()) water.wet.touch(node.x, node.y) = 0;
  });
  water.clear_dry_cells();
}

Conserved conserve_whole(Water& water, const Plane& inflow, const Plane& open, Spacing spacing, Puddles puddles,
                         Edges edges, std::span<const Lap> laps) {
  const CellNodes nodes(water.wet, edges);
  auto guide = std::make_unique<Guide>(water, nodes, spacing);
  PoissonSolver solver(nodes, [&](const CellNode& node) {
    return PoissonSolver::Weights{guide->weights(node), open(node.x, node.y) > 0 ? 4 * guide->depth(node) : 0};
  });
  NodeValues<float> load(nodes.size());
  nodes.for_each([&](const CellNode& node) {
    if (!(open(node.x, node.y) > 0)) load[node.number] = inflow(node.x, node.y) - guide->outflow(node);
  });
  const std::vector<Body> bodies = balance_bodies(nodes, *guide, solver, inflow, load);
  const double negligible = 1e-4 * kTolerance * kTolerance * spacing.area() * guide->energy(nodes.size());
  guide.reset();

  PoissonSolver::Result pressure = solver.solve(std::move(load), kTolerance, negligible);
  const Heads heads = drive_laps(laps, water, spacing, nodes, solver, pressure.values);
  set_velocity(nodes, pressure.values, heads, spacing, water);
  if (puddles == Puddles::kDry) dry_puddles(nodes, solver, bodies, water);

  Conserved result{pressure.converged && heads.outcome.converged, heads.outcome.imbalances};
  for (const Body& body : bodies) {
    if (std::abs(body.imbalance.surplus) > 0.01 * body.imbalance.turnover) result.imbalances.push_back(body.imbalance);
  }
  return result;
}

}  // namespace

Conserved conserve(Water& water, const Plane& inflow, const Plane& open, Spacing spacing, Puddles puddles, Edges edges,
                   std::span<const Lap> laps) {
  if (edges == Edges::kWrapped) return conserve_whole(water, inflow, open, spacing, puddles, edges, laps);
  const std::vector<WaterGroup> groups = water_groups(water.wet);
  std::vector<Conserved> outcomes(groups.size());
  parallel_for(static_cast<int>(groups.size()), [&](int g) {
    const WaterGroup& group = groups[g];
    Water own;
    for (size_t i = 0; i < Water::kPlanes; ++i) *own.planes()[i] = group.take_from(*water.planes()[i]);
    outcomes[g] = conserve_whole(own, group.copy_from(inflow), group.copy_from(open), spacing, puddles, edges, {});
    for (size_t i = 0; i < Water::kPlanes; ++i) group.put_back(std::move(*own.planes()[i]), *water.planes()[i]);
  });
  Conserved all{true, {}};
  for (size_t g = 0; g < groups.size(); ++g) {
    all.converged = all.converged && outcomes[g].converged;
    for (Imbalance body : outcomes[g].imbalances) {
      body.cell = body.cell + Point{1.0 * groups[g].box().x, 1.0 * groups[g].box().y};
      all.imbalances.push_back(body);
    }
  }
  return all;
}

Plane implied_inflow(const Water& water, Spacing spacing, Edges edges) {
  const CellNodes nodes(water.wet, edges);
  const Guide guide(water, nodes, spacing);
  Plane inflow = water.wet.blank();
  nodes.for_each([&](const CellNode& node) {
    if (const float outflow = guide.outflow(node); outflow != 0) inflow.touch(node.x, node.y) = outflow;
  });
  return inflow;
}

}  // namespace flowbake
