// Whole bakes, large enough that their loops split, each into a new folder.
#include <set>

#include "tests/support/machines.hpp"
#include "tests/support/terrains.hpp"

namespace flowbake::test {
namespace {

void check_same_bytes(const Folder& inputs, const std::string& job) {
  INFO(job);
  const std::filesystem::path file = inputs.write("job.flow.json", job);
  check_same_on_every_machine([&] {
    const Folder out;
    const Outcome outcome = run_flowbake({"bake", file, "-o", out.path(), "--set", "output.field=true"});
    if (lacks_library(outcome.err)) return std::string("skipped");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    const std::set<std::filesystem::path> files{std::filesystem::directory_iterator(out.path()), {}};
    std::string bytes;
    for (const auto& path : files) bytes += path.filename().string() + read_file(path);
    return bytes;
  });
}

TEST_CASE("a terrain gives the same bytes on every machine") {
  const Folder folder;
  write_geotiff(folder.path("dem.tif"), 301, 270, hills);
  const std::string rock = R"("obstacles": [{"circle": [99, 99, 9]}])";
  check_same_bytes(folder, terrain_job("", rock));
  check_same_bytes(folder, terrain_job(R"("method": "slope")", rock + R"(, "output": {"preview": false})"));
}

// The steps of a simulation split from about 20,000 wet cells. This has 33,000, in three parts.
TEST_CASE("a simulation gives the same bytes on every machine") {
  const Folder folder;
  const auto bed = [](double x, double y) { return -0.01 * x + 0.05 * std::sin(x / 9) * std::cos(y / 13); };
  write_geotiff(folder.path("dem.tif"), 64, 520, bed);
  check_same_bytes(folder, terrain_job(R"("method": "simulate", "outlets": [{"line": [[64, 0], [64, 520]]}],
                                          "inflows": [{"line": [[0, 0], [0, 520]], "discharge": 500}])",
                                       R"("output": {"preview": false})"));
}

TEST_CASE("drawn rivers give the same bytes on every machine") {
  check_same_bytes(Folder(), R"({"canvas": {"size": 400}, "output": {"preview": false, "surface": true},
    "obstacles": [{"circle": [30, 43, 2]}], "sources": [{"type": "spline", "lines": [
      {"points": [[0, 40], [30, 44], [50, 30], [100, 36]], "width": 16, "discharge": 10},
      {"points": [[10, 0], [24, 16], [50, 30]], "discharge": 3}]}]})");
}

TEST_CASE("a cache gives the same bytes on every machine") {
  const Folder folder;
  std::filesystem::copy(FLOWBAKE_SOURCE_DIR "/examples/pond/cache", folder.path());
  check_same_bytes(folder, fmt::format(R"({{"canvas": {{"size": 128}}, "output": {{"preview": false}},
    "sources": [{{"type": "sim", "path": "pond.####.vdb", "time": "{}"}}]}})",
                                       GENERATE("mean", "sequence", "flipbook")));
}

TEST_CASE("a mesh's UV space gives the same bytes on every machine") {
  const Folder folder;
  std::filesystem::copy(FLOWBAKE_SOURCE_DIR "/examples/ribbon/ribbon.obj", folder.path());
  check_same_bytes(folder, R"({"canvas": {"mesh": {"path": "ribbon.obj", "layer": "Water"}, "size": 512},
    "sources": [{"type": "pattern", "kind": "curl"}], "output": {"preview": false}})");
}

TEST_CASE("water round a rock, across wrapped edges of odd length, has the same bytes on every machine") {
  check_same_bytes(Folder(), R"({"canvas": {"size": [301, 203], "bounds": [0, 0, 90, 60], "wrap": true},
    "sources": [{"type": "pattern", "kind": "uniform"}], "obstacles": [{"circle": [88, 2, 9]}],
    "output": {"preview": false, "field": true}})");
}

TEST_CASE("formats and engine files have the same bytes on every machine") {
  const std::string job = R"({"canvas": {"size": 300, "bounds": [0, 0, 90, 90], "wrap": true},
    "sources": [{"type": "pattern", "kind": "vortex", "banks": {"circle": [45, 45, 40]}}], "output": {"preview": false, )";
  check_same_bytes(Folder(), job + R"("engine": "unity", "formats": ["png16", "exr", "tga", "dds", "ktx2"]}})");
  check_same_bytes(Folder(), job + R"("formats": ["astc"]}})");
}

}  // namespace
}  // namespace flowbake::test
