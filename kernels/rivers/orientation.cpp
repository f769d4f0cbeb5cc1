#include "kernels/rivers/orientation.hpp"

#include <queue>
#include <unordered_map>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/rivers/hydraulic_geometry.hpp"

namespace flowbake {
namespace {

// Costs of one reading of a network, against 1 for each line that it turns round.
constexpr double kDeadEnd = 100;
constexpr double kFork = 0.9;
constexpr double kSharpTurn = 2.5;
constexpr double kShrinking = 1.5;
constexpr double kAllDrawnUpstream = 2.5;
constexpr double kBarelyUphill = 1.2;
constexpr double kAlmostPlainlyUphill = 3.2;

constexpr size_t kMostMouthsTried = 300;
constexpr size_t kMostLinksWalked = 1'000'000;  // over all the mouths tried

// The fall in metres that errors in heights cannot explain, in a network whose heights span `relief`.
double plain_fall(double relief) { return std::clamp(relief / 4, std::min(1.0, 0.75 * relief), 5.0); }

struct Arm {
  int line = 0;  // lines and nodes are counted within the part
  int far_node = 0;
  double metres = 0;
  bool drawn_in = false;
  Point outward;
  double width = 0;
};

struct Line {
  int number = 0;  // in the network
  double metres = 0;
  double fall = 0;
  double uphill_cost = 0;
  bool is_fixed = false;
  std::vector<int> nodes{};
};

// Sums over lines and nodes, so that turning one line changes only its own terms.
struct Score {
  double turning = 0;
  double keeping = 0;
  double uphill = 0;
  double junctions = 0;
  double junctions_if_sole_sink = 0;
  int sinks = 0;
  int oddities = 0;  // forks, and far more for junctions where all water meets or parts

  void add(const Score& other, int sign) {
    for (const auto sum :
         {&Score::turning, &Score::keeping, &Score::uphill, &Score::junctions, &Score::junctions_if_sole_sink}) {
      this->*sum += sign * (other.*sum);
    }
    sinks += sign * other.sinks;
    oddities += sign * other.oddities;
  }
  [[nodiscard]] double cost() const {
    return std::min(turning, keeping + kAllDrawnUpstream) + uphill + (sinks > 1 ? junctions : junctions_if_sole_sink);
  }
};

using Reading = std::vector<bool>;  // which lines are turned

// One connected part of the network.
class Part {
 public:
  Part(const Network& network, const std::vector<DrawnLine>& drawn, const std::vector<int>& links)
      : drawn_(drawn), link_count_(links.size()) {
    std::unordered_map<int, int> line_numbers;
    std::unordered_map<int, int> node_numbers;
    const auto number = [](std::unordered_map<int, int>& numbers, int of) {
      return numbers.try_emplace(of, numbers.size()).first->second;
    };
    for (const int i : links) {
      const Link& link = network.links[i];
      const int line = number(line_numbers, link.line);
      const int from = number(node_numbers, link.from);
      const int to = number(node_numbers, link.to);
      if (line == std::ssize(lines_)) lines_.push_back({link.line});
      nodes_.resize(node_numbers.size());
      add_link(link, line, from, to);
    }
    weigh_heights();
  }

  void orient(Orientation& outcome) const {
    const Reading turned = best_reading();
    for (size_t l = 0; l < lines_.size(); ++l) {
      const Line& line = lines_[l];
      if (turned[l]) (line.fall < 0 ? outcome.turned_by_heights : outcome.turned_by_shape).push_back(line.number);
      if (runs_uphill(line, turned[l])) outcome.left_rising.push_back(line.number);
    }
    const int sinks = score_of(turned).sinks;
    std::vector<int> springs;
    for (const std::vector<Arm>& arms : nodes_) {
      const size_t out = leaving(arms, turned);
      if (out == arms.size()) springs.push_back(lines_[arms[0].line].number);
      if (out > 0 || arms.size() == 1 || sinks == 1) continue;
      for (const Arm& arm : arms) {
        if (!drawn_[lines_[arm.line].number].direction_is_known) outcome.dead_ends.push_back(lines_[arm.line].number);
      }
    }
    if (springs.size() == 1 && sinks > 1 && !has_evidence(springs[0])) outcome.trunks.push_back(springs[0]);
  }

