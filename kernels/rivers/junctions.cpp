#include "kernels/rivers/junctions.hpp"

#include <cstdint>
#include <map>
#include <set>

#include "kernels/rivers/crossings.hpp"
#include "kernels/rivers/segment_index.hpp"

namespace flowbake {
namespace {

// A place on a line, counted in stations from its start.
struct Spot {
  int line = 0;
  double along = 0;
  friend auto operator<=>(const Spot&, const Spot&) = default;
};

// Ends that plainly meet go first, so that they do not reach for some other line nearby.
enum class Pass : uint8_t { kTouching, kNear, kNearAtAnyLevel };

class Joiner {
 public:
  Joiner(const std::vector<DrawnLine>& lines, std::optional<double> snap)
      : lines_(lines), snap_(snap), index_(SegmentIndex::of(lines)) {
    for (const DrawnLine& line : lines) {
      std::vector<double>& metres = metres_.emplace_back(1, 0.0);
      for (size_t s = 1; s < line.course.size(); ++s) {
        metres.push_back(metres.back() + length(line.course[s].at - line.course[s - 1].at));
      }
    }
  }

  Network run() {
    for (int l = 0; l < std::ssize(lines_); ++l) {
      node_at({l, 0});
      node_at({l, 1.0 * last(l)});
    }
    for (const auto& [first, second, along] : index_.crossings()) {
      join_crossing({first->line, first->number + along.first}, {second->line, second->number + along.second});
    }
    for (const Pass pass : {Pass::kTouching, Pass::kNear, Pass::kNearAtAnyLevel}) {
      for (int l = 0; l < std::ssize(lines_); ++l) {
        join_end({l, 0}, pass);
        join_end({l, 1.0 * last(l)}, pass);
      }
    }
    return cut();
  }

 private:
  [[nodiscard]] int last(int line) const { return static_cast<int>(lines_[line].course.size()) - 1; }
  [[nodiscard]] Station station(Spot spot) const {
    const int segment = std::min(static_cast<int>(spot.along), last(spot.line) - 1);
    return between(lines_[spot.line].course[segment], lines_[spot.line].course[segment + 1], spot.along - segment);
  }
  [[nodiscard]] double width(Spot spot) const { return lines_[spot.line].width_at(station(spot)); }
  [[nodiscard]] double metres_to(Spot spot) const {
    const int segment = std::min(static_cast<int>(spot.along), last(spot.line) - 1);
    return std::lerp(metres_[spot.line][segment], metres_[spot.line][segment + 1], spot.along - segment);
  }
  [[nodiscard]] double metres_between(Spot a, Spot b) const { return std::abs(metres_to(a) - metres_to(b)); }
  [[nodiscard]] double metres_left(Spot spot) const {
    return std::min(metres_to(spot), metres_[spot.line].back() - metres_to(spot));
  }
  [[nodiscard]] bool is_end(Spot spot) const { return spot.along == 0 || spot.along == last(spot.line); }
  [[nodiscard]] Point outward(Spot end) const {
    return unit(station(end).at - station({end.line, end.along == 0 ? 1 : end.along - 1}).at);
  }
  [[nodiscard]] bool apart_in_height(Spot a, Spot b) const {
    return levels_differ(station(a).level, station(b).level, std::min(width(a), width(b)));
  }

  int node_at(Spot spot) {
    const auto [cut, is_new] = cuts_.emplace(spot, static_cast<int>(merged_.size()));
    if (is_new) {
      merged_.push_back(cut->second);
      joined_.push_back(false);
    }
    return cut->second;
  }
  int root(int node) {
    while (merged_[node] != node) node = merged_[node] = merged_[merged_[node]];
    return node;
  }
  // An earlier cut within half a width, or an end within `end_reach`, stands in for a new cut.
  Spot settle(Spot spot, double end_reach) {
    const auto after = cuts_.lower_bound(spot);
    const auto before = after->first == spot ? after : std::prev(after);
    const Spot nearest =
        metres_between(after->first, spot) < metres_between(before->first, spot) ? after->first : before->first;
    return metres_between(nearest, spot) <= (is_end(nearest) ? end_reach : width(spot) / 2) ? nearest : spot;
  }
  void join(Spot a, Spot b) {
    const int first = node_at(a);
    const int second = node_at(b);
    joined_[first] = joined_[second] = true;
    merged_[root(first)] = root(second);
  }

