#pragma once

#include <functional>
#include <vector>

#include "kernels/grid.hpp"

namespace flowbake {

struct Size {
  int width = 0;
  int height = 0;
};

/// Adds `weight` times row y of some images to `sums`, which has a row for each in turn.
using AddRow = std::function<void(int y, float weight, float* sums)>;

/// Images at another size: averaged where they shrink, and a smooth spline where they grow.
std::vector<Grid<float>> rescale(Size from, Size to, int images, const AddRow& add_row);

/// The same for the value(height) of each cell.
template <typename Value>
Grid<float> rescale_ground(const Grid<float>& heights, Size size, Value value) {
  const auto add_row = [&](int y, float weight, float* sums) {
    const float* row = heights.row(y);
    for (int x = 0, width = heights.width(); x < width; ++x) sums[x] += value(row[x]) * weight;
  };
  return std::move(rescale({heights.width(), heights.height()}, size, 1, add_row).front());
}

}  // namespace flowbake
