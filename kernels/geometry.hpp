#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace flowbake {

struct Point {
  double x = 0;
  double y = 0;
  friend bool operator==(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }
inline Point unit(Point a) { return a == Point{} ? a : a * (1 / length(a)); }

/// Where the segment from a to b comes nearest to p: 0 at a, 1 at b.
inline double nearest_fraction(Point p, Point a, Point b) {
  return a == b ? 0 : std::clamp(dot(p - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
}

inline double distance_to_segment(Point p, Point a, Point b) {
  return length(p - a - (b - a) * nearest_fraction(p, a, b));
}

using Polyline = std::vector<Point>;

/// An outer ring, then its holes. Rings close themselves and may turn either way.
using Polygon = std::vector<Polyline>;

/// The size of a cell on the ground, in metres.
struct Spacing {
  double x = 1;
  double y = 1;
  [[nodiscard]] double area() const { return x * y; }
  [[nodiscard]] double finest() const { return std::min(x, y); }
  [[nodiscard]] double coarsest() const { return std::max(x, y); }
};

}  // namespace flowbake
