#include "kernels/terrain/holes.hpp"

#include <cmath>
#include <utility>

#include "kernels/flow/poisson.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

Plane find_holes(const Grid<float>& heights) {
  Plane holes(heights.width(), heights.height());
  parallel_for(holes.tile_rows(), [&](int band) {
    for (int y = band * kTileSide; y < std::min(heights.height(), (band + 1) * kTileSide); ++y) {
      int missing = 0;
      for (int x = 0; x < heights.width(); ++x) missing += int{std::isnan(heights(x, y))};
      for (int x = 0; missing > 0 && x < heights.width(); ++x) {
        if (std::isnan(heights(x, y))) holes.touch(x, y) = 1;
      }
    }
  });
  std::vector<std::pair<int, int>> outside;
  const auto spread_to = [&](int x, int y) {
    if (holes(x, y) == 0) return;
    holes.touch(x, y) = 0;
    outside.emplace_back(x, y);
  };
  for (int i = 0; i < std::max(heights.width(), heights.height()); ++i) {
    spread_to(i, 0);
    spread_to(i, heights.height() - 1);
    spread_to(0, i);
    spread_to(heights.width() - 1, i);
  }
  while (!outside.empty()) {
    for (const auto& [x, y] : std::exchange(outside, {})) {
      for (int k = 0; k < 8; ++k) spread_to(x + kNeighbourX[k], y + kNeighbourY[k]);
    }
  }
  return holes;
}

}  // namespace

void bridge_holes(Grid<float>& heights) {
  const Plane holes = find_holes(heights);
  if (!holes.has_tiles()) return;
  const CellNodes nodes(holes);
  nodes.for_each([&](const CellNode& node) { heights(node.x, node.y) = 0; });
  PoissonSolver solver(nodes, [](const CellNode& node) {
    PoissonSolver::Weights weights;
    for (size_t k = 0; k < 4; ++k) (node.around[k] == node.number ? weights.anchor : weights.links[k]) += 1;
    return weights;
  });
  // The second round solves for what the first left, since one in floats cannot find centimetres at 3,000 m.
  for (int round = 0; round < 2; ++round) {
    NodeValues<float> load(nodes.size());
    nodes.for_each([&](const CellNode& node) {
      const auto [i, x, y, around] = node;
      for (int k = 0; k < 4; ++k) load[i] += heights(x + kNeighbourX[k], y + kNeighbourY[k]) - heights(x, y);
    });
    const NodeValues<float> change = solver.solve(std::move(load), 1e-4).values;
    nodes.for_each([&](const CellNode& node) { heights(node.x, node.y) += change[node.number]; });
  }
}

void open_holes(const Grid<float>& heights, Grid<Exit>& exits) {
  const Plane holes = find_holes(heights);
  for (int t = 0; t < holes.tile_count(); ++t) {
    if (holes.tile(t) == nullptr) continue;
    holes.for_each_cell(t, [&](int x, int y, int i) {
      if (holes.tile(t)[i] == 0) return;
      for_each_neighbour(heights, heights.index(x, y), [&](int, size_t rim) {
        if (!std::isnan(heights[rim])) exits[rim] = std::max(exits[rim], Exit::kOutlet);
      });
    });
  }
}

}  // namespace flowbake
