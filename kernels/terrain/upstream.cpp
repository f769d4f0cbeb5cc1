#include "kernels/terrain/upstream.hpp"

#include <hwy/cache_control.h>

#include <limits>
#include <numeric>

#include "kernels/list_marked.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

// A patch fits the processor's cache. It is held with a frame of one cell, in which the water that leaves it ends.
constexpr int kSide = 4 * kTileSide;
constexpr int kStride = kSide + 2;
constexpr int kCells = kStride * kStride;
// A patch's ports are its frame's cells, and then one for all water that ends inside it.
constexpr int kInnerPort = 4 * kStride;
constexpr int kPorts = kInnerPort + 1;
constexpr uint32_t kNowhere = std::numeric_limits<uint32_t>::max();

struct Place {
  int x = 0;
  int y = 0;
};

// The frame's sides are numbered in turn: top, bottom, left and right. `inset` 1 gives the patch's own edge.
Place place_of(int port, int inset) {
  const int along = port % kStride - 1;
  const int across = port / kStride % 2 == 0 ? inset - 1 : kSide - inset;
  return port < 2 * kStride ? Place{along, across} : Place{across, along};
}

// The opposite, for a cell on the patch's own edge.
int edge_number(Place at) {
  if (at.y == 0 || at.y == kSide - 1) return (at.y == 0 ? 0 : kStride) + at.x + 1;
  return (at.x == 0 ? 2 : 3) * kStride + at.y + 1;
}

int cell_at(Place at) { return (at.y + 1) * kStride + at.x + 1; }

// 1 for each cell of a stretch of a row that differs from one beside it, else 0.
void mark_slopes(const Grid<float>& heights, int left, int y, int count, uint32_t* marks) {
  const float* row = heights.row(y) + left;
  const float* above = heights.row(std::max(0, y - 1)) + left;
  const float* below = heights.row(std::min(heights.height() - 1, y + 1)) + left;
  for (int x = 0; x < count; ++x) marks[x] = int{row[x] != above[x]} | int{row[x] != below[x]};
  for (int x = left == 0 ? 1 : 0; x < count; ++x) marks[x] |= int{row[x] != row[x - 1]};
  for (int x = 0, end = std::min(count, heights.width() - left - 1); x < end; ++x)
    marks[x] |= int{row[x] != row[x + 1]};
}

class Patch {
 public:
  Patch(const Routes& routes, const Grid<float>& heights, Place corner) {
    routes_.fill(kNoGround);
    const int width = std::min(kSide, routes.width() - corner.x);
    for (int y = 0; y < std::min(kSide, routes.height() - corner.y); ++y) {
      const int coming = std::min(corner.y + y + kRowsAhead, routes.height() - 1);
      for (int x = 0; x < width; x += kFloatsALine) {
        hwy::Prefetch(&heights(corner.x + x, coming));
        hwy::Prefetch(&routes(corner.x + x, coming));
      }
      std::copy_n(&routes(corner.x, corner.y + y), width, &routes_[cell_at({0, y})]);
      mark_slopes(heights, corner.x, corner.y + y, width, &counts[cell_at({0, y})]);
    }
    std::ranges::copy(neighbour_steps(kStride), steps_.begin());
  }

  // Cells that wait for no other are queued, and not followed at once: the processor can then overlap their work.
  void pass_down() {
    std::array<uint8_t, kCells> waiting;
    for (int i = 0; i < kCells; ++i) waiting[i] = routes_[i] >= kStuck;  // for ever
    for (int i = cell_at({0, 0}); i <= cell_at({kSide - 1, kSide - 1}); ++i) {
#pragma GCC unroll 8
      for (int k = 0; k < 8; ++k) waiting[i] += routes_[i - kNeighbourY[k] * kStride - kNeighbourX[k]] == k;
    }
    for (int port = 0; port < kInnerPort; ++port) waiting[cell_at(place_of(port, 0))] = kNever;
    std::vector<uint32_t> room;
    const std::span springs = list_marked(waiting, 0, 0, room);
    std::ranges::copy(springs, order_.begin());
    size_t queued = springs.size();
    for (size_t n = 0; n < queued;) {
      for (const size_t end = queued; n < end; ++n) {
        const int from = order_[n];
        const int to = from + steps_[routes_[from]];
        counts[to] += counts[from];
        order_[queued] = static_cast<uint16_t>(to);
        queued += --waiting[to] == 0;
      }
    }
    ordered_ = queued;
  }

  // For each cell, the port that its water reaches.
  [[nodiscard]] std::array<uint16_t, kCells> ports() const {
    std::array<uint16_t, kCells> ports;
    ports.fill(kInnerPort);
    for (int port = kInnerPort; port-- > 0;) ports[cell_at(place_of(port, 0))] = static_cast<uint16_t>(port);
    for (size_t n = ordered_; n-- > 0;) ports[order_[n]] = ports[order_[n] + steps_[routes_[order_[n]]]];
    return ports;
  }

  std::array<uint32_t, kCells> counts{};

 private:
  static constexpr int kRowsAhead = 8, kFloatsALine = 16;  // of the cache
  static constexpr uint8_t kNever = 9;                     // more than a cell has neighbours

  std::array<uint8_t, kCells> routes_;
  std::array<int, 8> steps_{};
  std::array<uint16_t, kCells + 1> order_;  // of the cells that have a route, each after those upstream
  size_t ordered_ = 0;
};

