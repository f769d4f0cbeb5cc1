#include "kernels/terrain/routing.hpp"

#include <rapidcheck.h>

#include <limits>

#include "kernels/image/noise.hpp"
#include "kernels/terrain/depressions.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/reaches.hpp"
#include "kernels/terrain/upstream.hpp"
#include "tests/support/planes.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Routed {
  Routed(Grid<float> ground, double breach)
      : heights(std::move(ground)),
        exits(find_exits(heights, -kInfinity, true)),
        routes(heights.width(), heights.height()),
        upstream(heights.width(), heights.height()),
        surface(fill_depressions(heights, exits, {}, breach, routes)) {
    route_across_flats(surface, heights, routes);
    count_upstream(routes, heights, 0, upstream);
  }
  Grid<float> heights;
  Grid<Exit> exits;
  Routes routes;
  Tiled<uint32_t> upstream;
  Grid<float> surface;
};

uint32_t count_at(const Tiled<uint32_t>& counts, size_t cell) {
  return counts(static_cast<int>(cell % counts.width()), static_cast<int>(cell / counts.width()));
}

Grid<float> random_ground() {
  Grid<float> heights(*rc::gen::element(3, 17, 40), *rc::gen::element(5, 70, 129));
  const auto seed = *rc::gen::arbitrary<uint32_t>();
  const float levels = *rc::gen::element(3.0F, 1000.0F);  // few levels make flats
  for (size_t i = 0; i < heights.size(); ++i) heights[i] = std::floor(hash_to_unit(i, 0, seed) * levels);
  return heights;
}

// Lowers a flood until nothing more runs off (Planchon and Darboux 2001).
Grid<float> fill_slowly(const Grid<float>& heights, const Grid<Exit>& exits) {
  Grid<float> flood(heights.width(), heights.height(), kInfinity);
  for (bool changed = true; std::exchange(changed, false);) {
    for (size_t i = 0; i < flood.size(); ++i) {
      float level = exits[i] == Exit::kNone ? flood[i] : heights[i];
      for_each_neighbour(flood, i, [&](int, size_t j) { level = std::min(level, std::max(heights[i], flood[j])); });
      changed |= std::exchange(flood[i], level) != level;
    }
  }
  return flood;
}

}  // namespace

TEST_CASE("depressions fill to the level that a slow flood finds") {
  CHECK(rc::check([] {
    const Routed routed(random_ground(), 0);
    RC_ASSERT(std::ranges::equal(routed.surface.cells(), fill_slowly(routed.heights, routed.exits).cells()));
  }));
}

TEST_CASE("every cell drains off the terrain, and each on a slope is counted once, with or without cuts") {
  CHECK(rc::check([] {
    const double breach = *rc::gen::element(0.0, 3.0);
    const Routed routed(random_ground(), breach);
    size_t drained = 0;
    size_t sloping = 0;
    for (uint32_t i = 0; i < routed.routes.size(); ++i) {
      RC_ASSERT(routed.routes[follow_to_end(routed.routes, i)] == kLeaves);
      RC_ASSERT(routed.surface[i] >= routed.heights[i] || breach > 0);  // a cut lies under the ground
      if (routed.routes[i] == kLeaves) drained += count_at(routed.upstream, i);
      bool slopes = false;
      for_each_neighbour(routed.heights, i,
                         [&](int k, size_t j) { slopes |= k < 4 && routed.heights[j] != routed.heights[i]; });
      sloping += slopes ? 1 : 0;
    }
    RC_ASSERT(drained == sloping);
  }));
}

TEST_CASE("counts across patches are those of following each cell's water, and are kept only where wanted") {
  const auto [width, height] = GENERATE(table<int, int>({{257, 300}, {384, 129}, {1, 200}}));
  Grid<float> ground(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      ground(x, y) = 0.01F * static_cast<float>(std::abs(x - y) - y) + hash_to_unit(x, y, 1);
    }
  }
  const Routed routed(std::move(ground), 0);
  std::vector<uint32_t> followed(routed.routes.size());
  const auto steps = neighbour_steps(width);
  for (size_t start = 0; start < followed.size(); ++start) {
    size_t i = start;
    for (++followed[i]; routed.routes[i] < kStuck; ++followed[i]) i += steps[routed.routes[i]];
  }
  constexpr uint32_t kLeast = 5000;
  Tiled<uint32_t> sparse(width, height);
  sparse.touch(0);
  count_upstream(routed.routes, routed.heights, kLeast, sparse);
  std::vector<bool> wanted(sparse.tile_count());
  const auto tile_of = [&, columns = width](size_t i) {
    return sparse.tile_at(static_cast<int>(i % columns), static_cast<int>(i / columns));
  };
  for (size_t i = 0; i < followed.size(); ++i) {
    if (i == 0 || followed[i] >= kLeast) wanted[tile_of(i)] = true;
  }
  size_t wrong = 0;
  for (size_t i = 0; i < followed.size(); ++i) {
    wrong += count_at(routed.upstream, i) != followed[i];
    wrong += count_at(sparse, i) != (wanted[tile_of(i)] ? followed[i] : 0);
  }
  CHECK(wrong == 0);
}

TEST_CASE("a barrier is cut only up to the breach thickness") {
  const auto lake_level = [](double breach) {
    Grid<float> heights(7, 3, 9);
    std::ranges::copy(std::array<float, 7>{9, 3, 2, 6, 6, 1, 0}, heights.row(1));
    return Routed(std::move(heights), breach).surface(2, 1);
  };
  CHECK(lake_level(1.5) == 6);
  CHECK(lake_level(2) == 2);
}

}  // namespace flowbake::test
