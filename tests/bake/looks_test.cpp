// What the bake gives the looks. tests/render/looks.js measures what they make of it.
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "bake/material/material.hpp"
#include "bake/material/property_table.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

/// 200 m long and 3 m deep, at 2 m/s, on texels of a metre. It fills rows 10 to 29.
void bake_canal(const Folder& folder, const std::string& material) {
  const std::string job = R"({"canvas": {"bounds": [0, 0, 200, 40], "size": 200}, "material": )" + material + R"(,
      "output": {"engine": "three", "preview": false},
      "sources": [{"type": "spline", "lines": [{"points": [[-20, 20], [220, 20]]}], "profile": "flat", "width": 20,
                   "depth": 3, "speed": 2}]})";
  const Outcome outcome = run_flowbake({"bake", folder.write("canal.flow.json", job)});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
}

}  // namespace

TEST_CASE("the body texture holds the depth, and for lava the time travelled") {
  const Folder folder;
  bake_canal(folder, GENERATE(R"({"look": "lava"})", R"({"properties": {"_UseRamp": 1}})"));
  const Png body = read_png(folder.path("out/canal_body.png"));
  for (const int x : {20, 100, 190}) {
    CHECK(body.rgb(x, 20)[0] == std::lround(255 * 3.0 / (3 + 2)));
    CHECK(std::abs(body.rgb(x, 20)[1] - 255 / (1 + std::sqrt((x + 1) / 2.0 / 60))) < 1.5);
    CHECK(body.rgb(x, 2)[0] + body.rgb(x, 2)[1] == 0);
  }
  const auto preset = nlohmann::json::parse(folder.read("out/canal.material.json"));
  CHECK(preset["textures"]["body"] == "canal_body.png");
  CHECK(std::abs(preset["properties"]["_CoolingTime"].get<double>() - 50) < 2.5);
}

TEST_CASE("water has the flow and the aux texture of lava, and no travel time") {
  const Folder water;
  const Folder lava;
  bake_canal(water, R"({"tile_size": 8})");
  bake_canal(lava, R"({"tile_size": 8, "look": "lava"})");
  for (const char* file : {"out/canal_flow.png", "out/canal_aux.png"}) CHECK((water.read(file) == lava.read(file)));
  CHECK(read_png(water.path("out/canal_body.png")).rgb(100, 20)[1] == 0);
}

TEST_CASE("the property table describes each uniform once, and each look is within its ranges") {
  std::multiset<std::string> declared;
  std::istringstream lines(shader_file("surface.glsl") + shader_file("motion.glsl"));
  for (std::string line, name; std::getline(lines, line);) {
    if (!line.starts_with("uniform ")) continue;
    std::istringstream(line.substr(0, line.find(';'))) >> name >> name >> name;
    declared.insert(name);
  }
  static constexpr auto kLooks = kBuiltInLooks;  // or MinGW's linker finds it twice
  const Look look = built_in_look(GENERATE(from_range(kLooks)));
  std::multiset<std::string> described;
  for (const PropertyHelp& help : property_table()) {
    INFO(help.name);
    described.insert(help.name);
    CHECK_FALSE(help.tooltip.empty());
    CHECK((help.group + help.label + help.tooltip).find_first_of("\"',()[]") == std::string::npos);
    if (!help.range || !look.properties.contains(help.name)) continue;
    const double value = std::get<double>(look.properties.at(help.name));
    CHECK((value >= help.range->low && value <= help.range->high));
  }
  CHECK(described == declared);
}

}  // namespace flowbake::test
