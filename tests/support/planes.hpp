#pragma once

#include "kernels/tiles.hpp"

namespace flowbake::test {

/// A plane of value(column, row), with tiles only where that is not 0.
template <typename Value>
Plane plane_of(int width, int height, const Value& value) {
  Plane plane(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (const auto cell = static_cast<float>(value(x, y)); cell != 0) plane.touch(x, y) = cell;
    }
  }
  return plane;
}

inline double total(const Plane& plane) {
  double sum = 0;
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) sum += plane(x, y);
  }
  return sum;
}

}  // namespace flowbake::test
