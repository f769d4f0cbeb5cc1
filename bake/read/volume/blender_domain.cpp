#include "bake/read/volume/blender_domain.hpp"

#include <libdeflate.h>

#include <charconv>
#include <cstring>
#include <fstream>

#include "bake/base/error.hpp"
#include "bake/base/witness.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// The start of the file, once unzipped.
struct Config {
  int32_t flags;
  std::array<int32_t, 3> resolution;
  float voxel;
  float time_step;           // the frame's last, and the whole frame unless the fluid is fast
  std::array<float, 3> low;  // the whole domain, in the object's own space
  std::array<float, 3> high;
  std::array<float, 3> start;
  std::array<int32_t, 3> shift;
  std::array<float, 3> object_shift;
  std::array<float, 16> object_matrix;  // column by column
  std::array<int32_t, 3> base_resolution;
  std::array<int32_t, 3> first_voxel;  // of an adaptive domain
  std::array<int32_t, 3> end_voxel;
  std::array<float, 3> colour;
  float time;  // since the bake began
};

/// Times are stored as floats, and the rates of television are a thousandth under the whole ones.
constexpr double kRateTolerance = 0.002;

std::optional<Config> unzip(const fs::path& file) {
  constexpr size_t kLongest = 4096;
  std::array<char, kLongest> zipped{};
  std::array<char, kLongest> bytes{};
  const auto length = static_cast<size_t>(std::ifstream(file, std::ios::binary).read(zipped.data(), kLongest).gcount());
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  size_t size = 0;
  const libdeflate_result result =
      libdeflate_gzip_decompress(decompressor.get(), zipped.data(), length, bytes.data(), kLongest, &size);
  if (result != LIBDEFLATE_SUCCESS || size < offsetof(Config, base_resolution)) return {};
  Config config{};
  std::memcpy(&config, bytes.data(), sizeof config);
  if (config.base_resolution[0] == 0) config.base_resolution = config.resolution;
  return config;
}

Affine3 to_world(const Config& config) {
  Affine3 to_object;
  Affine3 matrix;
  for (int i = 0; i < 3; ++i) {
    const double cell = (double{config.high[i]} - config.low[i]) / config.base_resolution[i];
    to_object.rows[i][i] = cell;
    to_object.shift[i] = config.low[i] + cell * (config.first_voxel[i] + 0.5) + config.object_shift[i];
    for (int j = 0; j < 3; ++j) matrix.rows[i][j] = config.object_matrix[4 * j + i];
    matrix.shift[i] = config.object_matrix[12 + i];
  }
  return matrix * to_object;
}

std::optional<double> frame_seconds(const Config& config, const fs::path& file) {
  const std::string stem = to_utf8(file.stem());
  int32_t number = 1;
  std::from_chars(stem.data() + (stem.rfind('_') + 1), stem.data() + stem.size(), number);
  const auto step_from = [&](int64_t other) -> std::optional<double> {
    const std::optional<Config> beside = unzip(file.parent_path() / fmt::format("config_{:04}.uni", other));
    if (!beside) return {};
    return (double{config.time} - beside->time) / static_cast<double>(number - other);
  };
  std::optional<double> step = step_from(int64_t{number} - 1);
  if (!step) step = step_from(int64_t{number} + 1);
  if (!step) {
    // A lone frame. Its number overcounts the frames if the bake began late, and its step does if it was divided.
    constexpr double kStepExcess = 1e-4;  // which Mantaflow adds to a frame's last step
    const double steps = std::round(config.time / (config.time_step - kStepExcess));
    step = config.time / (number > 0 ? std::min<double>(number, steps) : steps);
  }
  constexpr double kLongestStep = 1000;
  if (!(*step > 0 && *step < kLongestStep)) return {};
  return *step / kBlenderTimeUnits;
}

}  // namespace

fs::path blender_config_of(const fs::path& volume) {
  const std::string stem = to_utf8(volume.stem());
  const std::string name = "config_" + stem.substr(stem.rfind('_') + 1) + ".uni";
  return (volume.parent_path() / ".." / "config" / to_path(name)).lexically_normal();
}

std::optional<BlenderDomain> read_blender_domain(const fs::path& config) {
  std::error_code ignored;
  if (!fs::exists(consult(config), ignored)) return {};
  const std::optional<Config> read = unzip(config);
  if (!read || !std::isnormal(to_world(*read).determinant())) {
    fail("{}: the file is damaged or cut short. Bake or copy the cache again.", to_utf8(config));
  }
  return BlenderDomain{read->resolution, to_world(*read), frame_seconds(*read, config)};
}

std::optional<double> usual_frame_rate(double frame_seconds) {
  // Not 12, 48 or 120, which are more often 24 at another time scale.
  for (const double fps : {24, 25, 30, 50, 60}) {
    if (blender_time_scale(frame_seconds, fps) == 1) return fps;
  }
  return {};
}

double blender_time_scale(double frame_seconds, double fps) {
  const double scale = frame_seconds * fps;
  return std::abs(scale - 1) < kRateTolerance ? 1 : scale;
}

}  // namespace flowbake
