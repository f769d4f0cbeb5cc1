#include "bake/sources/job_canvas.hpp"

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/field/regrid.hpp"
#include "bake/mesh/uv_layout.hpp"
#include "bake/read/vector/canvas_mesh.hpp"

#include <fmt/ranges.h>

namespace flowbake {
namespace {

constexpr int kFreeTexels = 512;
constexpr double kFreeMetres = 100;

Bounds read_bounds(const Keyed<std::array<double, 4>>& setting) {
  const auto& edges = *setting;
  const Bounds bounds{edges[0], edges[1], edges[2], edges[3]};
  if (!(bounds.width() > 1e-9 && bounds.height() > 1e-9 && bounds.width() < 1e10 && bounds.height() < 1e10)) {
    fail("{}: [{}] is no usable area. Give [xmin, ymin, xmax, ymax], each maximum above its minimum.", setting.place,
         fmt::join(edges, ", "));
  }
  return bounds;
}

/// The box round the mesh, with room for the blur to see past its edge.
Bounds bounds_round(const Surface& surface) {
  constexpr double kMargin = 0.01;
  Bounds box{INFINITY, INFINITY, -INFINITY, -INFINITY};
  for (const SurfaceVertex& vertex : surface.vertices) {
    const Point3 at = vertex.place;
    box = {std::min(box.xmin, at.x), std::min(box.ymin, at.y), std::max(box.xmax, at.x), std::max(box.ymax, at.y)};
  }
  const double margin = kMargin * std::max(box.width(), box.height());
  const Point low = surface.to_map({box.xmin - margin, box.ymin - margin});
  const Point high = surface.to_map({box.xmax + margin, box.ymax + margin});
  return {low.x, low.y, high.x, high.y};
}

/// Where the flow for a mesh is solved: seen from above, in cells about as large as the texture's are on the mesh.
Canvas canvas_for_mesh(const CanvasSpec& settings, const Space& space, Log& log) {
  constexpr double kFewestCells = 64;
  constexpr int kUsualCells = 1024;
  constexpr int kMostCells = 4096;  // unless the texture has more
  const MeshSpec& mesh = *settings.mesh;
  const Surface surface = read_canvas_mesh(mesh, space, log);
  const Canvas area{1, 1, settings.bounds ? read_bounds(settings.bounds) : bounds_round(surface), space};
  if (*mesh.in_vertices) return with_longer_side(area, kUsualCells);
  check_uvs(surface, *mesh.uv_set);
  const Point metres = metres_per_uv(surface);
  const auto [width, height] = uv_texture_size(settings.size, metres);
  const double cell = std::sqrt(metres.x / width * metres.y / height);
  const double cells = std::max(area.size_in_metres().x, area.size_in_metres().y) / cell;
  return with_longer_side(
      area, static_cast<int>(std::clamp<double>(cells, kFewestCells, std::max({kMostCells, width, height}))));
}

Canvas fit_canvas(const CanvasSpec& settings, const Canvas& extent, TileCount tiles, Log& log) {
  Canvas canvas = extent;
  canvas.wrap = *settings.wrap;
  if (settings.bounds) canvas.bounds = read_bounds(settings.bounds);
  const std::vector<int> size = settings.size.value_or(std::vector<int>{});
  if (size.size() == 1) return with_longer_side(canvas, size[0]);
  Point texels = size.empty() ? Point{canvas.bounds.width() / extent.bounds.width() * extent.width,
                                      canvas.bounds.height() / extent.bounds.height() * extent.height}
                              : Point{1.0 * size[0], 1.0 * size[1]};
  const auto fits = [](double side, int count) {
    const int64_t whole = std::llround(std::min(side, 2.0 * limits::kWorldSide));
    return whole <= std::min(limits::kWorldSide, count * limits::kTextureSide) && whole % count == 0;
  };
  const bool is_world = !size.empty() || (fits(texels.x, tiles[0]) && fits(texels.y, tiles[1]));
  if (const double longer = std::max(texels.x, texels.y); !is_world && longer > limits::kTextureSide + 0.5) {
    texels = texels * (limits::kTextureSide / longer);
    log.note(fmt::format("the canvas is cut down to {} texels, the largest texture size", limits::kTextureSide));
  }
  canvas.width = std::max(1, static_cast<int>(std::lround(texels.x)));
  canvas.height = std::max(1, static_cast<int>(std::lround(texels.y)));
  return canvas;
}

}  // namespace

Canvas choose_canvas(const CanvasSpec& settings, const Canvas& extent, TileCount tiles, Log& log) {
  if (!settings.mesh) return fit_canvas(settings, extent, tiles, log);
  const Canvas planar = canvas_for_mesh(settings, extent.space, log);
  return *settings.mesh->in_vertices ? fit_canvas(settings, planar, tiles, log) : planar;
}

Canvas choose_free_canvas(const CanvasSpec& settings, Canvas suggested, TileCount tiles, Log& log) {
  if (settings.mesh) return choose_canvas(settings, suggested, tiles, log);
  const bool has_size = suggested.width > 0;
  if (settings.bounds) {
    suggested.bounds = read_bounds(settings.bounds);
  } else {
    std::vector<int> shape = settings.size.value_or(std::vector<int>{});
    if (shape.size() != 2) shape = {1, 1};
    const double longer = std::max(shape[0], shape[1]);
    if (!has_size) suggested.bounds = {0, 0, kFreeMetres * shape[0] / longer, kFreeMetres * shape[1] / longer};
    log.note(
        fmt::format("no source has a place on the map, so the canvas spans [0, 0, {:g}, {:g}] metres; set "
                    "canvas.bounds to change that",
                    suggested.bounds.xmax, suggested.bounds.ymax));
  }
  return choose_canvas(settings, has_size ? suggested : with_longer_side(suggested, kFreeTexels), tiles, log);
}

}  // namespace flowbake