  void join_crossing(Spot mine, Spot theirs) {
    if (lines_[mine.line].storey != lines_[theirs.line].storey || apart_in_height(mine, theirs)) return;
    const double narrower = std::min(width(mine), width(theirs));
    const double wider = std::max(width(mine), width(theirs));
    // `snap` trims only the line that stops sooner.
    const auto overshoot = [&](Spot spot, Spot across) {
      return std::max(narrower, metres_left(spot) < metres_left(across) ? snap_.value_or(0) : 0) + wider / 2;
    };
    join(trim_to(mine, overshoot(mine, theirs)), trim_to(theirs, overshoot(theirs, mine)));
  }

  // Makes a crossing the end of its line, if the line stops soon after.
  Spot trim_to(Spot crossing, double overshoot) {
    const Spot spot = settle(crossing, width(crossing) / 8);
    const Spot end{spot.line, metres_to(spot) < metres_[spot.line].back() / 2 ? 0.0 : last(spot.line)};
    if (metres_between(spot, end) < overshoot && metres_between(spot, end) < metres_[spot.line].back() / 4) {
      join(end, spot);
      overshoots_.insert(end);
    }
    return spot;
  }

  void join_end(Spot end, Pass pass) {
    constexpr double kTouchingShare = 0.05;
    if (pass != Pass::kTouching && joined_[node_at(end)]) return;
    const Point at = station(end).at;
    std::optional<Spot> best;
    double best_gap = 0;
    for (const SegmentIndex::Segment& other : index_.near(at, std::max(width(end), snap_.value_or(0)))) {
      const Spot spot{other.line, other.number + nearest_fraction(at, other.from, other.to)};
      const double gap = distance_to_segment(at, other.from, other.to);
      const double usual = std::min(width(end), width(spot)) + width(spot) / 2;
      const double reach = pass == Pass::kTouching ? kTouchingShare * usual : snap_ ? *snap_ + width(spot) / 2 : usual;
      if (gap > reach || (best && gap >= best_gap)) continue;
      if (spot.line == end.line && metres_between(spot, end) < 4 * std::max(usual, gap)) continue;
      // A long reach must not turn springs into branches of the rivers that they lead away from.
      if (gap > usual && dot(outward(end), station(spot).at - at) < -0.2 * gap) continue;
      const Spot settled = settle(spot, width(spot) / 2);
      if (!may_join(end, settled, pass)) continue;
      best = settled;
      best_gap = gap;
    }
    if (best) join(end, *best);
  }

  bool may_join(Spot end, Spot other, Pass pass) {
    if (cuts_.contains(other) && root(node_at(other)) == root(node_at(end))) return false;
    // Rivers that start or end side by side do not join.
    const bool other_is_loose = is_end(other) && !joined_[cuts_.at(other)];
    if (pass != Pass::kTouching && other_is_loose && dot(outward(end), outward(other)) > 0.9) return false;
    if (!apart_in_height(end, other)) return true;
    // A river may fall into another, but a spring above or below one takes nothing from it.
    const double far_level = station({end.line, last(end.line) - end.along}).level;
    return pass == Pass::kNearAtAnyLevel && station(end).level <= far_level;
  }

  using Cut = std::pair<const Spot, int>;

  // A short piece that ends where it starts.
  bool is_swallowed(const Cut& from, const Cut& to) {
    const double metres = metres_between(from.first, to.first);
    // The ends of a closed loop touch as an overshoot does.
    const bool is_overshoot = (overshoots_.contains(from.first) || overshoots_.contains(to.first)) &&
                              metres < metres_[from.first.line].back() / 2;
    return (metres < 3 * width(from.first) || is_overshoot) && root(from.second) == root(to.second);
  }

