#include "bake/sources/job_canvas.hpp"

#include "bake/field/error.hpp"
#include "bake/field/limits.hpp"
#include "bake/field/regrid.hpp"

namespace flowbake {
namespace {

constexpr int kFreeTexels = 512;
constexpr double kFreeMetres = 100;

Bounds read_bounds(const Setting& setting) {
  const std::vector<double> edges = setting.numbers();
  const Bounds bounds{edges[0], edges[1], edges[2], edges[3]};
  if (!(bounds.width() > 1e-9 && bounds.height() > 1e-9 && bounds.width() < 1e10 && bounds.height() < 1e10)) {
    fail("{}: {} is no usable area. Give [xmin, ymin, xmax, ymax], each maximum above its minimum.", setting.place(),
         setting.json());
  }
  return bounds;
}

}  // namespace

Canvas choose_canvas(const Setting& settings, const Canvas& extent, Log& log) {
  Canvas canvas = extent;
  canvas.wrap = settings["wrap"].flag();
  if (settings["bounds"]) canvas.bounds = read_bounds(settings["bounds"]);
  const std::vector<double> size = settings["size"].numbers();
  if (size.size() == 1) return with_longer_side(canvas, static_cast<int>(size[0]));
  Point texels = size.empty() ? Point{canvas.bounds.width() / extent.bounds.width() * extent.width,
                                      canvas.bounds.height() / extent.bounds.height() * extent.height}
                              : Point{size[0], size[1]};
  if (const double longer = std::max(texels.x, texels.y); longer > limits::kTextureSide + 0.5) {
    texels = texels * (limits::kTextureSide / longer);
    log.note(fmt::format("the canvas is cut down to {} texels, the largest texture size", limits::kTextureSide));
  }
  canvas.width = std::max(1, static_cast<int>(std::lround(texels.x)));
  canvas.height = std::max(1, static_cast<int>(std::lround(texels.y)));
  return canvas;
}

Canvas choose_free_canvas(const Setting& settings, Canvas suggested, Log& log) {
  const bool has_size = suggested.width > 0;
  if (settings["bounds"]) {
    suggested.bounds = read_bounds(settings["bounds"]);
  } else {
    std::vector<double> shape = settings["size"].numbers();
    if (shape.size() != 2) shape = {1, 1};
    const double longer = std::max(shape[0], shape[1]);
    if (!has_size) suggested.bounds = {0, 0, kFreeMetres * shape[0] / longer, kFreeMetres * shape[1] / longer};
    log.note(
        fmt::format("no source has a place on the map, so the canvas spans [0, 0, {:g}, {:g}] metres; set "
                    "canvas.bounds to change that",
                    suggested.bounds.xmax, suggested.bounds.ymax));
  }
  return choose_canvas(settings, has_size ? suggested : with_longer_side(suggested, kFreeTexels), log);
}

}  // namespace flowbake