 private:
  void add_link(const Link& link, int line, int from, int to) {
    const Course& course = link.course;
    const size_t reach = std::min<size_t>(course.size() - 1, 12);
    const double metres = length(course);
    const std::optional<double> discharge = drawn_[link.line].discharge;
    double width = mean_of(course, &Station::width);
    if (width == 0 && discharge) width = ChannelSize(*discharge).width;
    nodes_[from].push_back({line, to, metres, false, unit(course[reach].at - course.front().at), width});
    nodes_[to].push_back({line, from, metres, true, unit(course.rbegin()[reach].at - course.back().at), width});
    lines_[line].metres += metres;
    lines_[line].nodes.insert(lines_[line].nodes.end(), {from, to});
    longest_ = std::max(longest_, lines_[line].metres);
  }

  // The relief is the span of the heights that the lines' falls add up to, walking outward from one node.
  [[nodiscard]] double relief() const {
    std::vector<double> heights(nodes_.size(), NAN);
    heights[0] = 0;
    std::vector<int> reached{0};
    for (size_t next = 0; next < reached.size(); ++next) {
      for (const Arm& arm : nodes_[reached[next]]) {
        if (!std::isnan(heights[arm.far_node])) continue;
        const double fall = drawn_[lines_[arm.line].number].fall * arm.metres / lines_[arm.line].metres;
        heights[arm.far_node] = heights[reached[next]] + (arm.drawn_in ? fall : -fall);
        reached.push_back(arm.far_node);
      }
    }
    const auto [low, high] = std::ranges::minmax(heights);
    return high - low;
  }

  void weigh_heights() {
    const double plain = plain_fall(relief());
    for (Line& line : lines_) {
      std::ranges::sort(line.nodes);
      line.nodes.erase(std::ranges::unique(line.nodes).begin(), line.nodes.end());
      const DrawnLine& drawn = drawn_[line.number];
      line.fall = drawn.direction_is_known ? 0 : drawn.fall;
      line.is_fixed = drawn.direction_is_known || std::abs(line.fall) > plain;
      if (line.is_fixed || line.fall == 0) continue;
      line.uphill_cost = std::lerp(kBarelyUphill, kAlmostPlainlyUphill, std::abs(line.fall) / plain);
    }
  }

  // Heights, a stated direction, or a discharge that is stated only where the water enters.
  [[nodiscard]] bool has_evidence(int spring) const {
    const auto discharges =
        std::ranges::count_if(lines_, [&](const Line& line) { return drawn_[line.number].discharge.has_value(); });
    return (discharges == 1 && drawn_[spring].discharge) ||
           std::ranges::any_of(lines_, [](const Line& line) { return line.is_fixed || line.fall != 0; });
  }

