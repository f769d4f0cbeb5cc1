#include "kernels/flow/poisson.hpp"

#include <hwy/base.h>

#include <numeric>

namespace flowbake {
namespace {

using Link = PoissonGraph::Link;

// Constant interpolation makes the coarse problem up to twice too stiff, so its weights are scaled down.
constexpr float kCoarseStiffness = 0.55F;
constexpr int kMaxIterations = 400;
// Every few levels the coarse problem gets iterations of its own (Notay and Vassilevski 2008). They cost little there,
// and without them long thin rivers converge ever more slowly.
constexpr size_t kLevelsPerIteration = 3;
constexpr int kInnerIterations = 4;
constexpr double kLongestInnerStep = 16;

// In a fixed number of interleaved sums, which vectorise and yet do not depend on the vector's width.
double dot(const std::vector<float>& a, const std::vector<float>& b, size_t begin, size_t end) {
  std::array<double, 8> sums{};
  size_t i = begin;
  for (; i + sums.size() <= end; i += sums.size()) {
    for (size_t k = 0; k < sums.size(); ++k) sums[k] += double{a[i + k]} * b[i + k];
  }
  for (; i < end; ++i) sums[0] += double{a[i]} * b[i];
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  return parallel_sum(0, a.size(), [&](size_t begin, size_t end) { return dot(a, b, begin, end); });
}

// The sum of term(link) over a node's links. Most nodes have four, and that path has no loop to mispredict.
template <typename Term>
HWY_INLINE float sum_links(const PoissonGraph& graph, size_t i, const Term& term) {
  const Link* link = &graph.links[graph.first_link[i]];
  float sum = (term(link[0]) + term(link[1])) + (term(link[2]) + term(link[3]));
  for (uint32_t k = graph.first_link[i] + 4; k < graph.first_link[i + 1]; ++k) sum += term(graph.links[k]);
  return sum;
}

int colour(int x, int y) { return (x + y) & 1; }

// The sum of weight (x[i] - x[j]). Differences keep it exact where x is large and smooth.
float outflow(const PoissonGraph& graph, const std::vector<float>& x, size_t i) {
  return graph.anchors[i] * x[i] + sum_links(graph, i, [&](Link link) { return link.weight * (x[i] - x[link.to]); });
}

// For each node, the lowest node that it is connected with inside its 2 x 2 block.
std::vector<uint32_t> block_roots(const PoissonGraph& graph) {
  std::vector<uint32_t> root(graph.size());
  std::iota(root.begin(), root.end(), 0);
  const auto find = [&](uint32_t node) {
    while (root[node] != node) node = root[node];
    return node;
  };
  for (uint32_t i = 0; i < graph.reds; ++i) {
    const auto here = graph.places[i];
    for (uint32_t k = graph.first_link[i]; k < graph.first_link[i + 1]; ++k) {
      const auto there = graph.places[graph.links[k].to];
      if (((here.x ^ there.x) | (here.y ^ there.y)) > 1 || graph.links[k].weight == 0) continue;
      const uint32_t a = find(i);
      const uint32_t b = find(graph.links[k].to);
      root[std::max(a, b)] = std::min(a, b);
    }
  }
  for (uint32_t& node : root) node = root[node];
  return root;
}

void join_link(std::vector<Link>& links, size_t first, Link link) {
  const auto known = std::find_if(links.begin() + static_cast<ptrdiff_t>(first), links.end(),
                                  [&](const Link& other) { return other.to == link.to; });
  if (known == links.end()) {
    links.push_back(link);
  } else {
    known->weight += link.weight;
  }
}

bool has_links(const PoissonGraph& graph) {
  return std::ranges::any_of(graph.links, [](const Link& link) { return link.weight > 0; });
}

}  // namespace

PoissonGraph graph_of_cells(const Plane& cells) {
  const size_t tiles = cells.tile_count();
  std::vector<uint32_t> first(2 * tiles + 1);
  cells.for_each_tile([&](int t) {
    cells.for_each_cell(t, [&](int x, int y, int i) { first[colour(x, y) * tiles + t] += cells.tile(t)[i] > 0; });
  });
  std::exclusive_scan(first.begin(), first.end(), first.begin(), 0U);

  PoissonGraph graph;
  graph.reds = first[tiles];
  graph.places.resize(first.back());
  graph.anchors.resize(graph.size());
  graph.links.resize(4 * graph.size());
  graph.first_link.resize(graph.size() + 1);
  for (uint32_t i = 0; i <= graph.size(); ++i) graph.first_link[i] = 4 * i;
  Tiled<uint32_t> numbers(cells.width(), cells.height());  // from 1
  cells.for_each_tile([&](int t) {
    std::array next{first[t], first[tiles + t]};
    cells.for_each_cell(t, [&](int x, int y, int i) {
      if (!(cells.tile(t)[i] > 0)) return;
      graph.places[next[colour(x, y)]] = {static_cast<uint16_t>(x), static_cast<uint16_t>(y)};
      numbers.touch(t)[i] = ++next[colour(x, y)];
    });
  });
  parallel_blocks(0, graph.size(), [&](size_t begin, size_t end) {
    for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
      const auto [x, y] = graph.places[i];
      const std::array around{numbers(x + 1, y), numbers(x - 1, y), numbers(x, y - 1), numbers(x, y + 1)};
      for (uint32_t k = 0; k < 4; ++k) graph.links[4 * i + k].to = around[k] ? around[k] - 1 : i;
    }
  });
  return graph;
}

