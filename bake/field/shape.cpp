#include "bake/field/shape.hpp"

#include <numbers>

#include "bake/field/regrid.hpp"
#include "kernels/image/rasterise.hpp"
#include "kernels/portable_math.hpp"

namespace flowbake {
namespace {

Polyline in_cells(Polyline line, const Canvas& canvas) {
  for (Point& point : line) point = canvas.to_cells(point);
  return line;
}

Polyline outline(const Circle& circle, const Canvas& canvas) {
  const Point radius{circle.radius / canvas.spacing().x, circle.radius / canvas.spacing().y};
  // A multiple of four keeps the grid's symmetry.
  const int corners = 4 * static_cast<int>(std::clamp(4 * std::sqrt(std::max(radius.x, radius.y)), 8.0, 256.0));
  Polyline ring;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    ring.push_back(canvas.to_cells(circle.centre) +
                   Point{radius.x * portable::cos(angle), radius.y * portable::sin(angle)});
  }
  return ring;
}

std::vector<Polygon> polygons_in_cells(const Shape& shape, const Canvas& canvas) {
  std::vector<Polygon> polygons = shape.polygons;
  for (Polygon& polygon : polygons) {
    for (Polyline& ring : polygon) ring = in_cells(std::move(ring), canvas);
  }
  for (const Circle& circle : shape.circles) polygons.push_back({outline(circle, canvas)});
  return polygons;
}

void add_image(const MaskImage& image, const Canvas& canvas, Plane& coverage) {
  const Grid<float> shares = regrid(image.coverage, image.canvas, canvas);
  parallel_for(coverage.tile_count(), [&](int t) {
    coverage.for_each_cell(t, [&](int x, int y, int i) {
      if (shares(x, y) > 0) coverage.touch(t)[i] = std::min(1.0F, coverage.view(t)[i] + shares(x, y));
    });
  });
}

std::vector<Cell> cells_above(const Plane& coverage, float share) {
  std::vector<Cell> cells;
  for (int y = 0; y < coverage.height(); ++y) {
    for (int left = 0; left < coverage.width(); left += kTileSide) {
      if (!coverage.tile(coverage.tile_at(left, y))) continue;
      for (int x = left; x < left + kTileSide; ++x) {
        if (coverage(x, y) > share) cells.push_back({x, y});
      }
    }
  }
  return cells;
}

}  // namespace

void Shape::add(Shape other) {
  std::ranges::move(other.circles, std::back_inserter(circles));
  std::ranges::move(other.lines, std::back_inserter(lines));
  std::ranges::move(other.polygons, std::back_inserter(polygons));
  std::ranges::move(other.images, std::back_inserter(images));
}

Plane coverage_of(const Shape& shape, const Canvas& canvas) {
  Plane coverage(canvas.width, canvas.height);
  for (const Polygon& polygon : polygons_in_cells(shape, canvas)) rasterise_polygon(polygon, coverage);
  for (const Polyline& line : shape.lines) rasterise_line(in_cells(line, canvas), coverage);
  for (const MaskImage& image : shape.images) add_image(image, canvas, coverage);
  return coverage;
}

std::vector<Cell> select_cells(const Shape& shape, const Canvas& canvas) {
  Plane coverage = coverage_of(shape, canvas);
  if (auto cells = cells_above(coverage, 0.499F); !cells.empty()) return cells;
  for (Polygon& polygon : polygons_in_cells(shape, canvas)) {
    polygon[0].push_back(polygon[0][0]);
    rasterise_line(polygon[0], coverage);
  }
  auto cells = cells_above(coverage, 0.499F);
  return cells.empty() ? cells_above(coverage, 0) : cells;
}

}  // namespace flowbake
