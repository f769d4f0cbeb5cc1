#include "kernels/flow/shallow_water.hpp"

#include <numbers>

#include "kernels/crew.hpp"
#include "kernels/flow/cascade.hpp"
#include "kernels/flow/conserve.hpp"
#include "kernels/flow/levelling.hpp"
#include "kernels/flow/wakes.hpp"
#include "kernels/image/noise.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/planes.hpp"

namespace flowbake::test {
namespace {

template <typename Height>
Riverbed riverbed_of(int width, int height, float roughness, const Height& bed) {
  Riverbed riverbed;
  riverbed.bed = grid_of(width, height, bed);
  riverbed.roughness = {width, height, roughness};
  riverbed.inflow = {width, height};
  return riverbed;
}

/// In by the west edge and out by the east, in m²/s.
void feed(Riverbed& riverbed, float discharge) {
  for (int y = 0; y < riverbed.bed.height(); ++y) {
    riverbed.inflow.touch(0, y) = discharge;
    riverbed.drains.push_back({riverbed.bed.width() - 1, y, std::nullopt});
  }
}

double level_bed(int, int) { return 0; }
void ignore_progress(bool, double) {}

TEST_CASE("one step of the scheme speeds water down its surface's slope, and moves depth with the discharge") {
  // One block, in a margin of the same water.
  constexpr int kStride = 3 * kBlockWidth;
  constexpr int kRows = 3 * kBlockHeight;
  std::vector<Grid<float>> storage;
  const auto array = [&](float value) { return storage.emplace_back(kStride, kRows, value).data(); };
  const Grid<float> bed = grid_of(kStride, kRows, [](int x, int) { return -x / 64.0; });
  const SchemeArrays arrays{.stride = kStride,
                            .bed = bed.data(),
                            .friction = array(0),
                            .rise = array(0),
                            .depth = array(1),
                            .depth_root = array(1),
                            .velocity = {array(0), array(0)},
                            .discharge = {array(0), array(0)},
                            .next_velocity = {array(0), array(0)},
                            .next_discharge = {array(0), array(0)}};
  const SchemeConstants constants{.per_metre = {1, 1}, .gravity = 10, .seconds = 0.1F};
  const std::array<uint32_t, 1> block{kBlockHeight * kStride + kBlockWidth};
  const uint32_t cell = block[0] + kStride + 5;
  advance_momentum(arrays, constants, block);
  CHECK(arrays.next_velocity[0][cell] == Approx(10 * 0.1 / 64));
  CHECK(arrays.next_velocity[1][cell] == 0);

  arrays.discharge[0][cell] = 2;
  advance_depth(arrays, constants, block);
  CHECK(arrays.depth[cell] == Approx(0.8));
  CHECK(arrays.depth[cell + 1] == Approx(1.2));
}

TEST_CASE("the scheme keeps a lake on a rough bed at rest") {
  const Riverbed riverbed = riverbed_of(40, 20, 0.03F, [](int x, int y) { return hash_to_unit(x, y, 1); });
  Water lake = water_of(40, 20, {}, 1);
  lake.depth = plane_of(40, 20, [&](int x, int y) { return 2 - riverbed.bed(x, y); });
  ShallowWater run(riverbed, lake);
  run.run(10, 1);
  CHECK(largest_difference(run.mean().east, lake.east) < 1e-4);
  CHECK(largest_difference(run.mean().depth, lake.depth) < 1e-4);
}

TEST_CASE("a dam breaks as Ritter's solution says, and loses no water") {
  Riverbed riverbed = riverbed_of(400, 4, 0, level_bed);
  riverbed.spacing = {0.25, 0.25};
  Water reservoir = water_of(400, 4, {}, 1);
  reservoir.wet = plane_of(400, 4, [](int x, int) { return x < 200; });
  reservoir.clear_dry_cells();
  ShallowWater run(riverbed, reservoir);
  const double wave_reach = run.run(6, 100).seconds * std::sqrt(9.81);
  for (const int x : {150, 200, 240}) {
    const double from_dam = (x + 0.5 - 200) * 0.25;
    CHECK(run.depth(x, 1) == Approx(std::pow(2 - from_dam / wave_reach, 2) / 9).margin(0.02));
  }
  CHECK(run.volume() == Approx(50));
}

TEST_CASE("shallow water in seven parts has the same bits on every machine") {
  const Riverbed riverbed = riverbed_of(320, 240, 0.03F, [](int x, int y) { return hash_to_unit(x, y, 1) / 4; });
  check_same_on_every_machine([&] {
    ShallowWater run(riverbed, water_of(320, 240, {1, 0.5}, 1));
    run.run(0, 15);
    level_toward_balance(run, riverbed, 0.1);
    run.run(0, 15);
    const Water mean = run.mean();
    return bytes_of(mean.east) + bytes_of(mean.north) + bytes_of(mean.depth);
  });
}

TEST_CASE("a dry channel settles at Manning's normal depth") {
  Riverbed riverbed = riverbed_of(128, 8, 0.03F, [](int x, int) { return -0.004 * x; });
  feed(riverbed, 0.5);
  const Settled settled = settle(riverbed, Water(128, 8), 8, ignore_progress);
  const double depth = std::pow(0.5 * 0.03 / std::sqrt(0.004), 0.6);
  CHECK(settled.outcome == Settling::kSteady);
  CHECK(settled.water.depth(64, 4) == Approx(depth).epsilon(0.01));
  CHECK(settled.water.east(64, 4) == Approx(0.5 / depth).epsilon(0.01));
}

TEST_CASE("a coarser riverbed keeps its inflow, its drains and a thin wall") {
  Riverbed fine = riverbed_of(8, 4, 0.03F, [](int x, int) { return x == 4 ? NAN : static_cast<float>(x); });
  feed(fine, 0.5);
  const Riverbed coarse = coarsen(fine);
  CHECK(coarse.spacing.x == 2);
  CHECK(coarse.bed(1, 1) == 2.5);
  CHECK(std::isnan(coarse.bed(2, 1)));
  CHECK(total(coarse.inflow) == 2);
  CHECK(coarse.drains.size() == 2);
}

TEST_CASE("coarser water keeps its volume and discharge, and finer water its surface") {
  Water fine = water_of(2, 2, {}, 1);
  fine.depth = plane_of(2, 2, [](int, int y) { return y == 0 ? 1 : 3; });
  fine.east = plane_of(2, 2, [](int, int y) { return y == 0 ? 4 : 0; });
  const Water coarse = coarsen(fine);
  CHECK((coarse.depth(0, 0) == 2 && coarse.east(0, 0) == 1));
  const Water again = refine(coarse, {1, 1, 0}, grid_of(2, 2, [](int x, int y) { return 3 * x - y; }));
  CHECK((again.depth(0, 0) == 2 && again.depth(0, 1) == 3 && again.wet(1, 0) == 0 && again.east(0, 1) == 1));
}

TEST_CASE("each reservoir of a cascade passes on what it gets") {
  constexpr uint32_t kSide = 6;
  std::vector<Reservoir> cascade(size_t{kSide} * kSide);
  for (uint32_t i = 0; i < cascade.size(); ++i) {
    const auto random = [&](int which) { return hash_to_unit(static_cast<int>(i), which, 1); };
    cascade[i].supply = random(0) - 0.3;
    cascade[i].leak = i == 0 ? 1 : 1e-6;
    if (i % kSide > 0) join(cascade, i, {i - 1, 1 + random(1), random(2)});
    if (i >= kSide) join(cascade, i, {i - kSide, 1000 * random(3), 0});
  }
  const std::vector<double> levels = steady_levels(cascade);
  for (size_t i = 0; i < cascade.size(); ++i) {
    double kept = cascade[i].supply - cascade[i].leak * levels[i];
    for (const auto& [to, out, in] : cascade[i].pipes) kept += in * levels[to] - out * levels[i];
    CHECK(kept == Approx(0).margin(1e-9));
  }
}

TEST_CASE("a lake that would take hours to fill finds its weir's head in a few spells") {
  // A flat sill as wide as the lake, 2 m over its floor, and then a fall.
  Riverbed riverbed = riverbed_of(200, 8, 0.01F, [](int x, int) { return x < 196 ? -2 : x < 199 ? 0 : -5; });
  riverbed.spacing = {4, 4};
  feed(riverbed, 0.2F);
  for (Drain& drain : riverbed.drains) drain.level = -10;
  Water lake = water_of(200, 8, {}, 1.5);
  lake.wet = plane_of(200, 8, [](int x, int) { return x < 196; });
  lake.clear_dry_cells();
  ShallowWater left_to_fill(riverbed, lake);
  left_to_fill.run(20000, 1000);
  int spells = 0;
  const Settled settled = settle(riverbed, std::move(lake), 4, [&](bool, double) { ++spells; });
  CHECK(settled.outcome == Settling::kSteady);
  CHECK(settled.water.depth(100, 4) == Approx(left_to_fill.depth(100, 4)).margin(0.003));
  CHECK(spells < 60);  // 200 would not even bring it up to the sill
}

TEST_CASE("levelling stills a sloshing lake, whatever the length of its waves") {
  Riverbed riverbed = riverbed_of(128, 33, 0, [](int, int y) { return y < 32 ? 0 : 9; });
  riverbed.drains.push_back({0, 32, std::nullopt});  // up on the bank
  const int half_waves = GENERATE(1, 2, 3, 5);
  Water lake = water_of(128, 33, {}, 4);
  lake.depth = plane_of(128, 33, [&](int x, int y) {
    return y == 32 ? 0 : 4 + 0.05 * std::cos(half_waves * std::numbers::pi * (x + 0.5) / 128);
  });
  ShallowWater run(riverbed, lake);
  for (int spell = 0; spell < 60; ++spell) {
    run.restart_mean();
    run.run(0, 96);
    level_toward_balance(run, riverbed, 0.1);
  }
  CAPTURE(half_waves);
  for (int x = 0; x < 128; x += 9) CHECK(run.depth(x, 16) == Approx(4).margin(0.005));
}

TEST_CASE("a weir lets water out and none in") {
  Riverbed riverbed = riverbed_of(16, 4, 0.03F, level_bed);
  const float level = GENERATE(0.9F, 2.0F);
  for (int y = 0; y < 4; ++y) riverbed.drains.push_back({15, y, level, true});
  ShallowWater run(riverbed, water_of(16, 4, {}, 1));
  run.run(20, 1);
  CHECK(run.depth(5, 2) <= std::min(level, 1.0F) + 0.02);
  CHECK(run.depth(5, 2) > 0.75);
}

TEST_CASE("a crew does each item once, with its helpers or alone") {
  Crew crew;
  std::vector<int> counts(7);
  for (int round = 0; round < 2000; ++round) crew.for_each(7, [&](int i) { ++counts[i]; });
  CHECK(counts == std::vector(7, 2000));
}

TEST_CASE("inertia leaves a wake behind a rock, and keeps the discharge") {
  Water water = water_of(120, 41, {1, 0}, 1);
  const Plane inflow = implied_inflow(water, {});
  const Plane rock = disc_of(120, 41, {40.5, 20.5}, 5.5);
  water.wet = plane_of(120, 41, [&](int x, int y) { return rock(x, y) == 0; });
  water.clear_dry_cells();
  conserve(water, inflow, inflow.blank(), {}, Puddles::kKeep);
  CHECK(water.east(50, 20) == Approx(water.east(30, 20)).epsilon(0.02));
  CHECK(add_wakes(water, inflow, {}, 1e-6, 41, ignore_progress) != Settling::kUnstable);
  CHECK(water.east(50, 20) < water.east(30, 20) / 2);
  double discharge = 0;
  for (int y = 0; y < 41; ++y) discharge += water.east(60, y) * water.depth(60, y);
  CHECK(discharge == Approx(41).epsilon(0.01));
}

}  // namespace
}  // namespace flowbake::test
