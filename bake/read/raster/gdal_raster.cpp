// Every raster format that GDAL reads, PNG included.
#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>

#include "bake/base/error.hpp"
#include "bake/read/gdal.hpp"
#include "bake/read/offline.hpp"
#include "bake/read/raster/raster.hpp"
#include "bake/read/spatial_reference.hpp"
#include "kernels/parallel.hpp"
#include "kernels/thread_limit.hpp"

namespace flowbake {
namespace {

constexpr int kStripCells = 1 << 19;
constexpr int kStripsPerTask = 4;

Dataset open_raster(const std::filesystem::path& path) {
  const GdalScope scope;
  const std::string name = to_utf8(path);
  Dataset dataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
  check_offline(name);
  if (!dataset) {
    fail(
        "{}: cannot be read as a raster ({}). If it is damaged or cut short, export it again; for heights with no "
        "header, set raw.size and raw.bits.",
        name, scope.error());
  }
  if (GDALGetRasterCount(dataset.get()) == 0) {
    fail("{}: holds no band, or several rasters. Save the one you want as a GeoTIFF, such as with gdal_translate.",
         name);
  }
  return dataset;
}

std::string_view driver_of(GDALDatasetH dataset) { return GDALGetDriverShortName(GDALGetDatasetDriver(dataset)); }

SampleType sample_type(GDALRasterBandH band, const std::string& name) {
  const GDALDataType type = GDALGetRasterDataType(band);
  if (GDALDataTypeIsComplex(type) != 0) fail("{}: holds complex numbers. Save it with real ones.", name);
  const int bits = GDALGetDataTypeSizeBits(type);
  if (GDALDataTypeIsFloating(type) != 0) return float_samples(bits);
  const int used_bits = static_cast<int>(std::strtol(structure_item(band, "NBITS").c_str(), nullptr, 10));
  return integer_samples(used_bits > 0 ? std::min(used_bits, bits) : bits,
                         GDALDataTypeIsSigned(type) != 0 || has_signed_bytes(band));
}

bool is_colour(GDALDatasetH dataset) {
  const int count = GDALGetRasterCount(dataset);
  if (count < 3) return false;
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  return GDALGetRasterColorInterpretation(first) == GCI_RedBand ||
         (count <= 4 && GDALGetRasterDataType(first) == GDT_Byte);
}

/// The band that gives opacity from 0 to 255, or null. GDAL's mask leaves out the alpha band of a float or signed file.
GDALRasterBandH opacity_band(GDALDatasetH dataset) {
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  if ((GDALGetMaskFlags(first) & GMF_PER_DATASET) != 0) return GDALGetMaskBand(first);
  GDALRasterBandH last = GDALGetRasterBand(dataset, GDALGetRasterCount(dataset));
  return last != first && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand ? last : nullptr;
}

int bands_to_read(GDALDatasetH dataset, bool as_vectors) {
  if (is_colour(dataset)) return 3;
  const int count = GDALGetRasterCount(dataset);
  const bool has_alpha = GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, count)) == GCI_AlphaBand;
  return as_vectors && count <= 3 && !has_alpha ? count : 1;
}

Band describe_band(GDALRasterBandH source) {
  Band band;
  band.values = {GDALGetRasterBandXSize(source), GDALGetRasterBandYSize(source)};
  band.scale = GDALGetRasterScale(source, nullptr);
  band.offset = GDALGetRasterOffset(source, nullptr);
  band.unit = GDALGetRasterUnitType(source);
  int declared = 0;
  const double nodata = GDALGetRasterNoDataValue(source, &declared);
  if (declared != 0) band.nodata = nodata;
  return band;
}

void read_georeferencing(GDALDatasetH dataset, Raster& raster) {
  const GdalScope scope;
  constexpr std::array<double, 6> kNone{0, 1, 0, 0, 0, 1};
  std::array<double, 6> terms{};
  if (GDALGetGeoTransform(dataset, terms.data()) != CE_None || terms == kNone) return;
  const GeoTransform transform{{terms[0], terms[3]}, {terms[1], terms[4]}, {terms[2], terms[5]}};
  if (!std::isnormal(cross(transform.column, transform.row)) || !std::isfinite(terms[0] + terms[3])) {
    fail("{}: its georeferencing gives the cells no area or no place. Mend it or its world file.", raster.name);
  }
  raster.transform = transform;
  raster.space = space_at(GDALGetProjectionRef(dataset), transform.to_map(raster.width() / 2.0, raster.height() / 2.0));
}

/// Whole blocks, so that none is decoded twice.
int strip_rows(GDALRasterBandH band) {
  int block_width = 0;
  int block_height = 0;
  GDALGetBlockSize(band, &block_width, &block_height);
  return block_height * std::max(1, kStripCells / GDALGetRasterBandXSize(band) / block_height);
}

