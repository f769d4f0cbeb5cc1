#include "bake/read/raster/raster.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string_view>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/base/witness.hpp"
#include "bake/base/wording.hpp"
#include "kernels/image/extremes.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view extension;
  RasterReader read;
};

/// GDAL takes every other file.
constexpr std::array kFormats{
    Format{".exr", read_exr_raster},  Format{".raw", read_raw_raster},  Format{".r8", read_raw_raster},
    Format{".r16", read_raw_raster},  Format{".r32", read_raw_raster},  Format{".dds", read_gpu_raster},
    Format{".ktx2", read_gpu_raster}, Format{".astc", read_gpu_raster},
};

/// Tools write these for missing data, and often do not say so.
bool is_customary_nodata(float value) {
  constexpr std::array kMarks{-9999.0F, -32767.0F, -32768.0F, -99999.0F, -999999.0F};
  return std::abs(value) > 1e30F || std::ranges::find(kMarks, value) != kMarks.end();
}

struct RowSurvey {
  ValueRange range;
  std::optional<float> undeclared;
};

RowSurvey mark_nodata(std::span<float> row, float declared) {
  constexpr float kAboveMarks = -9998;
  if (all_finite(row)) {
    const auto [low, high] = extremes_of(row);
    const bool may_be_declared = declared >= low && declared <= high;
    if (low > kAboveMarks && !is_customary_nodata(high) && !may_be_declared) return {{low, high}, {}};
  }
  RowSurvey survey;
  for (float& value : row) {
    if (value == declared || std::isnan(value)) {
      value = NAN;
    } else if (is_customary_nodata(value)) {
      if (!(std::abs(declared) > 1e30F && std::abs(value) > 1e30F)) survey.undeclared = value;
      value = NAN;
    } else {
      survey.range = {std::min(survey.range.low, value), std::max(survey.range.high, value)};
    }
  }
  return survey;
}

void survey_band(Band& band, const std::string& name, Log& log) {
  constexpr double kLargest = 3e38;  // doubles beyond this do not fit a float
  const auto declared = static_cast<float>(std::clamp(band.nodata.value_or(NAN), -kLargest, kLargest));
  std::vector<RowSurvey> rows(band.values.height());
  parallel_for(band.values.height(), [&](int y) {
    rows[y] = mark_nodata({band.values.row(y), static_cast<size_t>(band.values.width())}, declared);
  });
  for (const RowSurvey& row : rows) {
    band.range = {std::min(band.range.low, row.range.low), std::max(band.range.high, row.range.high)};
  }
  const auto marked = std::ranges::find_if(rows, [](const RowSurvey& row) { return row.undeclared.has_value(); });
  if (marked != rows.end()) {
    log.note(fmt::format("{}: cells of {:g} are taken as nodata, although the file does not declare that.", name,
                         marked->undeclared.value_or(0)));
  }
}

}  // namespace

SampleType integer_samples(int bits, bool is_signed) {
  const double count = std::ldexp(1.0, bits);
  const double low = is_signed ? -count / 2 : 0;
  return {fmt::format("{}-bit {}", bits, is_signed ? "signed" : "unsigned"), true, low, low + count - 1};
}

SampleType float_samples(int bits) { return {.name = fmt::format("{}-bit float", bits)}; }

size_t count_outside(const Raster& raster, size_t bands, ValueRange range) {
  const float margin = 0.01F * (range.high - range.low);
  const auto is_outside = [&](float value) { return value < range.low - margin || value > range.high + margin; };
  size_t count = 0;
  for (const Band& band : std::span(raster.bands).first(bands)) {
    if (is_outside(band.range.low) || is_outside(band.range.high)) {
      count += std::ranges::count_if(band.values.cells(), is_outside);
    }
  }
  return count;
}

void check_raster_size(const std::string& name, int64_t width, int64_t height) {
  if (width < 1 || height < 1) fail("{}: the raster has no cells. Export it again.", name);
  if (width > limits::kRasterSide || height > limits::kRasterSide || width * height > limits::kRasterCells) {
    fail("{}: {} x {} cells is too large; the limits are {} a side and {} in all. Crop it or resample it coarser.",
         name, width, height, limits::kRasterSide, limits::kRasterCells);
  }
}

std::string extension_of(const fs::path& path) { return lower_case(to_utf8(path.extension())); }

void check_input_file(const fs::path& path, const std::string& place, bool may_be_folder) {
  const std::string name = to_utf8(path);
  std::error_code error;
  const fs::file_status status = fs::status(consult(path), error);
  if (status.type() == fs::file_type::not_found) {
    fail("{}: the file {} does not exist. Check the path; a relative one starts at the file that states it.", place,
         name);
  }
  if (fs::is_directory(status) && may_be_folder) return;
  if (!fs::is_regular_file(status) || !std::ifstream(path)) {
    fail("{}: cannot be opened. Check that it is an ordinary file and that you may read it.", name);
  }
  if (fs::file_size(path, error) == 0) fail("{}: the file is empty. Export or copy it again.", name);
}

RasterReader reader_for(const RasterRequest& request) {
  const std::string extension = extension_of(request.path);
  const auto* format = std::ranges::find(kFormats, extension, &Format::extension);
  const RasterReader reader = format != kFormats.end() ? format->read : read_gdal_raster;
  const RawSpec& raw = request.raw;
  if (raw.size || raw.bits || raw.type || raw.big_endian || raw.south_first) return read_raw_raster;
  std::error_code ignored;
  const bool has_envi_header = fs::exists(consult(fs::path(request.path).replace_extension(".hdr")), ignored);
  return reader == read_raw_raster && has_envi_header ? read_gdal_raster : reader;
}

Raster read_raster(const RasterRequest& request, Log& log) {
  check_input_file(request.path, request.place, true);
  Raster raster = reader_for(request)(request, log);
  for (Band& band : raster.bands) survey_band(band, raster.name, log);
  return raster;
}

}  // namespace flowbake
