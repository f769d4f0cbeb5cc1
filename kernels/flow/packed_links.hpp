// The weighted links of a graph, in packs of neighbouring nodes: the sliced ELLPACK of Monakov, Lokhmotov and Avetisyan
// (2010). A pack that repeats the one before it shares its memory, so open water of even depth takes next to none.
#pragma once

#include <span>

#include "kernels/flow/cell_nodes.hpp"

namespace flowbake {

class PackedLinks {
 public:
  struct Link {
    uint32_t to = 0;
    float weight = 0;
  };
  using Lanes = std::array<float, kPackNodes>;
  /// Takes one node's links. Nodes must come in order, and those that are left out have none.
  using Put = std::function<void(uint32_t node, std::span<const Link> links)>;

  PackedLinks() = default;
  /// Calls fill(begin, end, put), in parallel, for ranges of the nodes.
  PackedLinks(uint32_t nodes, const std::function<void(uint32_t, uint32_t, const Put&)>& fill);

  /// Calls visit(link) for each that has a weight.
  template <typename Visit>
  void for_each_link(uint32_t node, const Visit& visit) const {
    const uint32_t lane = node % kPackNodes;
    for (const Slot& slot : packs_[node / kPackNodes]->slots) {
      if (slot.weight[lane] > 0) visit(Link{node + slot.offset[lane], slot.weight[lane]});
    }
  }

  /// For the pack that starts at a node: 1 over the sum of each node's weights, or 0.
  [[nodiscard]] const Lanes& inverse_weights(size_t first) const { return packs_[first / kPackNodes]->inverse_weights; }

  /// For that pack: the sum over each node's links of weight times term(its own value, the far one).
  template <typename Term>
  Lanes sum(size_t first, const float* values, const Term& term) const {
    const Pack& pack = *packs_[first / kPackNodes];
    const float* own = values + first;
    Lanes sums{};
    const auto add = [&](const auto& offset_of) {
      for (const Slot& slot : pack.slots) {
        Lanes there;
        for (size_t k = 0; k < kPackNodes; ++k) there[k] = (own + k)[offset_of(slot, k)];
        for (size_t k = 0; k < kPackNodes; ++k) sums[k] += slot.weight[k] * term(own[k], there[k]);
      }
    };
    if (pack.is_regular) {
      add([](const Slot& slot, size_t) { return slot.offset[0]; });
    } else {
      add([](const Slot& slot, size_t k) { return slot.offset[k]; });
    }
    return sums;
  }

 private:
  // One link of each node of a pack.
  struct Slot {
    std::array<int32_t, kPackNodes> offset{};  // from the node's own number
    Lanes weight{};
    bool operator==(const Slot&) const = default;
  };
  struct Pack {
    Lanes inverse_weights{};
    std::span<const Slot> slots;
    bool is_regular = true;  // a slot's offsets are all the same, so its values lie side by side
  };
  struct Store {
    std::vector<Slot> slots;
    std::vector<Pack> packs;
  };
  class Packer;

  std::vector<Store> stores_;
  NodeValues<const Pack*> packs_;
};

}  // namespace flowbake
