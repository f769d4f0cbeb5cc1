// A weighted Poisson problem on any set of grid cells, by conjugate gradients with an aggregation multigrid
// preconditioner (Braess 1995). An aggregate is a connected part of a 2 x 2 block, so thin banks stay on every level.
#pragma once

#include "kernels/flow/coarsen.hpp"

namespace flowbake {

class PoissonSolver {
 public:
  struct Weights {
    std::array<float, 4> links{};  // in the order of a node's neighbours; the same from both ends, and 0 with none
    float anchor = 0;              // of its link to the value 0
  };
  PoissonSolver(const CellNodes& nodes, const std::function<Weights(const CellNode&)>& weights_of);

  /// For each node, the number of its connected part. Some numbers are unused.
  [[nodiscard]] NodeValues<uint32_t> parts() const;
  [[nodiscard]] size_t part_count() const { return levels_.back().size; }
  [[nodiscard]] bool part_is_anchored(size_t part) const;

  struct Result {
    NodeValues<float> values;
    bool converged = false;
    int iterations = 0;
  };
  /// Finds x with anchor x[i] + sum of weight (x[i] - x[j]) = load[i], until a step, in the energy norm, is under
  /// `tolerance` of the solution, or its square under `negligible`. The loads of a part with no anchor must add
  /// up to 0.
  Result solve(NodeValues<float> load, double tolerance, double negligible = 0);

 private:
  struct Level {
    uint32_t reds = 0;
    uint32_t size = 0;
    PackedLinks links;
    NodeValues<uint32_t> parent;  // in the next level
    std::vector<RowBand> bands;
    NodeValues<float> load;
    NodeValues<float> values;
  };

  void hand_down_residuals(size_t depth);
  void cycle(size_t depth);
  Result iterate(size_t depth, int most_iterations, double tolerance, double negligible);

  std::vector<Level> levels_;
};

}  // namespace flowbake
