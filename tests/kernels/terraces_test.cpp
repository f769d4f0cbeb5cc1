#include "kernels/terrain/terraces.hpp"

#include <functional>
#include <numbers>

#include "kernels/geometry.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/image/pieces.hpp"
#include "kernels/image/transpose.hpp"
#include "kernels/parallel.hpp"
#include "tests/support/catch.hpp"

namespace flowbake::test {
namespace {

constexpr float kNoSea = -INFINITY;
constexpr int kSide = 160;

using Surface = std::function<double(double x, double y)>;

Grid<float> sampled(const Surface& surface) {
  Grid<float> grid(kSide, kSide);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) grid(x, y) = static_cast<float>(surface(x, y));
  }
  return grid;
}

Grid<float> smoothed(const Surface& surface) {
  Grid<float> grid = sampled(surface);
  smooth_terraces(grid, find_terraces(grid, kNoSea), kNoSea);
  return grid;
}

/// Bilinear between whole coordinates, as an image editor enlarges.
Surface enlarged(const Surface& surface, double factor) {
  return [=](double x, double y) {
    const double left = std::floor(x / factor);
    const double top = std::floor(y / factor);
    const auto row = [&](double at) { return std::lerp(surface(left, at), surface(left + 1, at), x / factor - left); };
    return std::lerp(row(top), row(top + 1), y / factor - top);
  };
}

/// The greatest error of the gradient in a square, as a share of the true one.
double slope_error(const Grid<float>& grid, Point truth, int from, int to) {
  double worst = 0;
  for (int y = from; y < to; ++y) {
    for (int x = from; x < to; ++x) {
      const Point slope{(grid(x + 1, y) - grid(x - 1, y)) / 2, (grid(x, y + 1) - grid(x, y - 1)) / 2};
      worst = std::max(worst, length(slope - truth) / length(truth));
    }
  }
  return worst;
}

double stairs(double x, double /*y*/) { return std::floor(x / 8); }

}  // namespace

TEST_CASE("a filter in pieces changes each cell once, and leaves no step where pieces differ") {
  const int side = GENERATE(128, 159);
  Grid<float> grid = sampled([](double x, double y) { return x == 7 && y == 80 ? NAN : x + y; });
  filter_in_pieces(grid, side, [](Grid<float>& piece) {
    for (float& value : piece.cells()) value *= 2;
  });
  CHECK(std::ranges::count_if(grid.cells(), [](float value) { return std::isnan(value); }) == 1);
  CHECK(slope_error(grid, {2, 2}, 10, kSide - 1) < 1e-4);

  grid = sampled([](double, double) { return 0; });
  float next = 0;
  filter_in_pieces(grid, side, [&](Grid<float>& piece) { std::ranges::fill(piece.cells(), next++); });
  CHECK(grid(kSide - 1, kSide - 1) == 3);
  for (int x = 1; x < kSide; ++x) CHECK(grid(x, 0) - grid(x - 1, 0) <= 0.25F);
}

TEST_CASE("rounded slopes come back in any direction and at any scale, also after resampling") {
  const Point uphill = GENERATE(Point{1, 0}, Point{0, -1}, Point{-0.8, 0.6});
  const double factor = GENERATE(1.0, 2.3, 4.0);
  const double step = GENERATE(0.004, 257.0);
  CAPTURE(uphill.x, factor, step);
  const Surface ramp =
      enlarged([&](double x, double y) { return step * (100 + std::floor(dot({x, y}, uphill) / 4)); }, factor);
  const Point truth = uphill * (step / 4 / factor);
  CHECK(slope_error(sampled(ramp), truth, 30, 130) > 0.9);
  CHECK(slope_error(smoothed(ramp), truth, 30, 130) < 0.25);
  CHECK(find_terraces(sampled(ramp), kNoSea).step == Approx(step).epsilon(0.01));
}

TEST_CASE("rounded slopes come back from under noise, and after a filter that rings") {
  const Point uphill = GENERATE(Point{1, 0}, Point{-0.8, 0.6});
  const double units = GENERATE(257.0, 1.0);
  const bool rings = GENERATE(false, true);
  CAPTURE(uphill.x, units, rings);
  const StoredUnit unit{0.01, 40};
  const double step = units * unit.metres;
  const auto level = [&](double x, double y) { return 100 + std::floor(dot({x, y}, uphill) / 4); };
  const auto lanczos = [](double offset) {
    const double angle = std::numbers::pi * offset;
    return offset == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
  };
  const auto enlarged_thrice = [&](double x, double y) {
    double sum = 0;
    double weights = 0;
    for (int i = 0; i < 36; ++i) {
      const auto [row, column] = std::div(i, 6);
      const Point at{std::floor(x / 3) + column - 2, std::floor(y / 3) + row - 2};
      const double weight = lanczos(x / 3 - at.x) * lanczos(y / 3 - at.y);
      sum += weight * level(at.x, at.y);
      weights += weight;
    }
    return sum / weights;
  };
  const auto noisy = [&](double x, double y) {
    return level(x / 3, y / 3) + 0.02 * hash_to_unit(static_cast<int>(x), static_cast<int>(y), 1);
  };
  Grid<float> grid =
      sampled([&](double x, double y) { return unit.zero + step * (rings ? enlarged_thrice(x, y) : noisy(x, y)); });
  CHECK(slope_error(grid, uphill * (step / 12), 30, 130) > 0.9);
  const Terraces terraces = find_terraces(grid, kNoSea, unit);
  CHECK(terraces.step == Approx(step));
  smooth_terraces(grid, terraces, kNoSea);
  CHECK(slope_error(grid, uphill * (step / 12), 30, 130) < 0.25);
}

