#include "kernels/terrain/basins.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>

#include "kernels/list_marked.hpp"
#include "kernels/parallel.hpp"
#include "kernels/terrain/neighbours.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/terrain/basins.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {

// Marks the cells of a row whose neighbour k is in another basin. A diagonal step is left out where a straight one
// joins the same basins no higher up.
void mark_divides(const Grid<float>& heights, const uint32_t* basins, size_t first, int k, ptrdiff_t count,
                  uint8_t* HWY_RESTRICT marks) {
  const uint32_t* basin = basins + first;
  const float* height = heights.data() + first;
  const ptrdiff_t across = kNeighbourX[k];
  const ptrdiff_t down = ptrdiff_t{kNeighbourY[k]} * heights.width();
  if (k < 4) {
    for (ptrdiff_t x = 0; x < count; ++x) marks[x] = basin[x] != basin[x + across + down];
    return;
  }
  for (ptrdiff_t x = 0; x < count; ++x) {
    const ptrdiff_t far = x + across + down;
    const auto serves = [&](ptrdiff_t corner) {
      return (int{basin[corner] == basin[x]} | int{basin[corner] == basin[far]}) &
             (int{height[corner] <= height[x]} | int{height[corner] <= height[far]});
    };
    marks[x] = int{basin[x] != basin[far]} & ~(serves(x + across) | serves(x + down));
  }
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

HWY_EXPORT(mark_divides);

constexpr int kBand = 64;
constexpr uint32_t kPointer = 1U << 31;  // added to the index of a cell further down, in place of a basin
constexpr float kInfinity = std::numeric_limits<float>::infinity();

int band_count(int height) { return (height + kBand - 1) / kBand; }

// A stuck cell joins a level neighbour that comes before it, or every cell of a flat would be a basin.
size_t earlier_level_neighbour(const Grid<float>& heights, size_t i) {
  const auto width = static_cast<size_t>(heights.width());
  if (i >= width && heights[i - width] == heights[i]) return i - width;
  return i > 0 && heights[i - 1] == heights[i] && i % width > 0 ? i - 1 : i;
}

void point_downhill(const Grid<float>& heights, const Routes& routes, uint32_t begin, uint32_t end, uint32_t* basins) {
  std::array<uint32_t, kNoGround + 1> steps{};
  std::ranges::transform(neighbour_steps(routes.width()), steps.begin(),
                         [](ptrdiff_t step) { return kPointer + static_cast<uint32_t>(step); });
  const std::span band = routes.cells().subspan(begin, end - begin);
  for (uint32_t i = begin; const uint8_t route : band) {
    basins[i] = (i + steps[route]) & (0U - uint32_t{route < kStuck});
    ++i;
  }
  std::vector<uint32_t> room;
  for (uint32_t row = begin; row < end; row += routes.width()) {
    for (const uint32_t i : list_marked(routes.cells().subspan(row, routes.width()), kStuck, row, room)) {
      basins[i] = kPointer | static_cast<uint32_t>(earlier_level_neighbour(heights, i));
    }
  }
}

// Replaces a pointer into the `count` cells from `first` by what it finds there. True if that is another such.
bool jump(uint32_t* basins, uint32_t i, uint32_t first, uint32_t count) {
  const uint32_t to = basins[i] - kPointer;
  const uint32_t if_within = 0U - uint32_t{to - first < count};  // as a mask, since a choice would become a branch
  basins[i] = basins[(to & if_within) | (i & ~if_within)];
  return basins[i] - kPointer - first < count;
}

// Until all pointers lead out of a band. Most paths are short and of a length that cannot be predicted. A sweep settles
// those that run against it, with no branch, and halves the rest.
void follow_within(uint32_t* basins, uint32_t begin, uint32_t end) {
  const auto list = std::make_unique_for_overwrite<uint32_t[]>(end - begin);
  uint32_t* open = list.get();
  size_t count = 0;
  for (uint32_t i = end; i-- > begin; count += jump(basins, i, begin, end - begin)) open[count] = i;
  while (count > 0) {
    std::reverse(open, open + count);
    for (const uint32_t i : std::span(open, std::exchange(count, 0))) {
      open[count] = i;
      count += jump(basins, i, begin, end - begin);
    }
  }
}

// Replaces pointers by the basins that they lead to. Two threads may label one cell, but only with what is true of it.
void follow_pointers(uint32_t* basins, uint32_t begin, uint32_t end) {
  const auto get = [=](size_t i) { return std::atomic_ref(basins[i]).load(std::memory_order_relaxed); };
  const auto set = [=](size_t i, uint32_t to) { std::atomic_ref(basins[i]).store(to, std::memory_order_relaxed); };
  std::vector<uint32_t> path;
  for (uint32_t start = begin; start < end; ++start) {
    uint32_t found = 0;
    for (uint32_t i = start; (found = get(i)) >= kPointer; i = found - kPointer) path.push_back(i);
    for (const uint32_t cell : path) set(cell, found);
    path.clear();
  }
}

// Remembers recent pairs of basins, since a divide is met cell after cell.
class PassList {
 public:
  void add(uint32_t a, uint32_t b, float height) {
    const uint32_t from = std::min(a, b);
    const uint32_t to = std::max(a, b);
    uint32_t& slot = recent_[(from * 0x9E3779B1U + to * 0x85EBCA77U) >> (32 - kBits)];
    if (slot < passes.size() && passes[slot].from == from && passes[slot].to == to) {
      passes[slot].height = std::min(passes[slot].height, height);
    } else {
      slot = static_cast<uint32_t>(passes.size());
      passes.push_back({from, to, height});
    }
  }
  std::vector<Pass> passes;

 private:
  static constexpr int kBits = 13;
  std::vector<uint32_t> recent_ = std::vector<uint32_t>(1 << kBits);
};

// A basin's lowest pass, as one number that orders them by height and then by the basin beyond.
class WayOut {
 public:
  void offer(float height, uint32_t beyond) {
    const uint64_t way = uint64_t{flip(std::bit_cast<uint32_t>(height + 0.0F)) ^ kSign} << 32 | beyond;
    uint64_t known = way_.load(std::memory_order_relaxed);
    while (way < known && !way_.compare_exchange_weak(known, way, std::memory_order_relaxed)) {
    }
  }
  [[nodiscard]] bool exists() const { return way_ != kNone; }
  [[nodiscard]] uint32_t beyond() const { return static_cast<uint32_t>(way_); }
  [[nodiscard]] float height() const {
    return exists() ? std::bit_cast<float>(flip(static_cast<uint32_t>(way_ >> 32) ^ kSign)) : kInfinity;
  }

 private:
  static constexpr uint32_t kSign = 1U << 31;
  static constexpr uint64_t kNone = std::numeric_limits<uint64_t>::max();
  static uint32_t flip(uint32_t bits) { return bits >= kSign ? bits ^ (kSign - 1) : bits; }

  std::atomic<uint64_t> way_ = kNone;
};

// Each basin joins the one beyond its lowest pass, and the groups are then the basins of the same problem. The passes
// fall toward a group's core, so its members reach that over no more than their own. `cores` names the true basins.
std::vector<float> group_levels(const std::vector<uint32_t>& cores, Passes passes, Passes& tree) {
  const auto count = static_cast<uint32_t>(cores.size());
  std::vector<WayOut> lowest(count);
  parallel_for(static_cast<int>(passes.size()), [&](int part) {
    for (const Pass& pass : passes[part]) {
      if (pass.from > 0) lowest[pass.from].offer(pass.height, pass.to);
      if (pass.to > 0) lowest[pass.to].offer(pass.height, pass.from);
    }
  });
  std::vector<uint32_t> group(count);
  parallel_blocks(0, count, [&](size_t begin, size_t end) {
    for (size_t basin = begin; basin < end; ++basin) {
      const uint32_t beyond = lowest[basin].beyond();
      const bool is_core = !lowest[basin].exists() || (lowest[beyond].beyond() == basin && basin < beyond);
      group[basin] = is_core ? 0 : kPointer | beyond;
    }
  });
  std::vector<uint32_t> outer_cores;
  for (uint32_t basin = 0; basin < count; ++basin) {
    if (group[basin] >= kPointer) continue;
    group[basin] = static_cast<uint32_t>(outer_cores.size());
    outer_cores.push_back(cores[basin]);
  }
  std::vector<float> levels(count, kInfinity);
  levels[0] = -kInfinity;
  if (outer_cores.size() == count) return levels;

  parallel_blocks(0, count, [&](size_t begin, size_t end) { follow_pointers(group.data(), begin, end); });
  parallel_for(static_cast<int>(passes.size()), [&](int part) {
    size_t kept = 0;
    for (const Pass& old : passes[part]) {
      const Pass joined{group[old.from], group[old.to], old.height};
      passes[part][kept] = joined;
      kept += joined.from != joined.to;
    }
    passes[part].resize(kept);
  });
  const std::vector<float> outer = group_levels(outer_cores, std::move(passes), tree);
  constexpr uint32_t kBasinsAPart = 4096;
  const size_t first_part = tree.size();
  tree.resize(first_part + count / kBasinsAPart + 1);
  parallel_for(static_cast<int>(tree.size() - first_part), [&](int part) {
    std::vector<Pass>& branches = tree[first_part + part];
    branches.reserve(std::min(count, kBasinsAPart));
    for (uint32_t basin = std::max(1U, part * kBasinsAPart); basin < std::min(count, (part + 1) * kBasinsAPart);
         ++basin) {
      const Pass to_core{cores[basin], outer_cores[group[basin]], lowest[basin].height()};
      levels[basin] = std::max(to_core.height, outer[group[basin]]);
      if (to_core.from != to_core.to) branches.push_back(to_core);
    }
  });
  return levels;
}

}  // namespace

