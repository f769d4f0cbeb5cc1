#include <fmt/core.h>
#include <libdeflate.h>
#include <rapidcheck.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "tests/support/support.hpp"
#include "tests/support/volumes.hpp"

namespace flowbake::test {
namespace {

using Kind = TestGrid::Kind;
using Json = nlohmann::json;
using Voxel = std::optional<Triple>;

TestGrid even(const std::string& name, Triple value, Kind kind = Kind::kVector) {
  return {name, kind, [=](int, int, int) { return value; }};
}

std::string job_of(const std::string& keys, const std::string& rest = "") {
  return fmt::format(R"({{"sources": [{{"type": "sim", {}}}]{}}})", keys, rest);
}

/// One texel for each of 16 x 16 voxels.
Baked bake_grids(const Folder& folder, const std::vector<TestGrid>& grids,
                 const std::string& keys = R"("axes": "z-up")") {
  write_vdb(folder.path("a.vdb"), grids);
  return bake_field(folder, job_of(R"("path": "a.vdb", )" + keys), {"--size", "16"});
}

Outcome run_job(const Folder& folder, const std::string& keys, const std::string& rest = "",
                const char* threads = "2") {
  return run_flowbake({"bake", folder.write("job.flow.json", job_of(keys, rest)), "--threads", threads});
}

std::string refusal(const Folder& folder, const std::string& keys, const std::string& rest = "") {
  const Outcome outcome = run_job(folder, keys, rest);
  CHECK(outcome.status == 1);
  return outcome.err;
}

void check_flow(const Sample& sample, double east, double north) {
  CHECK(sample.wet == 1);
  CHECK(sample.east == Approx(east).margin(1e-5));
  CHECK(sample.north == Approx(north).margin(1e-5));
}

/// Frame n moves east at speeds[n - 1].
void write_frames(const Folder& folder, const std::vector<double>& speeds) {
  for (size_t i = 0; i < speeds.size(); ++i) {
    write_vdb(folder.path(fmt::format("f.{:04}.vdb", i + 1)), {even("vel", {speeds[i], 0, 0})});
  }
}

template <typename... Parts>
std::string bytes_of(const Parts&... parts) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&parts), sizeof parts), ...);
  return bytes;
}

std::string gzipped(const std::string& bytes) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
  std::string zipped(bytes.size() + 100, '\0');
  zipped.resize(libdeflate_gzip_compress(compressor, bytes.data(), bytes.size(), zipped.data(), zipped.size()));
  libdeflate_free_compressor(compressor);
  return zipped;
}

Sample median_of_water(const Baked& baked) {
  std::vector<double> east;
  std::vector<double> north;
  for (size_t i = 0; i < baked.wet.size(); ++i) {
    if (baked.wet[i] < 0.5F) continue;
    east.push_back(baked.east[i]);
    north.push_back(baked.north[i]);
  }
  return {median(east), median(north)};
}

}  // namespace

TEST_CASE("a velocity gives one texture, however it is named and stored") {
  const Folder folder;
  check_flow(bake_grids(folder, {even("v", {1, 2, 3})}).at(0, 15), 1, 2);
  CHECK(read_vdb(folder.path("a.vdb")).leaves == 0);
  const std::string texture = folder.read("out/job_flow.png");
  TestGrid half = even("velocity", {1, 2, 3});
  half.half = true;
  for (const std::vector<TestGrid>& grids : std::vector<std::vector<TestGrid>>{
           {even("Cd", {9, 9, 9}), even("vel", {1, 2, 3}, Kind::kStaggered)},
           {half},
           {even("vel", {1, 2, 3}, Kind::kDoubleVector)},
           {even("vel.x", {1}, Kind::kScalar), even("vel.y", {2}, Kind::kScalar), even("vel.z", {3}, Kind::kScalar)}}) {
    CHECK(bake_grids(folder, grids).canvas.bounds == Bounds{-0.5, -0.5, 15.5, 15.5});
    CHECK(folder.read("out/job_flow.png") == texture);
  }
  write_vdb(folder.path("a.vdb"), {even("Cd", {9, 9, 9}), even("vel", {1, 2, 3})}, true);
  check_flow(bake_field(folder, job_of(R"("path": "a.vdb", "axes": "z-up")")).at(15, 0), 1, 2);
}

