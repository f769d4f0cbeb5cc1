// A weighted Poisson problem on any set of grid cells, by conjugate gradients with an aggregation multigrid
// preconditioner (Braess 1995). An aggregate is a connected part of a 2 x 2 block, so thin banks stay on every level.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/tiles.hpp"

namespace flowbake {

/// Nodes are numbered red first: those whose x + y is even. Links join only neighbours, so only red with black.
struct PoissonGraph {
  struct Link {
    uint32_t to = 0;
    float weight = 0;
  };
  struct Place {
    uint16_t x = 0;
    uint16_t y = 0;
  };
  size_t reds = 0;
  std::vector<Place> places;
  std::vector<float> anchors;        // the weight of each node's link to the value 0
  std::vector<uint32_t> first_link;  // one more than there are nodes
  std::vector<Link> links;           // at least four a node; each appears from both of its ends

  [[nodiscard]] size_t size() const { return places.size(); }
};

/// A node for each cell above 0, with four links of no weight: to the east, west, north and south in that order, or
/// to itself where there is no node.
PoissonGraph graph_of_cells(const Plane& cells);

class PoissonSolver {
 public:
  explicit PoissonSolver(PoissonGraph graph);

  [[nodiscard]] const PoissonGraph& graph() const { return levels_.front().graph; }

  /// For each node, the number of its connected part.
  [[nodiscard]] std::vector<uint32_t> parts() const;
  [[nodiscard]] size_t part_count() const { return levels_.back().graph.size(); }
  [[nodiscard]] bool part_is_anchored(size_t part) const { return levels_.back().graph.anchors[part] > 0; }

  struct Result {
    std::vector<float> values;
    bool converged = false;
    int iterations = 0;
  };
  /// Finds x with anchor x[i] + sum of weight (x[i] - x[j]) = load[i], until a step, in the energy norm, is under
  /// `tolerance` of the solution, or its square under `negligible`. The loads of a part with no anchor must add
  /// up to 0.
  Result solve(std::vector<float> load, double tolerance, double negligible = 0);

 private:
  struct Level {
    PoissonGraph graph;
    std::vector<float> inverse_diagonal;
    std::vector<uint32_t> parent;        // in the next level
    std::vector<uint32_t> first_member;  // into `members`, which are nodes of the level before
    std::vector<uint32_t> members;
    std::vector<float> load;
    std::vector<float> values;
    std::vector<float> red_residuals;
  };

  static Level coarsen(Level& fine);
  void cycle(size_t depth);
  Result iterate(size_t depth, int most_iterations, double tolerance, double negligible);

  std::vector<Level> levels_;
};

}  // namespace flowbake
