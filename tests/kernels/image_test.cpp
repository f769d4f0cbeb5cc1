#include <cmath>
#include <numbers>

#include "kernels/image/bc4.hpp"
#include "kernels/image/bc7.hpp"
#include "kernels/image/confined_filter.hpp"
#include "kernels/image/distance.hpp"
#include "kernels/image/extremes.hpp"
#include "kernels/image/histogram.hpp"
#include "kernels/image/mips.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/image/parts.hpp"
#include "kernels/image/periodic.hpp"
#include "kernels/image/quantise.hpp"
#include "kernels/image/rasterise.hpp"
#include "kernels/image/resample.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/planes.hpp"
#include "tests/support/properties.hpp"

namespace flowbake::test {
namespace {

using Texel = std::array<uint8_t, 3>;

BlockCodes any_block(int low, int high) {
  BlockCodes codes{};
  for (uint8_t& code : codes) code = any_between(low, high);
  return codes;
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

TEST_CASE("the maximum spreads as far as its reach, and stops at a bank") {
  const Plane wet = plane_of(40, 40, [](int x, int) { return x != 33; });
  const Plane peak = plane_of(40, 40, [](int x, int y) { return x == 31 && y == 31 ? 5 : 0; });
  const Plane spread = maximum_within_water(peak, wet, 3, 2);
  CHECK(spread(28, 33) == 5);
  CHECK(total(spread) == 5 * 5 * 5);  // columns 28 to 32, rows 29 to 33
}

TEST_CASE("extremes and a value that is not finite are found at any place in a row") {
  for (const size_t count : {2, 7, 16, 37}) {
    for (size_t at = 0; at < count; ++at) {
      CAPTURE(count, at);
      std::vector<float> values(count, 2);
      values[at] = -3;
      values[(at + 1) % count] = 8;
      CHECK(extremes_of(values) == std::pair(-3.0F, 8.0F));
      CHECK(all_finite(values));
      values[at] = at % 2 == 0 ? NAN : -INFINITY;
      CHECK_FALSE(all_finite(values));
    }
  }
  CHECK_FALSE(std::signbit(extremes_of(std::array{-0.0F, 1.0F}).first));
}

TEST_CASE("hashes are spread evenly, and differ by seed") {
  std::array<int, 10> tenths{};
  for (uint32_t i = 0; i < 10'000; ++i) ++tenths.at(static_cast<size_t>(10 * hash_to_unit(i % 100, i / 100, 1)));
  for (const int count : tenths) CHECK(std::abs(count - 1000) < 120);  // four standard deviations
  CHECK(hash_to_unit(1, 2, 3) != hash_to_unit(1, 2, 4));
}

TEST_CASE("noise stays in range, and is as smooth across its edges as inside") {
  const TilingNoise noise(90, 60, 6, 4, 7);
  Grid<float> image(90, 61);
  for (int y = 0; y <= 60; ++y) noise.row(y, image.row(y));
  CHECK(std::equal(image.row(0), image.row(1), image.row(60)));
  const auto [least, most] = std::ranges::minmax(image.cells());
  CHECK((least >= 0 && most <= 1 && most - least > 0.2));
  float steepest = 0;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 90; ++x) {
      steepest =
          std::max({steepest, std::abs(image((x + 1) % 90, y) - image(x, y)), std::abs(image(x, y + 1) - image(x, y))});
    }
  }
  CHECK(steepest <= 1.0 / 15);  // a B-spline is no steeper than its knots, which are 15 cells apart
}

TEST_CASE("parts join side to side and not at corners") {
  const Tiled<uint32_t> parts = label_parts(plane_of({"#.#..",  //
                                                      "###.#",  //
                                                      "...#."}));
  CHECK((parts(0, 0) == 1 && parts(2, 0) == 1 && parts(1, 0) == 0));
  CHECK((parts(4, 1) == 2 && parts(3, 2) == 3));
  CHECK(label_parts(plane_of(100, 70, [](int x, int y) { return x == 99 || y == 0; }))(99, 69) == 1);
}

TEST_CASE("padding repeats an image, and cropping gives it back") {
  const Plane image = plane_of(40, 24, [](int x, int y) { return x + 100 * y; });
  const Margin margin{12, 8};
  const Plane padded = pad_periodically(image, margin);
  CHECK(padded(11, 7) == image(39, 23));
  CHECK(padded(52, 32) == image(0, 0));
  CHECK(largest_difference(crop(padded, margin), image) == 0);
}

TEST_CASE("channels are clamped, scaled and rounded") {
  const std::array<float, kTileSide> values{-1, 0.2F, 0.45F, 3};
  std::vector<uint8_t> rgb(12);
  quantise_channels(values.data(), values.data(), values.data(), 2, 4, rgb.data());
  CHECK(rgb == std::vector<uint8_t>{0, 0, 0, 51, 102, 51, 115, 230, 115, 255, 255, 255});
}

TEST_CASE("BC4 decodes both of the specification's palettes") {
  // The first eight texels have the indices 0 to 7.
  const auto eight = decode_bc4(Bc4Block{70, 0, 0x88, 0xC6, 0xFA}.data());
  const auto six = decode_bc4(Bc4Block{0, 50, 0x88, 0xC6, 0xFA}.data());
  CHECK(std::vector(eight.begin(), eight.begin() + 8) == std::vector<float>{70, 0, 60, 50, 40, 30, 20, 10});
  CHECK(std::vector(six.begin(), six.begin() + 8) == std::vector<float>{0, 50, 10, 20, 30, 40, 0, 255});
}

// tests/decoders compares every mode with Pillow's decoder.
TEST_CASE("BC7 blends its endpoints by the specification's weights") {
  std::array<uint8_t, 16> block{};
  CHECK(decode_bc7(block.data())[3][0] == 0);
  int at = 0;
  const auto put = [&](int value, int bits) {
    for (int bit = 0; bit < bits; ++bit, ++at) block[at / 8] |= (value >> bit & 1) << at % 8;
  };
  put(1 << 6, 7);  // mode 6: two endpoints of 7 bits a channel, a last bit for each, and 4 bits a texel
  for (const int endpoint : {0, 64, 10, 10, 127, 0, 127, 127}) put(endpoint, 7);
  put(0, 2);
  for (int texel = 0; texel < 16; ++texel) put(texel, texel == 0 ? 3 : 4);
  const auto [red, green, blue, alpha] = decode_bc7(block.data());
  CHECK(red == std::array<float, 16>{0, 8, 18, 26, 34, 42, 52, 60, 68, 76, 86, 94, 102, 110, 120, 128});
  CHECK((green[7] == 20 && blue[0] == 254 && blue[15] == 0 && alpha[9] == 254));
}

TEST_CASE("BC4 keeps the codes that it promises to") {
  CHECK(rc::check([] {
    const int reach = *rc::gen::resize(100, rc::gen::inRange(0, 128));
    BlockCodes codes = any_block(*rc::gen::element(128, 127 - reach), 128 + reach);
    codes[5] = 128;
    RC_ASSERT(decode_bc4(encode_bc4(codes, Exact::kNeutral).data())[5] == 128);
    codes[6] = 0;
    codes[7] = 255;
    RC_ASSERT(decode_bc4(encode_bc4(codes, Exact::kNeutral).data())[5] == 128);
    const auto ends = decode_bc4(encode_bc4(codes, Exact::kEnds).data());
    RC_ASSERT(ends[6] == 0 && ends[7] == 255);
  }));
  CHECK(rc::check([] {
    const int low = *rc::gen::resize(100, rc::gen::inRange(0, 249));
    const BlockCodes codes = any_block(low, low + 7);
    RC_ASSERT(std::ranges::equal(codes, decode_bc4(encode_bc4(codes, Exact::kNothing).data())));
  }));
}

TEST_CASE("mips average velocities, not directions") {
  FlowImage image(2, 2, {255, 128, 200});
  image(0, 0) = image(0, 1) = {1, 128, 100};
  CHECK(flow_mips(image, true).at(0)(0, 0) == Texel{255, 128, 50});
  CHECK(flow_mips(image, false).at(0)(0, 0) == Texel{128, 128, 150});
  image(0, 0)[2] = image(0, 1)[2] = 200;
  CHECK(flow_mips(image, true).at(0)(0, 0) == Texel{128, 128, 0});
  CHECK(flow_mips(FlowImage(37, 3, {90, 200, 7}), false).back()(0, 0) == Texel{90, 200, 7});
  CHECK(flow_mips(FlowImage(1, 1, {}), false).empty());
}

}  // namespace
}  // namespace flowbake::test