TEST_CASE("axes and transforms place a volume and turn its vectors") {
  const Folder folder;
  const Baked houdini = bake_grids(folder, {even("vel", {1, 3, -2})}, R"("origin": [100, 0])");
  check_flow(houdini.at(105, -5), 1, 2);
  CHECK(houdini.canvas.bounds == Bounds{99.5, -15.5, 115.5, 0.5});
  check_flow(bake_grids(folder, {even("vel", {1, 3, 2})}, R"("axes": "unity")").at(5, 5), 1, 2);
  check_flow(bake_grids(folder, {even("vel", {50, -100, 0})}, R"("axes": "unreal", "velocity_scale": 2)").cell(5, 5), 1,
             2);

  CHECK(rc::check("a linear field is read back through any turn and scale", [&] {
    const double turn = *rc::gen::inRange(0, 24) * std::numbers::pi / 12;
    const double voxel = *rc::gen::element(0.1, 0.5, 2.0);
    TestGrid grid{"vel", Kind::kVector, [](int i, int j, int) { return Triple{1.0 * i, 1.0 * j, 0}; }};
    grid.size = {16, 16, 2};
    grid.voxel = {voxel, 2 * voxel, voxel};
    grid.turn_z = turn;
    const Baked baked = bake_grids(folder, {grid});
    const Point place =
        baked.canvas.to_map({std::floor(baked.canvas.width / 2.0) + 0.5, std::floor(baked.canvas.height / 2.0) + 0.5});
    const Sample sample = baked.at(place.x, place.y);
    RC_ASSERT(std::abs(sample.east - dot(place, {std::cos(turn), std::sin(turn)}) / voxel) < 0.15);
    RC_ASSERT(std::abs(sample.north - dot(place, {-std::sin(turn), std::cos(turn)}) / (2 * voxel)) < 0.15);
  }));
}

TEST_CASE("staggered velocity is read at the centres") {
  const Folder folder;
  const TestGrid whole{"vel", Kind::kStaggered, [](int i, int j, int k) { return Triple{i - 0.5, j - 0.5, k - 0.5}; }};
  check_flow(bake_grids(folder, {whole}).at(7, 8), 7, 8);
  check_flow(bake_grids(folder, {whole}, R"("axes": "y-up")").at(3, -8), 3, -8);

  std::vector<TestGrid> faces;
  for (int axis = 0; axis < 3; ++axis) {
    TestGrid& grid = faces.emplace_back(even(std::string("vel.") + "xyz" [axis], {}, Kind::kScalar));
    grid.value = [=](int i, int j, int k) { return Triple{std::array{i, j, k}[axis] - 0.5}; };
    grid.shift[axis] = -0.5;
    ++grid.size[axis];
  }
  const Baked split = bake_grids(folder, faces);
  CHECK(split.canvas.bounds == Bounds{-0.5, -0.5, 15.5, 15.5});
  check_flow(split.at(15, 0), 15, 0);
}

TEST_CASE("projections take the surface, the mean over depth or a slice") {
  const Folder folder;
  const TestGrid shear{"vel", Kind::kVector, [](int, int, int k) { return Triple{1.0 * k, 0, 0}; }};
  // Eight layers of water west of x = 9.5, a drop over it and a drop over the land.
  const TestGrid liquid{"surface", Kind::kLevelSet, [](int i, int j, int k) {
                          const bool drop = k == 13 && j == 4 && (i == 4 || i == 13);
                          return Triple{drop ? -0.5 : std::max(k - 7.5, i - 9.5)};
                        }};
  const Baked surface = bake_grids(folder, {shear, liquid});
  check_flow(surface.at(4, 4), 7, 0);
  CHECK(surface.at(4, 4).depth == Approx(8));
  CHECK(surface.at(4, 4).foam > 0);
  CHECK(surface.at(4, 10).foam == 0);
  CHECK(surface.at(13, 4).wet == 0);
  CHECK(surface.at(10, 10).wet == 0);
  check_flow(bake_grids(folder, {shear, liquid}, R"("axes": "z-up", "project": "average")").at(4, 4), 3.5, 0);
  check_flow(bake_grids(folder, {shear, liquid}, R"("axes": "z-up", "height": 2.25)").at(4, 4), 2.25, 0);
  CHECK(bake_grids(folder, {shear, liquid}, R"("axes": "z-up", "height": 10)").at(4, 8).wet == 0);
  CHECK_THAT(refusal(folder, R"("path": "a.vdb", "axes": "z-up", "height": 40)"), Contains("-0.5 to 15.5"));

  const TestGrid smoke{"density", Kind::kScalar, [](int i, int, int k) -> Voxel {
                         return i < 8 && (k == 2 || k == 10) ? Voxel({k == 2 ? 3.0 : 1.0}) : std::nullopt;
                       }};
  const Baked weighted = bake_grids(folder, {shear, smoke});
  check_flow(weighted.at(4, 4), 4, 0);
  CHECK(weighted.at(12, 4).wet == 0);
}

