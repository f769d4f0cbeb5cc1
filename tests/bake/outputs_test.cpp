#include "bake/pipeline/outputs.hpp"

#include <fmt/format.h>
#include <gdal.h>
#include <rapidcheck.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "bake/base/error.hpp"
#include "bake/material/material.hpp"
#include "bake/write/preview/page_images.hpp"
#include "bake/write/textures/images.hpp"
#include "kernels/image/noise.hpp"
#include "kernels/parallel.hpp"
#include "tests/support/support.hpp"

#ifndef _WIN32
#include <sys/resource.h>

#include <csignal>
#endif

namespace flowbake::test {
namespace {

using Json = nlohmann::json;
using Keys = std::vector<std::pair<std::string, std::string>>;

/// 96 x 48 texels of 2 m: land in the west, then still water, then water that moves at `velocity`.
FlowField three_strips(Point velocity) {
  FlowField field{{96, 48, {100, 50, 292, 146}, {}}, {96, 48}, {}};
  for (int y = 0; y < 48; ++y) {
    for (int x = 16; x < 96; ++x) {
      field.water.wet.touch(x, y) = 1;
      field.water.depth.touch(x, y) = 2;
      field.water.east.touch(x, y) = x < 48 ? 0 : static_cast<float>(velocity.x);
      field.water.north.touch(x, y) = x < 48 ? 0 : static_cast<float>(velocity.y);
    }
  }
  return field;
}

/// Delivers to out/river_* and returns the warnings.
std::vector<std::string> deliver_strips(const Folder& folder, const Keys& keys, Point velocity = {0.6, 0.8},
                                        bool strict = false) {
  std::vector<Override> overrides;
  for (const auto& [key, value] : keys) overrides.push_back({"--set", key, value});
  const Job job =
      read_job(folder.write("river.flow.json", R"({"sources": [{"type": "terrain", "path": "a.tif"}]})"), overrides);
  Log log;
  write_outputs(job, {{}, three_strips(velocity).canvas, [&](int) { return three_strips(velocity); }}, {}, {strict},
                log);
  return log.warnings();
}

std::map<std::string, std::string> files_in(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    files[to_utf8(file.path().filename())] = file.is_directory() ? "" : read_file(file);
  }
  return files;
}

Json preset_in(const Folder& folder) { return Json::parse(folder.read("out/river.material.json")); }

Material material_for(const std::string& json, double max_speed, double shear) {
  const MaterialSpec settings = job_for_input("a.tif", "terrain", {{"--set", "material", json}}).material;
  FinishedField finished;
  finished.field.canvas = {200, 100, {0, 0, 400, 200}, {}};
  finished.max_speed = max_speed;
  finished.shear = shear;
  Log log;
  return choose_material(settings, read_look(settings), {}, finished, log);
}

double number(const Material& material, const std::string& name) {
  return std::get<double>(material.properties.at(name));
}

}  // namespace

TEST_CASE("land and still water are exactly neutral in both layouts") {
  const Folder folder;
  const std::string layout = GENERATE("velocity", "direction-speed");
  deliver_strips(folder, {{"output.layout", layout}, {"finish.max_speed", "2"}});
  const Png flow = read_png(folder.path("out/river_flow.png"));
  const bool velocity = layout == "velocity";
  CHECK(flow.channels.size() == 3);
  CHECK(flow.rgb(4, 20) == std::array{128, 128, 0});
  CHECK(flow.rgb(28, 20) == std::array{128, 128, velocity ? 255 : 0});
  CHECK(flow.rgb(80, 20)[0] == (velocity ? 128 + 38 : 128 + 76));
  CHECK(flow.rgb(80, 20)[1] == (velocity ? 128 + 51 : 128 + 102));
  CHECK(read_png(folder.path("out/river_aux.png")).width == 96);
  for (const char* chunk : {"gAMA", "sRGB", "iCCP", "cHRM"})
    CHECK_THAT(folder.read("out/river_flow.png"), !Contains(chunk));
}

