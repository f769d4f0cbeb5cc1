#pragma once

#include "kernels/flow/shallow_water.hpp"

namespace flowbake {

/// Moves the level of each wide, slow body of water toward where its outflow matches its inflow, which a large lake
/// would take hours of simulated time to reach by itself.
class LakeLevels {
 public:
  LakeLevels(const Water& start, const ShallowWater& run, const Riverbed& riverbed, double discharge,
             double river_width);

  [[nodiscard]] bool empty() const { return lakes_.empty(); }
  /// Given the time since the last call. Returns the m³ added.
  double adjust(ShallowWater& run, double seconds);

 private:
  struct Lake {
    std::vector<std::pair<int, int>> cells;
    double mean_depth = 0;
    double gain = 0;  // metres for each m³/s that the lake stores
    double stored = 0;
  };
  static double mean_depth(const Lake& lake, const ShallowWater& run);

  std::vector<Lake> lakes_;
  double cell_area_;
  double largest_step_;
};

}  // namespace flowbake
