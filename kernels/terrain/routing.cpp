#include "kernels/terrain/routing.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <limits>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/terrain/flat_rims.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr uint8_t kQueued = 11;
constexpr int kBand = 64;

uint8_t way_down(const Grid<float>& surface, const Grid<float>& heights, size_t i) {
  uint8_t way = kStuck;
  size_t lowest = i;
  for_each_neighbour(surface, i, [&](int k, size_t j) {
    if (!(surface[j] < surface[i]) || std::pair(surface[j], heights[j]) >= std::pair(surface[lowest], heights[lowest]))
      return;
    way = k;
    lowest = j;
  });
  return way;
}

// The levels of the flats that may run from one band of rows into the next. It may also hold others.
class CrossingLevels {
 public:
  CrossingLevels() = default;
  CrossingLevels(const Grid<float>& surface, const Routes& routes, int y) : marks_(size_t{1} << kBits) {
    for (const int row : {y - 1, y}) {
      for (int x = 0; x < surface.width(); ++x) {
        if (routes(x, row) == kStuck) marks_[slot(surface(x, row))] = true;
      }
    }
  }
  [[nodiscard]] bool holds(float level) const { return !marks_.empty() && marks_[slot(level)]; }

 private:
  static constexpr int kBits = 17;
  static uint32_t slot(float level) { return std::bit_cast<uint32_t>(level + 0.0F) * 0x9E3779B1U >> (32 - kBits); }

  std::vector<bool> marks_;
};

// The steps from a cell to its neighbours, or 0 where it has none.
std::array<ptrdiff_t, 8> steps_from(const Routes& routes, size_t i) {
  std::array<ptrdiff_t, 8> steps{};
  for_each_neighbour(routes, i, [&](int k, size_t j) { steps[k] = static_cast<ptrdiff_t>(j - i); });
  return steps;
}

// Queues the stuck cells round a queued one, and returns its route: to the deepest of its flat that has one. Once the
// sills are routed, stuck cells that touch have one level. Nothing here branches on the ground, which is too rough to
// predict.
uint8_t visit_flat(uint32_t i, const std::array<ptrdiff_t, 8>& steps, const float* surface, const float* heights,
                   uint8_t* routes, uint32_t*& queue) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  static constexpr std::array kBarred{kInfinity, 0.0F};
  constexpr uint32_t kRouted = ((1U << kStuck) - 1) | 1U << kLeaves;
  float deepest = kInfinity;
  uint32_t nearer = 1;
  std::array<uint32_t, 8> stuck{};
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) {
    const ptrdiff_t j = i + steps[k];
    const uint32_t is_stuck = routes[j] == kStuck;
    const float height = heights[j] + kBarred[kRouted >> routes[j] & uint32_t{surface[j] == surface[i]}];
    nearer |= uint32_t{height < deepest} << (k + 1);
    deepest = std::min(deepest, height);
    stuck[k] = i + (static_cast<uint32_t>(steps[k]) & (0U - is_stuck));
    *queue = static_cast<uint32_t>(j);
    queue += is_stuck;
  }
  for (const uint32_t j : stuck) routes[j] = kQueued;
  return nearer == 1 ? kStuck : static_cast<uint8_t>(std::bit_width(nearer) - 2);
}

// Advances a ring at a time, so that no route depends on the order of the cells in a ring.
void spread(std::vector<uint32_t> ring, const Grid<float>& surface, const Grid<float>& heights, Routes& routes) {
  constexpr size_t kAhead = 8;
  const auto width = static_cast<uint32_t>(routes.width());
  const size_t last_row = routes.size() - width;
  const std::array steps = neighbour_steps(routes.width());
  std::vector<uint32_t> next;
  std::vector<uint8_t> chosen;
  while (!ring.empty()) {
    chosen.resize(ring.size());
    next.resize(std::max(next.size(), steps.size() * ring.size()));
    uint32_t* queue = next.data();
    for (size_t n = 0; n < ring.size(); ++n) {
      if (const size_t soon = n + kAhead < ring.size() ? ring[n + kAhead] : 0; soon >= width && soon < last_row) {
        for (const size_t i : {soon - width, soon, soon + width}) {
          hwy::Prefetch(&surface[i]);
          hwy::Prefetch(&heights[i]);
          hwy::Prefetch(&routes[i]);
        }
      }
      const uint32_t i = ring[n];
      const auto visit = [&](const auto& around) {
        return visit_flat(i, around, surface.data(), heights.data(), routes.data(), queue);
      };
      chosen[n] = i >= width && i < last_row && (i + 1) % width > 1 ? visit(steps) : visit(steps_from(routes, i));
    }
    for (size_t n = 0; n < ring.size(); ++n) routes[ring[n]] = chosen[n];
    ring.assign(next.data(), queue);
  }
}

}  // namespace

void route_across_flats(const Grid<float>& surface, const Grid<float>& heights, Routes& routes) {
  std::vector<FlatRim> rows(surface.height());
  parallel_for(surface.height(), [&](int y) { rows[y] = find_flat_rim(surface, routes, y); });
  const int bands = (surface.height() + kBand - 1) / kBand;
  std::vector<CrossingLevels> above(bands);
  parallel_for(bands - 1, [&](int band) { above[band + 1] = {surface, routes, (band + 1) * kBand}; });
  // The cells that flats are left from, by the band where they were found and by how many bands higher their flat may
  // start. One thread takes all that start in a band, so that it stays in one part of the terrain.
  std::vector<std::vector<std::vector<uint32_t>>> starts(bands);
  parallel_for(bands, [&](int band) {
    const auto add = [&](uint32_t cell) {
      int home = static_cast<int>(cell / surface.width()) / kBand;
      while (above[home].holds(surface[cell])) --home;
      const size_t higher = band + 1 - home;  // a sill's neighbour may lie in the next band
      if (higher >= starts[band].size()) starts[band].resize(higher + 1);
      starts[band][higher].push_back(cell);
    };
    for (int y = band * kBand; y < std::min(surface.height(), (band + 1) * kBand); ++y) {
      const FlatRim row = std::move(rows[y]);
      std::ranges::for_each(row.outlets, add);
      for (const uint32_t sill : row.sills) {
        routes[sill] = way_down(surface, heights, sill);
        for_each_neighbour(surface, sill, [&](int, size_t i) {
          if (surface[i] == surface[sill]) add(i);
        });
      }
    }
  });
  parallel_for(bands, [&](int home) {
    std::vector<uint32_t> ring;
    for (int band = std::max(0, home - 1); band < bands; ++band) {
      const size_t higher = band + 1 - home;
      for (const uint32_t cell : higher < starts[band].size() ? starts[band][higher] : std::span<uint32_t>()) {
        if (routes[cell] != kStuck) continue;
        routes[cell] = kQueued;
        ring.push_back(cell);
      }
    }
    spread(std::move(ring), surface, heights, routes);
  });
}

}  // namespace flowbake