  [[nodiscard]] Reading best_reading() const {
    Reading best = reading_where([](size_t) { return false; });
    const Score drawn = score_of(best);
    if (drawn.oddities == 0 && drawn.uphill == 0) return best;
    Score best_score = drawn;
    // Real junctions meet at any angle, so what was drawn gives way only to fewer forks, or to heights.
    const auto is_better = [&](const Score& score) {
      constexpr double kRounding = 1e-6;
      const bool runs_in_a_circle = score.sinks == 0 && drawn.sinks > 0;
      return !runs_in_a_circle && score.cost() < best_score.cost() - kRounding &&
             (score.oddities < drawn.oddities || score.uphill < drawn.uphill - kRounding);
    };
    const std::vector<int> mouths = likely_mouths();
    std::vector<Reading> readings(mouths.size());
    readings.push_back(reading_where([](size_t) { return true; }));
    readings.push_back(reading_where([&](size_t l) { return lines_[l].fall < 0; }));
    std::vector<Score> scores(readings.size());
    parallel_for(static_cast<int>(readings.size()), [&](int i) {
      if (i < std::ssize(mouths)) readings[i] = toward(mouths[i]);
      scores[i] = score_of(readings[i]);
    });
    for (size_t i = 0; i < readings.size(); ++i) {
      if (!is_better(scores[i])) continue;
      best = readings[i];
      best_score = scores[i];
    }
    std::vector<Score> at_nodes;
    at_nodes.reserve(nodes_.size());
    for (const std::vector<Arm>& arms : nodes_) at_nodes.push_back(node_score(arms, best));
    for (bool improved = true; std::exchange(improved, false);) {
      for (size_t l = 0; l < lines_.size(); ++l) {
        if (lines_[l].is_fixed) continue;
        Score score = best_score;
        score.add(score_round(l, best, [&](int node) { return at_nodes[node]; }), -1);
        best[l].flip();
        score.add(score_round(l, best, [&](int node) { return node_score(nodes_[node], best); }), 1);
        if (is_better(score)) {
          best_score = score;
          improved = true;
          for (const int node : lines_[l].nodes) at_nodes[node] = node_score(nodes_[node], best);
        } else {
          best[l].flip();
        }
      }
    }
    return best;
  }

  // Fixed lines have no choice.
  template <typename Wanted>
  [[nodiscard]] Reading reading_where(const Wanted& wanted) const {
    Reading turned(lines_.size());
    for (size_t l = 0; l < lines_.size(); ++l) turned[l] = lines_[l].is_fixed ? lines_[l].fall < 0 : wanted(l);
    return turned;
  }

  static bool runs_uphill(const Line& line, bool turned) { return turned ? line.fall > 0 : line.fall < 0; }
  static bool leaves(const Arm& arm, const Reading& turned) { return arm.drawn_in == turned[arm.line]; }
  static size_t leaving(const std::vector<Arm>& arms, const Reading& turned) {
    return std::ranges::count_if(arms, [&](const Arm& arm) { return leaves(arm, turned); });
  }

  static double awkwardness(const std::vector<Arm>& arms, const Reading& turned) {
    double cost = 0;
    double widest_in = 0;
    double width_out = 0;
    for (const Arm& arm : arms) {
      if (leaves(arm, turned)) {
        width_out += arm.width;
        continue;
      }
      widest_in = std::max(widest_in, arm.width);
      for (const Arm& next : arms)
        cost += leaves(next, turned) && dot(arm.outward, next.outward) > 0.25 ? kSharpTurn : 0;
    }
    return cost + (arms.size() > 2 && width_out > 0 && width_out < 0.9 * widest_in ? kShrinking : 0);
  }

  static Score node_score(const std::vector<Arm>& arms, const Reading& turned) {
    const int out = static_cast<int>(leaving(arms, turned));
    Score score;
    score.sinks = out == 0 ? 1 : 0;
    if (arms.size() == 1) return score;
    const bool is_dead = out == 0 || out == std::ssize(arms);
    score.oddities = is_dead ? static_cast<int>(kDeadEnd) : out - 1;
    score.junctions = score.junctions_if_sole_sink = is_dead ? kDeadEnd : kFork * (out - 1) + awkwardness(arms, turned);
    // A surveyed basin may end just where two rivers meet.
    if (out == 0)
      score.junctions_if_sole_sink = arms.size() == 2 && dot(arms[0].outward, arms[1].outward) > -0.8 ? 1.5 : 3.5;
    return score;
  }

  [[nodiscard]] Score line_score(size_t l, const Reading& turned) const {
    Score score;
    // Of two lines that could be turned, the shorter is.
    (turned[l] ? score.turning : score.keeping) = 1 + 0.01 * lines_[l].metres / longest_;
    score.uphill = runs_uphill(lines_[l], turned[l]) ? lines_[l].uphill_cost : 0;
    return score;
  }

