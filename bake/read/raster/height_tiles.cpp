#include "bake/read/raster/height_tiles.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "bake/base/error.hpp"
#include "bake/read/raster/seams.hpp"
#include "bake/read/raster/tile_names.hpp"
#include "bake/read/spatial_reference.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// Row 0 is that of the lowest y, until it is known which edge that is.
struct TileGrid {
  int columns = 0;
  int rows = 0;
  std::vector<Raster> tiles;

  [[nodiscard]] size_t index(int column, int row, bool south_first) const {
    return static_cast<size_t>(south_first ? rows - 1 - row : row) * columns + column;
  }
  [[nodiscard]] const Raster& at(int column, int row, bool south_first = false) const {
    return tiles[index(column, row, south_first)];
  }
};

std::string describe(const Raster& tile) {
  const Band& band = tile.bands.front();
  const bool scaled = band.scale != 1 || band.offset != 0;
  return fmt::format("{} x {}, {}{}{}{}{}", tile.width(), tile.height(), tile.samples.name,
                     tile.has_colour() ? ", colour" : "", tile.transform ? ", georeferenced" : "",
                     scaled ? fmt::format(", scale {} and offset {}", band.scale, band.offset) : "",
                     band.unit.empty() ? "" : ", in " + band.unit);
}

void check_alike(const Raster& tile, const Raster& first) {
  if (describe(tile) == describe(first) && tile.space.crs == first.space.crs) return;
  fail("{}: does not fit the other tiles: it is {}{}, but {} is {}. Export all tiles with the same settings{}.",
       tile.name, describe(tile), tile.space.crs == first.space.crs ? "" : ", in another coordinate system", first.name,
       describe(first), tile.raw ? ", or set the keys under raw" : "");
}

TileGrid read_tiles(const RasterRequest& request, Log& log) {
  const TileFiles files = find_tiles(request.path, log);
  if (files.empty()) {
    fail("{}: no file fits {}. Check the path; {{x}} and {{y}} stand for whole numbers.", request.place,
         to_utf8(request.path));
  }
  const int left = files.begin()->first.first;
  const auto [lowest, highest] = std::ranges::minmax_element(files, {}, [](auto& file) { return file.first.second; });
  const int low = lowest->first.second;
  TileGrid grid{files.rbegin()->first.first - left + 1, highest->first.second - low + 1, {}};
  std::vector<fs::path> paths;
  for (int y = low; y < low + grid.rows; ++y) {
    for (int x = left; x < left + grid.columns; ++x) {
      if (!files.contains({x, y})) {
        fail("{}: the tile {} is missing from the set of {} x {}. Export it, or move away files that do not belong.",
             request.place, name_of_tile(request.path, x, y), grid.columns, grid.rows);
      }
      paths.push_back(files.at({x, y}));
    }
  }
  for (const fs::path& path : paths) {
    Log unheard;  // the notes of the first tile stand for all
    grid.tiles.push_back(
        read_raster({path, request.place, request.raw, request.as_vectors}, grid.tiles.empty() ? log : unheard));
    for (const std::string& warning : unheard.warnings()) log.warn(warning);
    const Raster& first = grid.tiles.front();
    check_alike(grid.tiles.back(), first);
    if (std::min(first.width(), first.height()) < 2)
      fail("{}: a tile needs 2 x 2 cells. Export larger ones.", first.name);
    check_raster_size(to_utf8(request.path), int64_t{grid.columns} * (first.width() - 1) + 1,
                      int64_t{grid.rows} * (first.height() - 1) + 1);
  }
  return grid;
}

/// Rises with the height under every encoding.
double level(const Raster& tile, int x, int y) {
  const auto band = [&](int i) { return static_cast<double>(tile.bands[i].values(x, y)); };
  return tile.has_colour() ? band(0) * 256 + band(1) + band(2) / 256 : band(0);
}

/// Mean differences of stored values.
struct Seam {
  const Raster* before;  // west or north of it
  const Raster* after;
  double gap = 0;       // between the two tiles' borders
  double step = 0;      // between each border and the line next to it
  bool zeroed = false;  // the borders hold zeros, so the lines inside them were measured
};

