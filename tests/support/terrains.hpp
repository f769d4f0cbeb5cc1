#pragma once

#include <fmt/core.h>

#include <cmath>

#include "tests/support/support.hpp"

namespace flowbake::test {

/// A job for dem.tif with these further keys in its source, and in the job itself.
inline std::string terrain_job(const std::string& source_keys = "", const std::string& job_keys = "") {
  return fmt::format(R"({{"sources": [{{"type": "terrain", "path": "dem.tif"{}{}}}]{}{}}})",
                     source_keys.empty() ? "" : ",", source_keys, job_keys.empty() ? "" : ",", job_keys);
}

/// Hills, valleys and a few hollows on a map about 256 m across, with no symmetry.
inline double hills(double x, double y) {
  double height = 0.05 * y + 0.011 * x;
  double wavelength = 31;
  for (int octave = 1; octave <= 9; ++octave, wavelength *= 0.8) {
    const double along = x * std::cos(2.4 * octave) + y * std::sin(2.4 * octave);
    height += 0.09 * wavelength * std::sin(along / wavelength + 1.7 * octave * octave);
  }
  return height;
}

/// Metres of water across a north-south line.
inline double wet_width(const Baked& baked, double x) {
  double width = 0;
  const auto column = static_cast<int>(baked.canvas.to_cells({x, 0}).x);
  for (int row = 0; row < baked.canvas.height; ++row) width += baked.wet(column, row) * baked.canvas.spacing().y;
  return width;
}

}  // namespace flowbake::test
