#include "kernels/rivers/overlaps.hpp"

#include <tuple>
#include <utility>

#include "kernels/parallel.hpp"
#include "kernels/rivers/crossings.hpp"
#include "kernels/rivers/segment_index.hpp"

namespace flowbake {
namespace {

constexpr double kNearInWidths = 0.5;    // its middle lies in the other's water
constexpr double kNearInLengths = 0.05;  // or a very short line would lie on every line that it touches
constexpr double kRetracedShare = 0.1;   // of that nearness, so that a tight meander stays
constexpr double kParallelCosine = 0.9;
constexpr double kShortestInWidths = 6;  // lines that meet at a slant share a shorter stretch
constexpr int kStretchesASearch = 16;

// A part of one span of a line.
struct Stretch {
  size_t span = 0;
  double from = 0;
  double to = 0;
  double metres = 0;
  bool covered = false;
};

class Trimmer {
 public:
  Trimmer(const std::vector<DrawnLine>& lines, double finest_step)
      : lines_(lines), index_(SegmentIndex::of(lines)), finest_step_(finest_step) {
    for (int l = 0; l < std::ssize(lines); ++l) {
      // Rounded, so that the first of two copies stays, whichever way they were summed.
      const auto rounded = [](double value) { return static_cast<float>(value); };
      const DrawnLine& line = lines[l];
      ranks_.emplace_back(rounded(mean_of(line.course, &Station::width)), line.discharge.value_or(0),
                          rounded(length(line.course)), -l);
    }
  }

  // A line in stretches, marked where it lies on a larger one for long enough.
  [[nodiscard]] std::vector<Stretch> stretches_of(int l) const {
    const Course& course = lines_[l].course;
    const double width = lines_[l].likely_width;
    const double tolerance = std::min(kNearInWidths * width, kNearInLengths * length(course));
    std::vector<Stretch> stretches;
    for (size_t s = 0; s + 1 < course.size(); ++s) {
      const Point span = course[s + 1].at - course[s].at;
      const double count = std::ceil(length(span) / std::max(finest_step_, 2 * tolerance));
      std::vector<SegmentIndex::Segment> others;
      for (int i = 0; i < count; ++i) {
        if (i % kStretchesASearch == 0) {
          const double half = std::min<double>(kStretchesASearch, count - i) / 2;
          others = alongside(course[s].at + span * ((i + half) / count), unit(span),
                             length(span) * half / count + tolerance);
        }
        const Station middle = between(course[s], course[s + 1], (i + 0.5) / count);
        const bool covered = std::ranges::any_of(
            others, [&](const auto& other) { return covers(other, l, s, middle, unit(span), tolerance); });
        stretches.push_back({s, i / count, (i + 1) / count, length(span) / count, covered});
      }
    }
    const double long_run = std::min(kShortestInWidths * width, 0.8 * length(course));
    flip_short_runs(stretches, true, long_run);
    flip_short_runs(stretches, false, std::min(width, 0.2 * length(course)));
    return stretches;
  }

 private:
  [[nodiscard]] std::vector<SegmentIndex::Segment> alongside(Point place, Point heading, double reach) const {
    std::vector<SegmentIndex::Segment> found = index_.near(place, reach);
    std::erase_if(found, [&](const SegmentIndex::Segment& other) {
      return !(std::abs(dot(heading, unit(other.to - other.from))) > kParallelCosine) ||
             distance_to_segment(place, other.from, other.to) > reach;
    });
    return found;
  }

  [[nodiscard]] bool covers(const SegmentIndex::Segment& other, int l, size_t span, const Station& here, Point heading,
                            double tolerance) const {
    const bool doubles_back = other.line == l && std::cmp_less(other.number, span) &&
                              dot(heading, other.to - other.from) < 0 &&
                              distance_to_segment(here.at, other.from, other.to) < kRetracedShare * tolerance;
    if (ranks_[other.line] <= ranks_[l] && !doubles_back) return false;
    const Course& course = lines_[other.line].course;
    const double t = nearest_fraction(here.at, other.from, other.to);
    const bool past_end = (t == 0 && other.number == 0) || (t == 1 && other.number + 2 == std::ssize(course));
    const Station there = between(course[other.number], course[other.number + 1], t);
    const double width = std::min(lines_[l].width_at(here), lines_[other.line].width_at(there));
    return !past_end && length(there.at - here.at) <= std::min(tolerance, kNearInWidths * width) &&
           lines_[l].storey == lines_[other.line].storey && !levels_differ(here.level, there.level, width);
  }

  static void flip_short_runs(std::vector<Stretch>& stretches, bool covered, double shortest) {
    for (auto first = stretches.begin(), end = first; first != stretches.end(); first = end) {
      double metres = 0;
      for (; end != stretches.end() && end->covered == first->covered; ++end) metres += end->metres;
      if (first->covered != covered || metres >= shortest) continue;
      std::for_each(first, end, [&](Stretch& stretch) { stretch.covered = !covered; });
    }
  }

  const std::vector<DrawnLine>& lines_;
  SegmentIndex index_;
  double finest_step_;
  std::vector<std::tuple<float, double, float, int>> ranks_;
};

std::vector<Course> uncovered_pieces(const Course& course, const std::vector<Stretch>& stretches) {
  std::vector<Course> pieces;
  for (size_t i = 0; i < stretches.size(); ++i) {
    const Stretch& stretch = stretches[i];
    if (stretch.covered) continue;
    const auto at = [&](double t) { return between(course[stretch.span], course[stretch.span + 1], t); };
    if (i == 0 || stretches[i - 1].covered) pieces.push_back({at(stretch.from)});
    if (stretch.to == 1 || stretches[i + 1].covered) pieces.back().push_back(at(stretch.to));
  }
  return pieces;
}

}  // namespace

Overlaps remove_overlaps(std::vector<DrawnLine>& lines, double finest_step) {
  const Trimmer trimmer(lines, finest_step);
  std::vector<std::vector<Stretch>> marked(lines.size());
  parallel_for(static_cast<int>(lines.size()), [&](int l) { marked[l] = trimmer.stretches_of(l); });
  Overlaps overlaps;
  std::vector<DrawnLine> kept;
  for (int l = 0; l < std::ssize(lines); ++l) {
    const std::vector<Stretch>& stretches = marked[l];
    if (std::ranges::none_of(stretches, &Stretch::covered)) {
      kept.push_back(lines[l]);
      continue;
    }
    std::vector<Course> pieces = uncovered_pieces(lines[l].course, stretches);
    (pieces.empty() ? overlaps.whole : overlaps.partial).push_back(lines[l].number);
    for (Course& piece : pieces) kept.emplace_back(lines[l]).course = std::move(piece);
  }
  lines = std::move(kept);
  return overlaps;
}

}  // namespace flowbake