TEST_CASE("a PNG holds its pixels, in one strip or several") {
  const auto [width, height] = GENERATE(table<int, int>({{1, 1}, {1, 9}, {9, 1}, {21, 1}, {67, 130}, {701, 600}}));
  // Runs of every length, noise, and bytes so unevenly common that their codes must be cut short.
  const int kind = GENERATE(0, 1, 2);
  const auto code = [&](int x, int y, int c) {
    const float chance = hash_to_unit(x, y, c);
    if (kind == 0) return static_cast<uint8_t>(y * ((3 * x + c) / (y + 1) + 1));
    return static_cast<uint8_t>(kind == 1 ? 256 * chance : static_cast<float>(y % 2) * -std::log2(chance + 1e-9F));
  };
  const RgbRows image{width, height, [&, columns = width](int y, Rgb* row) {
                        for (int x = 0; x < columns; ++x) row[x] = {code(x, y, 0), code(x, y, 1), code(x, y, 2)};
                      }};
  const std::string file = encode_large_png(image);
  CHECK((file == encode_png(image.whole())));
  const Folder folder;
  const Png png = read_png(folder.write("image.png", file));
  int wrong = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x)
      wrong += png.rgb(x, y) != std::array<int, 3>{code(x, y, 0), code(x, y, 1), code(x, y, 2)};
  }
  CHECK(wrong == 0);
}

