#pragma once

#include "kernels/grid.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// Rows become columns.
Grid<float> transposed(const Grid<float>& values, Window part);
inline Grid<float> transposed(const Grid<float>& values) {
  return transposed(values, {0, 0, values.width(), values.height()});
}

}  // namespace flowbake
