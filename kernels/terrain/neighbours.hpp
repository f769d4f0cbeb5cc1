#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "kernels/grid.hpp"

namespace flowbake {

/// The eight neighbours: east, west, north, south, then north-east, south-west, north-west, south-east.
/// The opposite of k is k ^ 1.
inline constexpr std::array<int, 8> kNeighbourX{1, -1, 0, 0, 1, -1, -1, 1};
inline constexpr std::array<int, 8> kNeighbourY{0, 0, -1, 1, -1, 1, -1, 1};

/// Steps between cell indices.
inline std::array<ptrdiff_t, 8> neighbour_steps(int width) {
  std::array<ptrdiff_t, 8> steps{};
  for (int k = 0; k < 8; ++k) steps[k] = ptrdiff_t{kNeighbourY[k]} * width + kNeighbourX[k];
  return steps;
}

/// Calls visit(k, index) for each neighbour of cell i that is in the grid.
template <typename T, typename Visit>
void for_each_neighbour(const Grid<T>& grid, size_t i, const Visit& visit) {
  const auto width = static_cast<uint32_t>(grid.width());
  const auto x = static_cast<int>(static_cast<uint32_t>(i) % width);
  const auto y = static_cast<int>(static_cast<uint32_t>(i) / width);
  const bool inner = x > 0 && y > 0 && x + 1 < grid.width() && y + 1 < grid.height();
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) {
    if (inner || grid.contains(x + kNeighbourX[k], y + kNeighbourY[k])) {
      visit(k, i + ptrdiff_t{kNeighbourY[k]} * width + kNeighbourX[k]);
    }
  }
}

}  // namespace flowbake
