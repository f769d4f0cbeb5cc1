#include "bake/field/finish.hpp"

#include <mutex>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/field/freshness.hpp"
#include "kernels/image/confined_filter.hpp"
#include "kernels/image/distance.hpp"
#include "kernels/image/histogram.hpp"
#include "kernels/image/periodic.hpp"

namespace flowbake {
namespace {

constexpr float kStill = 1e-5F;  // m/s
constexpr double kBankDistanceTexels = 64;

Point in_texels(Length length, Spacing spacing, const char* key) {
  const Point texels =
      length.in_metres ? Point{length.value / spacing.x, length.value / spacing.y} : Point{length.value, length.value};
  if (std::max(texels.x, texels.y) > limits::kFinishTexels) {
    fail("finish.{}: {:.0f} texels is past the limit of {}. Lower it, or bake a smaller canvas.size.", key,
         std::max(texels.x, texels.y), limits::kFinishTexels);
  }
  return texels;
}

// Calls measure(tile, histogram) for each wet tile.
template <typename Measure>
Histogram survey(const Plane& wet, const Measure& measure) {
  Histogram all;
  std::mutex mutex;
  parallel_for(wet.tile_rows(), [&](int row) {
    Histogram part;
    for (int t = row * wet.tile_columns(); t < (row + 1) * wet.tile_columns(); ++t) {
      if (wet.tile(t)) measure(t, part);
    }
    const std::scoped_lock lock(mutex);
    all.add(part);
  });
  return all;
}

Histogram survey_speed(const Water& water) {
  return survey(water.wet, [&](int t, Histogram& speeds) {
    const float* wet = water.wet.view(t);
    const float* east = water.east.view(t);
    const float* north = water.north.view(t);
    for (int i = 0; i < kTileCells; ++i) {
      if (wet[i] > 0) speeds.add(std::sqrt(east[i] * east[i] + north[i] * north[i]));
    }
  });
}

Histogram survey_shear(const Water& water, Spacing spacing) {
  return survey(water.wet, [&](int t, Histogram& shears) {
    const float* wet = water.wet.view(t);
    const float* east = water.east.view(t);
    const float* north = water.north.view(t);
    const auto squared_change = [&](int a, int b, double step) {
      const Point change{(east[b] - east[a]) / step, (north[b] - north[a]) / step};
      return wet[b] > 0.5F ? dot(change, change) : 0;
    };
    for (int y = 0; y + 1 < kTileSide; y += 2) {
      for (int i = y * kTileSide; i + 1 < (y + 1) * kTileSide; i += 2) {
        if (wet[i] <= 0.5F) continue;
        const double squared = squared_change(i, i + 1, spacing.x) + squared_change(i, i + kTileSide, spacing.y);
        shears.add(std::max(1e-9F, static_cast<float>(std::sqrt(squared))));
      }
    }
  });
}

// A little above nearly all moving water. Wide slow lakes are left out, or they would clip the rivers.
double choose_max_speed(const Histogram& speeds) {
  const float moving = 0.1F * speeds.percentile(0.995);
  return std::min(speeds.maximum(), 1.15F * speeds.percentile(0.99, moving));
}

// Metres from the bank itself, which lies part of the way through the cells at the water's edge.
Plane distance_to_bank(const Plane& wet, Spacing spacing, bool dry_border) {
  Plane distance = distance_to_dry(wet, spacing, dry_border);
  const auto cell = static_cast<float>(spacing.finest());
  distance.for_each_tile([&](int t) {
    float* metres = distance.tile(t);
    const float* share = wet.tile(t);
    for (int i = 0; i < kTileCells; ++i) metres[i] = std::max(0.0F, metres[i] - cell) + 0.5F * cell * share[i];
  });
  return distance;
}

// The fade narrows to the middle of a stream that is too thin for it, so that the stream keeps moving.
void fade_at_banks(Water& water, const Plane& bank_distance, double width, const Canvas& canvas) {
  const Point reach{std::ceil(width / canvas.spacing().x), std::ceil(width / canvas.spacing().y)};
  const Plane middle =
      across_edges(canvas.wrap, reach, bank_distance, water.wet, [&](const Plane& values, const Plane& wet) {
        return maximum_within_water(values, wet, static_cast<int>(reach.x), static_cast<int>(reach.y));
      });
  water.wet.for_each_tile([&](int t) {
    const float* distance = bank_distance.view(t);
    const float* deepest = middle.view(t);
    float* east = water.east.touch(t);
    float* north = water.north.touch(t);
    const auto widest = static_cast<float>(width);
    for (int i = 0; i < kTileCells; ++i) {
      const float inward = std::min(1.0F, distance[i] / std::max(1e-20F, std::min(widest, deepest[i])));
      east[i] *= inward * (2 - inward);
      north[i] *= inward * (2 - inward);
    }
  });
}

void blur_flow(FlowField& field, Length length) {
  const Point sigma = in_texels(length, field.canvas.spacing(), "blur");
  if (sigma.x == 0) return;
  Water& water = field.water;
  const auto blur = [&](const Plane& values, const Plane& wet) { return blur_within_water(values, wet, sigma); };
  water.east = across_edges(field.canvas.wrap, sigma * 4, water.east, water.wet, blur);
  water.north = across_edges(field.canvas.wrap, sigma * 4, water.north, water.wet, blur);
}

Pace pace_of(const FlowField& blurred, const FinishSettings& settings) {
  const Histogram speeds = survey_speed(blurred.water);
  const bool moves = speeds.maximum() > kStill;
  return {settings.max_speed.value_or(moves ? choose_max_speed(speeds) : 1),
          survey_shear(blurred.water, blurred.canvas.spacing()).percentile(0.9), moves};
}

}  // namespace

Pace measure(FlowField field, const FinishSettings& settings) {
  blur_flow(field, settings.blur);
  return pace_of(field, settings);
}

FinishedField finish(FlowField field, const FinishSettings& settings, std::optional<Pace> shared) {
  const Spacing spacing = field.canvas.spacing();
  const Point fade_texels = in_texels(settings.edge_fade, spacing, "edge_fade");
  const double fade_width = std::min(fade_texels.x * spacing.x, fade_texels.y * spacing.y);
  Water& water = field.water;
  const bool wrap = field.canvas.wrap;
  blur_flow(field, settings.blur);

  FinishedField finished;
  const Pace pace = shared ? *shared : pace_of(field, settings);
  finished.moves = pace.moves;
  finished.max_speed = pace.max_speed;
  finished.shear = pace.shear;
  finished.bank_distance = across_edges(
      wrap, fade_texels + Point{kBankDistanceTexels, kBankDistanceTexels}, water.wet.blank(), water.wet,
      [&](const Plane&, const Plane& wet) { return distance_to_bank(wet, spacing, settings.fade_border && !wrap); });
  finished.max_bank_distance = kBankDistanceTexels * spacing.finest();
  finished.freshness = settings.travel_time && !wrap ? freshness_of(water, spacing) : water.wet.blank();
  if (fade_width > 0) fade_at_banks(water, finished.bank_distance, fade_width, field.canvas);
  finished.field = std::move(field);
  return finished;
}

}  // namespace flowbake
