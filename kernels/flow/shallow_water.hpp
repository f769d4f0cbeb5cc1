#pragma once

#include <functional>

#include "kernels/flow/riverbed.hpp"
#include "kernels/flow/shallow_water_scheme.hpp"

namespace flowbake {

/// Water moving on one riverbed. Only the blocks of cells that it has reached are visited; the rest are walls.
class ShallowWater {
 public:
  /// Keeps a reference to the riverbed.
  ShallowWater(const Riverbed& riverbed, const Water& start);

  struct Span {
    double seconds = 0;
    double cell_steps = 0;
  };
  /// Runs for at least this long and this many steps, adding to the mean.
  Span run(double seconds, int steps);
  /// The mean since the last restart. `wet` is 0 or 1.
  [[nodiscard]] Water mean() const;
  /// The m³/s that each cell kept of what reached it, over the same time.
  [[nodiscard]] Plane mean_storage() const;
  void restart_mean();

  [[nodiscard]] float depth(int x, int y) const { return arrays_.depth[index(x, y)]; }
  void raise(int x, int y, float metres) { arrays_.depth[index(x, y)] = std::max(0.0F, depth(x, y) + metres); }
  /// In m³. NaN if the run went unstable.
  [[nodiscard]] double volume() const;

 private:
  struct Outlet {
    Drain drain;
    size_t cell = 0;
    std::vector<std::pair<size_t, float>> feeders;           // neighbours, and how far the surface falls from each
    std::vector<std::tuple<int, size_t, size_t>> crossings;  // an axis, the face that water enters by, and the wall's
  };

  [[nodiscard]] size_t index(int x, int y) const { return (y + 1) * arrays_.stride + x + kBlockWidth; }
  float* new_array();
  void open_block(int column, int row);
  [[nodiscard]] bool spills_over(int column, int row, int dx, int dy) const;
  void open_blocks_at_the_waterline();
  void list_open_work();
  void place_outlets(const Water& start);
  void hold_outlets();
  void in_parts(const std::function<void(int, std::span<const uint32_t>)>& body) const;

  const Riverbed& riverbed_;
  std::vector<std::vector<float>> storage_;
  SchemeArrays arrays_;
  SchemeConstants constants_;
  float* bed_ = nullptr;
  float* friction_ = nullptr;
  float* rise_ = nullptr;
  std::array<float*, 2> push_{};

  double summed_seconds_ = 0;
  Grid<uint8_t> is_open_;
  std::vector<uint32_t> blocks_;               // first cells, in order
  std::vector<std::pair<int, int>> frontier_;  // open blocks that may have a closed neighbour
  std::vector<Outlet> outlets_;                // those in open blocks first
  size_t open_outlets_ = 0;
};

}  // namespace flowbake
