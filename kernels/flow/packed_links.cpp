#include "kernels/flow/packed_links.hpp"

namespace flowbake {

// Fills one store with the packs of a range of nodes.
class PackedLinks::Packer {
 public:
  Packer(uint32_t begin, uint32_t end) : begin_(begin), end_(end) {
    constexpr size_t kUsualSlots = 5;
    slots_.reserve(kUsualSlots * (end - begin) / kPackNodes);
  }

  void put(uint32_t node, std::span<const Link> links) {
    close_packs_before(node);
    slots_.resize(std::max(slots_.size(), starts_.back() + links.size()));
    Slot* slot = slots_.data() + starts_.back();
    for (const Link& link : links) {
      slot->offset[node % kPackNodes] = static_cast<int32_t>(link.to - node);
      slot++->weight[node % kPackNodes] = link.weight;
    }
  }

  void finish(Store& store, const Pack** packs) {
    close_packs_before(end_);
    store.slots = slots_;  // a copy has no room to spare
    store.packs.resize(starts_.size() - 1);
    for (size_t p = 0; p < store.packs.size(); ++p) {
      store.packs[p] = pack_of({store.slots.data() + starts_[p], starts_[p + 1] - starts_[p]});
    }
    for (const size_t p : chosen_) *packs++ = &store.packs[p];
  }

 private:
  void close_packs_before(uint32_t node) {
    while (chosen_.size() < (node - begin_) / kPackNodes) {
      const Slot* const slots = slots_.data();
      const Slot* const open = slots + starts_.back();
      if (starts_.size() > 1 && std::equal(slots + starts_.rbegin()[1], open, open, slots + slots_.size())) {
        slots_.resize(starts_.back());
      } else {
        starts_.push_back(slots_.size());
      }
      chosen_.push_back(starts_.size() - 2);
    }
  }

  static Pack pack_of(std::span<const Slot> slots) {
    Pack pack{.slots = slots};
    for (const Slot& slot : slots) {
      for (size_t k = 0; k < kPackNodes; ++k) pack.inverse_weights[k] += slot.weight[k];
      pack.is_regular = pack.is_regular && std::ranges::count(slot.offset, slot.offset[0]) == kPackNodes;
    }
    for (float& weight : pack.inverse_weights) weight = weight > 0 ? 1 / weight : 0;
    return pack;
  }

  uint32_t begin_;
  uint32_t end_;
  std::vector<Slot> slots_;
  std::vector<size_t> starts_{0};  // of each distinct pack's slots, and of the open pack's
  std::vector<size_t> chosen_;     // for each pack, one of the distinct ones
};

PackedLinks::PackedLinks(uint32_t nodes, const std::function<void(uint32_t, uint32_t, const Put&)>& fill)
    : packs_(nodes / kPackNodes) {
  constexpr uint32_t kNodesAStore = 512 * kPackNodes;
  stores_.resize((nodes + kNodesAStore - 1) / kNodesAStore);
  parallel_for(static_cast<int>(stores_.size()), [&](int s) {
    const uint32_t begin = s * kNodesAStore;
    const uint32_t end = std::min(nodes, begin + kNodesAStore);
    Packer packer(begin, end);
    fill(begin, end, [&](uint32_t node, std::span<const Link> links) { packer.put(node, links); });
    packer.finish(stores_[s], &packs_[begin / kPackNodes]);
  });
}

}  // namespace flowbake