TEST_CASE("smooth ground has no faint terraces") {
  const Surface ground = GENERATE(
      Surface([](double x, double y) { return 0.1 * x + 0.001 * y; }),
      Surface([](double x, double y) { return x + 0.001 * y; }),
      Surface([](double x, double y) { return 5 * std::sin(x / 30) * std::cos(y / 40); }),
      Surface([](double x, double y) { return 100 + 0.02 * std::sin(x * y) + std::max(0.0, 0.2 * (x - 100)); }));
  CHECK(find_terraces(sampled(ground), kNoSea, {1, 0}).levels.empty());
}

TEST_CASE("terraces are smoothed where they are, and other ground keeps its values") {
  const Surface half_sculpted = [](double x, double y) {
    return y < 100 ? stairs(x, y) + (x == 50 && y == 50 ? 0.37 : 0) : x / 8 - 0.44 + 0.2 * std::sin(x + 0.7 * y);
  };
  const Grid<float> stored = sampled(half_sculpted);
  const Grid<float> result = smoothed(half_sculpted);
  CHECK(slope_error(result, {0.125, 0}, 20, 46) < 0.05);
  CHECK(slope_error(result, {0.125, 0}, 55, 90) < 0.05);
  // The edited cell lies 0.56 of a step off the slope, and may move by half a step.
  CHECK(slope_error(result, {0.125, 0}, 46, 55) < 0.06 / 2 / 0.125);
  CHECK(std::equal(result.row(104), result.data() + result.size(), stored.row(104)));
}

TEST_CASE("steps of two sizes in one map are both smoothed") {
  const Grid<float> result = smoothed([](double x, double y) { return x < 80 ? stairs(x, y) : 3 * stairs(x, y) - 19; });
  CHECK(slope_error(result, {0.125, 0}, 20, 64) < 0.05);
  CHECK(slope_error(result, {0.375, 0}, 96, 140) < 0.05);
}

TEST_CASE("cliffs, lakes and level ground outlast the smoothing") {
  const Grid<float> cliff = smoothed([](double x, double y) { return stairs(x, y) + (x >= 80 ? 30 : 0); });
  CHECK(cliff(80, 50) - cliff(79, 50) >= 30);
  CHECK(slope_error(cliff, {0.125, 0}, 20, 64) < 0.05);

  const Grid<float> lake =
      smoothed([](double x, double y) { return std::hypot(x - 100, y - 80) < 20 ? 7.3 : stairs(x, y); });
  for (int x = 84; x <= 116; ++x) CHECK(lake(x, 80) == 7.3F);

  const Grid<float> hill =
      smoothed([](double x, double y) { return std::floor(std::max(0.0, 12 - std::hypot(x - 50, y - 50) / 4)); });
  for (int x = 96; x < kSide; ++x) CHECK(hill(x, 50) == 0);
  for (int x = 60; x < 88; ++x) CHECK(hill(x, 50) > hill(x + 1, 50));
}

TEST_CASE("a few plateaus, and a river that a survey levelled in steps, are no terraces") {
  const Surface plateaus = [](double x, double /*y*/) { return 5 * std::floor(x / 40); };
  CHECK(find_terraces(sampled(plateaus), kNoSea).levels.empty());
  const Surface river = [](double x, double y) {
    return std::abs(y - 80) < 12 ? 0.1 * std::floor(x / 20) : x / 197 + 0.031 * std::abs(y - 80);
  };
  CHECK(find_terraces(sampled(river), kNoSea).levels.empty());
}

TEST_CASE("smoothing favours no direction, and gives the same bits on one thread") {
  const Surface hills = [](double x, double y) {
    return std::floor(6 * std::sin(x / 31 + y / 57) + 5 * std::cos(y / 23 - x / 80));
  };
  const Grid<float> result = smoothed(hills);
  const Grid<float> turned = transposed(smoothed([&](double x, double y) { return hills(kSide - 1 - y, x); }));
  float worst = 0;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) worst = std::max(worst, std::abs(result(x, y) - turned(kSide - 1 - x, y)));
  }
  CHECK(worst < 1e-4);
  with_threads(1, [&] { CHECK(std::ranges::equal(smoothed(hills).cells(), result.cells())); });
}

}  // namespace flowbake::test
