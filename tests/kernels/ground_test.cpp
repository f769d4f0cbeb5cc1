#include <limits>

#include "kernels/terrain/basins.hpp"
#include "kernels/terrain/descent.hpp"
#include "kernels/terrain/exits.hpp"
#include "kernels/terrain/flat_rims.hpp"
#include "kernels/terrain/holes.hpp"
#include "kernels/terrain/level_area.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/section.hpp"
#include "kernels/terrain/sheet_flow.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace flowbake::test {
namespace {

constexpr float kNoSea = -std::numeric_limits<float>::infinity();

/// A trench along the middle of three rows.
Grid<float> trench(const std::vector<float>& floor) {
  return grid_of(static_cast<int>(floor.size()), 3, [&](int x, int y) { return y == 1 ? floor[x] : 99; });
}

Routes routes_of(const Grid<float>& heights) {
  Routes routes(heights.width(), heights.height());
  route_downhill(heights, find_exits(heights, kNoSea, true), {}, routes);
  return routes;
}

}  // namespace

TEST_CASE("water leaves by the sea, and by the border only where that is open") {
  const Grid<float> coast = grid_of(9, 9, [](int x, int) { return x - 1; });
  const Grid<Exit> open = find_exits(coast, 0, true);
  CHECK((open(0, 4) == Exit::kSea && open(8, 4) == Exit::kEdge && open(4, 4) == Exit::kNone));
  CHECK(find_exits(coast, 0, false)(8, 4) == Exit::kNone);
}

TEST_CASE("a level area along the border is taken for the sea, and a slope is not") {
  CHECK(guess_sea_level(grid_of(100, 100, [](int x, int) { return std::max(5, x - 30); })) == 5);
  CHECK(!guess_sea_level(grid_of(100, 100, [](int x, int y) { return x + 0.37 * y; })));
}

TEST_CASE("routes follow a plane's true slope on average") {
  constexpr int kSide = 200;
  const Routes routes = routes_of(grid_of(kSide, kSide, [](int x, int y) { return -x - 0.4 * y; }));
  Point sum;
  for (const uint8_t route : routes.cells()) {
    if (route < kStuck) sum = sum + Point{1.0 * kNeighbourX[route], 1.0 * kNeighbourY[route]};
  }
  CHECK(sum.y / sum.x == Approx(0.4).margin(0.02));
}

TEST_CASE("each pit fills to the highest pass on its lowest way out") {
  const Grid<float> heights = trench({50, 1, 8, 2, 5, 3, 4, 0});
  Grid<uint32_t> basins(heights.width(), heights.height());
  const uint32_t count = label_basins(heights, routes_of(heights), basins.cells());
  REQUIRE(count == 4);
  Passes passes = find_passes(heights, basins.cells());
  const std::vector<float> levels = spill_levels(count, passes);
  CHECK(std::array{levels[basins(1, 1)], levels[basins(3, 1)], levels[basins(5, 1)]} == std::array<float, 3>{8, 5, 4});
}

TEST_CASE("a flat is left beside the cell that runs off it") {
  const Grid<float> heights = trench({50, 2, 2, 2, 2, 1, 0});
  const FlatRim rim = find_flat_rim(heights, routes_of(heights), 1);
  CHECK(rim.outlets == std::vector{static_cast<uint32_t>(heights.index(3, 1))});
  CHECK(rim.sills.empty());
}

TEST_CASE("a level hollow is enclosed, and a terrace is not") {
  const auto area_of = [](const Grid<float>& heights) {
    std::vector<bool> seen(heights.size());
    return level_area(heights, heights.index(4, 4), seen);
  };
  const LevelArea pond =
      area_of(grid_of(9, 9, [](int x, int y) { return std::abs(x - 4) > 1 || std::abs(y - 4) > 1; }));
  CHECK((pond.cells.size() == 9 && pond.is_enclosed()));
  CHECK(!area_of(grid_of(9, 9, [](int x, int) { return std::floor(x / 3.0); })).is_enclosed());
}

TEST_CASE("a hole in a high plane is bridged by that plane, and one at the border stays") {
  const auto plane = [](int x, int y) { return 3000 + 0.25 * x - 0.5 * y; };
  Grid<float> heights =
      grid_of(40, 40, [&](int x, int y) { return std::hypot(x - 20, y - 20) < 9 || x + y < 3 ? NAN : plane(x, y); });
  Grid<Exit> exits(40, 40, Exit::kNone);
  open_holes(heights, exits);
  CHECK((exits(29, 20) == Exit::kOutlet && exits(3, 0) == Exit::kNone));
  bridge_holes(heights);
  CHECK(heights(17, 24) == Approx(plane(17, 24)).epsilon(0).margin(0.005));
  CHECK(std::isnan(heights(1, 1)));
}

TEST_CASE("a river finds the trench beside its line, and on a plain has its natural width") {
  const ChannelSize size = ChannelSize::of_width(8);
  std::vector<double> ground(81, 10.0);
  const Section on_plain = fit_section(ground, 1, 5, size);
  CHECK(!on_plain.confined);
  CHECK(on_plain.right - on_plain.left == Approx(size.width));
  std::fill(ground.begin() + 40, ground.begin() + 47, 7.0);
  const Section in_trench = fit_section(ground, 1, 5, size);
  CHECK(in_trench.confined);
  CHECK(in_trench.bed == Approx(7));
  CHECK((in_trench.left + in_trench.right) / 2 == Approx(3).margin(0.5));
}

TEST_CASE("a sheet runs straight downhill at Manning's speed") {
  const Water sheet =
      sheet_flow(grid_of(70, 70, [](int x, int y) { return -0.06 * x + 0.04 * y; }), {2, 1}, kNoSea, 0.05);
  const double speed = std::pow(sheet.depth(64, 64), 2.0 / 3) * std::sqrt(0.05) / 0.05;
  CHECK(sheet.east(64, 64) == Approx(0.6 * speed).epsilon(1e-3));
  CHECK(sheet.north(64, 64) == Approx(0.8 * speed).epsilon(1e-3));
}

}  // namespace flowbake::test
