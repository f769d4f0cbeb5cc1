#include "bake/write/level/carved_terrain.hpp"

#include <fstream>

#include "bake/base/error.hpp"
#include "bake/base/witness.hpp"
#include "bake/job/json_text.hpp"
#include "bake/read/raster/placement.hpp"
#include "bake/read/raster/tile_names.hpp"
#include "kernels/image/bilinear.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  std::string_view driver;
};

/// Those that GDAL writes without loss. Any other becomes the first.
constexpr std::array kFormats{Format{".tif", "GTiff"},   Format{".tiff", "GTiff"}, Format{".png", "PNG"},
                              Format{".asc", "AAIGrid"}, Format{".pgm", "PNM"},    Format{".ppm", "PNM"},
                              Format{".bmp", "BMP"},     Format{".bt", "BT"}};

/// Files beside a heightmap that place or scale it. They replace its extension, but for the last, which follows it.
constexpr std::array<std::string_view, 7> kSideEndings{".pgw", ".pngw", ".bpw", ".bmpw", ".wld", ".prj", ".aux.xml"};

RasterRequest request_for(const TerrainSpec& source, fs::path path) {
  return {std::move(path), source.path.place, source.raw, source.encoding == "rg"};
}

/// Null where we write the format ourselves.
const Format* gdal_format(const RasterRequest& input) {
  const RasterReader reader = reader_for(input);
  if (reader == read_raw_raster || reader == read_exr_raster) return nullptr;
  const auto* format = std::ranges::find(kFormats, extension_of(input.path), &Format::extension);
  return format != kFormats.end() ? format : kFormats.begin();
}

std::string extension_for(const RasterRequest& input) {
  const Format* format = gdal_format(input);
  const bool is_kept = !format || format->extension == extension_of(input.path);
  return is_kept ? to_utf8(input.path.extension()) : std::string(format->extension);
}

/// By their tags.
std::vector<std::pair<std::string, RasterRequest>> inputs_of(const TerrainSpec& source) {
  if (!names_tiles(*source.path)) return {{"", request_for(source, *source.path)}};
  std::vector<std::pair<std::string, RasterRequest>> inputs;
  Log heard_before;
  for (const auto& [numbers, path] : find_tiles(*source.path, heard_before)) {
    inputs.emplace_back(fmt::format("_x{}_y{}", numbers.first, numbers.second), request_for(source, path));
  }
  return inputs;
}

/// Where one of the files lies in the whole.
Window window_of(const fs::path& path, const HeightmapFile& whole) {
  if (!whole.tiles) return {0, 0, whole.width, whole.height};
  const TileLayout& tiles = *whole.tiles;
  const auto index = static_cast<int>(std::ranges::find(tiles.files, path) - tiles.files.begin());
  const int shared = tiles.shared_borders ? 1 : 0;
  const int across = (whole.width - shared) / tiles.columns;
  const int down = (whole.height - shared) / tiles.rows;
  return {index % tiles.columns * across, index / tiles.columns * down, across + shared, down + shared};
}

std::string encode_carved(const CarvedTerrain& terrain, const RasterRequest& input) {
  const Window area = window_of(input.path, terrain.file);
  CarvedFile file{input, terrain.file, area.width, area.height};
  for (auto run = std::ranges::lower_bound(terrain.runs, area.y, {}, &CarvedRun::y);
       run != terrain.runs.end() && run->y < area.y + area.height; ++run) {
    const int from = std::max(run->x, area.x);
    const int to = std::min(run->x + static_cast<int>(run->values.size()), area.x + area.width);
    const auto value_at = [&](int x) { return run->values.begin() + (x - run->x); };
    if (from < to) file.runs.push_back({from - area.x, run->y - area.y, {value_at(from), value_at(to)}});
  }
  if (const Format* format = gdal_format(input)) return encode_carved_raster(file, std::string(format->driver));
  return terrain.file.raw ? encode_carved_raw(file) : encode_carved_exr(file);
}

/// A JSON file beside a raw heightmap may as well be a job.
bool states_raw_size(const fs::path& sidecar) {
  try {
    return static_cast<bool>(read_json(sidecar)["width"]);
  } catch (const Error&) {
    return false;
  }
}

void add_side_files(const RasterRequest& input, const std::string& stem, OutputFiles& files) {
  const auto copy = [&](const fs::path& side, const std::string& name) {
    if (std::error_code ignored; !fs::is_regular_file(consult(side), ignored)) return;
    if (side.extension() == ".json" && !states_raw_size(side)) return;
    files.push_back({name, [side](const CarvedTerrain&) { return read_whole_file(side); }});
  };
  if (reader_for(input) == read_raw_raster) copy(fs::path(input.path).replace_extension(".json"), stem + ".json");
  const Format* format = gdal_format(input);
  if (!format || format->driver == "GTiff") return;  // which holds all that they say
  for (const std::string_view ending : kSideEndings) {
    const std::string own = (ending == kSideEndings.back() ? extension_for(input) : "") + std::string(ending);
    copy(fs::path(input.path).replace_extension(to_path(own)), stem + own);
  }
}

}  // namespace

CarvedTerrain store_heights(HeightmapFile file, const Grid<float>& ground, const Tiled<uint8_t>& carved) {
  const bool is_resampled = !is_axis_aligned(file.to_ground);
  std::vector<std::vector<CarvedRun>> rows(file.height);
  parallel_for(file.height, [&](int y) {
    std::vector<CarvedRun>& runs = rows[y];
    for (int x = 0, next = -1; x < file.width; ++x) {
      const Point at = file.to_ground.to_map(x + 0.5, y + 0.5);
      const auto column = static_cast<int>(at.x);
      const auto row = static_cast<int>(at.y);
      if (carved(column, row) == 0) continue;
      const double metres = is_resampled ? bilinear(ground, at) : ground(column, row);
      const double value = (metres - file.metres_at_zero) / file.metres_per_value;
      if (!std::isfinite(value)) continue;
      if (x != next) runs.push_back({x, y, {}});
      runs.back().values.push_back(file.type.whole ? std::clamp(std::round(value), file.type.low, file.type.high)
                                                   : value);
      next = x + 1;
    }
  });
  CarvedTerrain terrain{std::move(file), {}};
  for (std::vector<CarvedRun>& runs : rows) std::ranges::move(runs, std::back_inserter(terrain.runs));
  return terrain;
}

std::string terrain_file(const Job& job) {
  const TerrainSpec& source = *job.first_source<TerrainSpec>();
  const auto inputs = inputs_of(source);
  const std::string tag = names_tiles(*source.path) ? "_x{x}_y{y}" : "";
  return job.name + "_terrain" + tag + (inputs.empty() ? "" : extension_for(inputs.front().second));
}

OutputFiles terrain_files(const Job& job) {
  OutputFiles files;
  for (const auto& [tag, input] : inputs_of(*job.first_source<TerrainSpec>())) {
    const std::string stem = job.name + "_terrain" + tag;
    files.push_back({stem + extension_for(input),
                     [request = input](const CarvedTerrain& terrain) { return encode_carved(terrain, request); }});
    add_side_files(input, stem, files);
  }
  return files;
}

void CarvedFile::fail_as_changed() const {
  fail("{}: has changed during the bake. Bake again once it is saved.", to_utf8(input.path));
}

std::string read_whole_file(const fs::path& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  std::string bytes(error ? 0 : size, '\0');
  if (error || !std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    fail("{}: cannot be read again for output.terrain. Bake again once it is whole.", to_utf8(path));
  }
  return bytes;
}

}  // namespace flowbake
