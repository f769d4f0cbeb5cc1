#include "tests/support/terrains.hpp"

namespace flowbake::test {
namespace {

constexpr const char* kRiver =
    R"("method": "simulate", "breach": 0, "inflows": [{"circle": [6, 150, 4], "discharge": 4}])";

double middle(double x) { return 150 + 25 * std::sin(x / 50); }
double valley(double x, double y) { return 40 - 0.004 * x + 0.15 * std::abs(y - middle(x)); }

std::string window(double west, double south, double side, const std::string& more = "") {
  return fmt::format(R"("canvas": {{"bounds": [{}, {}, {}, {}]{}}})", west, south, west + side, south + side, more);
}

struct Difference {
  double velocity = 0;  // as a share of the whole's mean speed
  double volume = 0;    // as a share of the whole's
};

Difference difference(const Baked& part, const Baked& whole) {
  Difference sum;
  Difference scale;
  for (int y = 0; y < part.canvas.height; ++y) {
    for (int x = 0; x < part.canvas.width; ++x) {
      const Point at = part.canvas.to_map({x + 0.5, y + 0.5});
      const auto ours = part.at(at.x, at.y);
      const auto theirs = whole.at(at.x, at.y);
      sum.velocity += length({ours.east - theirs.east, ours.north - theirs.north});
      sum.volume += std::abs(ours.depth * ours.wet - theirs.depth * theirs.wet);
      scale.velocity += length({theirs.east, theirs.north});
      scale.volume += theirs.depth * theirs.wet;
    }
  }
  return {sum.velocity / scale.velocity, sum.volume / scale.volume};
}

}  // namespace

TEST_CASE("a simulated window agrees with the whole") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, valley);
  // The river comes in by the cut, by the inflow, or leaves by the terrain's own edge.
  const double west = GENERATE(180, 0, 340);
  const Baked whole = bake_field(folder, terrain_job(kRiver));
  const Baked part = bake_field(folder, terrain_job(kRiver, window(west, std::round(middle(west + 30)) - 30, 60)));
  CAPTURE(west);
  CHECK_THAT(part.err, !Contains("warning"));
  CHECK(difference(part, whole).velocity < 0.08);
  CHECK(difference(part, whole).volume < 0.08);
}

TEST_CASE("a simulated window gets the rain of all the land above it") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, valley);
  const std::string rain = R"("method": "simulate", "rain": 200, "outlets": [{"line": [[400, 0], [400, 300]]}])";
  const Baked whole = bake_field(folder, terrain_job(rain));
  const Baked part = bake_field(folder, terrain_job(rain, window(280, 110, 60)));
  const double discharge = whole.discharge({310.5, 110}, {310.5, 170});
  CHECK(discharge > 2);
  CHECK(part.discharge({310.5, 110}, {310.5, 170}) == Approx(discharge).epsilon(0.03));
}

TEST_CASE("a river that runs along a window's cut is counted once") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, valley);
  // The bend at x = 236 reaches y = 125, near the cut below each of these.
  const double south = GENERATE(136, 139, 142, 145, 148);
  const Baked part = bake_field(folder, terrain_job(kRiver, window(190, south, 140)));
  CAPTURE(south);
  CHECK(part.discharge({328.5, south}, {328.5, south + 140}) == Approx(4).epsilon(0.03));
}

TEST_CASE("a window that cuts a lake has the whole's level, with the outlet in it or not") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, [](double x, double y) {
    return valley(x, y) - std::clamp(7 - std::hypot(x - 200, y - 140) / 10, 0.0, 3.0) * 4;
  });
  const auto [west, south] = GENERATE(std::pair(110, 130), std::pair(180, 120), std::pair(240, 100));
  const Baked whole = bake_field(folder, terrain_job(kRiver));
  const Baked part = bake_field(folder, terrain_job(kRiver, window(west, south, 50)));
  const Point place = west == 110 ? Point{155.5, 150.5} : Point{west + 5.5, 130.5};
  CAPTURE(west);
  CHECK_THAT(part.err, !Contains("warning"));
  CHECK(whole.at(place.x, place.y).depth > 1);
  CHECK(part.at(place.x, place.y).depth == Approx(whole.at(place.x, place.y).depth).margin(0.25));
  CHECK(length({part.at(place.x, place.y).east, part.at(place.x, place.y).north}) < 0.1);
  if (west == 240) CHECK(part.discharge({288.5, 100}, {288.5, 150}) == Approx(4).epsilon(0.03));
}

TEST_CASE("a fine window of a large terrain is simulated on its own texels") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 1200, 300, valley);
  const std::string rock = R"(, "obstacles": [{"circle": [236, 125, 1]}])";
  const Baked part = bake_field(folder, terrain_job(kRiver, window(226, 115, 20, R"(, "size": 160)") + rock));
  CHECK(part.at(237.3, 125).east < 0);
  CHECK(part.discharge({244.1, 115}, {244.1, 135}) == Approx(4).epsilon(0.03));
}

TEST_CASE("a window sees an outlet's level and a roughness raster that reach beyond it") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, valley);
  // With no place of its own, it spans the terrain.
  folder.write("n.vrt", R"(<VRTDataset rasterXSize="40" rasterYSize="30"><VRTRasterBand dataType="Float32" band="1">
      <SimpleSource><SourceFilename relativeToVRT="1">n.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)");
  write_geotiff(folder.path("n.tif"), 40, 30, [](double x, double) { return x < 10 ? 0.1 : 0.03; });
  const std::string keys =
      kRiver + std::string(GENERATE(R"(, "outlets": [{"line": [[400, 0], [400, 300]], "level": 40.5}])",
                                    R"(, "roughness": "n.vrt")"));
  const Baked whole = bake_field(folder, terrain_job(keys));
  const Baked part = bake_field(folder, terrain_job(keys, window(180, 100, 60)));
  CAPTURE(keys);
  CHECK(difference(part, whole).volume < 0.08);
}

TEST_CASE("a window with no river is dry") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 400, 300, valley);
  const Baked part = bake_field(folder, terrain_job(kRiver, window(100, 10, 40)));
  CHECK(std::ranges::max(part.wet.cells()) == 0);
}

}  // namespace flowbake::test
