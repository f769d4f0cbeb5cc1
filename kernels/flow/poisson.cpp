#include "kernels/flow/poisson.hpp"

#include <numeric>

namespace flowbake {
namespace {

using Link = PackedLinks::Link;
using Lanes = PackedLinks::Lanes;

constexpr int kMaxIterations = 400;
// Every few levels the coarse problem gets iterations of its own (Notay and Vassilevski 2008). They cost little there,
// and without them long thin rivers converge ever more slowly.
constexpr size_t kLevelsPerIteration = 3;
constexpr int kInnerIterations = 4;
constexpr double kLongestInnerStep = 16;

// Calls body(first) for the packs that start in [begin, end).
template <typename Body>
void walk_packs(size_t begin, size_t end, const Body& body) {
  for (size_t i = (begin + kPackNodes - 1) / kPackNodes * kPackNodes; i < end; i += kPackNodes) body(i);
}

template <typename Body>
void for_each_pack(size_t begin, size_t end, const Body& body) {
  parallel_blocks(begin, end, [&](size_t first, size_t last) { walk_packs(first, last, body); });
}

// Sets a pack's values to lane(k). All are worked out before any is stored, which lets that vectorise.
template <typename Lane>
void set_pack(float* values, const Lane& lane) {
  Lanes lanes;
  for (size_t k = 0; k < kPackNodes; ++k) lanes[k] = lane(k);
  std::ranges::copy(lanes, values);
}

// Calls prepare(first) for each pack, and adds up a b. Each lane has its own sum, whatever the vector's width.
template <typename Prepare>
double dot(size_t count, const float* a, const float* b, const Prepare& prepare) {
  return parallel_sum(0, count, [&](size_t begin, size_t end) {
    walk_packs(begin, end, prepare);
    std::array<double, kPackNodes> sums{};
    walk_packs(begin, end, [&](size_t i) {
      for (size_t k = 0; k < kPackNodes; ++k) sums[k] += double{a[i + k]} * b[i + k];
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  });
}

Lanes pull(const PackedLinks& links, size_t first, const float* values) {
  return links.sum(first, values, [](float, float there) { return there; });
}

// A spare node halves the link that it stands in, which makes each half twice as strong.
PackedLinks links_of(const CellNodes& nodes, const std::function<PoissonSolver::Weights(const CellNode&)>& weights_of) {
  const NodeRows& rows = nodes.rows();
  const auto spare_links = [&](const CellNode& spare) {
    const bool in_column = spare.x == nodes.width();
    const CellNode from = in_column ? nodes.at(spare.x - 1, spare.y) : nodes.at(spare.x, 0);
    const size_t k = in_column ? 0 : 2;
    const float weight = 2 * weights_of(from).links[k];
    return std::array{Link{from.number, weight}, Link{from.around[k], weight}};
  };
  const auto lead_to_spare = [&](Link& link, int x, int y) {
    if (link.weight > 0) link = {nodes.number_at(x, y, link.to), 2 * link.weight};
  };
  return {rows.size, [&](uint32_t begin, uint32_t end, const PackedLinks::Put& put) {
            nodes.walk(begin, end, [&](const CellNode& node) {
              if (nodes.is_spare(node)) return put(node.number, spare_links(node));
              const PoissonSolver::Weights weights = weights_of(node);
              std::array<Link, 5> links;
              for (size_t k = 0; k < 4; ++k) links[k] = {node.around[k], weights.links[k]};
              links[4] = {rows.ground(), weights.anchor};
              if (rows.width > nodes.width() && node.x % (nodes.width() - 1) == 0) {
                lead_to_spare(links[node.x == 0 ? 1 : 0], nodes.width(), node.y);
              }
              if (rows.height() > nodes.height() && node.y % (nodes.height() - 1) == 0) {
                lead_to_spare(links[node.y == 0 ? 2 : 3], node.x, nodes.height());
              }
              put(node.number, std::span(links).first(weights.anchor > 0 ? 5 : 4));
            });
          }};
}

bool has_links(const NodeRows& rows, const PackedLinks& links) {
  bool found = false;
  for (uint32_t i = 0; i < rows.reds() && !found; ++i) {
    links.for_each_link(i, [&](Link link) { found = found || link.to != rows.ground(); });
  }
  return found;
}

}  // namespace

PoissonSolver::PoissonSolver(const CellNodes& nodes, const std::function<Weights(const CellNode&)>& weights_of) {
  Coarsened next;
  next.links = links_of(nodes, weights_of);
  for (const NodeRows* rows = &nodes.rows();; rows = &next.rows) {
    Level& level = levels_.emplace_back();
    level.reds = rows->reds();
    level.size = rows->size;
    level.links = std::move(next.links);
    if (levels_.size() > 1) {
      level.load = NodeValues<float>(level.size);
      level.values = NodeValues<float>(level.size);
    }
    if (!has_links(*rows, level.links)) break;
    next = coarsen(*rows, level.links);
    level.parent = std::move(next.parent);
    level.bands = std::move(next.bands);
  }
}

NodeValues<uint32_t> PoissonSolver::parts() const {
  NodeValues<uint32_t> part(part_count());
  std::iota(part.data(), part.data() + part_count(), 0);
  for (auto level = levels_.rbegin() + 1; level != levels_.rend(); ++level) {
    NodeValues<uint32_t> finer(level->size);
    parallel_blocks(0, level->size, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) finer[i] = part[level->parent[i]];
    });
    part = std::move(finer);
  }
  return part;
}

bool PoissonSolver::part_is_anchored(size_t part) const {
  return levels_.back().links.inverse_weights(part)[part % kPackNodes] > 0;
}

void PoissonSolver::hand_down_residuals(size_t depth) {
  const Level& level = levels_[depth];
  float* load = levels_[depth + 1].load.data();
  parallel_for(static_cast<int>(level.bands.size()) - 1, [&](int b) {
    const RowBand& band = level.bands[b];
    const RowBand& next = level.bands[b + 1];
    for (const int colour : {0, 1}) std::fill(load + band.first_parent[colour], load + next.first_parent[colour], 0.0F);
    for (uint32_t first = band.first_red / kPackNodes * kPackNodes; first < next.first_red; first += kPackNodes) {
      const Lanes residuals = pull(level.links, first, level.values.data());
      for (uint32_t i = std::max(first, band.first_red); i < std::min(first + kPackNodes, next.first_red); ++i) {
        load[level.parent[i]] += residuals[i - first];
      }
    }
  });
}

// One symmetric V-cycle from a guess of 0, with red-black Gauss-Seidel. A sweep wipes out what its own colour held,
// so only red residuals go down and only red nodes take the correction.
void PoissonSolver::cycle(size_t depth) {
  Level& level = levels_[depth];
  float* x = level.values.data();
  const float* load = level.load.data();
  const auto sweep = [&](size_t i) {
    const Lanes pulls = pull(level.links, i, x);
    const Lanes& inverse = level.links.inverse_weights(i);
    set_pack(x + i, [&](size_t k) { return (load[i + k] + pulls[k]) * inverse[k]; });
  };
  for_each_pack(0, level.reds, [&](size_t i) {
    const Lanes& inverse = level.links.inverse_weights(i);
    set_pack(x + i, [&](size_t k) { return load[i + k] * inverse[k]; });
  });
  for_each_pack(level.reds, level.size - kPackNodes, sweep);
  if (depth + 1 == levels_.size()) return;

  hand_down_residuals(depth);
  Level& coarse = levels_[depth + 1];
  if ((depth + 1) % kLevelsPerIteration == 0) {
    coarse.values = iterate(depth + 1, kInnerIterations, 0.1, 0).values;
  } else {
    cycle(depth + 1);
  }
  parallel_blocks(0, level.reds, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) x[i] += coarse.values[level.parent[i]];
  });
  for_each_pack(level.reds, level.size - kPackNodes, sweep);
  for_each_pack(0, level.reds, sweep);
}

