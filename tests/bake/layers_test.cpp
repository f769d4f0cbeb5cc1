#include <fmt/core.h>
#include <rapidcheck.h>

#include <cmath>

#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

const std::string kEast = R"({"type": "pattern", "kind": "uniform", "velocity": [1, 0]})";
const std::string kCurl = R"({"type": "pattern", "kind": "curl", "scale": 20, "seed": 4})";

std::string job_of(const std::string& sources, const std::string& keys = "", const std::string& canvas = "") {
  return fmt::format(R"({{"canvas": {{"bounds": [0, 0, 100, 100], "size": 200{}}}, "sources": [{}]{}}})", canvas,
                     sources, keys.empty() ? "" : ", " + keys);
}

bool near(double value, double expected, double margin) { return std::abs(value - expected) <= margin; }
bool says(const std::string& text, const char* words) { return text.find(words) != std::string::npos; }

/// The largest difference of codes between a and b, with b rolled right and down by `shift` texels.
int largest_difference(const Png& a, const Png& b, int shift = 0, const std::vector<int>& channels = {0, 1, 2}) {
  int largest = 0;
  for (const int c : channels) {
    for (int y = 0; y < a.height; ++y) {
      for (int x = 0; x < a.width; ++x) {
        const int other = b.channels[c]((x + shift) % a.width, (y + shift) % a.height);
        largest = std::max(largest, std::abs(a.channels[c](x, y) - other));
      }
    }
  }
  return largest;
}

/// Two texels of an uncompressed 32-bit TGA, each as red, green, blue and alpha.
std::string tga_of(const std::array<std::array<int, 4>, 2>& texels) {
  std::string bytes{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, 0x28};
  for (const auto& texel : texels) {
    for (const int channel : {2, 1, 0, 3}) bytes += static_cast<char>(texel[channel]);
  }
  return bytes;
}

TEST_CASE("sources blend in order, by weight and mask") {
  const Folder folder;
  const auto north = [](const char* keys) {
    return fmt::format(R"({}, {{"type": "pattern", "kind": "uniform", "velocity": [0, 2], {}}})", kEast, keys);
  };
  const Baked over = bake_field(folder, job_of(north(R"("weight": 0.25, "mask": {"circle": [50, 50, 10]})")));
  CHECK((over.at(50, 50).east == 0.75 && over.at(50, 50).north == 0.5 && over.at(50, 50).depth == 1));
  CHECK((over.at(5, 5).east == 1 && over.at(5, 5).north == 0 && over.at(5, 5).wet == 1));
  const Baked added = bake_field(folder, job_of(north(R"("blend": "add", "weight": -2)")));
  CHECK((added.at(5, 5).east == 1 && added.at(5, 5).north == -4 && added.at(5, 5).depth == 1));

  const Baked stirred =
      bake_field(folder, job_of(north(R"("blend": "add")")), {"--set", "sources.0.mask.circle=[50,50,10]"});
  CHECK((stirred.at(50, 50).north == 2 && stirred.at(5, 5).wet == 0 && stirred.at(5, 5).north == 0));

  const Outcome heavy = run_flowbake({"bake", folder.write("a.json", job_of(north(R"("weight": 2)")))});
  CHECK((heavy.status == 1 && says(heavy.err, "sources.1.weight")));
  const Outcome stray = run_flowbake({"bake", folder.write("a.json", job_of(north(R"("radius": 2)")))});
  CHECK((stray.status == 1 && says(stray.err, "sources.1.radius")));
}

TEST_CASE("a pattern takes its canvas from a later source, or says which it chose") {
  const Folder folder;
  write_geotiff(folder.path("hill.tif"), 40, 20, [](double x, double) { return -0.1 * x; }, {.origin = {300, 500}});
  const Baked placed = bake_field(
      folder,
      fmt::format(R"({{"sources": [{}, {{"type": "terrain", "path": "hill.tif", "method": "none"}}]}})", kEast));
  CHECK((placed.canvas.bounds == Bounds{300, 500, 340, 520} && placed.at(310, 510).east == 1));
  CHECK(says(bake_field(folder, fmt::format(R"({{"sources": [{}]}})", kEast)).err, "[0, 0, 100, 100]"));
}

TEST_CASE("a vortex turns anticlockwise and peaks at its radius") {
  const Folder folder;
  const Baked baked = bake_field(
      folder, job_of(R"({"type": "pattern", "kind": "vortex", "center": [40.25, 60.25], "radius": 10, "speed": 2})"));
  CHECK(near(baked.at(50.25, 60.25).north, 2, 1e-5));
  CHECK(near(baked.at(40.25, 70.25).east, -2, 1e-5));
  CHECK((baked.at(48.25, 60.25).speed() < 2 && baked.at(52.25, 60.25).speed() < 2));
}

TEST_CASE("no water crosses the banks of curl noise") {
  const Folder folder;
  CHECK(rc::check([&] {
    const int seed = *rc::gen::inRange(0, 1000);
    const double x = *rc::gen::inRange(25, 75) + 0.5;
    const std::string pond = fmt::format(
        R"({{"type": "pattern", "kind": "curl", "scale": 20, "seed": {}, "banks": {{"circle": [50, 50, 40]}}}})", seed);
    const Baked baked = bake_field(folder, job_of(pond), {"--size", "100"});
    RC_ASSERT(baked.at(2, 2).wet == 0);
    RC_ASSERT(std::abs(baked.discharge({x, 0}, {x, 100})) < 0.5);  // an eddy carries about 20 m³/s
  }));
}

