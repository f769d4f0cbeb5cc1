#include <rapidcheck.h>

#include <cmath>
#include <numbers>

#include "kernels/image/confined_filter.hpp"
#include "kernels/image/distance.hpp"
#include "kernels/image/histogram.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/image/quantise.hpp"
#include "kernels/image/rasterise.hpp"
#include "kernels/image/resample.hpp"
#include "kernels/portable_math.hpp"
#include "tests/support/planes.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {

TEST_CASE("portable maths agrees with the C library") {
  for (int i = 1; i < 400; ++i) {
    const double x = i * 0.173 - 30;
    CHECK(portable::exp(x) == Approx(std::exp(x)).epsilon(1e-12));
    CHECK(portable::log(std::exp(x)) == Approx(x).margin(1e-12));
    CHECK(portable::sin(x) == Approx(std::sin(x)).margin(1e-12));
    CHECK(portable::cos(x) == Approx(std::cos(x)).margin(1e-12));
  }
}

TEST_CASE("in open water the blur is a Gaussian") {
  const Plane wet = plane_of(70, 70, [](int, int) { return 1; });
  const Plane blurred =
      blur_within_water(plane_of(70, 70, [](int x, int y) { return x == 31 && y == 33; }), wet, {2, 3});
  for (const auto& [dx, dy] : {std::pair{0, 0}, {2, 0}, {-3, 4}}) {
    const double expected = std::exp(-dx * dx / 8.0 - dy * dy / 18.0) / (2 * std::numbers::pi * 6);
    CHECK(blurred(31 + dx, 33 + dy) == Approx(expected).epsilon(0.01));
  }
}

TEST_CASE("the blur does not cross a bank one cell thick, even a diagonal one") {
  const Plane wet = plane_of(50, 50, [](int x, int y) { return x != y; });
  const Plane blurred =
      blur_within_water(plane_of(50, 50, [](int x, int y) { return (x > y) - (x < y); }), wet, {4, 4});
  CHECK(blurred(21, 20) == Approx(1));
  CHECK(blurred(20, 21) == Approx(-1));
  CHECK(blurred(20, 20) == 0);
}

TEST_CASE("the distance to dry land equals a search of every cell") {
  CHECK(rc::check([] {
    const int width = *rc::gen::element(7, 64, 90, 256);
    const int height = *rc::gen::element(3, 40);
    const auto seed = *rc::gen::arbitrary<uint32_t>();
    const float dry_share = *rc::gen::element(0.001F, 0.02F, 0.5F);
    const bool dry_border = *rc::gen::arbitrary<bool>();
    const Spacing spacing{*rc::gen::element(1.0, 0.3), *rc::gen::element(1.0, 2.5)};
    const Plane wet =
        plane_of(width, height, [&](int x, int y) { return x + y > 0 && hash_to_unit(x, y, seed) > dry_share; });
    const Plane distance = distance_to_dry(wet, spacing, dry_border);
    const int margin = dry_border ? 1 : 0;
    for (int probe = 0; probe < 10; ++probe) {
      const auto x = static_cast<int>(hash_to_unit(probe, 1, seed) * width);
      const auto y = static_cast<int>(hash_to_unit(probe, 2, seed) * height);
      double nearest = 1e9;
      for (int j = -margin; j < height + margin; ++j) {
        for (int i = -margin; i < width + margin; ++i) {
          if (wet(i, j) == 0) nearest = std::min(nearest, length({(i - x) * spacing.x, (j - y) * spacing.y}));
        }
      }
      RC_ASSERT(std::abs(distance(x, y) - nearest) < 1e-3);
    }
  }));
}

TEST_CASE("a polygon covers exactly its area, whichever way its rings turn") {
  Polygon polygon{{{3.3, 2.1}, {60.7, 9.9}, {20.2, 50.4}}, {{20, 15}, {24.5, 15}, {24.5, 19}, {20, 19}}};
  if (GENERATE(false, true)) std::ranges::reverse(polygon[0]);
  Plane coverage(64, 64);
  rasterise_polygon(polygon, coverage);
  CHECK(total(coverage) == Approx(std::abs(cross({57.4, 7.8}, {16.9, 48.3})) / 2 - 18).epsilon(1e-5));
  CHECK(coverage(24, 16) == Approx(0.5));
}

TEST_CASE("a polygon larger than the grid is clipped, and a line on the edge covers the cells beside it") {
  Plane coverage(40, 10);
  rasterise_polygon({{{-1e6, -1e6}, {1e6, -1e6}, {0, 1e6}}}, coverage);
  CHECK(total(coverage) == 400);
  Plane edge(40, 10);
  rasterise_line({{40, 0}, {40, 10}}, edge);
  CHECK(total(edge) == 10);
  CHECK(edge(39, 4) == 1);
}

TEST_CASE("resampling keeps a plane a plane, and land does not slow the water") {
  Grid<float> plane(20, 20);
  for (size_t i = 0; i < plane.size(); ++i) plane[i] = static_cast<float>(i % 20) + 0.5F;
  CHECK(resample(plane, {60, 0, 20}, {5, 0, 20})(31, 2) == Approx(10.5));
  CHECK(resample(plane, {5, 0, 20}, {5, 0, 20})(2, 2) == Approx(10));

  Water water(8, 8);
  water.wet = plane_of(8, 8, [](int x, int) { return x == 1; });
  water.east = plane_of(8, 8, [](int x, int) { return 2 * (x == 1); });
  const Water coarse = resample(water, {2, 0, 8}, {2, 0, 8});
  CHECK(coarse.wet(0, 0) == Approx(0.25));
  CHECK(coarse.east(0, 0) == Approx(2));
  CHECK(coarse.wet(1, 0) == 0);
}

TEST_CASE("velocity codes follow the formula, and long vectors keep their direction") {
  const std::array<float, kTileSide> east{0, 1, -1, 6, 0.001F};
  const std::array<float, kTileSide> north{0, 0, 0.5F, -8, 0};
  const std::array<float, kTileSide> mask{0, 1, 0.5F, 1, 1};
  std::vector<uint8_t> rgb(15);
  quantise_velocity(east.data(), north.data(), mask.data(), {.max_speed = 2}, 5, rgb.data());
  CHECK(rgb == std::vector<uint8_t>{128, 128, 0, 192, 128, 255, 64, 160, 128, 204, 26, 255, 128, 128, 255});
  quantise_velocity(east.data(), north.data(), mask.data(), {.max_speed = 2, .unit_direction = true}, 5, rgb.data());
  CHECK(rgb == std::vector<uint8_t>{128, 128, 0, 255, 128, 128, 14, 185, 143, 204, 26, 255, 128, 128, 0});
}

TEST_CASE("percentiles are within 3%") {
  Histogram histogram;
  for (int i = 1; i <= 1000; ++i) histogram.add(static_cast<float>(i));
  CHECK(histogram.percentile(0.5) == Approx(500).epsilon(0.03));
  CHECK(histogram.percentile(0.5, 600) == Approx(800).epsilon(0.03));
  CHECK(histogram.percentile(1) == 1000);
}

}  // namespace flowbake::test