  // The terms that depend on one line.
  template <typename ScoreAt>
  [[nodiscard]] Score score_round(size_t l, const Reading& turned, const ScoreAt& score_at) const {
    Score score = line_score(l, turned);
    for (const int node : lines_[l].nodes) score.add(score_at(node), 1);
    return score;
  }

  [[nodiscard]] Score score_of(const Reading& turned) const {
    Score score;
    for (size_t l = 0; l < lines_.size(); ++l) score.add(line_score(l, turned), 1);
    for (const std::vector<Arm>& arms : nodes_) score.add(node_score(arms, turned), 1);
    return score;
  }

  // The free ends; if they are many, those with the widest and longest lines.
  [[nodiscard]] std::vector<int> likely_mouths() const {
    std::vector<int> mouths;
    for (int node = 0; node < std::ssize(nodes_); ++node) {
      if (nodes_[node].size() == 1) mouths.push_back(node);
    }
    std::ranges::stable_sort(mouths, std::greater{}, [&](int node) {
      return std::pair(nodes_[node][0].width, lines_[nodes_[node][0].line].metres);
    });
    mouths.resize(std::min({mouths.size(), kMostMouthsTried, 1 + kMostLinksWalked / link_count_}));
    return mouths;
  }

  // The lines to turn for all water to take the shortest way to one mouth.
  [[nodiscard]] Reading toward(int mouth) const {
    std::vector<double> distance(nodes_.size(), HUGE_VAL);
    distance[mouth] = 0;
    using Entry = std::pair<double, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    for (front.emplace(0, mouth); !front.empty();) {
      const auto [so_far, node] = front.top();
      front.pop();
      if (so_far > distance[node]) continue;
      for (const Arm& arm : nodes_[node]) {
        if (so_far + arm.metres >= distance[arm.far_node]) continue;
        distance[arm.far_node] = so_far + arm.metres;
        front.emplace(so_far + arm.metres, arm.far_node);
      }
    }
    std::vector<double> recession(lines_.size());
    for (size_t node = 0; node < nodes_.size(); ++node) {
      for (const Arm& arm : nodes_[node]) recession[arm.line] += arm.drawn_in ? distance[node] : -distance[node];
    }
    return reading_where([&](size_t l) { return recession[l] > 1e-9 * lines_[l].metres; });
  }

  const std::vector<DrawnLine>& drawn_;
  size_t link_count_;
  std::vector<Line> lines_;
  std::vector<std::vector<Arm>> nodes_;
  double longest_ = 0;
};

std::vector<std::vector<int>> connected_links(const Network& network) {
  auto nodes = network.nodes();
  std::vector<std::vector<int>> parts;
  std::vector<bool> seen(network.links.size());
  for (int first = 0; first < std::ssize(seen); ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    std::vector<int>& part = parts.emplace_back(1, first);
    for (size_t next = 0; next < part.size(); ++next) {
      const Link& link = network.links[part[next]];
      for (const int node : {link.from, link.to}) {
        for (std::vector<int>* arms : {&nodes[node].in, &nodes[node].out}) {
          for (const int other : std::exchange(*arms, {})) {
            if (!seen[other]) part.push_back(other);
            seen[other] = true;
          }
        }
      }
    }
  }
  return parts;
}

}  // namespace

Orientation orient_network(Network& network, const std::vector<DrawnLine>& lines) {
  Orientation outcome;
  for (const std::vector<int>& links : connected_links(network)) Part(network, lines, links).orient(outcome);
  for (std::vector<int>* list : {&outcome.turned_by_heights, &outcome.turned_by_shape, &outcome.left_rising,
                                 &outcome.trunks, &outcome.dead_ends}) {
    std::ranges::sort(*list);
  }
  for (Link& link : network.links) {
    if (!std::ranges::binary_search(outcome.turned_by_heights, link.line) &&
        !std::ranges::binary_search(outcome.turned_by_shape, link.line)) {
      continue;
    }
    std::ranges::reverse(link.course);
    std::swap(link.from, link.to);
    std::swap(link.starts_line, link.ends_line);
  }
  return outcome;
}

}  // namespace flowbake
