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

void add_mesh(MeshOutline cut, const Canvas& canvas, Plane& coverage) {
  for (Polygon& area : cut.areas) {
    for (Polyline& ring : area) ring = in_cells(std::move(ring), canvas);
    rasterise_polygon(area, coverage);
  }
  for (const Polyline& wall : cut.walls) rasterise_line(in_cells(wall, canvas), coverage);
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
  std::ranges::move(other.meshes, std::back_inserter(meshes));
}

Bounds bounds_of(const Shape& shape, Spacing metres_per_unit) {
  Bounds box{INFINITY, INFINITY, -INFINITY, -INFINITY};
  const auto include = [&](const Polyline& points) {
    for (const Point p : points) {
      box = {std::min(box.xmin, p.x), std::min(box.ymin, p.y), std::max(box.xmax, p.x), std::max(box.ymax, p.y)};
    }
  };
  for (const Circle& circle : shape.circles) {
    const Point radius{circle.radius / metres_per_unit.x, circle.radius / metres_per_unit.y};
    include({circle.centre - radius, circle.centre + radius});
  }
  for (const Polyline& line : shape.lines) include(line);
  for (const Polygon& polygon : shape.polygons) include(polygon.front());
  for (const MaskImage& image : shape.images) {
    const Bounds& edges = image.canvas.bounds;
    include({{edges.xmin, edges.ymin}, {edges.xmax, edges.ymax}});
  }
  for (const Mesh& mesh : shape.meshes) {
    for (const auto& face : mesh) {
      for (const MeshCorner& corner : face) include({corner.place});
    }
  }
  return box.xmin <= box.xmax ? box : Bounds{};
}

Plane coverage_of(const Shape& shape, const Canvas& canvas, const WaterLevel& water_level) {
  Plane coverage(canvas.width, canvas.height);
  for (const Polygon& polygon : polygons_in_cells(shape, canvas)) rasterise_polygon(polygon, coverage);
  for (const Polyline& line : shape.lines) rasterise_line(in_cells(line, canvas), coverage);
  for (const MaskImage& image : shape.images) add_image(image, canvas, coverage);
  for (const Mesh& mesh : shape.meshes) add_mesh(outline_of(mesh, water_level), canvas, coverage);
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