uint32_t label_basins(const Grid<float>& heights, const Routes& routes, std::span<uint32_t> basins) {
  const int bands = band_count(heights.height());
  const auto width = static_cast<uint32_t>(heights.width());
  const auto first_cell = [&](int band) { return width * std::min(heights.height(), band * kBand); };
  std::vector<std::vector<uint32_t>> pits(bands);
  parallel_for(bands, [&](int band) {
    std::vector<uint32_t> room;
    for (uint32_t row = first_cell(band); row < first_cell(band + 1); row += width) {
      for (const uint32_t i : list_marked(routes.cells().subspan(row, width), kStuck, row, room)) {
        if (earlier_level_neighbour(heights, i) == i) pits[band].push_back(i);
      }
    }
  });
  std::vector<uint32_t> first_basin{1};
  for (const auto& band : pits) first_basin.push_back(first_basin.back() + static_cast<uint32_t>(band.size()));

  parallel_for(bands, [&](int band) {
    point_downhill(heights, routes, first_cell(band), first_cell(band + 1), basins.data());
    for (uint32_t basin = first_basin[band]; const uint32_t pit : pits[band]) basins[pit] = basin++;
    follow_within(basins.data(), first_cell(band), first_cell(band + 1));
  });
  // What pointers are left lead to the first or last row of another band.
  parallel_for(bands, [&](int band) {
    for (const uint32_t row : {first_cell(band), first_cell(band + 1) - width}) {
      follow_pointers(basins.data(), row, row + width);
    }
  });
  parallel_for(bands, [&](int band) {
    for (uint32_t& basin : basins.subspan(first_cell(band), first_cell(band + 1) - first_cell(band))) {
      if (basin >= kPointer) basin = basins[basin - kPointer];
    }
  });
  return first_basin.back();
}

