// The conserving solve and what is built on it, patterns, means and foam.
#include <rapidcheck.h>

#include "kernels/flow/border_inflow.hpp"
#include "kernels/flow/deflect.hpp"
#include "kernels/flow/foam.hpp"
#include "kernels/flow/patterns.hpp"
#include "kernels/flow/poisson.hpp"
#include "kernels/flow/water_mean.hpp"
#include "kernels/image/noise.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"

namespace flowbake::test {

TEST_CASE("the Poisson solver finds the values that made its load, on any ragged graph, wrapped or not") {
  CHECK(rc::check([] {
    const auto seed = *rc::gen::arbitrary<uint32_t>();
    const Plane cells = plane_of(*rc::gen::inRange(1, 100), *rc::gen::inRange(1, 100),
                                 [&](int x, int y) { return hash_to_unit(x, y, seed) > 0.25; });
    const CellNodes nodes(cells, *rc::gen::element(Edges::kClosed, Edges::kWrapped));
    const auto answer = [&](uint32_t node) { return hash_to_unit(node, 99, seed); };
    const auto weights_of = [&](const CellNode& node) {
      PoissonSolver::Weights weights{.anchor = 0.05F};
      for (size_t k = 0; k < 4; ++k) {
        if (node.around[k] != node.number)
          weights.links[k] = 0.5F + hash_to_unit(node.number + node.around[k], 7, seed);
      }
      return weights;
    };
    NodeValues<float> load(nodes.size());
    nodes.for_each([&](const CellNode& node) {
      const auto [links, anchor] = weights_of(node);
      load[node.number] = anchor * answer(node.number);
      for (size_t k = 0; k < 4; ++k) load[node.number] += links[k] * (answer(node.number) - answer(node.around[k]));
    });
    const PoissonSolver::Result result = PoissonSolver(nodes, weights_of).solve(std::move(load), 1e-5);
    RC_ASSERT(result.converged);
    Plane found = cells.blank();
    nodes.for_each([&](const CellNode& node) {
      found.touch(node.x, node.y) = 1 + result.values[node.number] - answer(node.number);
    });
    RC_ASSERT(largest_difference(found, cells) < 1e-3);
  }));
}

TEST_CASE("the conserving solve keeps channels apart that a thin bank divides") {
  // A hairpin: in along the top, out along the bottom, with one dry row between.
  Water water(200, 21);
  water.wet = plane_of(200, 21, [](int x, int y) { return y != 10 || x >= 190; });
  water.depth = water.wet.clone();
  const Plane inflow = plane_of(200, 21, [](int x, int y) { return x == 0 && y < 10 ? 2 : 0; });
  const Plane open = plane_of(200, 21, [](int x, int y) { return x == 0 && y > 10; });
  const Conserved result = conserve(water, inflow, open, {}, Puddles::kKeep);
  CHECK(result.converged);
  CHECK(water.east(100, 9) == Approx(2).epsilon(0.005));
  CHECK(water.east(100, 11) == Approx(-2).epsilon(0.005));
  CHECK(water.north(100, 9) == Approx(0).margin(0.005));

  const Conserved shut = conserve(water, inflow, open.blank(), {}, Puddles::kKeep);
  REQUIRE(shut.imbalances.size() == 1);
  CHECK(shut.imbalances[0].surplus == Approx(20));
}

TEST_CASE("uniform flow enters by one edge and leaves by the other") {
  const Plane inflow = implied_inflow(water_of(40, 5, {2, 0}, 3), {1, 0.5});
  CHECK(inflow(0, 2) == Approx(3));
  CHECK(inflow(39, 2) == Approx(-3));
  CHECK(inflow(20, 2) == 0);
}

TEST_CASE("flow round a cylinder is that of potential theory") {
  Water water = water_of(161, 161, {1, 0}, 1);
  CHECK(deflect(water, disc_of(161, 161, {80.5, 80.5}, 8), {}).converged);
  CHECK(water.wet(80, 80) == 0);
  CHECK(water.east(80, 64) == Approx(1.25).epsilon(0.02));
  CHECK(water.east(64, 80) == Approx(0.75).epsilon(0.02));
}

TEST_CASE("across wrapped edges, a rock deflects the same wherever it lies, and holds no water back") {
  const int side = GENERATE(96, 97, 102);
  const auto round_rock_at = [&](int shift) {
    Water water = water_of(side, side, {1, 0.5}, 1);
    const Plane middle = disc_of(side, side, {48, 48}, 14);
    const Plane rock =
        plane_of(side, side, [&](int x, int y) { return middle((x + shift) % side, (y + shift) % side); });
    const Conserved result = deflect(water, rock, {}, Edges::kWrapped);
    CHECK((result.converged && result.imbalances.empty()));
    return water;
  };
  const Water middle = round_rock_at(0);
  const Water corner = round_rock_at(45);
  const Plane rolled =
      plane_of(side, side, [&](int x, int y) { return middle.east((x + 45) % side, (y + 45) % side); });
  CHECK(largest_difference(corner.east, rolled) < 0.01);
  Point discharge;
  for (int i = 0; i < side; ++i) discharge = discharge + Point{middle.east(0, i), middle.north(i, 0)};
  CHECK(discharge.x == Approx(side).epsilon(0.002));
  CHECK(discharge.y == Approx(0.5 * side).epsilon(0.002));
}

TEST_CASE("each river that wraps keeps its own discharge, unless it is dammed") {
  Water water = water_of(301, 30, {1, 0}, 1);
  water.wet = plane_of(301, 30, [](int, int y) { return y % 10 != 0; });
  water.clear_dry_cells();
  const int at = GENERATE(0, 150);
  const auto is_blocked = [&](int x, int y) { return x >= at && x < at + 20 && y > 11 && (y < 19 || y > 20); };
  const Conserved result = deflect(water, plane_of(301, 30, is_blocked), {}, Edges::kWrapped);
  CHECK(result.converged);
  CHECK(water.east(80, 5) == Approx(1).epsilon(0.002));
  CHECK(water.east(80, 15) == Approx(1).epsilon(0.002));
  CHECK(water.east(at + 10, 11) == Approx(4.5).epsilon(0.01));
  CHECK(water.east(80, 25) == Approx(0).margin(0.002));
  REQUIRE(result.imbalances.size() == 1);
  CHECK(result.imbalances[0].surplus == Approx(9).epsilon(0.01));
  CHECK(result.imbalances[0].cell.y > 20);
}

TEST_CASE("blocked inflow moves aside by the inverse square, and none is lost") {
  Plane inflow = plane_of(9, 21, [](int x, int) { return x == 0; });
  move_border_inflow_aside(inflow, plane_of(9, 21, [](int x, int y) { return x == 0 && y == 10; }));
  CHECK(inflow(0, 10) == 0);
  CHECK(total(inflow) == Approx(21));
  CHECK(inflow(0, 9) - 1 == Approx(4 * (inflow(0, 12) - 1)).epsilon(1e-4));
}

TEST_CASE("uniform flow and a vortex follow their formulas") {
  const PatternGrid grid{61, 61, {0.5, 0.5}};
  const Water uniform = uniform_flow(grid, {2, -1});
  CHECK((uniform.east(60, 0) == 2 && uniform.north(0, 60) == -1 && uniform.depth(9, 9) == 1));
  const Water vortex = vortex_flow(grid, {.centre = {30.5, 30.5}, .radius = 5, .speed = 2});
  CHECK(vortex.north(40, 30) == Approx(2));
  CHECK(vortex.east(30, 10) == Approx(-2 * 2 * std::exp(-1.5)));
}

TEST_CASE("curl noise has its stated speed and no divergence, across its edges too") {
  constexpr int kSide = 96;
  const Water curl = curl_flow({kSide, kSide, {}}, 24, 1.5, GENERATE(1, 2, 3));
  double squares = 0;
  double stretch = 0;
  double divergence = 0;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const double across = curl.east((x + 1) % kSide, y) - curl.east((x + kSide - 1) % kSide, y);
      const double up = curl.north(x, (y + kSide - 1) % kSide) - curl.north(x, (y + 1) % kSide);
      squares += std::pow(curl.east(x, y), 2) + std::pow(curl.north(x, y), 2);
      stretch += std::abs(across);
      divergence += std::abs(across + up);
    }
  }
  CHECK(std::sqrt(squares) / kSide == Approx(1.5).epsilon(0.01));
  CHECK(divergence < 0.03 * stretch);
}

