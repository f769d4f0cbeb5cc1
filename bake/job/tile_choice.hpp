#pragma once

#include <array>
#include <string>
#include <vector>

namespace flowbake {

/// The parts of a tiled job that `--tile` asks for.
struct TileChoice {
  std::vector<std::array<int, 2>> tiles{};   // x and y
  std::vector<std::array<int, 2>> shares{};  // I of N
  bool rest = false;                         // the files that belong to no tile

  /// Reads "X,Y", "I/N" or "rest". Throws UsageError.
  void add(const std::string& typed);
  /// Tiles count row by row.
  [[nodiscard]] bool holds(int tile, int columns) const;
  /// The same in whatever order they were given.
  [[nodiscard]] std::string text() const;
};

}  // namespace flowbake
