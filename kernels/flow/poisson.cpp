#include "kernels/flow/poisson.hpp"

#include <numeric>

namespace flowbake {
namespace {

using Link = PoissonGraph::Link;

// Constant interpolation makes the coarse problem up to twice too stiff, so its weights are scaled down.
constexpr float kCoarseStiffness = 0.55F;
constexpr int kMaxIterations = 400;

int colour(int x, int y) { return (x + y) & 1; }

// The sum of weight (x[i] - x[j]). Differences keep it exact where x is large and smooth.
float outflow(const PoissonGraph& graph, const std::vector<float>& x, size_t i) {
  float sum = graph.anchors[i] * x[i];
  for (uint32_t k = graph.first_link[i]; k < graph.first_link[i + 1]; ++k) {
    sum += graph.links[k].weight * (x[i] - x[graph.links[k].to]);
  }
  return sum;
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
    if (&level != levels_.data()) level.load.resize(nodes.size());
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
  graph.links.reserve(4 * graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    graph.first_link.push_back(static_cast<uint32_t>(graph.links.size()));
    for (uint32_t m = coarse.first_member[node]; m < coarse.first_member[node + 1]; ++m) {
      const uint32_t i = coarse.members[m];
      graph.anchors[node] += from.anchors[i];
      for (uint32_t k = from.first_link[i]; k < from.first_link[i + 1]; ++k) {
        const Link link{fine.parent[from.links[k].to], kCoarseStiffness * from.links[k].weight};
        if (link.to != node && link.weight > 0) join_link(graph.links, graph.first_link.back(), link);
      }
    }
  }
  graph.first_link.push_back(static_cast<uint32_t>(graph.links.size()));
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
  const auto pull = [&](size_t i) {
    float sum = 0;
    for (uint32_t k = graph.first_link[i]; k < graph.first_link[i + 1]; ++k) {
      sum += graph.links[k].weight * x[graph.links[k].to];
    }
    return sum;
  };
  const auto sweep = [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] = (level.load[i] + pull(i)) * level.inverse_diagonal[i];
  };
  parallel_blocks(0, graph.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] = level.load[i] * level.inverse_diagonal[i];
  });
  parallel_blocks(graph.reds, graph.size(), sweep);
  if (depth + 1 == levels_.size()) return;

  Level& coarse = levels_[depth + 1];
  parallel_blocks(0, coarse.graph.size(), [&](size_t begin, size_t end) {
    for (size_t node = begin; node < end; ++node) {
      float residual = 0;
      for (uint32_t m = coarse.first_member[node]; m < coarse.first_member[node + 1]; ++m) {
        if (coarse.members[m] >= graph.reds) break;
        residual += pull(coarse.members[m]);
      }
      coarse.load[node] = residual;
    }
  });
  cycle(depth + 1);
  parallel_blocks(0, graph.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] += coarse.values[level.parent[i]];
  });
  parallel_blocks(graph.reds, graph.size(), sweep);
  parallel_blocks(0, graph.reds, sweep);
}

PoissonSolver::Result PoissonSolver::solve(std::vector<float> load, double tolerance, double negligible) {
  Level& top = levels_.front();
  const size_t count = top.graph.size();
  top.load = std::move(load);
  std::vector<float>& residual = top.load;
  const std::vector<float>& estimate = top.values;
  std::vector<float> direction(count);
  std::vector<float> response(count);
  Result result{std::vector<float>(count)};
  double energy = 0;
  double previous_error = 0;
  for (; result.iterations < kMaxIterations; ++result.iterations) {
    cycle(0);
    const double error = parallel_sum(0, count, [&](size_t begin, size_t end) {
      return std::inner_product(&residual[begin], residual.data() + end, &estimate[begin], 0.0);
    });
    result.converged = error <= std::max(negligible, tolerance * tolerance * energy);
    if (result.converged || !(error > 0)) break;
    const auto keep = static_cast<float>(previous_error > 0 ? error / previous_error : 0);
    previous_error = error;
    parallel_blocks(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) direction[i] = estimate[i] + keep * direction[i];
    });
    const double stiffness = parallel_sum(0, count, [&](size_t begin, size_t end) {
      double sum = 0;
      for (size_t i = begin; i < end; ++i) {
        response[i] = outflow(top.graph, direction, i);
        sum += double{response[i]} * direction[i];
      }
      return sum;
    });
    const auto step = static_cast<float>(error / stiffness);
    energy += step * error;
    parallel_blocks(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        result.values[i] += step * direction[i];
        residual[i] -= step * response[i];
      }
    });
  }
  return result;
}

}  // namespace flowbake
