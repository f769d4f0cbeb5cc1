#pragma once

#include <functional>

#include "kernels/crew.hpp"
#include "kernels/flow/riverbed.hpp"
#include "kernels/flow/shallow_water_scheme.hpp"

namespace flowbake {

inline constexpr std::array<std::pair<int, int>, 4> kSides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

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
  [[nodiscard]] double mean_seconds() const { return summed_seconds_; }
  // Single values of the mean. They may be asked for one cell beyond the border.
  [[nodiscard]] float mean_depth(int x, int y) const { return arrays_.sums[0][index(x, y)] * per_summed_second_; }
  /// In m²/s through the east face, or with axis 1 the south one.
  [[nodiscard]] float mean_discharge(int axis, int x, int y) const {
    return arrays_.sums[1 + axis][index(x, y)] * per_summed_second_;
  }
  /// The m³/s that its neighbours gave a cell in the last step, less what they took.
  [[nodiscard]] double gain(int x, int y) const { return gain_by({arrays_.discharge[0], arrays_.discharge[1]}, x, y); }
  /// False if all these cells have always been dry.
  [[nodiscard]] bool has_reached(Window area) const;

  [[nodiscard]] float depth(int x, int y) const { return arrays_.depth[index(x, y)]; }
  void raise(int x, int y, float metres) { arrays_.depth[index(x, y)] = std::max(0.0F, depth(x, y) + metres); }
  void push(int axis, int x, int y, float speed) { arrays_.velocity[axis][index(x, y)] += speed; }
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
  [[nodiscard]] double gain_by(std::array<const float*, 2> discharge, int x, int y) const {
    const size_t i = index(x, y);
    return (double{discharge[0][i - 1]} - discharge[0][i]) * riverbed_.spacing.y +
           (double{discharge[1][i - arrays_.stride]} - discharge[1][i]) * riverbed_.spacing.x;
  }
  float* new_array();
  void open_block(int column, int row);
  [[nodiscard]] bool spills_over(int column, int row, int dx, int dy) const;
  void open_blocks_at_the_waterline();
  void list_open_work();
  void place_outlets(const Water& start);
  void hold_outlets();
  void stop_backflow();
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
  float per_summed_second_ = 0;
  Grid<uint8_t> is_open_;
  std::vector<uint32_t> blocks_;               // first cells, in order
  std::vector<std::pair<int, int>> frontier_;  // open blocks that may have a closed neighbour
  std::vector<Outlet> outlets_;                // those in open blocks first
  size_t open_outlets_ = 0;
  mutable Crew crew_;
};

}  // namespace flowbake