PoissonSolver::PoissonSolver(PoissonGraph graph) {
  levels_.emplace_back().graph = std::move(graph);
  while (has_links(levels_.back().graph)) levels_.push_back(coarsen(levels_.back()));
  for (Level& level : levels_) {
    const PoissonGraph& nodes = level.graph;
    level.inverse_diagonal.resize(nodes.size());
    level.values.resize(nodes.size());
    level.load.resize(nodes.size());
    level.red_residuals.resize(nodes.reds);

    parallel_blocks(0, nodes.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        float diagonal = nodes.anchors[i];
        for (uint32_t k = nodes.first_link[i]; k < nodes.first_link[i + 1]; ++k) diagonal += nodes.links[k].weight;
        level.inverse_diagonal[i] = diagonal > 0 ? 1 / diagonal : 0;
      }
    });
  }
}

PoissonSolver::Level PoissonSolver::coarsen(Level& fine) {
  const PoissonGraph& from = fine.graph;
  Level coarse;
  PoissonGraph& graph = coarse.graph;
  const std::vector<uint32_t> root = block_roots(from);
  fine.parent.resize(from.size());
  for (const int wanted : {0, 1}) {
    graph.reds = graph.size();
    for (uint32_t i = 0; i < from.size(); ++i) {
      const PoissonGraph::Place block{static_cast<uint16_t>(from.places[i].x / 2),
                                      static_cast<uint16_t>(from.places[i].y / 2)};
      if (root[i] != i || colour(block.x, block.y) != wanted) continue;
      fine.parent[i] = static_cast<uint32_t>(graph.size());
      graph.places.push_back(block);
    }
  }
  coarse.first_member.resize(graph.size() + 1);
  for (uint32_t i = 0; i < from.size(); ++i) ++coarse.first_member[fine.parent[i] = fine.parent[root[i]]];
  std::partial_sum(coarse.first_member.begin(), coarse.first_member.end(), coarse.first_member.begin());
  coarse.members.resize(from.size());
  for (auto i = static_cast<uint32_t>(from.size()); i-- > 0;) coarse.members[--coarse.first_member[fine.parent[i]]] = i;

  graph.anchors.resize(graph.size());
  graph.first_link.resize(graph.size() + 1);
  constexpr size_t kNodesAPart = 4096;
  std::vector<std::vector<Link>> parts(graph.size() / kNodesAPart + 1);
  parallel_for(static_cast<int>(parts.size()), [&](int part) {
    std::vector<Link>& links = parts[part];
    const size_t end = std::min(graph.size(), (part + 1) * kNodesAPart);
    links.reserve(5 * (end - part * kNodesAPart));
    for (auto node = static_cast<uint32_t>(part * kNodesAPart); node < end; ++node) {
      const size_t first = links.size();
      for (uint32_t m = coarse.first_member[node]; m < coarse.first_member[node + 1]; ++m) {
        const uint32_t i = coarse.members[m];
        graph.anchors[node] += from.anchors[i];
        for (uint32_t k = from.first_link[i]; k < from.first_link[i + 1]; ++k) {
          const Link link{fine.parent[from.links[k].to], kCoarseStiffness * from.links[k].weight};
          if (link.to != node && link.weight > 0) join_link(links, first, link);
        }
      }
      while (links.size() < first + 4) links.push_back({node, 0});
      graph.first_link[node + 1] = static_cast<uint32_t>(links.size() - first);
    }
  });
  std::partial_sum(graph.first_link.begin(), graph.first_link.end(), graph.first_link.begin());
  graph.links.reserve(graph.first_link.back());
  for (const auto& links : parts) graph.links.insert(graph.links.end(), links.begin(), links.end());
  return coarse;
}