TEST_CASE("a uniform stream passes a rock as potential flow does") {
  const Folder folder;
  const Baked baked = bake_field(folder, job_of(kEast, R"("obstacles": [{"circle": [50.25, 50.25, 4]}])"));
  CHECK(near(baked.at(50.25, 58.25).east, 1.25, 0.05 * 1.25));
  CHECK(near(baked.at(42.25, 50.25).east, 0.75, 0.05 * 0.75));
  CHECK((baked.at(50, 50).speed() == 0 && baked.at(50, 50).wet == 0 && !says(baked.err, "dams")));

  const Baked beside = bake_field(folder, job_of(kEast, R"("obstacles": [{"circle": [50.25, 0, 4]}])"));
  CHECK(near(beside.at(50.25, 8.1).east, 1.25, 0.05 * 1.25));
  CHECK(near(beside.at(42.25, 0).east, 0.75, 0.05 * 0.75));
}

TEST_CASE("water that would enter the canvas at a rock enters beside it") {
  const Folder folder;
  const Baked baked = bake_field(folder, job_of(kEast, R"("obstacles": [{"circle": [0, 50.25, 4]}])"));
  CHECK(near(baked.at(0.7, 58.25).east, 1.25, 0.05 * 1.25));
  CHECK(near(baked.at(8.1, 50.25).east, 0.75, 0.05 * 0.75));
  CHECK(near(baked.discharge({20, 0}, {20, 100}), 100, 1));
}

TEST_CASE("an obstacle that dams the water is named by its place") {
  const Folder folder;
  const std::string dam = R"("obstacles": [{"circle": [20, 50, 3]}, {"line": [[70, -1], [70, 101]]}])";
  CHECK(says(bake_field(folder, job_of(kEast, dam)).err, "an obstacle dams the water near (70"));
  const std::string wrapped = bake_field(folder, job_of(kEast, dam, R"(, "wrap": true)")).err;
  CHECK((says(wrapped, "dams the water near (70") || says(wrapped, "dams the water near (69")));
}

TEST_CASE("a drawn river keeps its discharge past a rock on a wrapped edge") {
  const Folder folder;
  const std::string river =
      R"({"type": "spline", "width": 12, "discharge": 9, "lines": [{"points": [[-30, 50], [130, 50]]}]})";
  const Baked baked =
      bake_field(folder, job_of(river, R"("obstacles": [{"circle": [99, 49, 2]}])", R"(, "wrap": true)"));
  for (const double x : {10.25, 50.25, 90.25}) CHECK(near(baked.discharge({x, 0}, {x, 100}), 9, 0.02 * 9));
}

TEST_CASE("on a canvas that wraps, moving everything across the edges only rolls the texture") {
  const Folder folder;
  const auto bake_at = [&](double x, double y) {
    const std::string vortex =
        fmt::format(R"({}, {{"type": "pattern", "kind": "vortex", "center": [{}, {}], "radius": 15, "blend": "add"}})",
                    kEast, x + 9, y);
    const std::string keys =
        fmt::format(R"("obstacles": [{{"circle": [{}, {}, 5]}}], "finish": {{"max_speed": 3}})", x, y);
    bake_field(folder, job_of(vortex, keys, R"(, "wrap": true)"));
    return std::pair{read_png(folder.path("out/job_flow.png")), read_png(folder.path("out/job_aux.png"))};
  };
  const auto middle = bake_at(51, 48);
  const auto corner = bake_at(1, 98);
  CHECK(largest_difference(middle.first, corner.first, 100) <= 1);
  CHECK(largest_difference(middle.second, corner.second, 100, {0, 1}) <= 1);
}

TEST_CASE("a texture of ours is read back to the same codes") {
  const Folder folder;
  const std::string keys =
      R"("obstacles": [{"circle": [30, 60, 9]}], "output": {"engine": "godot", "swap_red_green": true})";
  bake_field(folder, job_of(kCurl, keys));
  const Outcome again = run_flowbake({"bake", folder.write("again.json", R"({
      "sources": [{"type": "flowmap", "path": "out/job_flow.png"}], "output": {"engine": "godot", "swap_red_green": true}})")});
  REQUIRE(again.status == 0);
  CHECK(says(again.err, "job.material.json"));
  CHECK(largest_difference(read_png(folder.path("out/job_flow.png")), read_png(folder.path("out/again_flow.png"))) ==
        0);
}

TEST_CASE("a foreign texture's blue and alpha are no mask unless asked, and 127 is still") {
  const Folder folder;
  folder.write("paint.tga", tga_of({{{127, 127, 0, 255}, {127, 254, 0, 0}}}));
  const std::string job = R"({"sources": [{"type": "flowmap", "path": "paint.tga", "green": "down", "max_speed": 2}]})";
  const Baked baked = bake_field(folder, job);
  CHECK((baked.cell(0, 0).speed() == 0 && baked.cell(0, 0).wet == 1));
  CHECK((baked.cell(1, 0).east == 0 && baked.cell(1, 0).north == -2 && baked.cell(1, 0).wet == 1));
  CHECK(bake_field(folder, job, {"--set", "sources.0.mask_channel=alpha"}).cell(1, 0).wet == 0);
}

}  // namespace
}  // namespace flowbake::test
