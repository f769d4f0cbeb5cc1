#include "kernels/flow/water_mean.hpp"

namespace flowbake {
namespace {

constexpr size_t kWet = 3;

}  // namespace

WaterMean::WaterMean(int width, int height) {
  for (Tiled<double>& sum : sums_) sum = {width, height};
}

void WaterMean::add(const Water& water, double weight) {
  water.wet.for_each_tile([&](int t) {
    const float* wet = water.wet.tile(t);
    for (size_t p = 0; p < sums_.size(); ++p) {
      const float* values = water.planes()[p]->tile(t);
      if (!values) continue;
      double* sums = sums_[p].touch(t);
      for (int i = 0; i < kTileCells; ++i) sums[i] += weight * wet[i] * (p == kWet ? 1 : values[i]);
    }
  });
}

Water WaterMean::footprint() const {
  double wettest = 0;
  for (int t = 0; t < sums_[kWet].tile_count(); ++t) {
    if (const double* wet = sums_[kWet].tile(t)) wettest = std::max(wettest, *std::max_element(wet, wet + kTileCells));
  }
  return result(wettest / 2);
}

Water WaterMean::result(double full) const {
  Water water(sums_[kWet].width(), sums_[kWet].height());
  sums_[kWet].for_each_tile([&](int t) {
    const double* wet = sums_[kWet].tile(t);
    for (size_t p = 0; p < sums_.size(); ++p) {
      const double* sums = sums_[p].tile(t);
      if (!sums) continue;
      float* values = water.planes()[p]->touch(t);
      for (int i = 0; i < kTileCells; ++i) {
        if (wet[i] > 0) values[i] = static_cast<float>(p == kWet ? std::min(1.0, wet[i] / full) : sums[i] / wet[i]);
      }
    }
  });
  return water;
}

}  // namespace flowbake
