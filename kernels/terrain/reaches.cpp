#include "kernels/terrain/reaches.hpp"

#include <cmath>
#include <unordered_map>

#include "kernels/list_marked.hpp"
#include "kernels/parallel.hpp"
#include "kernels/terrain/neighbours.hpp"
#include "kernels/terrain/upstream.hpp"

namespace flowbake {
namespace {

// In the sides of a square that is as large as the catchment.
constexpr double kShortestStream = 0.5, kLeastStripWidth = 0.8;

class Tracer {
 public:
  Tracer(const Routes& routes, const Grid<float>& heights, const Supply& supply)
      : routes_(routes), upstream_(routes.width(), routes.height()), supply_(supply) {
    const auto steps = neighbour_steps(routes.width());
    for (auto [cell, discharge] : supply.inflows) {
      for (fed_[cell] += discharge; routes[cell] < kStuck; fed_[cell] += discharge) cell += steps[routes[cell]];
    }
    if (supply.rain <= 0) return;  // the counts only weigh rain
    for (const auto& [cell, discharge] : fed_) upstream_.touch(column(cell), row(cell));
    count_upstream(routes, heights, supply.catchment_cells, upstream_);
  }

  [[nodiscard]] double fed(uint32_t cell) const {
    const auto found = fed_.find(cell);
    return found == fed_.end() ? 0 : found->second;
  }
  [[nodiscard]] double rain(uint32_t cell) const { return supply_.rain * upstream(cell); }
  [[nodiscard]] bool is_stream(uint32_t cell) const {
    return (supply_.rain > 0 && upstream(cell) >= supply_.catchment_cells) || fed(cell) > 0;
  }

  // The streams that enter a cell, largest first.
  [[nodiscard]] std::vector<uint32_t> feeders(uint32_t cell) const {
    std::vector<uint32_t> found;
    for_each_neighbour(routes_, cell, [&](int k, size_t i) {
      if (routes_[i] == (k ^ 1) && is_stream(i)) found.push_back(i);
    });
    std::ranges::sort(found, std::greater{}, [&](uint32_t i) { return std::pair(rain(i) + fed(i), i); });
    return found;
  }

  // A stub that barely passes the catchment would be a wart on the bank.
  [[nodiscard]] bool is_worth_drawing(uint32_t cell) const {
    if (fed(cell) > 0) return true;
    for (int length = 0; length < kShortestStream * std::sqrt(supply_.catchment_cells); ++length) {
      const std::vector<uint32_t> next = feeders(cell);
      if (next.empty()) return false;
      cell = next[0];
    }
    return true;
  }

  // Smooth hillsides shed threads side by side, each fed by a strip of land that is little wider than itself.
  [[nodiscard]] bool is_hair(uint32_t mouth) const {
    if (fed(mouth) > 0) return false;
    const double most = upstream(mouth) / (kLeastStripWidth * std::sqrt(supply_.catchment_cells));
    int length = 0;
    for (std::vector<uint32_t> next = feeders(mouth); !next.empty(); next = feeders(next[0])) {
      if (++length > most) return true;
    }
    return false;
  }

  struct Start {
    uint32_t cell = 0;
    uint32_t junction = 0;
    int parent = -1;
  };

  // Walks up the largest feeder at each cell, and leaves the others as starts of their own.
  Reach trace(Start start, int number, std::vector<Start>& starts) const {
    Reach reach;
    reach.parent = start.parent;
    if (start.parent >= 0) {
      reach.cells = {start.junction};
      reach.discharge = {rain(start.cell) + fed(start.cell)};
      reach.runoff = {0};
      reach.inflow = {0};
    }
    size_t fed_cells = 0;
    for (uint32_t cell = start.cell;;) {
      const std::vector<uint32_t> next = feeders(cell);
      double runoff = rain(cell);
      double inflow = fed(cell);
      for (const uint32_t feeder : next) {
        const bool is_stem = feeder == next[0];
        if (!is_stem && (!is_worth_drawing(feeder) || is_hair(feeder))) continue;
        if (!is_stem) starts.push_back({feeder, cell, number});
        runoff -= rain(feeder);
        inflow -= fed(feeder);
      }
      reach.cells.push_back(cell);
      reach.discharge.push_back(rain(cell) + fed(cell));
      reach.runoff.push_back(runoff);
      reach.inflow.push_back(inflow);
      if (fed(cell) > 0) fed_cells = reach.cells.size();
      if (next.empty()) break;
      cell = next[0];
    }
    std::ranges::reverse(reach.cells);
    std::ranges::reverse(reach.discharge);
    std::ranges::reverse(reach.runoff);
    std::ranges::reverse(reach.inflow);
    reach.first_fed = reach.cells.size() - fed_cells;
    return reach;
  }

 private:
  [[nodiscard]] int column(uint32_t cell) const { return static_cast<int>(cell % routes_.width()); }
  [[nodiscard]] int row(uint32_t cell) const { return static_cast<int>(cell / routes_.width()); }
  [[nodiscard]] uint32_t upstream(uint32_t cell) const { return upstream_(column(cell), row(cell)); }

  const Routes& routes_;
  Tiled<uint32_t> upstream_;  // may be 0 where no stream runs
  const Supply& supply_;
  std::unordered_map<uint32_t, double> fed_;  // the inflows' water, in the cells that carry any
};

}  // namespace

uint32_t follow_to_end(const Routes& routes, uint32_t cell) {
  const auto steps = neighbour_steps(routes.width());
  while (routes[cell] < kStuck) cell += steps[routes[cell]];
  return cell;
}

std::vector<Reach> trace_reaches(const Routes& routes, const Grid<float>& heights, const Supply& supply) {
  const Tracer tracer(routes, heights, supply);
  std::vector<std::vector<uint32_t>> mouths(routes.height());
  parallel_for(routes.height(), [&](int y) {
    std::vector<uint32_t> room;
    const auto first = static_cast<uint32_t>(routes.index(0, y));
    for (const uint32_t i : list_marked(routes.cells().subspan(first, routes.width()), kLeaves, first, room)) {
      if (tracer.is_stream(i) && tracer.is_worth_drawing(i)) mouths[y].push_back(i);
    }
  });
  std::vector<Tracer::Start> starts;
  for (const auto& row : mouths) {
    for (const uint32_t mouth : row) starts.push_back({mouth});
  }
  std::ranges::stable_sort(starts, std::greater{}, [&](const Tracer::Start& start) {
    return tracer.rain(start.cell) + tracer.fed(start.cell);
  });
  std::vector<Reach> reaches;
  while (reaches.size() < starts.size()) {
    reaches.push_back(tracer.trace(starts[reaches.size()], static_cast<int>(reaches.size()), starts));
  }
  return reaches;
}

}  // namespace flowbake