Passes find_passes(const Grid<float>& heights, std::span<const uint32_t> basins) {
  const int width = heights.width();
  Passes found(band_count(heights.height()));
  parallel_for(static_cast<int>(found.size()), [&](int band) {
    PassList list;
    std::vector<uint8_t> marks(width);
    std::vector<uint32_t> room;
    for (int y = band * kBand; y < std::min(heights.height(), (band + 1) * kBand); ++y) {
      for (const int k : {0, 3, 5, 7}) {
        if (y + kNeighbourY[k] == heights.height()) continue;
        const size_t row = heights.index(std::max(0, -kNeighbourX[k]), y);
        const size_t beside = row + neighbour_steps(width)[k];
        const int cells = width - std::abs(kNeighbourX[k]);
        HWY_DYNAMIC_DISPATCH(mark_divides)(heights, basins.data(), row, k, cells, marks.data());
        for (const uint32_t x : list_marked(std::span(marks).first(cells), 1, 0, room)) {
          if (std::isunordered(heights[row + x], heights[beside + x])) continue;
          list.add(basins[row + x], basins[beside + x], std::max(heights[row + x], heights[beside + x]));
        }
      }
    }
    found[band] = std::move(list.passes);
  });
  return found;
}

std::vector<float> spill_levels(uint32_t basin_count, Passes& passes) {
  std::vector<uint32_t> basins(basin_count);
  std::iota(basins.begin(), basins.end(), 0);
  return group_levels(basins, std::exchange(passes, {}), passes);
}

}  // namespace flowbake
#endif
