// A tree of boxes over the segments of many lines, so that a search costs the logarithm of their number.
#pragma once

#include "kernels/rivers/network.hpp"

namespace flowbake {

class SegmentIndex {
 public:
  struct Segment {
    int line = 0;
    int number = 0;  // of its first station
    Point from;
    Point to;
    double margin = 0;  // how far it reaches to each side
  };

  struct Crossing {
    const Segment* first = nullptr;  // in the index
    const Segment* second = nullptr;
    std::pair<double, double> along;  // each of them, from 0 to 1
  };

  explicit SegmentIndex(std::vector<Segment> segments);

  /// Of drawn lines or links, each reaching to its banks.
  template <typename Line>
  static SegmentIndex of(const std::vector<Line>& lines) {
    std::vector<Segment> segments;
    for (int l = 0; l < std::ssize(lines); ++l) {
      const Course& course = lines[l].course;
      for (int s = 0; s + 1 < std::ssize(course); ++s) {
        const double margin = std::max(width_at(lines[l], course[s]), width_at(lines[l], course[s + 1])) / 2;
        segments.push_back({l, s, course[s].at, course[s + 1].at, margin});
      }
    }
    return SegmentIndex(std::move(segments));
  }

  /// At least the segments whose margins come within `reach` of a place, in the order that they were given.
  [[nodiscard]] std::vector<Segment> near(Point place, double reach) const;

  /// Each pair that crosses, once and in that order. Neighbours on a line do not count.
  [[nodiscard]] std::vector<Crossing> crossings() const;

 private:
  struct Box {
    Point low;
    Point high;
    [[nodiscard]] bool meets(const Box& other) const;
    [[nodiscard]] Box joined(const Box& other) const;
  };
  // A few segments that follow each other. They lie together already, so the tree need not sort them.
  struct Run {
    size_t begin = 0;
    size_t end = 0;
    Box box;
  };

  static double width_at(const DrawnLine& line, const Station& station) { return line.width_at(station); }
  static double width_at(const Link& /*link*/, const Station& station) { return station.width; }
  static Box box_of(const Segment& segment, double margin);
  void build(size_t node, size_t begin, size_t end);
  void search(size_t node, size_t begin, size_t end, const Box& wanted, std::vector<size_t>& found) const;

  std::vector<Segment> segments_;
  std::vector<Run> runs_;
  std::vector<Box> boxes_;  // the halves of box i are 2i + 1 and 2i + 2
};

/// How far along each of two segments they cross, from 0 to 1. Those that are all but parallel do not.
std::optional<std::pair<double, double>> crossing_of(Point a, Point b, Point c, Point d);

}  // namespace flowbake