TEST_CASE("a Blender cache folder gets its units and its place") {
  const Folder folder;
  TestGrid grid = even("velocity", {1.6, 0, 0}, Kind::kStaggered);
  grid.voxel = {0.5, 0.5, 0.5};
  grid.from_blender = true;
  write_vdb(folder.path("cache/data/fluid_data_0007.vdb"), {grid});
  CHECK_THAT(run_flowbake({"bake", folder.path("cache"), "-o", folder.path("out")}).err, Contains("config_0007.uni"));
  // A cube from -1 to 1, scaled by 4, turned a quarter and moved to (10, 5).
  const std::array<float, 16> matrix{0, 4, 0, 0, -4, 0, 0, 0, 0, 0, 4, 0, 10, 5, 0, 1};
  const std::string config =
      bytes_of(std::array{0, 16, 16, 16}, std::array<float, 17>{0, 0, -1, -1, -1, 1, 1, 1}, matrix);
  folder.write("cache/config/config_0007.uni", gzipped(config));
  const Baked baked = bake_field(folder, job_of(R"("path": "cache")"));
  CHECK(baked.canvas.bounds == Bounds{6, 1, 14, 9});
  check_flow(baked.at(10, 5), 0, 2);
}

TEST_CASE("engines' vector fields and u and v rasters are read") {
  const Folder folder;
  folder.write("a.fga", "2,1,1,\r\n0,0,0,\r\n400,200,200,\r\n100,-200,0,\r\n300,0,0,");
  const Baked unreal = bake_field(folder, job_of(R"("path": "a.fga", "axes": "unreal")"));
  check_flow(unreal.at(0.5, -1), 1, 2);
  check_flow(unreal.at(3.5, -1), 3, 0);
  folder.write("a.vf", "VF_V" + bytes_of(std::array<uint16_t, 3>{1, 1, 2}, std::array<float, 6>{1, 0, 2, 3, 0, 4}));
  check_flow(bake_field(folder, job_of(R"("path": "a.vf", "axes": "unity", "voxel_size": 5)")).at(2, 9), 3, 4);
  folder.write("a.fga", "2,1,1,0,0,0,4,2,2,1,2,0,3,");
  CHECK_THAT(refusal(folder, R"("path": "a.fga")"), Contains("a.fga") && Contains("cut short"));

  write_geotiff(folder.path("u.tif"), 8, 8, [](double x, double) { return x < 7 ? x : NAN; });
  write_geotiff(folder.path("v.tif"), 8, 8, [](double, double y) { return y; });
  const Baked wind = bake_field(folder, job_of(R"("u": "u.tif", "v": "v.tif")"));
  check_flow(wind.at(2.5, 6.5), 2.5, 6.5);
  CHECK(wind.at(7.5, 1).wet == 0);
  write_geotiff(folder.path("v.tif"), 9, 8, [](double, double y) { return y; });
  CHECK_THAT(refusal(folder, R"("u": "u.tif", "v": "v.tif")"), Contains("v.tif: its cells"));
}