std::vector<uint32_t> PoissonSolver::parts() const {
  std::vector<uint32_t> part(part_count());
  std::iota(part.begin(), part.end(), 0);
  for (size_t depth = levels_.size() - 1; depth-- > 0;) {
    std::vector<uint32_t> finer = levels_[depth].parent;
    for (uint32_t& node : finer) node = part[node];
    part = std::move(finer);
  }
  return part;
}

// One symmetric V-cycle from a guess of 0, with red-black Gauss-Seidel. A sweep wipes out what its own colour held,
// so only red residuals go down and only red nodes take the correction.
void PoissonSolver::cycle(size_t depth) {
  Level& level = levels_[depth];
  const PoissonGraph& graph = level.graph;
  std::vector<float>& x = level.values;
  const auto pull = [&](size_t i) { return sum_links(graph, i, [&](Link link) { return link.weight * x[link.to]; }); };
  const auto sweep = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] = (level.load[i] + pull(i)) * level.inverse_diagonal[i];
  };
  parallel_blocks(0, graph.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] = level.load[i] * level.inverse_diagonal[i];
  });
  parallel_blocks(graph.reds, graph.size(), sweep);
  if (depth + 1 == levels_.size()) return;

  // In the order of the links, which the members' order would read twice.
  parallel_blocks(0, graph.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) level.red_residuals[i] = pull(i);
  });
  Level& coarse = levels_[depth + 1];
  parallel_blocks(0, coarse.graph.size(), [&](size_t begin, size_t end) {
    for (size_t node = begin; node < end; ++node) {
      float residual = 0;
      for (uint32_t m = coarse.first_member[node]; m < coarse.first_member[node + 1]; ++m) {
        if (coarse.members[m] >= graph.reds) break;
        residual += level.red_residuals[coarse.members[m]];
      }
      coarse.load[node] = residual;
    }
  });
  if ((depth + 1) % kLevelsPerIteration == 0) {
    coarse.values = iterate(depth + 1, kInnerIterations, 0.1, 0).values;
  } else {
    cycle(depth + 1);
  }
  parallel_blocks(0, graph.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] += coarse.values[level.parent[i]];
  });
  parallel_blocks(graph.reds, graph.size(), sweep);
  parallel_blocks(0, graph.reds, sweep);
}

// Flexible conjugate gradients, since the cycle holds iterations of its own and so is not quite linear. Uses up the
// level's load.
PoissonSolver::Result PoissonSolver::iterate(size_t depth, int most_iterations, double tolerance, double negligible) {
  Level& level = levels_[depth];
  const size_t count = level.graph.size();
  std::vector<float>& residual = level.load;
  const std::vector<float>& estimate = level.values;
  std::vector<float> direction(count);
  std::vector<float> response(count);
  Result result{std::vector<float>(count)};
  double energy = 0;
  double stiffness = 0;
  while (result.iterations++ < most_iterations && !result.converged) {
    cycle(depth);
    const auto keep = static_cast<float>(stiffness > 0 ? -dot(estimate, response) / stiffness : 0);
    const double gain = parallel_sum(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) direction[i] = estimate[i] + keep * direction[i];
      return dot(direction, residual, begin, end);
    });
    stiffness = parallel_sum(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) response[i] = outflow(level.graph, direction, i);
      return dot(direction, response, begin, end);
    });
    // A part with no anchor resists no constant, so once only rounding is left there, a step would have no bound.
    if (depth > 0 && !(std::abs(gain) < kLongestInnerStep * stiffness)) break;
    const auto step = static_cast<float>(stiffness > 0 ? gain / stiffness : 0);
    parallel_blocks(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        result.values[i] += step * direction[i];
        residual[i] -= step * response[i];
      }
    });
    energy += step * gain;
    result.converged = step * gain <= std::max(negligible, tolerance * tolerance * energy);
  }
  return result;
}

PoissonSolver::Result PoissonSolver::solve(std::vector<float> load, double tolerance, double negligible) {
  levels_.front().load = std::move(load);
  return iterate(0, kMaxIterations, tolerance, negligible);
}

}  // namespace flowbake
