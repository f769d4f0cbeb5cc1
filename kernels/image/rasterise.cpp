#include "kernels/image/rasterise.hpp"

namespace flowbake {
namespace {

struct Edge {
  Point top;
  Point bottom;
  double sign = 1;
  [[nodiscard]] double x_at(double y) const { return top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y); }
};

int clamped_floor(double value, int low, int high) {
  return static_cast<int>(std::floor(std::clamp<double>(value, low, high)));
}

void add_share(Plane& coverage, int x, int y, double share) {
  constexpr double kRounding = 1e-5;
  if (share < kRounding) return;
  float& cell = coverage.touch(x, y);
  cell = cell + share > 1 - kRounding ? 1 : static_cast<float>(cell + share);
}

// The area right of a piece of an edge that spans [x0, x1] and `height` within one row, as steps from cell to cell.
void add_steps(double x0, double x1, double height, std::vector<double>& steps) {
  const int count = static_cast<int>(steps.size());
  double before = 0;
  for (int x = clamped_floor(x0, 0, count); x < count; ++x) {
    const auto ramp_integral = [x](double at) {
      const double inside = std::clamp(x + 1 - at, 0.0, 1.0);
      return inside * inside / 2 + std::max(0.0, x - at);
    };
    const double share =
        x1 - x0 < 1e-7 ? std::clamp(x + 1 - x0, 0.0, 1.0) : (ramp_integral(x0) - ramp_integral(x1)) / (x1 - x0);
    steps[x] += height * (share - before);
    before = share;
    if (x >= x1) break;
  }
}

// Signed so that the outer ring counts +1 inside and holes -1.
std::vector<Edge> edges_of(const Polygon& polygon) {
  std::vector<Edge> edges;
  for (const Polyline& ring : polygon) {
    double area = 0;
    for (size_t i = 1; i + 1 < ring.size(); ++i) area += cross(ring[i] - ring[0], ring[i + 1] - ring[0]);
    const double sign = (area < 0) == (&ring == polygon.data()) ? 1 : -1;
    for (size_t i = 0; i < ring.size(); ++i) {
      const Point a = ring[i];
      const Point b = ring[(i + 1) % ring.size()];
      if (a.y != b.y) edges.push_back(a.y < b.y ? Edge{a, b, sign} : Edge{b, a, -sign});
    }
  }
  return edges;
}

}  // namespace

void rasterise_polygon(const Polygon& polygon, Plane& coverage) {
  const std::vector<Edge> edges = edges_of(polygon);
  int left = coverage.width();
  int right = 0;
  int top = coverage.height();
  int bottom = 0;
  for (const Edge& edge : edges) {
    left = std::min(left, clamped_floor(std::min(edge.top.x, edge.bottom.x), 0, coverage.width()));
    right = std::max(right, clamped_floor(std::max(edge.top.x, edge.bottom.x) + 1, 0, coverage.width()));
    top = std::min(top, clamped_floor(edge.top.y, 0, coverage.height()));
    bottom = std::max(bottom, clamped_floor(edge.bottom.y + 1, 0, coverage.height()));
  }
  if (left >= right || top >= bottom) return;
  parallel_for((bottom - 1) / kTileSide - top / kTileSide + 1, [&](int band) {
    const int first = std::max(top, (top / kTileSide + band) * kTileSide);
    const int end = std::min(bottom, (first / kTileSide + 1) * kTileSide);
    std::vector<Edge> near;
    std::ranges::copy_if(edges, std::back_inserter(near),
                         [&](const Edge& edge) { return edge.top.y < end && edge.bottom.y > first; });
    for (int y = first; y < end; ++y) {
      std::vector<double> steps(right - left);
      for (const Edge& edge : near) {
        const double y0 = std::max<double>(y, edge.top.y);
        const double y1 = std::min<double>(y + 1, edge.bottom.y);
        if (y0 >= y1) continue;
        const double x0 = edge.x_at(y0) - left;
        const double x1 = edge.x_at(y1) - left;
        add_steps(std::min(x0, x1), std::max(x0, x1), edge.sign * (y1 - y0), steps);
      }
      double inside = 0;
      for (int x = left; x < right; ++x) {
        inside += steps[x - left];
        add_share(coverage, x, y, std::abs(inside));
      }
    }
  });
}

void rasterise_line(const Polyline& line, Plane& coverage) {
  constexpr double kSolid = 0.55;
  for (size_t i = 0; i < line.size(); ++i) {
    const Point a = line[i];
    const Point b = line[std::min(i + 1, line.size() - 1)];
    const int end = clamped_floor(std::max(a.y, b.y) + 2, 0, coverage.height());
    for (int y = clamped_floor(std::min(a.y, b.y) - 1, 0, coverage.height()); y < end; ++y) {
      const auto x_at = [&](double at, double level_end) {
        return a.x + (b.x - a.x) * (a.y == b.y ? level_end : std::clamp((at - a.y) / (b.y - a.y), 0.0, 1.0));
      };
      const double x0 = x_at(y - 0.5, 0);
      const double x1 = x_at(y + 1.5, 1);
      const int right = clamped_floor(std::max(x0, x1) + 2, 0, coverage.width());
      for (int x = clamped_floor(std::min(x0, x1) - 1, 0, coverage.width()); x < right; ++x) {
        const double share = (1 - distance_to_segment({x + 0.5, y + 0.5}, a, b)) / (1 - kSolid);
        add_share(coverage, x, y, std::min(1.0, share) - coverage(x, y));
      }
    }
  }
}

}  // namespace flowbake
