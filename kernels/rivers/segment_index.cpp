#include "kernels/rivers/segment_index.hpp"

#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

constexpr size_t kRunSegments = 8;
constexpr size_t kLeafRuns = 4;
constexpr double kRounding = 1e-9;  // so that a crossing on a station is missed by neither of its segments

Point lower(Point a, Point b) { return {std::min(a.x, b.x), std::min(a.y, b.y)}; }
Point upper(Point a, Point b) { return {std::max(a.x, b.x), std::max(a.y, b.y)}; }

}  // namespace

bool SegmentIndex::Box::meets(const Box& other) const {
  return low.x <= other.high.x && low.y <= other.high.y && high.x >= other.low.x && high.y >= other.low.y;
}

SegmentIndex::Box SegmentIndex::Box::joined(const Box& other) const {
  return {lower(low, other.low), upper(high, other.high)};
}

SegmentIndex::Box SegmentIndex::box_of(const Segment& segment, double margin) {
  const Point beyond{margin, margin};
  return {lower(segment.from, segment.to) - beyond, upper(segment.from, segment.to) + beyond};
}

SegmentIndex::SegmentIndex(std::vector<Segment> segments) : segments_(std::move(segments)) {
  for (size_t i = 0; i < segments_.size(); ++i) {
    const Box box = box_of(segments_[i], segments_[i].margin);
    if (i == 0 || segments_[i].from != segments_[i - 1].to || i - runs_.back().begin == kRunSegments) {
      runs_.push_back({i, i, box});
    }
    runs_.back().end = i + 1;
    runs_.back().box = runs_.back().box.joined(box);
  }
  if (!runs_.empty()) build(0, 0, runs_.size());
}

void SegmentIndex::build(size_t node, size_t begin, size_t end) {
  Box box = runs_[begin].box;
  for (size_t i = begin + 1; i < end; ++i) box = box.joined(runs_[i].box);
  boxes_.resize(std::max(boxes_.size(), node + 1));
  boxes_[node] = box;
  if (end - begin <= kLeafRuns) return;
  const Point size = box.high - box.low;
  const auto axis = size.x > size.y ? &Point::x : &Point::y;
  const size_t middle = (begin + end) / 2;
  Run* const all = runs_.data();
  std::ranges::nth_element(all + begin, all + middle, all + end, {},
                           [&](const Run& run) { return (run.box.low + run.box.high).*axis; });
  build(2 * node + 1, begin, middle);
  build(2 * node + 2, middle, end);
}

void SegmentIndex::search(size_t node, size_t begin, size_t end, const Box& wanted, std::vector<size_t>& found) const {
  if (!boxes_[node].meets(wanted)) return;
  if (end - begin > kLeafRuns) {
    search(2 * node + 1, begin, (begin + end) / 2, wanted, found);
    search(2 * node + 2, (begin + end) / 2, end, wanted, found);
    return;
  }
  for (size_t r = begin; r < end; ++r) {
    if (!runs_[r].box.meets(wanted)) continue;
    for (size_t i = runs_[r].begin; i < runs_[r].end; ++i) {
      if (box_of(segments_[i], segments_[i].margin).meets(wanted)) found.push_back(i);
    }
  }
}

std::vector<SegmentIndex::Segment> SegmentIndex::near(Point place, double reach) const {
  std::vector<size_t> numbers;
  if (!runs_.empty()) search(0, 0, runs_.size(), box_of({0, 0, place, place}, reach), numbers);
  std::ranges::sort(numbers);
  std::vector<Segment> found;
  found.reserve(numbers.size());
  for (const size_t i : numbers) found.push_back(segments_[i]);
  return found;
}

std::vector<SegmentIndex::Crossing> SegmentIndex::crossings() const {
  const auto bare_box = [](const Segment& segment) {
    return box_of(segment, 2 * kRounding * length(segment.to - segment.from));
  };
  std::vector<std::vector<Crossing>> by_run(runs_.size());
  parallel_blocks(0, runs_.size(), [&](size_t begin, size_t end) {
    std::vector<size_t> others;
    for (size_t r = begin; r < end; ++r) {
      const Run& run = runs_[r];
      Box box = bare_box(segments_[run.begin]);
      for (size_t i = run.begin + 1; i < run.end; ++i) box = box.joined(bare_box(segments_[i]));
      others.clear();
      search(0, 0, runs_.size(), box, others);
      for (const size_t other : others) {
        const Segment& second = segments_[other];
        if (other <= run.begin || !bare_box(second).meets(box)) continue;
        for (size_t i = run.begin; i < std::min(run.end, other); ++i) {
          const Segment& first = segments_[i];
          if (first.line == second.line && first.number + 1 == second.number) continue;
          const auto along = crossing_of(first.from, first.to, second.from, second.to);
          if (along) by_run[r].push_back({&first, &second, *along});
        }
      }
    }
  });
  std::vector<Crossing> all;
  for (const std::vector<Crossing>& some : by_run) all.insert(all.end(), some.begin(), some.end());
  std::ranges::sort(all, {}, [](const Crossing& crossing) { return std::pair(crossing.first, crossing.second); });
  return all;
}

std::optional<std::pair<double, double>> crossing_of(Point a, Point b, Point c, Point d) {
  constexpr double kLeastSine = 0.02;
  const double sine = cross(b - a, d - c);
  if (sine * sine <= kLeastSine * kLeastSine * dot(b - a, b - a) * dot(d - c, d - c)) return std::nullopt;
  const double first = cross(c - a, d - c) / sine;
  const double second = cross(c - a, b - a) / sine;
  if (std::min(first, second) < -kRounding || std::max(first, second) > 1 + kRounding) return std::nullopt;
  return std::pair(std::clamp(first, 0.0, 1.0), std::clamp(second, 0.0, 1.0));
}

}  // namespace flowbake
