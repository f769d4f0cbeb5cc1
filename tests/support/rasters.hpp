// Rasters written and read through GDAL, apart from the program's own code.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "bake/field/canvas.hpp"
#include "kernels/grid.hpp"

namespace flowbake::test {

struct Georeference {
  double cell_x = 1;
  double cell_y = 1;
  Point origin{};  // the south-west corner
  std::optional<double> nodata{};
  int epsg = 0;
  std::optional<std::array<double, 6>> transform{};  // GDAL's; replaces the cell sizes and the origin
};

/// Float heights, from a function of the map coordinates of each cell's centre.
std::filesystem::path write_geotiff(const std::filesystem::path& file, int width, int height,
                                    const std::function<double(double x, double y)>& value,
                                    const Georeference& where = {});

struct Raster {
  int width = 0;
  int height = 0;
  Bounds bounds;
  std::vector<Grid<float>> bands;
};

Raster read_raster(const std::filesystem::path& file);

struct Png {
  int width = 0;
  int height = 0;
  std::vector<Grid<int>> channels;

  /// Row 0 is the top.
  [[nodiscard]] std::array<int, 3> rgb(int x, int y) const {
    return {channels.at(0)(x, y), channels.at(1)(x, y), channels.at(2)(x, y)};
  }
};

Png read_png(const std::filesystem::path& file);

}  // namespace flowbake::test