Seam measure_seam(const Raster& before, const Raster& after, bool upright) {
  const int lines = upright ? before.width() : before.height();
  const auto places = std::views::iota(0, upright ? before.height() : before.width());
  const auto at = [&](const Raster& tile, int line, int i) {
    return upright ? level(tile, line, i) : level(tile, i, line);
  };
  // A sea at 0 is no zeroed border, since its coast is ragged.
  const auto first_ground = [&](const Raster& tile, int border, int way) {
    for (int line = border; std::abs(line - border) <= std::min(kWidestSeam / 2, lines - 2); line += way) {
      const auto zeros = std::ranges::count_if(places, [&](int i) { return at(tile, line, i) == 0; });
      if (zeros < std::ssize(places)) return zeros <= kWidestSeam ? line : border;
    }
    return border;
  };
  const int last = first_ground(before, lines - 1, -1);
  const int first = first_ground(after, 0, 1);
  Seam seam{.before = &before, .after = &after, .zeroed = first > 0 || last < lines - 1};
  int count = 0;
  for (const int i : places) {
    const double gap = std::abs(at(before, last, i) - at(after, first, i)) / (lines - last + first);
    const double step = std::abs(at(before, last, i) - at(before, last - 1, i)) +
                        std::abs(at(after, first + 1, i) - at(after, first, i));
    if (std::isnan(gap + step)) continue;
    seam.gap += gap;
    seam.step += step / 2;
    ++count;
  }
  seam.gap /= std::max(1, count);
  seam.step /= std::max(1, count);
  return seam;
}

std::vector<Seam> seams_of(const TileGrid& grid, bool south_first) {
  std::vector<Seam> seams;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Raster& tile = grid.at(column, row, south_first);
      if (column > 0) seams.push_back(measure_seam(grid.at(column - 1, row, south_first), tile, true));
      if (row > 0) seams.push_back(measure_seam(grid.at(column, row - 1, south_first), tile, false));
    }
  }
  return seams;
}

bool counts_from_south(const TileGrid& grid, const RasterRequest& request, const Keyed<bool>& stated, Log& log) {
  if (stated) return *stated;
  if (grid.rows == 1) return false;
  const auto& first = grid.at(0, 0).transform;
  const auto& next = grid.at(0, 1).transform;
  if (first && next) return dot(next->corner - first->corner, first->row) < 0;
  int votes = 0;
  for (int row = 1; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const double if_north = measure_seam(grid.at(column, row - 1), grid.at(column, row), false).gap;
      const double if_south = measure_seam(grid.at(column, row), grid.at(column, row - 1), false).gap;
      votes += static_cast<int>(2 * if_south < if_north) - static_cast<int>(2 * if_north < if_south);
    }
  }
  if (votes != 0) return votes > 0;
  const bool like_unity = extension_of(request.path) == ".raw";
  log.warn(fmt::format("{}: the borders do not show which way y counts; assuming from the {}. Set tiles.first_row.",
                       to_utf8(request.path), like_unity ? "south" : "north"));
  return like_unity;
}

bool borders_are_shared(const TileGrid& grid, const std::vector<Seam>& seams, bool south_first) {
  const Raster& first = grid.at(0, 0, south_first);
  const auto& last = grid.at(grid.columns - 1, grid.rows - 1, south_first).transform;
  if (first.transform && last) {
    const auto miss = [&](int shared) {
      return length(last->corner - first.transform->to_map((grid.columns - 1.0) * (first.width() - shared),
                                                           (grid.rows - 1.0) * (first.height() - shared)));
    };
    return miss(1) < miss(0);
  }
  int votes = 0;
  for (const Seam& seam : seams) {
    if (seam.zeroed) continue;
    if (seam.gap < 0.25 * seam.step) ++votes;
    if (seam.gap > 0.5 * seam.step && seam.gap < 2 * seam.step) --votes;
  }
  return votes != 0 ? votes > 0 : first.width() % 2 == 1 && first.height() % 2 == 1;
}

/// Names the tile with the most steps at its borders, since its neighbours each have one of them too.
void warn_of_steps(const std::vector<Seam>& seams, bool shared, Log& log) {
  std::map<std::string, int> misfits;
  std::vector<Seam> stepped;
  for (const Seam& seam : seams) {
    const ValueRange range = seam.before->bands.front().range;
    const double rounding = seam.before->samples.whole ? 1 : 1e-4 * std::max(0.0F, range.high - range.low);
    if (seam.gap <= (shared && !seam.zeroed ? 1 : 4) * seam.step + rounding) continue;
    ++misfits[seam.before->name];
    ++misfits[seam.after->name];
    stepped.push_back(seam);
  }
  if (stepped.empty()) return;
  const std::string name = std::ranges::max_element(misfits, {}, [](auto& tile) { return tile.second; })->first;
  const Seam& seam =
      *std::ranges::find_if(stepped, [&](const Seam& s) { return s.before->name == name || s.after->name == name; });
  log.warn(fmt::format(
      "{}: its border does not meet that of {}, by {:.4g} stored units on average, so water will find a step there "
      "({} of {} borders do not meet). Export all tiles with one height range, and check the order of {{x}} and {{y}}.",
      name, (seam.before->name == name ? seam.after : seam.before)->name, seam.gap, stepped.size(), seams.size()));
}