void read_rows(GDALDatasetH dataset, int begin, int end, Raster& raster) {
  const GdalScope scope;
  const int width = raster.width();
  const int step = strip_rows(GDALGetRasterBand(dataset, 1));
  for (int y = begin; y < end; y += step) {
    const int rows = std::min(step, end - y);
    const auto read = [&](GDALRasterBandH band, Grid<float>& into) {
      if (GDALRasterIO(band, GF_Read, 0, y, width, rows, into.row(y), width, rows, GDT_Float32, 0, 0) != CE_None ||
          !scope.error().empty()) {
        check_offline(raster.name);
        fail("{}: the file is damaged or cut short ({}). Export or copy it again.", raster.name,
             scope.error().empty() ? "some rows are missing" : scope.error());
      }
      restore_signs(band, {into.row(y), static_cast<size_t>(rows) * width});
    };
    int number = 0;
    for (Band& band : raster.bands) read(GDALGetRasterBand(dataset, ++number), band.values);
    if (!raster.opacity.empty()) {
      read(opacity_band(dataset), raster.opacity);
      // In a mask that is not alpha, any value but 0 means valid.
      const bool is_mask = GDALGetMaskFlags(GDALGetRasterBand(dataset, 1)) == GMF_PER_DATASET;
      for (float& value : std::span(raster.opacity.row(y), static_cast<size_t>(rows) * width)) {
        value = is_mask ? static_cast<float>(value != 0) : value / 255;
      }
    }
    // Else the block cache keeps a second copy.
    for (int i = 1; i <= GDALGetRasterCount(dataset); ++i) GDALFlushRasterCache(GDALGetRasterBand(dataset, i));
  }
}

/// Only a TIFF is cheap to open again and to enter in the middle. A VRT may be of anything, so each thread enters it
/// once. Looking up the coordinate system takes as long as reading millions of cells, so that runs beside the reading.
void read_cells_and_place(GDALDatasetH dataset, const std::filesystem::path& path, Raster& raster) {
  const int strip = std::min(raster.height(), strip_rows(GDALGetRasterBand(dataset, 1)));
  const int strips_a_thread = (raster.height() - 1) / strip / thread_count() + 1;
  const bool is_large_vrt = driver_of(dataset) == "VRT" && strips_a_thread > kStripsPerTask;
  if (driver_of(dataset) != "GTiff" && !is_large_vrt) {
    read_georeferencing(dataset, raster);
    read_rows(dataset, 0, raster.height(), raster);
    return;
  }
  const int rows = strip * (is_large_vrt ? strips_a_thread : kStripsPerTask);
  parallel_for(1 + (raster.height() + rows - 1) / rows, [&](int task) {
    const GdalScope scope;
    if (task == 0) {
      read_georeferencing(dataset, raster);
    } else {
      read_rows(open_raster(path).get(), (task - 1) * rows, std::min(raster.height(), task * rows), raster);
    }
  });
}

void look_up_palette(GDALColorTableH palette, Raster& raster) {
  std::array<GDALColorEntry, 256> colours{};
  const int count = std::min<int>(colours.size(), GDALGetColorEntryCount(palette));
  for (int i = 0; i < count; ++i) GDALGetColorEntryAsRGB(palette, i, &colours[i]);
  const Grid<float> indices = std::move(raster.bands.front().values);
  const auto channel = [&](short GDALColorEntry::* member, float divisor) {
    Grid<float> values(indices.width(), indices.height());
    parallel_blocks(0, values.size(), [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) {
        values[i] = static_cast<float>(colours[static_cast<uint8_t>(indices[i])].*member) / divisor;
      }
    });
    return values;
  };
  raster.samples = integer_samples(8, false);
  raster.bands.clear();
  for (const auto member : {&GDALColorEntry::c1, &GDALColorEntry::c2, &GDALColorEntry::c3}) {
    raster.bands.emplace_back().values = channel(member, 1);
  }
  if (std::any_of(colours.begin(), colours.begin() + count, [](const auto& colour) { return colour.c4 < 255; })) {
    raster.opacity = channel(&GDALColorEntry::c4, 255);
  }
}

}  // namespace

Raster read_gdal_raster(const RasterRequest& request, Log& log) {
  const GdalScope scope;
  const Dataset owner = open_raster(request.path);
  GDALDatasetH dataset = owner.get();
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  Raster raster;
  raster.name = to_utf8(request.path);
  raster.format = GDALGetDriverLongName(GDALGetDatasetDriver(dataset));
  raster.samples = sample_type(first, raster.name);
  check_raster_size(raster.name, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset));
  check_length(dataset, request.path, cell_bytes(dataset));

  const int used = bands_to_read(dataset, request.as_vectors);
  for (int i = 1; i <= used; ++i) raster.bands.push_back(describe_band(GDALGetRasterBand(dataset, i)));
  // A colour is missing only where all its channels are, which the mask tells.
  if (raster.has_colour() && raster.samples.whole) {
    for (Band& band : raster.bands) band.nodata.reset();
  }
  if (opacity_band(dataset) != nullptr) raster.opacity = {raster.width(), raster.height()};
  if (GDALGetRasterCount(dataset) > used + (raster.opacity.empty() ? 0 : 1)) {
    log.note(fmt::format("{}: has {} bands; reading the first{}.", raster.name, GDALGetRasterCount(dataset),
                         used == 3 ? " three" : ""));
  }
  read_cells_and_place(dataset, request.path, raster);
  GDALColorTableH palette = GDALGetRasterColorTable(first);
  if (palette != nullptr && GDALGetRasterDataType(first) == GDT_Byte) look_up_palette(palette, raster);
  return raster;
}

}  // namespace flowbake
