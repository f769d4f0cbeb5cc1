// Finds the rivers and lakes near each cell of a grid, and the one level that they give it. Carving and drawing both
// read it, so they agree on where the water stands at any resolution.
#pragma once

#include <functional>
#include <span>

#include "kernels/image/bilinear.hpp"
#include "kernels/rivers/network.hpp"
#include "kernels/tiles.hpp"

namespace flowbake {

/// A grid laid on the ground.
struct Frame {
  int width = 0;
  int height = 0;
  Spacing spacing;
  Point origin{};  // its north-west corner, in the ground's metres

  [[nodiscard]] Point centre(int x, int y) const {
    return origin + Point{(x + 0.5) * spacing.x, (y + 0.5) * spacing.y};
  }
};

/// A river or lake near a cell. Lengths are metres.
struct Touch {
  int offset = 0;  // of the cell in its tile
  int link = -1;
  int lake = -1;
  int segment = 0;
  float fraction = 0;
  float across = 0;   // to the right of a river's middle
  float outside = 0;  // from the stated edge; negative within
  float beyond = 0;   // from the furthest that the water may spread
  float level = 0;
  float weight = 0;  // those of one cell add up to 1

  [[nodiscard]] double of(const Course& course, double Station::* member) const {
    return course[segment].*member + (course[segment + 1].*member - course[segment].*member) * fraction;
  }
  template <typename T>
  [[nodiscard]] T of(const std::vector<T>& values) const {
    return values[segment] + (values[segment + 1] - values[segment]) * fraction;
  }
};

struct Waterside {
  int tile = 0;
  std::vector<Touch> touches;
  std::array<float, kTileCells> level{};
  std::array<float, kTileCells> beyond{};  // the least of a cell's touches; infinite if it has none
};

/// How far in from its shore, in the ground's cells, a lake's `outside` is measured.
inline constexpr double kLakeShoreCells = 3;

/// Calls visit, in parallel, for each tile of the frame near the water. `verges` has, for each link's stations, how
/// much further than usual it is wanted; it may be empty. Now and then it calls done(end), once it has visited all
/// tiles before that one, which starts a row.
void visit_waterside(const Network& network, const Relief& ground, const Frame& frame,
                     const std::vector<std::vector<double>>& verges, const std::function<void(const Waterside&)>& visit,
                     const std::function<void(int)>& done = {});

}  // namespace flowbake
