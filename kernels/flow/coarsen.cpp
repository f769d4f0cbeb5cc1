#include "kernels/flow/coarsen.hpp"

#include <utility>

namespace flowbake {
namespace {

using Link = PackedLinks::Link;

// Constant interpolation makes the coarse problem up to twice too stiff, so its weights are scaled down.
constexpr float kCoarseStiffness = 0.55F;
constexpr uint32_t kRedsABand = 4096;

// The pairs of cells along one side. Round a side that wraps the blocks must be even in number, for red and black to
// take turns, so the last pair may be split.
class Blocks {
 public:
  Blocks(int cells, Edges edges) : cells_(cells), splits_(edges == Edges::kWrapped && cells > 2 && cells % 4 == 2) {}

  [[nodiscard]] int of(int cell) const { return cell / 2 + (splits_ && cell == cells_ - 1 ? 1 : 0); }
  [[nodiscard]] int count() const { return of(cells_ - 1) + 1; }
  [[nodiscard]] int first_cell(int block) const { return block == count() ? cells_ : std::min(2 * block, cells_ - 1); }

 private:
  int cells_;
  bool splits_;
};

class Coarsener {
 public:
  Coarsener(const NodeRows& fine, const PackedLinks& links)
      : fine_(fine),
        links_(links),
        across_(fine.width, fine.edges),
        down_(fine.height(), fine.edges),
        chain_(fine.size) {}

  Coarsened run() {
    std::vector<std::array<uint32_t, 2>> counts(down_.count());
    parallel_for(down_.count(), [&](int row) { counts[row] = join_blocks(row); });
    coarse_.rows = NodeRows(counts, across_.count(), fine_.edges);
    coarse_.parent = NodeValues<uint32_t>(fine_.size);
    last_child_ = NodeValues<uint32_t>(coarse_.rows.size);
    parallel_for(down_.count(), [&](int row) { number_parents(row); });
    for (const auto& [begin, end] :
         {std::pair(fine_.first.back()[0], fine_.reds()), {fine_.first.back()[1], fine_.size}}) {
      std::fill(coarse_.parent.data() + begin, coarse_.parent.data() + end, coarse_.rows.ground());
    }
    coarse_.links = PackedLinks(coarse_.rows.size, [&](uint32_t begin, uint32_t end, const PackedLinks::Put& put) {
      std::vector<Link> sums;
      for (uint32_t node = begin; node < end; ++node) put(node, links_of(node, sums));
    });
    for (int row = 0; row <= down_.count(); ++row) {
      const RowBand band{first(row, 0), coarse_.rows.first[row]};
      const bool is_end = row == 0 || row == down_.count();
      if (is_end || band.first_red >= coarse_.bands.back().first_red + kRedsABand) coarse_.bands.push_back(band);
    }
    return std::move(coarse_);
  }

 private:
  // The first fine node of a colour in a row of blocks.
  [[nodiscard]] uint32_t first(int row, int colour) const { return fine_.first[down_.first_cell(row)][colour]; }
  [[nodiscard]] int block_of(uint32_t node) const { return across_.of(fine_.columns[node]); }

  template <typename Visit>
  void for_each_node(int row, const Visit& visit) const {
    for (const int colour : {0, 1}) {
      for (uint32_t i = first(row, colour), end = first(row + 1, colour); i < end; ++i) visit(i);
    }
  }

  // Chains each node to a lower one that it is connected with inside its block, and counts those that have none.
  std::array<uint32_t, 2> join_blocks(int row) {
    std::array<uint32_t, 2> parts{};
    for_each_node(row, [&](uint32_t i) {
      chain_[i] = i;
      ++parts[NodeRows::colour(block_of(i), row)];
    });
    const auto root = [&](uint32_t node) {
      while (chain_[node] != node) node = chain_[node];
      return node;
    };
    const uint32_t first_black = first(row, 1);
    const uint32_t blacks = first(row + 1, 1) - first_black;
    for (uint32_t i = first(row, 0), end = first(row + 1, 0); i < end; ++i) {
      const int block = block_of(i);
      links_.for_each_link(i, [&](Link link) {
        if (link.to - first_black >= blacks || block_of(link.to) != block) return;
        const uint32_t a = root(i);
        const uint32_t b = root(link.to);
        chain_[std::max(a, b)] = std::min(a, b);
        parts[NodeRows::colour(block, row)] -= a != b ? 1 : 0;
      });
    }
    return parts;
  }

  void number_parents(int row) {
    std::array next = coarse_.rows.first[row];
    for_each_node(row, [&](uint32_t i) {
      const uint32_t parent = chain_[i] == i ? next[NodeRows::colour(block_of(i), row)]++ : coarse_.parent[chain_[i]];
      coarse_.parent[i] = parent;
      coarse_.rows.columns[parent] = static_cast<uint16_t>(block_of(i));
      chain_[i] = std::exchange(last_child_[parent], i + 1);
    });
  }

  std::span<const Link> links_of(uint32_t node, std::vector<Link>& sums) const {
    sums.clear();
    for (uint32_t child = last_child_[node]; child != 0; child = chain_[child - 1]) {
      links_.for_each_link(child - 1, [&](Link link) {
        const uint32_t to = coarse_.parent[link.to];
        if (to == node) return;
        const float weight = link.to == fine_.ground() ? link.weight : kCoarseStiffness * link.weight;
        const auto known = std::ranges::find(sums, to, &Link::to);
        if (known == sums.end()) return sums.push_back({to, weight});
        known->weight += weight;
      });
    }
    return sums;
  }

  const NodeRows& fine_;
  const PackedLinks& links_;
  Blocks across_;
  Blocks down_;
  Coarsened coarse_;
  NodeValues<uint32_t> last_child_;  // counted from 1
  NodeValues<uint32_t> chain_;       // once a node has its parent, the child before it
};

}  // namespace

Coarsened coarsen(const NodeRows& rows, const PackedLinks& links) { return Coarsener(rows, links).run(); }

}  // namespace flowbake