  // Lines that are hardly longer than wide may all meet in one node. The longest piece then gets an end of its own.
  void rescue_swallowed_rivers() {
    std::map<int, std::pair<double, Cut*>> longest;
    for (auto from = cuts_.begin(), to = std::next(from); to != cuts_.end(); from = to++) {
      if (to->first.line != from->first.line) continue;
      const std::pair<double, Cut*> piece{metres_between(from->first, to->first), &*to};
      for (const int node : {root(from->second), root(to->second)}) {
        if (!is_swallowed(*from, *to)) longest[node] = {INFINITY, nullptr};
        if (piece.first > longest[node].first) longest[node] = piece;
      }
    }
    for (const auto& [node, piece] : longest) {
      if (piece.second != nullptr) piece.second->second = merged_.emplace_back(static_cast<int>(merged_.size()));
    }
  }

  Network cut() {
    rescue_swallowed_rivers();
    Network network;
    std::vector<int> numbers(merged_.size(), -1);
    const auto number = [&](int node) {
      int& known = numbers[root(node)];
      if (known < 0) known = network.node_count++;
      return known;
    };
    for (auto from = cuts_.begin(), to = std::next(from); to != cuts_.end(); from = to++) {
      const int line = from->first.line;
      if (to->first.line != line || is_swallowed(*from, *to)) continue;
      Link link{line, number(from->second), number(to->second), {station(from->first)}, lines_[line].storey};
      link.course.reserve(static_cast<size_t>(to->first.along - from->first.along) + 3);
      for (auto s = static_cast<int>(from->first.along + 1.3); s < to->first.along - 0.3; ++s) {
        link.course.push_back(lines_[line].course[s]);
      }
      link.course.push_back(station(to->first));
      link.starts_line = network.links.empty() || network.links.back().line != line;
      if (!link.starts_line) network.links.back().ends_line = false;
      link.ends_line = true;
      network.links.push_back(std::move(link));
    }
    close_gaps(network);
    return network;
  }

  // A node lies on a line that runs through it, or else at the end of its widest; the other links are led there.
  static void close_gaps(Network& network) {
    std::vector<std::pair<double, Point>> places(network.node_count, {-1, {}});
    const auto offer = [&](int node, const Station& station, bool is_end) {
      const double rank = is_end ? station.width : 1e30;
      if (rank > places[node].first) places[node] = {rank, station.at};
    };
    for (const Link& link : network.links) {
      offer(link.from, link.course.front(), link.starts_line);
      offer(link.to, link.course.back(), link.ends_line);
    }
    constexpr double kMostPiecesOfGap = 64;
    const auto lead_end_to = [&](Course& course, Point goal) {
      const Station end = course.back();
      const double step = length(end.at - course[course.size() - 2].at);
      while (course.size() > 2 && length(course[course.size() - 2].at - goal) < length(course.back().at - goal)) {
        course.pop_back();
      }
      if (length(course.back().at - goal) < step / 2) course.pop_back();
      const Point start = course.back().at;
      const int pieces = 1 + static_cast<int>(std::min(kMostPiecesOfGap, length(goal - start) / (2 * step)));
      for (int i = 1; i < pieces; ++i) course.push_back(end.moved_to(start + (goal - start) * (1.0 * i / pieces)));
      course.push_back(end.moved_to(goal));
    };
    for (Link& link : network.links) {
      for (const int node : {link.to, link.from}) {
        lead_end_to(link.course, places[node].second);
        std::ranges::reverse(link.course);
      }
    }
  }

  const std::vector<DrawnLine>& lines_;
  std::optional<double> snap_;
  SegmentIndex index_;
  std::vector<std::vector<double>> metres_;  // along each line to each station
  std::map<Spot, int> cuts_;
  std::set<Spot> overshoots_;  // ends that were trimmed off
  std::vector<int> merged_;
  std::vector<bool> joined_;
};

}  // namespace

Network join_lines(const std::vector<DrawnLine>& lines, std::optional<double> snap) {
  return Joiner(lines, snap).run();
}

}  // namespace flowbake
