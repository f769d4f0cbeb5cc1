#include "kernels/terrain/basins.hpp"

#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/list_marked.hpp"
#include "kernels/parallel.hpp"
#include "kernels/terrain/neighbours.hpp"

namespace flowbake {
namespace {

constexpr int kBand = 64;
constexpr uint32_t kUnlabelled = std::numeric_limits<uint32_t>::max();
constexpr uint32_t kPointer = 1U << 31;  // added to the index of a cell further down, in place of a basin
constexpr float kInfinity = std::numeric_limits<float>::infinity();

int band_count(int height) { return (height + kBand - 1) / kBand; }

// A stuck cell joins a level neighbour that comes before it, or every cell of a flat would be a basin.
size_t earlier_level_neighbour(const Grid<float>& heights, size_t i) {
  const auto width = static_cast<size_t>(heights.width());
  if (i >= width && heights[i - width] == heights[i]) return i - width;
  return i > 0 && heights[i - 1] == heights[i] && i % width > 0 ? i - 1 : i;
}

// Replaces pointers by the basins that they lead to. Two threads may label one cell, but only with what is true of it.
void follow_pointers(uint32_t* basins, uint32_t begin, uint32_t end) {
  const auto get = [=](size_t i) { return std::atomic_ref(basins[i]).load(std::memory_order_relaxed); };
  const auto set = [=](size_t i, uint32_t to) { std::atomic_ref(basins[i]).store(to, std::memory_order_relaxed); };
  const auto jump = [=](uint32_t i) {
    const uint32_t own = get(i);
    const uint32_t if_pointer = 0U - own / kPointer;  // as a mask, since the compiler makes a choice a branch
    set(i, get(((own - kPointer) & if_pointer) | (i & ~if_pointer)));
  };
  // Most paths are short and of a length that cannot be predicted. A sweep settles those that run against it, with no
  // branch, and halves the rest.
  for (uint32_t i = begin; i < end; ++i) jump(i);
  for (uint32_t i = end; i-- > begin;) jump(i);
  std::vector<uint32_t> path;
  for (uint32_t start = begin; start < end; ++start) {
    if (get(start) < kPointer) continue;
    uint32_t found = 0;
    for (uint32_t i = start; (found = get(i)) >= kPointer; i = found - kPointer) path.push_back(i);
    for (const uint32_t cell : path) set(cell, found);
    path.clear();
  }
}

// Marks the cells of a row whose neighbour k is in another basin. A diagonal step is left out where a straight one
// joins the same basins no higher up.
void mark_divides(const Grid<float>& heights, const Grid<uint32_t>& basins, size_t first, int k,
                  std::span<uint8_t> marks) {
  const uint32_t* basin = basins.data() + first;
  const float* height = heights.data() + first;
  const ptrdiff_t across = kNeighbourX[k];
  const ptrdiff_t down = ptrdiff_t{kNeighbourY[k]} * heights.width();
  const auto count = std::ssize(marks);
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

struct GroupPass {
  Pass pass;        // between groups of basins
  uint32_t origin;  // its index among the basins' passes
};

std::vector<float> group_levels(uint32_t count, std::vector<GroupPass> passes, std::vector<bool>& in_tree) {
  std::vector<float> levels(count, kInfinity);
  std::vector<uint32_t> lowest(count, kUnlabelled);
  for (uint32_t k = 0; k < passes.size(); ++k) {
    const Pass& pass = passes[k].pass;
    for (const uint32_t end : {pass.from, pass.to}) {
      const bool lower = pass.height < levels[end];
      lowest[end] = lower ? k : lowest[end];
      levels[end] = lower ? pass.height : levels[end];
    }
  }
  levels[0] = -kInfinity;
  if (passes.empty()) return levels;

  std::vector<uint32_t> group(count);
  std::iota(group.begin(), group.end(), 0);
  const auto find = [&](uint32_t basin) {
    while (group[basin] != basin) basin = group[basin] = group[group[basin]];
    return basin;
  };
  for (uint32_t basin = 1; basin < count; ++basin) {
    if (lowest[basin] == kUnlabelled) continue;
    in_tree[passes[lowest[basin]].origin] = true;
    const uint32_t a = find(passes[lowest[basin]].pass.from);
    const uint32_t b = find(passes[lowest[basin]].pass.to);
    group[std::max(a, b)] = std::min(a, b);
  }
  uint32_t groups = 0;
  for (uint32_t basin = 0; basin < count; ++basin)
    group[basin] = group[basin] == basin ? groups++ : group[group[basin]];
  size_t kept = 0;
  for (const GroupPass& old : passes) {
    const GroupPass joined{{group[old.pass.from], group[old.pass.to], old.pass.height}, old.origin};
    passes[kept] = joined;
    kept += joined.pass.from != joined.pass.to;
  }
  passes.resize(kept);
  const std::vector<float> outer = group_levels(groups, std::move(passes), in_tree);
  for (uint32_t basin = 1; basin < count; ++basin) levels[basin] = std::max(levels[basin], outer[group[basin]]);
  return levels;
}

}  // namespace

uint32_t label_basins(const Grid<float>& heights, const Routes& routes, Grid<uint32_t>& basins) {
  const int bands = band_count(heights.height());
  const auto first_cell = [&](int band) { return heights.index(0, std::min(heights.height(), band * kBand)); };
  const auto steps = neighbour_steps(heights.width());
  std::vector<std::vector<uint32_t>> pits(bands);
  parallel_for(bands, [&](int band) {
    for (size_t i = first_cell(band), end = first_cell(band + 1); i < end; ++i) {
      if (routes[i] < kStuck) {
        basins[i] = kPointer | static_cast<uint32_t>(i + steps[routes[i]]);
      } else if (routes[i] > kStuck) {
        basins[i] = 0;
      } else {
        basins[i] = kPointer | static_cast<uint32_t>(earlier_level_neighbour(heights, i));
        if (basins[i] == (kPointer | i)) pits[band].push_back(i);
      }
    }
  });
  uint32_t count = 1;
  for (const auto& band : pits) {
    for (const uint32_t pit : band) basins[pit] = count++;
  }
  parallel_for(bands, [&](int band) { follow_pointers(basins.data(), first_cell(band), first_cell(band + 1)); });
  return count;
}

std::vector<Pass> find_passes(const Grid<float>& heights, const Grid<uint32_t>& basins) {
  const int width = heights.width();
  std::vector<std::vector<Pass>> found(band_count(heights.height()));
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
        mark_divides(heights, basins, row, k, std::span(marks).first(cells));
        for (const uint32_t x : list_marked(std::span(marks).first(cells), 1, 0, room)) {
          if (std::isunordered(heights[row + x], heights[beside + x])) continue;
          list.add(basins[row + x], basins[beside + x], std::max(heights[row + x], heights[beside + x]));
        }
      }
    }
    found[band] = std::move(list.passes);
  });
  std::vector<Pass> passes;
  passes.reserve(std::transform_reduce(found.begin(), found.end(), size_t{0}, std::plus{}, std::ranges::size));
  for (const auto& band : found) passes.insert(passes.end(), band.begin(), band.end());
  return passes;
}

std::vector<float> spill_levels(uint32_t basin_count, std::vector<Pass>& passes) {
  std::vector<GroupPass> numbered;
  numbered.reserve(passes.size());
  for (const Pass& pass : passes) numbered.push_back({pass, static_cast<uint32_t>(numbered.size())});
  std::vector<bool> in_tree(passes.size());
  std::vector<float> levels = group_levels(basin_count, std::move(numbered), in_tree);
  std::vector<Pass> tree;
  for (size_t k = 0; k < passes.size(); ++k) {
    if (in_tree[k]) tree.push_back(passes[k]);
  }
  passes = std::move(tree);
  return levels;
}

}  // namespace flowbake
