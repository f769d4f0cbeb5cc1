#include "bake/field/finish.hpp"

#include "tests/support/planes.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

// Eastward water at speed(row) on 2 m cells, and land where that is 0.
template <typename Speed>
FlowField streams(const Speed& speed) {
  FlowField field{{64, 64, {0, 0, 128, 128}, {}}, Water(64, 64), {}};
  field.water.east = plane_of(64, 64, [&](int, int y) { return speed(y); });
  field.water.wet = plane_of(64, 64, [&](int, int y) { return speed(y) != 0; });
  return field;
}

const FinishSettings kDefaults{{1.5}, {3}, false, {}};

}  // namespace

TEST_CASE("opposite streams across a thin bank are neither slowed nor turned by the blur") {
  const auto speed = [](int y) { return y < 30 ? 1 : (y < 33 ? 0 : -1); };
  const Water water = finish(streams(speed), {{4}, {0}, false, {}}).field.water;
  for (int y = 0; y < 64; ++y) {
    CHECK(water.east(20, y) == Approx(speed(y)));
    CHECK(water.north(20, y) == 0);
  }
}

TEST_CASE("a thin stream keeps at least half its speed") {
  const int width = GENERATE(1, 2, 3, 5);
  const Water water = finish(streams([&](int y) { return y >= 30 && y < 30 + width; }), kDefaults).field.water;
  for (int y = 30; y < 30 + width; ++y) CHECK(water.east(20, y) > (width <= 3 ? 0.5 : 0.3));
  CHECK(water.east(20, 30 + width / 2) == Approx(1));
}

TEST_CASE("flow fades at banks, in texels or metres, and at the border only when asked") {
  const auto river = [](int y) { return y >= 10; };
  const FinishedField plain = finish(streams(river), kDefaults);
  CHECK(plain.field.water.east(30, 10) < 0.35);
  CHECK(plain.field.water.east(30, 13) == Approx(1));
  CHECK(plain.field.water.east(0, 63) == Approx(1));
  CHECK(plain.bank_distance(30, 14) == Approx(9));
  const FinishedField bordered = finish(streams(river), {{0}, {6, true}, true, {}});
  CHECK(bordered.field.water.east(30, 11) == Approx(plain.field.water.east(30, 11)));
  CHECK(bordered.field.water.east(0, 40) < 0.35);
}

TEST_CASE("the automatic max_speed is exact for even flow and ignores a spike") {
  FlowField field = streams([](int) { return 1.5; });
  CHECK(finish(streams([](int) { return 1.5; }), kDefaults).max_speed == Approx(1.5));
  field.water.east.touch(9, 9) = 40;
  const double max_speed = finish(std::move(field), {}).max_speed;
  CHECK(max_speed < 1.8);
}

}  // namespace flowbake::test
