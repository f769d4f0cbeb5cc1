#pragma once

#include <functional>

#include "kernels/grid.hpp"

namespace flowbake {

struct Size {
  int width = 0;
  int height = 0;
};

/// Adds `weight` times row y of some image to `sums`.
using AddRow = std::function<void(int y, float weight, float* sums)>;

/// An image at another size: averaged where it shrinks, and a smooth spline where it grows.
Grid<float> rescale(Size from, Size to, const AddRow& add_row);

}  // namespace flowbake