TEST_CASE("base64 is padded to whole groups") {
  CHECK(std::array{base64(""), base64("f"), base64("fo"), base64("foo"), base64("foob\xFF")} ==
        std::array<std::string, 5>{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYv8="});
}

TEST_CASE("flow to the north-east follows the engine's green direction") {
  const Folder folder;
  write_geotiff(folder.path("plane.tif"), 32, 32, [](double x, double y) { return 100 - 0.05 * (x + y); });
  for (const std::string engine : {"generic", "unity", "unreal", "godot", "godot3", "three"}) {
    const Outcome outcome = run_flowbake(
        {"bake", folder.path("plane.tif"), "--method", "slope", "--engine", engine, "-o", folder.path("out")});
    CAPTURE(engine, outcome.err);
    REQUIRE(outcome.status == 0);
    const bool up = engine == "generic" || engine == "unity";
    const auto [red, green, blue] = read_png(folder.path("out/plane_flow.png")).rgb(16, 16);
    CHECK(red > 128);
    CHECK(green == (up ? red : 256 - red));
    CHECK(Json::parse(folder.read("out/plane.material.json"))["encoding"]["green"] == (up ? "up" : "down"));
  }
}

TEST_CASE("the preset's encoding decodes the texture under any flips and swap") {
  const Folder folder;
  const std::map<std::string, Point> ways{{"right", {1, 0}}, {"left", {-1, 0}}, {"up", {0, 1}}, {"down", {0, -1}}};
  for (int bits = 0; bits < 8; ++bits) {
    const auto flag = [&](int bit) { return (bits & bit) != 0 ? "true" : "false"; };
    deliver_strips(folder, {{"output.flip_red", flag(1)},
                            {"output.flip_green", flag(2)},
                            {"output.swap_red_green", flag(4)},
                            {"output.preview", "false"}});
    const Json encoding = preset_in(folder)["encoding"];
    const auto [red, green, blue] = read_png(folder.path("out/river_flow.png")).rgb(80, 20);
    const double step = encoding["max_speed"].get<double>() / 127;
    const Point decoded = (ways.at(encoding["red"]) * (red - 128) + ways.at(encoding["green"]) * (green - 128)) * step;
    CAPTURE(bits);
    CHECK(length(decoded - Point{0.6, 0.8}) < step);
    CHECK(encoding[(bits & 4) != 0 ? "green" : "red"] == ((bits & 1) != 0 ? "left" : "right"));
  }
}

TEST_CASE("the preset places the pattern in the world and has both shaders' properties") {
  const Folder folder;
  deliver_strips(folder, {{"finish.max_speed", "2.4"}});
  const Json preset = preset_in(folder);
  CHECK(preset["textures"] == Json{{"flow", "river_flow.png"}, {"aux", "river_aux.png"}});
  CHECK(preset["size"] == Json{96, 48});
  CHECK(preset["bounds"] == Json{100, 50, 292, 146});
  CHECK(preset["size_m"] == Json{192, 96});
  CHECK(preset["encoding"]["max_speed"] == 2.4);
  CHECK(preset["properties"]["_BaseMap_ST"] == Json{24, 12, 0.5, 0.25});
  CHECK(preset["properties"]["_FlowMap_ST"] == Json{1, 1, 0, 0});
  for (const char* name : {"_FlowMap", "_BaseMap", "_Phase", "_Mode", "_UseRamp", "_RampTex", "_Intensity", "_MainTex",
                           "_Color", "_FlowTexture", "_EmissionMap", "_EmissionColor", "_EmissionStrength", "_BumpMap",
                           "_BumpScale", "_OcclusionMap"}) {
    CHECK(preset["properties"].contains(name));
  }
  deliver_strips(folder, {{"output.engine", "godot"}});
  CHECK(preset_in(folder)["properties"]["_BaseMap_ST"] == Json{24, 12, 0.5, 0.75});
}

TEST_CASE("the pattern moves at the baked speed, whatever is overridden") {
  CHECK(rc::check([] {
    const auto any = [](double low, double high) {
      return low * std::pow(high / low, *rc::gen::resize(100, rc::gen::inRange(0, 1001)) / 1000.0);
    };
    const auto look = *rc::gen::element<std::string>("water", "lava", "lava-ramp");
    const auto names = *rc::gen::element<std::vector<std::string>>(
        std::vector<std::string>{}, std::vector<std::string>{"_FlowStrength"}, std::vector<std::string>{"_Speed"},
        std::vector<std::string>{"_FlowSpeed"}, std::vector<std::string>{"_FlowCycle"},
        std::vector<std::string>{"_FlowSpeed", "_FlowCycle"}, std::vector<std::string>{"_FlowStrength", "_FlowSpeed"},
        std::vector<std::string>{"_Speed", "_FlowCycle"});
    Json overrides = Json::object();
    for (const std::string& name : names) overrides[name] = any(0.01, 10);
    const double max_speed = any(0.001, 100);
    const double tile = any(0.1, 1000);
    const Material material = material_for(Json{{"look", look}, {"tile_size", tile}, {"properties", overrides}}.dump(),
                                           max_speed, any(1e-4, 10));
    const double strength = number(material, "_FlowStrength");
    const double speed = number(material, "_Speed");
    const double flow_speed = number(material, "_FlowSpeed");
    RC_ASSERT(strength * speed * tile == Approx(max_speed).epsilon(1e-12));
    RC_ASSERT(flow_speed / number(material, "_FlowCycle") == Approx(speed).epsilon(1e-12));
    RC_ASSERT(std::get<std::vector<double>>(material.properties.at("_BaseMap_ST"))[1] == 200 / tile);
    for (const std::string& name : names) RC_ASSERT(number(material, name) == Approx(overrides[name].get<double>()));
    if (!names.empty()) return;
    RC_ASSERT((look == "lava" ? strength >= 0.01 && strength <= 0.1 : strength >= 0.1 && strength <= 0.4));
    // The lava shader's sliders reach from 0.01 x 0.1 / 2 to 0.1 x 0.5 / 0.5 tiles a second.
    if (look == "lava" && max_speed / tile > 0.0005 && max_speed / tile < 0.1) {
      RC_ASSERT(flow_speed > 0.1 - 1e-12 && flow_speed < 0.5 + 1e-12);
    }
  }));
}

TEST_CASE("shear shortens the cycle, tiling sets the tile, and contradictions are refused") {
  CHECK(number(material_for("{}", 2, 2), "_Speed") > number(material_for("{}", 2, 0.01), "_Speed"));
  CHECK(material_for(R"({"properties": {"_BaseMap_ST": [20, 10, 0, 0]}})", 2, 0).tile_size == 20);
  CHECK_THROWS_WITH(material_for(R"({"properties": {"_Speed": 1, "_FlowStrength": 1}})", 2, 0),
                    Contains("Leave one out"));
  CHECK_THROWS_WITH(material_for(R"({"properties": {"_Speed": 0}})", 2, 0), Contains("above 0"));
  CHECK_THROWS_WITH(material_for(R"({"properties": {"_Color": 1}})", 2, 0), Contains("list of numbers"));
  CHECK_THROWS_WITH(material_for(R"({"look": "lvaa"})", 2, 0), Contains("water, lava or lava-ramp"));
}

TEST_CASE("a look of one's own changes the preset and not the flow") {
  const Folder folder;
  deliver_strips(folder, {});
  const std::string flow = folder.read("out/river_flow.png");
  const std::string look =
      to_utf8(folder.write("tar.json", R"({"extends": "lava", "tile_size": 3, "properties": {"_Gloss": 1}})"));
  deliver_strips(folder, {{"material.look", look}});
  CHECK(preset_in(folder)["tile_size"] == 3);
  CHECK(preset_in(folder)["properties"]["_Gloss"] == 1);
  CHECK(preset_in(folder)["properties"]["_EmissionStrength"] == 3);
  CHECK((folder.read("out/river_flow.png") == flow));
  folder.write("tar.json", R"({"tile_sise": 3})");
  CHECK_THROWS_WITH(deliver_strips(folder, {{"material.look", look}}), Contains("tar.json:1") && Contains("tile_size"));
}

TEST_CASE("the field file holds named bands from before the blur and fade") {
  const Folder folder;
  deliver_strips(folder, {{"output.field", "true"}, {"finish.blur", "8m"}});
  const Raster field = read_raster(folder.path("out/river_field.tif"));
  CHECK(field.bounds == Bounds{100, 50, 292, 146});
  CHECK(field.bands.at(0)(47, 5) == 0);
  CHECK(field.bands.at(0)(48, 5) == 0.6F);
  CHECK(field.bands.at(1)(48, 5) == 0.8F);
  CHECK(field.bands.at(2)(16, 5) == 2);
  CHECK(field.bands.at(3)(15, 5) == 0);
  GDALDatasetH dataset = GDALOpen(to_utf8(folder.path("out/river_field.tif")).c_str(), GA_ReadOnly);
  CHECK(std::string(GDALGetDescription(GDALGetRasterBand(dataset, 5))) == "foam");
  GDALClose(dataset);
  CHECK_THROWS_WITH(deliver_strips(folder, {{"finish.blur", "600m"}}), Contains("256 texels"));
}

TEST_CASE("the preview has the ground's shape and the look's colours") {
  const Folder folder;
  const bool lava = GENERATE(false, true);
  deliver_strips(folder, {{"material.look", lava ? "lava" : "water"}});
  const Png preview = read_png(folder.path("out/river_preview.png"));
  CHECK(preview.width == 1200);
  CHECK(preview.height == 600 + 64);
  const auto [red, green, blue] = preview.rgb(350, 300);
  CHECK((lava ? red > 2 * blue : blue > 2 * red));
  CHECK(std::abs(preview.rgb(50, 300)[0] - preview.rgb(50, 300)[2]) < 10);
}

TEST_CASE("every output has the same bytes in any folder and on any number of threads") {
  const Folder one;
  const Folder two;
  with_threads(1, [&] { deliver_strips(one, {{"output.field", "true"}}); });
  with_threads(2, [&] { deliver_strips(two, {{"output.field", "true"}}); });
  CHECK(files_in(one.path("out")).size() == 6);
  CHECK((files_in(one.path("out")) == files_in(two.path("out"))));
}

TEST_CASE("a bake that fails leaves earlier outputs and inputs as they were") {
  const Folder folder;
  deliver_strips(folder, {});
  auto before = files_in(folder.path("out"));

  SECTION("still water under --strict") {
    CHECK_THROWS_WITH(deliver_strips(folder, {{"output.field", "true"}}, {0, 0}, true), Contains("no water moves"));
  }
  SECTION("an output that is an input") {
    CHECK_THROWS_WITH(
        deliver_strips(folder, {{"finish.mask", to_utf8(folder.path("out/../out/river_aux.png"))}}, {1, 0}),
        Contains("river_aux.png") && Contains("replace an input"));
  }
  SECTION("a folder in the way") {
    std::filesystem::create_directory(folder.path("out/river_field.tif"));
    before = files_in(folder.path("out"));
    CHECK_THROWS_WITH(deliver_strips(folder, {{"output.field", "true"}}, {1, 0}), Contains("a folder has"));
  }
#ifndef _WIN32
  SECTION("a full disk") {
    // The greater limit lets the textures through and stops the preview.
    const auto [bytes, field] =
        GENERATE(table<rlim_t, const char*>({{100, "false"}, {20000, "false"}, {1000, "true"}}));
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{bytes, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    std::string message;
    try {
      deliver_strips(folder, {{"output.field", field}}, {1, 0});
    } catch (const Error& error) {
      message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    CHECK_THAT(message, Contains("out/river_") && Contains("disk is not full"));
  }
#endif
  CHECK((files_in(folder.path("out")) == before));
}

TEST_CASE("a bake with no moving water says what to change") {
  const Folder folder;
  CHECK(deliver_strips(folder, {}).empty());
  CHECK_THAT(deliver_strips(folder, {}, {0, 0}).at(0), Contains("no water moves") && Contains("inflows"));
}

}  // namespace flowbake::test
