#include "bake/batch/memory_estimate.hpp"

#include "bake/base/platform.hpp"
#include "bake/read/raster/tile_names.hpp"
#include "kernels/in_order.hpp"

namespace flowbake {
namespace {

/// Near the measured peaks. Rivers leave most tiles dry, and a dry tile holds no memory.
double bytes_per_texel(const SourceSpec& source) {
  constexpr double kAllWet = 32;
  constexpr double kSimulated = 64;
  constexpr double kLines = 24;
  constexpr std::array<double, 4> kByTerrainMethod{12, kAllWet, kSimulated, 0};
  if (const auto* spline = std::get_if<SplineSpec>(&source)) return *spline->simulate ? kSimulated : kLines;
  const auto* terrain = std::get_if<TerrainSpec>(&source);
  return terrain ? kByTerrainMethod.at(static_cast<size_t>(*terrain->method)) : kAllWet;
}

}  // namespace

uint64_t estimate_memory(const Job& job, const JobInputs& inputs) {
  constexpr double kBytesPerRasterCell = 24;
  constexpr double kBytesPerFileByte = 8;  // of vectors and volumes
  constexpr double kPreviewBytes = 56 << 20;
  constexpr double kUsualTexels = 1024 * 1024;
  double cells = 0;
  double file_bytes = 0;
  double per_texel = 0;
  for (size_t i = 0; i < job.layers.size(); ++i) {
    const SourceSpec& source = job.layers[i].source;
    const auto* terrain = std::get_if<TerrainSpec>(&source);
    const double open_at_once = std::holds_alternative<SimSpec>(source) ? frames_at_once() : 1;
    double sum = 0;
    for (const std::filesystem::path& file : inputs.sources[i].files) {
      const auto own = static_cast<double>(raster_cells(file));
      const auto size = static_cast<double>(stamp_of(file).value_or(FileStamp{}).size);
      sum += own;
      cells = std::max(cells, terrain && names_tiles(*terrain->path) ? sum : own);
      if (own == 0) file_bytes = std::max(file_bytes, size * open_at_once);
    }
    per_texel = std::max(per_texel, bytes_per_texel(source));
  }
  const auto& size = job.canvas.size;
  const double texels = size ? 1.0 * size->front() * size->back() : (cells > 0 ? cells : kUsualTexels);
  const double to_solve = cells * kBytesPerRasterCell + file_bytes * kBytesPerFileByte;
  const double to_finish = texels * per_texel * (job.has_time(SimTime::kSequence) ? frames_at_once() : 1);
  // Most of the first is freed before the second is taken.
  const double bytes =
      std::max(to_solve, to_finish) + std::min(to_solve, to_finish) / 4 + (*job.output.preview ? kPreviewBytes : 0);
  return static_cast<uint64_t>(std::min(bytes, 1e15));
}

}  // namespace flowbake
