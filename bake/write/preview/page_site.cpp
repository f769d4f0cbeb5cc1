#include "bake/write/preview/page_site.hpp"

#include <libdeflate.h>

#include <nlohmann/json.hpp>
#include <span>

#include "bake/write/preview/page_images.hpp"
#include "kernels/image/resample.hpp"

namespace flowbake {
namespace {

using Json = nlohmann::json;

constexpr int kLargestWater = 2048;
constexpr double kMostWetCells = 400000;
constexpr int kLargestGround = 1024;
constexpr double kMetresStep = 0.002;

std::string deflated(std::string_view bytes) {
  constexpr int kLevel = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

/// Each value becomes a count of steps above the lowest, from 1, or 0 if it is not finite. What is stored is the change
/// in the slope from one to the next, seven bits to a byte, since that is small and deflates well.
Json pack(std::span<const float> values, double step) {
  constexpr double kMostSteps = 1 << 24;
  float low = INFINITY;
  float high = -INFINITY;
  for (const float value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (low > high) low = high = 0;
  step = std::max(step, (double{high} - low) / kMostSteps);
  std::string bytes;
  bytes.reserve(values.size());
  int code = 0;
  int slope = 0;
  for (const float value : values) {
    const int next = std::isfinite(value) ? static_cast<int>((double{value} - low) / step + 1.5) : 0;
    const int change = next - code - slope;
    slope = next - code;
    code = next;
    unsigned folded = change < 0 ? -2 * change - 1 : 2 * change;
    for (; folded > 127; folded >>= 7) bytes.push_back(static_cast<char>(folded | 128));
    bytes.push_back(static_cast<char>(folded));
  }
  return {{"numbers", base64(deflated(bytes))}, {"step", step}, {"base", low}};
}

/// The rise over one cell of land that is steeper than four fifths of the rest.
double typical_rise(const Grid<float>& heights, float shore) {
  constexpr int kStride = 5;
  std::vector<double> rises{0};
  for (int y = 0; y + 1 < heights.height(); y += kStride) {
    for (int x = 0; x + 1 < heights.width(); x += kStride) {
      const double rise = length(Point{heights(x + 1, y) - heights(x, y), heights(x, y + 1) - heights(x, y)});
      if (heights(x, y) > shore && std::isfinite(rise)) rises.push_back(rise);
    }
  }
  const auto at = rises.begin() + std::ssize(rises) * 4 / 5;
  std::nth_element(rises.begin(), at, rises.end());
  return *at;
}

/// The whole of an axis, in cells that are `factor` times as long.
AxisMap coarser(int cells, double factor) {
  return {static_cast<int>(std::ceil(cells / factor)), 0, static_cast<double>(cells)};
}

double count_wet_cells(const Plane& wet) {
  double count = 0;
  for (int t = 0; t < wet.tile_count(); ++t) {
    if (const float* cells = wet.tile(t)) count += kTileCells - std::count(cells, cells + kTileCells, 0.0F);
  }
  return count;
}

Json list_wet_cells(const Water& water) {
  constexpr double kWetStep = 1.0 / 32;
  const int width = water.wet.width();
  const int height = water.wet.height();
  std::vector<float> cells, wet, level, depth;
  for (int t = 0; t < water.wet.tile_count(); ++t) {
    const float* shares = water.wet.tile(t);
    if (!shares) continue;
    water.wet.for_each_cell(t, [&](int x, int y, int offset) {
      if (shares[offset] == 0) return;
      cells.push_back(static_cast<float>((height - 1 - y) * width + x));
      wet.push_back(static_cast<float>(std::ceil(shares[offset] / kWetStep) * kWetStep));
      level.push_back(water.level.view(t)[offset]);
      depth.push_back(water.depth.view(t)[offset]);
    });
  }
  const std::array lists{std::pair(&cells, 1.0), std::pair(&wet, kWetStep), std::pair(&level, kMetresStep),
                         std::pair(&depth, kMetresStep)};
  std::array<Json, lists.size()> packed;
  parallel_for(lists.size(), [&](int i) { packed.at(i) = pack(*lists.at(i).first, lists.at(i).second); });
  return {{"size", {width, height}},
          {"cells", std::move(packed[0])},
          {"wet", std::move(packed[1])},
          {"level", std::move(packed[2])},
          {"depth", std::move(packed[3])}};
}

}  // namespace

Json describe_water(const FlowField& field) {
  const Canvas& canvas = field.canvas;
  const double factor = std::ceil(std::max(1.0 * std::max(canvas.width, canvas.height) / kLargestWater,
                                           std::sqrt(count_wet_cells(field.water.wet) / kMostWetCells)));
  Json water =
      factor > 1 ? list_wet_cells(resample(field.water, coarser(canvas.width, factor), coarser(canvas.height, factor)))
                 : list_wet_cells(field.water);
  water["has_level"] = field.water.level.has_tiles();
  return water;
}

Json describe_ground(const Ground& ground) {
  constexpr double kShownSlope = 0.5;  // on the map, so that a plain shows its forms as well as a mountain does
  constexpr double kLeastSlope = 0.03;
  constexpr double kStepsInRise = 48;  // finer ones would not show, and would not deflate
  const Grid<float>& own = ground.heights;
  const double factor = std::max(1.0, 1.0 * std::max(own.width(), own.height()) / kLargestGround);
  const Grid<float> heights = resample(own, coarser(own.width(), factor), coarser(own.height(), factor));
  const float shore = ground.shore();
  std::vector<float> land(heights.size());
  for (int y = 0; y < heights.height(); ++y) {
    std::transform(heights.row(y), heights.row(y) + heights.width(),
                   land.end() - static_cast<ptrdiff_t>(y + 1) * heights.width(),
                   [=](float height) { return height > shore ? height : NAN; });
  }
  const double cell = ground.canvas.size_in_metres().x / heights.width();
  const double rise = std::max(typical_rise(heights, shore), kLeastSlope * cell);
  Json described{{"size", {heights.width(), heights.height()}},
                 {"heights", pack(land, rise / kStepsInRise)},
                 {"steepening", kShownSlope * cell / rise}};
  if (ground.sea_level) described["sea_level"] = *ground.sea_level;
  return described;
}

Json describe_mesh(const Surface& mesh) {
  constexpr double kFinest = 1e-6;
  const Point3 first = mesh.vertices.front().place;
  const auto column = [&](const auto& part) {
    std::vector<float> values(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, values.begin(), part);
    return pack(values, kFinest);
  };
  std::vector<float> corners;
  for (const Triangle& triangle : mesh.triangles) corners.insert(corners.end(), triangle.begin(), triangle.end());
  return {{"east", column([&](const SurfaceVertex& vertex) { return vertex.place.x - first.x; })},
          {"up", column([&](const SurfaceVertex& vertex) { return vertex.place.z + mesh.origin_height; })},
          {"south", column([&](const SurfaceVertex& vertex) { return first.y - vertex.place.y; })},
          {"u", column([](const SurfaceVertex& vertex) { return vertex.uv.x; })},
          {"v", column([](const SurfaceVertex& vertex) { return vertex.uv.y; })},
          {"corners", pack(corners, 1)}};
}

}  // namespace flowbake
