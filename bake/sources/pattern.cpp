#include "bake/field/wrap.hpp"
#include "bake/job/pattern_spec.hpp"
#include "bake/read/shape.hpp"
#include "bake/sources/source.hpp"
#include "kernels/flow/patterns.hpp"

#include <fmt/core.h>

namespace flowbake {
namespace {

double read_size(const Keyed<double>& size, const Canvas& canvas, Log& log) {
  const double metres = size.value_or(std::min(canvas.size_in_metres().x, canvas.size_in_metres().y) / 4);
  if (const double least = 2 * canvas.spacing().coarsest(); size && metres < least) {
    log.warn(fmt::format(
        "{}: {:g} m is less than two texels, too small to show. Use at least {:.3g}, or a larger canvas.size.",
        size.place, metres, least));
  }
  return metres;
}

Water open_water(const PatternSpec& settings, const Canvas& canvas, Log& log) {
  const PatternGrid grid{canvas.width, canvas.height, canvas.spacing()};
  const double speed = settings.speed.value_or(1);
  if (settings.kind == PatternKind::kUniform) return uniform_flow(grid, settings.velocity.value_or(Point{1, 0}));
  if (settings.kind == PatternKind::kCurl) {
    const auto seed = static_cast<uint32_t>(settings.seed.value_or(0));
    return curl_flow(grid, read_size(settings.scale, canvas, log), speed, seed);
  }
  const Point centre = canvas.to_cells(settings.center.value_or(canvas.bounds.centre()));
  return vortex_flow(grid, {centre, read_size(settings.radius, canvas, log), speed, canvas.wrap});
}

class Pattern : public Source {
 public:
  explicit Pattern(PatternSpec settings) : settings_(std::move(settings)) {}

  [[nodiscard]] SourceFacts facts() const override {
    return {.has_place = false, .has_banks = settings_.banks.has_value(), .wraps = true};
  }

  Water flow(const Scene& scene) override {
    scene.log.stage("pattern");
    const Canvas& canvas = scene.canvas;
    Water water = open_water(settings_, canvas, scene.log);
    const Keyed<ShapeSpec>& banks = settings_.banks;
    if (!banks) return water;
    const Plane inside = wrapped_coverage_of(read_shape(*banks, canvas, scene.log), canvas);
    if (!hold_within_banks(water, inside, canvas.spacing(), edges_of(canvas))) {
      scene.log.warn(fmt::format(
          "{}: the flow along the banks did not converge, so some water may cross them. Smooth the shape, or change "
          "canvas.size.",
          banks.place));
    }
    return water;
  }

 private:
  PatternSpec settings_;
};

}  // namespace

std::unique_ptr<Source> open_source(const PatternSpec& settings, const Space* /*space*/, Log& /*log*/) {
  return std::make_unique<Pattern>(settings);
}

}  // namespace flowbake
