#include "kernels/rivers/waterways.hpp"

namespace flowbake {

Waterways::Waterways(const Network& network) : places_(network.node_count), arms_(network.node_count) {
  for (const Link& link : network.links) {
    const double metres = length(link.course);
    places_[link.from] = link.course.front().at;
    places_[link.to] = link.course.back().at;
    arms_[link.from].push_back({link.to, metres});
    arms_[link.to].push_back({link.from, metres});
  }
}

bool Waterways::Finder::is_within(double metres, int from, int to) {
  if (from > to) std::swap(from, to);
  Known& known = known_[static_cast<uint64_t>(from) * ways_.places_.size() + to];
  // Twice as far as asked, so that questions that creep upward do not each search again.
  if (!known.is_found && known.metres < metres) known = search(2 * metres, from, to);
  return known.is_found && known.metres < metres;
}

Waterways::Finder::Known Waterways::Finder::search(double limit, int from, int to) {
  front_.assign(1, {0, 0, from});
  passed_.clear();
  while (!front_.empty()) {
    std::ranges::pop_heap(front_, std::greater{}, &Step::least_total);
    const Step step = front_.back();
    front_.pop_back();
    if (step.node == to) return {step.so_far, true};
    const auto place = std::ranges::lower_bound(passed_, step.node);
    if (place != passed_.end() && *place == step.node) continue;
    passed_.insert(place, step.node);
    for (const Arm& arm : ways_.arms_[step.node]) {
      const double so_far = step.so_far + arm.metres;
      const double least_total = so_far + length(ways_.places_[arm.far_node] - ways_.places_[to]);
      if (least_total >= limit) continue;
      front_.push_back({least_total, so_far, arm.far_node});
      std::ranges::push_heap(front_, std::greater{}, &Step::least_total);
    }
  }
  return {limit, false};
}

}  // namespace flowbake