TEST_CASE("bad caches are refused with their cause") {
  const Folder folder;
  write_vdb(folder.path("a.vdb"), {even("density", {1}, Kind::kScalar), even("Cd", {1, 0, 0})});
  CHECK_THAT(refusal(folder, R"("path": "a.vdb")"), Contains("no velocity") && Contains("density (float), Cd"));
  write_vdb(folder.path("a.vdb"), {even("v", {1, 0, 0}), even("vel", {2, 0, 0})});
  CHECK_THAT(refusal(folder, R"("path": "a.vdb")"), Contains("several") && Contains("sources.0.grid"));
  check_flow(bake_field(folder, job_of(R"("path": "a.vdb", "grid": "vel")")).cell(9, 9), 2, 0);
  CHECK_THAT(run_flowbake({"bake", folder.write("a.bgeo.sc", "x")}).err, Contains("Convert VDB"));

  const TestGrid uneven{"vel", Kind::kVector, [](int i, int j, int k) { return Triple{1.0 * i, 1.0 * j, 1.0 * k}; }};
  for (const bool as_stream : {false, true}) {
    write_vdb(folder.path("a.vdb"), {uneven, even("heat", {1}, Kind::kScalar)}, as_stream);
    const std::string whole = folder.read("a.vdb");
    for (size_t lost = 1; lost <= whole.size(); lost += lost + 400 > whole.size() ? 7 : 9 + lost / 4 % 300) {
      folder.write("cut.vdb", whole.substr(0, whole.size() - lost));
      CHECK_THAT(refusal(folder, R"("path": "cut.vdb")"), Contains("cut.vdb") && Contains("cut short"));
    }
  }
  write_frames(folder, {1, 1, 1});
  CHECK_THAT(refusal(folder, R"("path": "f.####.vdb", "frames": [1, 4])"), Contains("f.0004.vdb"));
  std::filesystem::remove(folder.path("f.0002.vdb"));
  CHECK_THAT(refusal(folder, R"("path": "f.$F4.vdb")"), Contains("f.0002.vdb"));
}

TEST_CASE("a mean covers its frames, and warns of spikes and NaN") {
  const Folder folder;
  write_frames(folder, {60, 1, 2, 6});
  CHECK_THAT(bake_field(folder, job_of(R"("path": "f.####.vdb")")).err, Contains("frame 1 reaches 60"));
  const Baked calm = bake_field(folder, job_of(R"("path": "f.####.vdb", "frames": [2, 3])"));
  check_flow(calm.cell(9, 9), 1.5, 0);
  CHECK_THAT(calm.err, !Contains("warning"));
  check_flow(bake_field(folder, job_of(R"("path": "f.####.vdb", "frames": [2, 4], "step": 2)")).cell(9, 9), 3.5, 0);

  TestGrid holed{"vel", Kind::kVector,
                 [](int i, int j, int k) { return Triple{i + j + k == 0 ? NAN : 2.0, 1.0 * j, 0}; }};
  holed.shift = {32, 0, 0};
  write_vdb(folder.path("f.0003.vdb"), {holed});
  const Baked moved = bake_field(folder, job_of(R"("path": "f.####.vdb", "frames": [2, 3])"));
  CHECK_THAT(moved.err, Contains("frame 3 has 1 voxels that are NaN"));
  check_flow(moved.at(5, -5), 1, 0);
  check_flow(moved.at(32, 0), 2, 0);
  CHECK(moved.at(24, -5).wet == 0);
}

TEST_CASE("sequences and flipbooks share one speed, and do not depend on threads") {
  const Folder folder;
  write_frames(folder, {1, 2, 3, 4, 3, 2});
  const auto code_of = [](double speed) { return 128 + std::lround(127 * speed / 4); };
  REQUIRE(run_job(folder, R"("path": "f.####.vdb", "time": "sequence")", R"(, "canvas": {"size": 16})").status == 0);
  Json preset = Json::parse(folder.read("out/job.material.json"));
  CHECK(preset["encoding"]["max_speed"].get<double>() == Approx(4));
  CHECK(preset["sequence"]["flow"] == "job_flow_####.png");
  CHECK(read_png(folder.path("out/job_flow_0003.png")).rgb(8, 8)[0] == code_of(3));

  const std::string flipbook = R"("path": "f.####.vdb", "time": "flipbook", "fps": 30)";
  const std::string layout = R"(, "canvas": {"size": 16}, "output": {"flipbook": {"columns": 3, "loop": 2}})";
  REQUIRE(run_job(folder, flipbook, layout).status == 0);
  preset = Json::parse(folder.read("out/job.material.json"));
  CHECK(preset["flipbook"] == Json::parse(R"({"columns": 3, "rows": 2, "frames": 4, "gutter": 2, "fps": 30,
      "frame_size": [16, 16], "atlas_size": [60, 40], "loop": true, "blended_frames": 2, "first": 1})"));
  const Png atlas = read_png(folder.path("out/job_flow.png"));
  CHECK(atlas.rgb(0, 0)[0] == code_of(3 * 2.0 / 3 + 1.0 / 3));
  CHECK(atlas.rgb(19, 19) == atlas.rgb(10, 10));
  CHECK(atlas.rgb(40, 0)[0] == code_of(3));
  CHECK(atlas.rgb(10, 30)[0] == code_of(4));
  CHECK(atlas.rgb(30, 30) == std::array{128, 128, 0});
  const Png aux = read_png(folder.path("out/job_aux.png"));
  CHECK(aux.rgb(7, 9) == aux.rgb(27, 9));
  const std::string bytes = folder.read("out/job_flow.png");
  REQUIRE(run_job(folder, flipbook, layout, "1").status == 0);
  CHECK(folder.read("out/job_flow.png") == bytes);

  const std::string small = R"(, "output": {"flipbook": {"max_size": 60}})";
  CHECK_THAT(run_job(folder, flipbook, small).err, Contains("16 x 16 texels to fit"));
  CHECK_THAT(refusal(folder, flipbook, small + R"(, "canvas": {"size": 32})"), Contains("do not fit in 60"));

  const std::string wind = R"(}, {"type": "pattern", "kind": "uniform", "velocity": [0, 3], "blend": "add")";
  REQUIRE(
      run_job(folder, R"("path": "f.####.vdb", "time": "sequence")" + wind, R"(, "output": {"field": true})").status ==
      0);
  const Raster layered = read_raster(folder.path("out/job_field_0004.tif"));
  CHECK(layered.bands[0](9, 9) == Approx(4));
  CHECK(layered.bands[1](9, 9) == Approx(3));
}

TEST_CASE("real caches", "[data]") {
  const auto data = shared_data("sims");
  if (!data) return;
  const Folder folder;
  const auto quoted = [&](const char* name) { return Json((*data / name).string()).dump(); };
  const auto bake_real = [&](const char* name, const std::string& keys = "") {
    return bake_field(folder, job_of(R"("path": )" + quoted(name) + keys));
  };
  CHECK(median_of_water(bake_real("blender_calib_2mps")).east == Approx(2).epsilon(0.06));
  for (const char* name : {"blender_liquid", "blender_liquid_float32", "blender_liquid_resumable"}) {
    const Baked liquid = bake_real(name);
    CHECK(liquid.canvas.bounds == Bounds{6, 3.5, 14, 6.5});
    CHECK(liquid.at(9, 5.3).wet == 0);
    CHECK(median_of_water(liquid).degrees_from({1, 0}) < 5);
  }
  CHECK(median_of_water(bake_real("blender_smoke")).degrees_from({0, 1}) < 5);
  CHECK_THAT(bake_real("blender_smoke_startup_spike").err, Contains("frame 1 reaches"));
  for (const char* name : {"derived_liquid.fga", "derived_liquid.vf"}) {
    CHECK(median_of_water(bake_real(name, R"(, "axes": "z-up")")).degrees_from({1, 0}) < 5);
  }
  CHECK_THAT(refusal(folder, R"("path": )" + quoted("houdini_no_velocity.vdb")), Contains("density[2]"));

  const Baked grib = bake_real("nam_awp211.grib2", R"(, "u": 127, "v": 128)");
  const Raster bands = read_raster(*data / "nam_awp211.grib2");
  check_flow(grib.cell(30, 10), bands.bands[126](30, 10), bands.bands[127](30, 10));
  const Baked winds = bake_real("uwnd_mean.nc", R"(, "frames": [2, 2], "v": )" + quoted("vwnd_mean.nc"));
  const auto february = [&](const char* variable) {
    return read_raster(fmt::format(R"(NETCDF:"{0}/{1}_mean.nc":{1})", data->string(), variable)).bands[1](56, 23);
  };
  check_flow(winds.at(140, 32.5), february("uwnd"), february("vwnd"));
}

}  // namespace flowbake::test
