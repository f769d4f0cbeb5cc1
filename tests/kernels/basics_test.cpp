// The kernels that the others are built on.
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "kernels/geometry.hpp"
#include "kernels/grid.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/in_order.hpp"
#include "kernels/list_marked.hpp"
#include "kernels/portable_math.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/planes.hpp"
#include "tests/support/properties.hpp"

namespace flowbake::test {

TEST_CASE("portable maths agrees with the C library") {
  for (int i = 1; i < 400; ++i) {
    const double x = i * 0.173 - 30;
    CHECK(portable::exp(x) == Approx(std::exp(x)).epsilon(1e-12));
    CHECK(portable::log(std::exp(x)) == Approx(x).margin(1e-12));
    CHECK(portable::sin(x) == Approx(std::sin(x)).margin(1e-12));
    CHECK(portable::atan2(std::sin(x), std::cos(x)) == Approx(std::atan2(std::sin(x), std::cos(x))).margin(1e-12));
    CHECK(portable::cos(x) == Approx(std::cos(x)).margin(1e-12));
  }
}

TEST_CASE("the nearest place on a segment lies between its ends") {
  CHECK(nearest_fraction({1, 5}, {0, 0}, {4, 0}) == 0.25);
  CHECK(distance_to_segment({1, 5}, {0, 0}, {4, 0}) == 5);
  CHECK(distance_to_segment({7, 4}, {0, 0}, {4, 0}) == 5);
  CHECK(distance_to_segment({4, 5}, {1, 1}, {1, 1}) == 5);
  CHECK(unit({}) == Point{});
  CHECK(cross({1, 0}, {0, 1}) == 1);
}

TEST_CASE("a grid lies row by row, and its clone has cells of its own") {
  Grid<int> grid(3, 2, 7);
  const Grid<int> copy = grid.clone();
  grid(1, 1) = 9;
  CHECK(grid[4] == 9);
  CHECK(copy(1, 1) == 7);
  CHECK((grid.contains(2, 1) && !grid.contains(3, 1) && !grid.contains(0, -1)));
}

TEST_CASE("any window of tiles reads as their cells do, and as 0 where there are none") {
  const auto value = [](int x, int y) { return x / kTileSide == 1 ? 0 : 1 + x + 100 * y; };
  const Plane plane = plane_of(70, 40, value);
  CHECK(plane.tile(1) == nullptr);
  CHECK(rc::check([&] {
    const Window area{any_between(-40, 80), any_between(-40, 50), any_between(1, 90), any_between(1, 60)};
    Grid<float> read(area.width, area.height, -1);
    plane.read(area, read.data());
    for (int y = area.y; y < area.y + area.height; ++y) {
      for (int x = area.x; x < area.x + area.width; ++x) {
        RC_ASSERT(read(x - area.x, y - area.y) == (plane.contains(x, y) ? value(x, y) : 0));
      }
    }
  }));
}

TEST_CASE("dry cells lose their values, and dry tiles their memory") {
  Water water = water_of(64, 4, {2, 3}, 1);
  water.wet = plane_of(64, 4, [](int x, int) { return x < 5; });
  water.wet.touch(1);
  water.clear_dry_cells();
  CHECK(total(water.east) == 2 * 5 * 4);
  for (const Plane* plane : water.planes()) CHECK(plane->tile(1) == nullptr);
}

TEST_CASE("a loop runs on as many threads as it is given, and on no more") {
  const int threads = GENERATE(2, 3, 7);
  std::mutex mutex;
  std::condition_variable arrival;
  int arrived = 0;
  int met = 0;
  on_threads(threads, [&] {
    parallel_for(threads, [&](int) {
      std::unique_lock lock(mutex);
      ++arrived;
      arrival.notify_all();
      met += arrival.wait_for(lock, std::chrono::minutes(1), [&] { return arrived == threads; });
    });
  });
  CHECK(met == threads);

  std::vector<std::thread::id> ids(1000);
  on_threads(threads, [&] {
    with_threads(1, [&] { parallel_for(1000, [&](int i) { ids[i] = std::this_thread::get_id(); }); });
  });
  CHECK(std::ranges::count(ids, ids[0]) == 1000);
}

TEST_CASE("a parallel sum takes each term once, and has the same bits on every machine") {
  check_same_on_every_machine([] {
    const double sum = parallel_sum(1, 100'000, [](size_t begin, size_t end) {
      double part = 0;
      for (size_t i = begin; i < end; ++i) part += 1 / (static_cast<double>(i) * static_cast<double>(i + 1));
      return part;
    });
    CHECK(sum == Approx(1 - 1e-5).epsilon(1e-12));
    return fmt::format("{:a}", sum);
  });
}

TEST_CASE("as many frames are worked on at once as there are threads, within a limit") {
  for (const int threads : {1, 7}) on_threads(threads, [&] { CHECK(frames_at_once() == threads); });
  on_threads(40, [] { CHECK(frames_at_once() == 16); });
}

TEST_CASE("a stream delivers in order, holds back at most a batch, and throws the first error") {
  std::atomic<int> made = 0;
  std::vector<int> taken;
  const auto make = [&](int i) {
    ++made;
    if (i >= 12) throw std::runtime_error(std::to_string(i));
    return i * i;
  };
  const auto take = [&](int i, int square) {
    CHECK(square == i * i);
    CHECK(made - i <= 5);
    taken.push_back(i);
  };
  CHECK_THROWS_WITH(on_threads(3, [&] { stream_in_order(40, 3, 5, make, take); }), "12");
  CHECK(taken == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
}

TEST_CASE("marked cells are listed in order, whatever their count") {
  check_same_on_every_machine([] {
    std::vector<uint8_t> marks;
    std::vector<uint32_t> expected;
    std::vector<uint32_t> room;
    int right = 0;
    for (uint32_t i = 0; i < 200; ++i) {
      right += std::ranges::equal(list_marked(marks, 2, 1000, room), expected);
      marks.push_back(static_cast<uint8_t>(3 * hash_to_unit(i, 0, 1)));
      if (marks.back() == 2) expected.push_back(1000 + i);
    }
    CHECK(right == 200);
    return std::to_string(right);
  });
}

}  // namespace flowbake::test