void check_place(const Raster& tile, const Raster& first, int left, int top) {
  if (!tile.transform || !first.transform) return;
  const auto miss = [&](int x, int y) {
    return length(tile.transform->to_map(x, y) - first.transform->to_map(left + x, top + y));
  };
  if (std::max(miss(0, 0), miss(tile.width(), tile.height())) < 0.25 * length(first.transform->column)) return;
  fail(
      "{}: its georeferencing does not put it where its numbers do, counted from {}. Check the order of {{x}} and "
      "{{y}}, or join the files with gdalbuildvrt.",
      tile.name, first.name);
}

void paste(Grid<float> tile, int left, int top, Grid<float>& whole) {
  parallel_for(tile.height(), [&](int y) { std::copy_n(tile.row(y), tile.width(), &whole(left, top + y)); });
}

/// Takes the tiles' values, so that the world is not held twice.
Raster join(TileGrid& grid, bool south_first, int shared, const std::string& name) {
  const Raster& first = grid.at(0, 0, south_first);
  const int across = first.width() - shared;
  const int down = first.height() - shared;
  const int width = grid.columns * across + shared;
  const int height = grid.rows * down + shared;
  check_raster_size(name, width, height);
  Raster whole{name, first.format, first.samples, {}, {}, first.transform, first.space, first.raw};
  for (const Band& band : first.bands) {
    whole.bands.push_back({{width, height}, {}, band.scale, band.offset, band.unit, band.nodata, band.name});
  }
  for (int i = 0; i < grid.rows * grid.columns; ++i) {
    Raster& tile = grid.tiles[grid.index(i % grid.columns, i / grid.columns, south_first)];
    const int left = i % grid.columns * across;
    const int top = i / grid.columns * down;
    check_place(tile, first, left, top);
    for (size_t b = 0; b < whole.bands.size(); ++b) {
      ValueRange& range = whole.bands[b].range;
      range = {std::min(range.low, tile.bands[b].range.low), std::max(range.high, tile.bands[b].range.high)};
      paste(std::move(tile.bands[b].values), left, top, whole.bands[b].values);
    }
    if (tile.opacity.empty()) continue;
    if (whole.opacity.empty()) whole.opacity = {width, height, 1};
    paste(std::move(tile.opacity), left, top, whole.opacity);
  }
  if (whole.transform && !whole.space.crs.empty()) {
    whole.space = space_at(whole.space.crs, whole.transform->to_map(width / 2.0, height / 2.0));
  }
  return whole;
}

}  // namespace

JoinedTiles read_height_tiles(const RasterRequest& request, const HeightTilesSpec& settings, Log& log) {
  if (!names_tiles(request.path)) {
    name_idle_keys({&settings.south_first, &settings.shared_borders}, Severity::kError,
                   "the path names one file. Put {x} and {y} in it, or remove `tiles`.", log);
    return {read_raster(request, log), {}};
  }
  TileGrid grid = read_tiles(request, log);
  const bool south_first = counts_from_south(grid, request, settings.south_first, log);
  const std::vector<Seam> seams = seams_of(grid, south_first);
  const bool shared = settings.shared_borders ? *settings.shared_borders : borders_are_shared(grid, seams, south_first);
  const std::string name = to_utf8(request.path);
  Raster whole = join(grid, south_first, shared ? 1 : 0, name);
  log.note(
      fmt::format("{}: joined {} x {} tiles {} shared borders, with y counting from the {}. The keys under tiles "
                  "change that.",
                  name, grid.columns, grid.rows, shared ? "with" : "without", south_first ? "south" : "north"));
  warn_of_steps(seams, shared, log);
  TileLayout layout{grid.columns, grid.rows, south_first, shared, {}};
  for (int i = 0; i < grid.rows * grid.columns; ++i) {
    layout.files.push_back(to_path(grid.at(i % grid.columns, i / grid.columns, south_first).name));
  }
  return {std::move(whole), std::move(layout)};
}

}  // namespace flowbake