// Flexible conjugate gradients, since the cycle holds iterations of its own and so is not quite linear. Uses up the
// level's load.
PoissonSolver::Result PoissonSolver::iterate(size_t depth, int most_iterations, double tolerance, double negligible) {
  Level& level = levels_[depth];
  const size_t count = level.size;
  float* residual = level.load.data();
  const float* estimate = level.values.data();
  NodeValues<float> direction(count);
  NodeValues<float> response(count);
  Result result{NodeValues<float>(count)};
  double energy = 0;
  double stiffness = 0;
  while (result.iterations++ < most_iterations && !result.converged) {
    cycle(depth);
    const auto keep =
        static_cast<float>(stiffness > 0 ? -dot(count, estimate, response.data(), [](size_t) {}) / stiffness : 0);
    const double gain = dot(count, direction.data(), residual, [&](size_t i) {
      set_pack(&direction[i], [&](size_t k) { return estimate[i + k] + keep * direction[i + k]; });
    });
    stiffness = dot(count, direction.data(), response.data(), [&](size_t i) {
      // Differences keep it exact where the values are large and smooth.
      const Lanes outflows = level.links.sum(i, direction.data(), std::minus{});
      std::ranges::copy(outflows, &response[i]);
    });
    // A part with no anchor resists no constant, so once only rounding is left there, a step would have no bound.
    if (depth > 0 && !(std::abs(gain) < kLongestInnerStep * stiffness)) break;
    const auto step = static_cast<float>(stiffness > 0 ? gain / stiffness : 0);
    parallel_blocks(0, count, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) result.values[i] += step * direction[i];
      for (size_t i = begin; i < end; ++i) residual[i] -= step * response[i];
    });
    energy += step * gain;
    result.converged = step * gain <= std::max(negligible, tolerance * tolerance * energy);
  }
  return result;
}

PoissonSolver::Result PoissonSolver::solve(NodeValues<float> load, double tolerance, double negligible) {
  Level& finest = levels_.front();
  finest.load = std::move(load);
  finest.values = NodeValues<float>(finest.size);
  Result result = iterate(0, kMaxIterations, tolerance, negligible);
  finest.load = {};
  finest.values = {};
  return result;
}

}  // namespace flowbake