class Counter {
 public:
  Counter(const Routes& routes, const Grid<float>& heights)
      : routes_(routes),
        heights_(heights),
        columns_((routes.width() + kSide - 1) / kSide),
        patches_(columns_ * ((routes.height() + kSide - 1) / kSide)),
        counts_(kPorts, patches_),
        edge_ports_(kPorts, patches_) {}

  void run(double least, Tiled<uint32_t>& upstream) {
    parallel_for(patches_, [&](int patch) { count_alone(patch); });
    join_patches();
    parallel_for(patches_, [&](int patch) {
      bool is_wanted = *std::max_element(counts_.row(patch), counts_.row(patch) + kPorts) >= least;
      for_each_tile(patch, upstream, [&](int t, Place) { is_wanted |= upstream.tile(t) != nullptr; });
      if (is_wanted) count_whole(patch, least, upstream);
    });
  }

 private:
  [[nodiscard]] Place corner_of(int patch) const { return {patch % columns_ * kSide, patch / columns_ * kSide}; }

  [[nodiscard]] int patch_at(Place at) const { return at.y / kSide * columns_ + at.x / kSide; }

  // Calls visit(port, the patch that has its cell, the place in that) for each port on the terrain.
  template <typename Visit>
  void for_each_way_out(int patch, const Visit& visit) const {
    const Place corner = corner_of(patch);
    for (int port = 0; port < kInnerPort; ++port) {
      const Place at{corner.x + place_of(port, 0).x, corner.y + place_of(port, 0).y};
      if (routes_.contains(at.x, at.y)) visit(port, patch_at(at), Place{at.x % kSide, at.y % kSide});
    }
  }

  template <typename Visit>
  void for_each_tile(int patch, const Tiled<uint32_t>& upstream, const Visit& visit) const {
    const Place corner = corner_of(patch);
    for (int y = 0; y < std::min(kSide, routes_.height() - corner.y); y += kTileSide) {
      for (int x = 0; x < std::min(kSide, routes_.width() - corner.x); x += kTileSide) {
        visit(upstream.tile_at(corner.x + x, corner.y + y), Place{x, y});
      }
    }
  }

  void count_alone(int number) {
    const auto patch = std::make_unique<Patch>(routes_, heights_, corner_of(number));
    const uint32_t rain = std::reduce(patch->counts.begin(), patch->counts.end());
    patch->pass_down();
    const std::array ports = patch->ports();
    uint32_t* counts = counts_.row(number);
    for (int port = 0; port < kInnerPort; ++port) {
      const int cell = cell_at(place_of(port, 0));
      counts[port] = ports[cell] == port ? patch->counts[cell] : 0;  // a corner is on two sides
      edge_ports_(port, number) = ports[cell_at(place_of(port, 1))];
    }
    counts[kInnerPort] = rain - std::reduce(counts, counts + kInnerPort);
  }

  // The ports make a drainage network of their own, of a thirtieth of the size.
  void join_patches() {
    Grid<uint32_t> next(kPorts, patches_);
    parallel_for(patches_, [&](int patch) {
      std::fill_n(next.row(patch), kPorts, kNowhere);
      for_each_way_out(patch, [&](int port, int other, Place at) {
        next(port, patch) = static_cast<uint32_t>(next.index(edge_ports_(edge_number(at), other), other));
      });
    });
    std::vector<uint16_t> waiting(next.size());
    for (const uint32_t to : next.cells()) {
      if (to != kNowhere) ++waiting[to];
    }
    for (uint32_t first = 0; first < next.size(); ++first) {
      // A port that lies ahead gets its own turn.
      for (uint32_t port = first; port <= first && waiting[port] == 0 && next[port] != kNowhere; port = next[port]) {
        counts_[next[port]] += counts_[port];
        --waiting[next[port]];
      }
    }
  }

  void count_whole(int number, double least, Tiled<uint32_t>& upstream) const {
    const auto patch = std::make_unique<Patch>(routes_, heights_, corner_of(number));
    const Place corner = corner_of(number);
    for (int k = 0; k < 8; ++k) {
      const Place near{corner.x + kNeighbourX[k] * kSide, corner.y + kNeighbourY[k] * kSide};
      if (!routes_.contains(near.x, near.y)) continue;
      for_each_way_out(patch_at(near), [&](int port, int other, Place at) {
        if (other == number) patch->counts[cell_at(at)] += counts_(port, patch_at(near));
      });
    }
    patch->pass_down();
    for_each_tile(number, upstream, [&](int t, Place at) {
      const Window area = upstream.window(t);
      const auto row = [&](int y) { return std::span(patch->counts).subspan(cell_at({at.x, at.y + y}), area.width); };
      uint32_t most = 0;
      for (int y = 0; y < area.height; ++y) most = std::max(most, std::ranges::max(row(y)));
      if (most < least && !upstream.tile(t)) return;
      for (int y = 0; y < area.height; ++y) std::ranges::copy(row(y), upstream.touch(t) + ptrdiff_t{y} * kTileSide);
    });
  }

  const Routes& routes_;
  const Grid<float>& heights_;
  int columns_;
  int patches_;
  Grid<uint32_t> counts_;      // a row for each patch, of what reaches its ports
  Grid<uint16_t> edge_ports_;  // the same, of the ports that the cells of its own edge drain to
};

}  // namespace

void count_upstream(const Routes& routes, const Grid<float>& heights, double least, Tiled<uint32_t>& upstream) {
  Counter(routes, heights).run(least, upstream);
}

}  // namespace flowbake