TEST_CASE("a uniform flow comes to rest in a closed pond") {
  Water water = water_of(48, 48, {1, 0}, 1);
  CHECK(hold_within_banks(water, disc_of(48, 48, {24, 24}, 18), {}));
  CHECK((water.wet(1, 1) == 0 && water.wet(24, 24) == 1));
  CHECK(water.east(24, 24) == Approx(0).margin(0.01));
}

TEST_CASE("a mean counts a cell's values only while it is wet") {
  Water receded = water_of(3, 1, {5, 0}, 2);
  receded.wet = plane_of({"#.."});
  Water flooded = water_of(3, 1, {1, 0}, 2);
  flooded.wet = plane_of({"##."});
  WaterMean mean(3, 1);
  mean.add(receded, 0.75);
  mean.add(flooded, 0.25);
  const Water blend = mean.blend();
  CHECK((blend.east(0, 0) == 4 && blend.east(1, 0) == 1 && blend.east(2, 0) == 0));
  CHECK((blend.wet(0, 0) == 1 && blend.wet(1, 0) == 0.25));
  CHECK(mean.footprint().wet(1, 0) == 0.5);
}

TEST_CASE("rapids foam by their Froude number, but a thin film does not") {
  const auto foam = [](double speed, double depth) {
    Water water = water_of(1, 1, {0, speed}, depth);
    whiten_rapids(water, {1, 1});
    return water.foam(0, 0);
  };
  CHECK(foam(0.7 * std::sqrt(9.81), 1) == 0);
  CHECK(foam(1.3 * std::sqrt(9.81), 1) == Approx(0.5));
  CHECK(foam(1, 0.01) == 0);
}

TEST_CASE("water foams where it slows, and not where it speeds up") {
  Water water = water_of(60, 9, {}, 1);
  water.east = plane_of(60, 9, [](int x, int) { return x >= 20 && x < 40 ? 3 : 1; });
  const Plane foam = foam_of_collisions(water, {});
  CHECK(foam(40, 4) == 1);
  CHECK(total(foam) == 2 * 9);  // the two columns after the jump
}

TEST_CASE("water foams before a rock and not behind it") {
  const Plane rock = disc_of(41, 41, {20.5, 20.5}, 5.5);
  Water water = water_of(41, 41, {1, 0}, 1);
  water.wet = plane_of(41, 41, [&](int x, int y) { return rock(x, y) == 0; });
  const Plane foam = foam_of_impact(water, rock, {});
  CHECK(foam(14, 20) > 0.5);
  CHECK(foam(26, 20) == 0);
  CHECK(foam(5, 20) == 0);
}

TEST_CASE("foam rides downstream, and fades by e in five seconds") {
  Water water = water_of(200, 3, {2, 0}, 1);
  carry_foam(water, plane_of(200, 3, [](int x, int) { return x == 20; }), {0.1, 0.1});
  CHECK(water.foam(10, 1) == 0);
  CHECK(water.foam(120, 1) == Approx(std::exp(-1)).epsilon(0.01));
}

}  // namespace flowbake::test
