#include "kernels/terrain/routing.hpp"

#include <hwy/cache_control.h>

#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/terrain/flat_rims.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr uint8_t kQueued = 11;
constexpr int kBand = 64;
constexpr uint32_t kShares = 1024;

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

// Flats of different levels never meet, so they are shared out by level. Neighbouring levels tend to lie close by.
uint32_t share_of(float level) { return (std::bit_cast<uint32_t>(level + 0.0F) >> 14) % kShares; }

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
  // For each band of rows, the cells that its flats are left from, in the order of their shares.
  struct Starts {
    std::vector<uint32_t> cells;
    std::array<uint32_t, kShares + 1> first{};
  };
  std::vector<Starts> bands((surface.height() + kBand - 1) / kBand);
  parallel_for(static_cast<int>(bands.size()), [&](int band) {
    std::vector<std::pair<uint32_t, uint32_t>> found;
    for (int y = band * kBand; y < std::min(surface.height(), (band + 1) * kBand); ++y) {
      const FlatRim row = std::move(rows[y]);
      for (const uint32_t i : row.outlets) found.emplace_back(share_of(surface[i]), i);
      for (const uint32_t sill : row.sills) {
        routes[sill] = way_down(surface, heights, sill);
        for_each_neighbour(surface, sill, [&](int, size_t i) {
          if (surface[i] == surface[sill]) found.emplace_back(share_of(surface[i]), i);
        });
      }
    }
    auto& [cells, first] = bands[band];
    for (const auto& [share, cell] : found) ++first[share];
    std::partial_sum(first.begin(), first.end(), first.begin());
    cells.resize(found.size());
    for (const auto& [share, cell] : found) cells[--first[share]] = cell;
  });
  parallel_for(kShares, [&](int share) {
    std::vector<uint32_t> ring;
    for (const auto& [cells, first] : bands) {
      for (uint32_t n = first[share]; n < first[share + 1]; ++n) {
        if (routes[cells[n]] != kStuck) continue;
        routes[cells[n]] = kQueued;
        ring.push_back(cells[n]);
      }
    }
    spread(std::move(ring), surface, heights, routes);
  });
}

}  // namespace flowbake
