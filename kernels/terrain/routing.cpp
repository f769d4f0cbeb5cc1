#include "kernels/terrain/routing.hpp"

#include <atomic>
#include <bit>
#include <limits>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr uint8_t kQueued = 11;
constexpr int kBand = 64;

bool is_routed(uint8_t route) { return route < kStuck || route == kLeaves; }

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

// Advances a ring at a time, so that no route depends on the order of the cells in a ring.
void spread(std::vector<uint32_t> ring, const Grid<float>& surface, const Grid<float>& heights, Routes& routes) {
  std::vector<uint32_t> next;
  std::vector<uint8_t> chosen;
  while (!ring.empty()) {
    for (const uint32_t i : ring) {
      float deepest = std::numeric_limits<float>::infinity();
      uint8_t route = kStuck;
      for_each_neighbour(surface, i, [&](int k, size_t j) {
        if (surface[j] != surface[i]) return;
        if (routes[j] == kStuck) {
          routes[j] = kQueued;
          next.push_back(static_cast<uint32_t>(j));
        } else if (routes[j] != kQueued && heights[j] < deepest) {
          deepest = heights[j];
          route = k;
        }
      });
      chosen.push_back(route);
    }
    for (size_t n = 0; n < ring.size(); ++n) routes[ring[n]] = chosen[n];
    ring.swap(next);
    next.clear();
    chosen.clear();
  }
}

}  // namespace

void route_across_flats(const Grid<float>& surface, const Grid<float>& heights, Routes& routes) {
  struct Row {
    std::vector<std::pair<uint32_t, uint8_t>> sills;  // stuck cells with a way down, and that way
    std::vector<uint32_t> outlets;                    // stuck cells beside a level one that is routed
  };
  std::vector<Row> rows(surface.height());
  parallel_for(surface.height(), [&](int y) {
    for (size_t i = surface.index(0, y), end = surface.index(0, y + 1); i < end; ++i) {
      if (routes[i] != kStuck) continue;
      bool drains = false;
      bool spills = false;
      for_each_neighbour(surface, i, [&](int, size_t j) {
        drains |= int{is_routed(routes[j])} & int{surface[j] == surface[i]};
        spills |= surface[j] < surface[i];
      });
      if (spills) rows[y].sills.emplace_back(i, way_down(surface, heights, i));
      if (drains) rows[y].outlets.push_back(static_cast<uint32_t>(i));
    }
  });
  for (Row& row : rows) {
    for (const auto& [sill, way] : row.sills) {
      routes[sill] = way;
      const float level = surface[sill];
      for_each_neighbour(surface, sill, [&](int, size_t j) {
        if (surface[j] == level) row.outlets.push_back(static_cast<uint32_t>(j));
      });
    }
  }
  // Flats of different levels never meet, so they are shared out by level. Neighbouring levels tend to lie close by.
  constexpr int kShares = 1024;
  std::vector<std::vector<uint32_t>> shares(kShares);
  for (const Row& row : rows) {
    for (const uint32_t i : row.outlets) {
      if (routes[i] != kStuck) continue;
      routes[i] = kQueued;
      shares[(std::bit_cast<uint32_t>(surface[i] + 0.0F) >> 14) % kShares].push_back(i);
    }
  }
  parallel_for(kShares, [&](int share) { spread(std::move(shares[share]), surface, heights, routes); });
}

void accumulate(const Routes& routes, Grid<uint32_t>& upstream) {
  // While counting, a cell's top bits hold the number of neighbours that it still waits for.
  constexpr uint32_t kWaiting = 1U << 28;
  const int width = routes.width();
  const auto steps = neighbour_steps(width);
  std::vector<std::vector<uint8_t>> donors(routes.height());
  parallel_for(routes.height(), [&](int y) {
    std::vector<uint8_t> count(width);
    for (uint8_t k = 0; k < 8; ++k) {
      if (!routes.contains(0, y - kNeighbourY[k])) continue;
      const uint8_t* from = routes.row(y - kNeighbourY[k]);
      const int dx = kNeighbourX[k];
      uint8_t* to = count.data();
      for (int x = std::max(0, dx), end = std::min(width, width + dx); x < end; ++x) to[x] += from[x - dx] == k;
    }
    std::ranges::transform(count, upstream.row(y), [](uint8_t n) { return n * kWaiting; });
    donors[y] = std::move(count);
  });
  // Cells that wait for none are queued, and not followed at once: the processor can then overlap their work.
  const auto pass_down = [&](uint32_t* ready, size_t count, const auto& add) {
    while (count > 0) {
      for (const uint32_t i : std::span(ready, std::exchange(count, 0))) {
        if (routes[i] >= kStuck) continue;
        const auto to = static_cast<uint32_t>(i + steps[routes[i]]);
        ready[count] = to;
        count += add(i, to, upstream[i] + 1 - kWaiting) < kWaiting;
      }
    }
  };
  // Each band first does what it can alone, which needs no atomic sums.
  std::vector<std::vector<uint32_t>> leaving((routes.height() + kBand - 1) / kBand);
  parallel_for(static_cast<int>(leaving.size()), [&](int band) {
    const int bottom = std::min(routes.height(), (band + 1) * kBand);
    const size_t first = routes.index(0, band * kBand);
    const size_t cells = routes.index(0, bottom) - first;
    std::vector<uint32_t> ready(width + 1);
    for (int y = band * kBand; y < bottom; ++y) {
      size_t count = 0;
      for (int x = 0; x < width; ++x) {
        ready[count] = static_cast<uint32_t>(routes.index(x, y));
        count += donors[y][x] == 0;
      }
      pass_down(ready.data(), count, [&](uint32_t from, uint32_t to, uint32_t change) {
        if (to - first < cells) return upstream[to] += change;
        leaving[band].push_back(from);
        return kWaiting;
      });
    }
  });
  parallel_for(static_cast<int>(leaving.size()), [&](int band) {
    pass_down(leaving[band].data(), leaving[band].size(), [&](uint32_t, uint32_t to, uint32_t change) {
      return std::atomic_ref(upstream[to]).fetch_add(change, std::memory_order_acq_rel) + change;
    });
  });
}

}  // namespace flowbake
