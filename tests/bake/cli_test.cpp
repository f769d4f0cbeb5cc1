#include <sstream>

#include "bake/cli/commands.hpp"
#include "bake/cli/progress.hpp"
#include "bake/job/json_text.hpp"
#include "bake/pipeline/pipeline.hpp"
#include "tests/support/support.hpp"

namespace flowbake::test {
namespace {

Value parse(const std::string& text) { return parse_json(text, std::make_shared<Origin>()); }

std::string job_on(const std::string& terrain) {
  return R"({"sources": [{"type": "terrain", "method": "slope", "path": ")" + terrain + R"("}]})";
}

std::filesystem::path write_ramp(const Folder& folder) {
  return write_geotiff(folder.path("ramp.tif"), 32, 16, [](double x, double) { return 10 - 0.1 * x; });
}

TEST_CASE("help, the version and the schema go to standard output") {
  CHECK_THAT(run_flowbake({"--version"}).out, Contains(FLOWBAKE_VERSION));
  const Outcome help = run_flowbake({"bake", "--help"});
  CHECK(help.status == 0);
  CHECK_THAT(help.out, Contains("--print-job") && Contains("drainage"));
  const std::string schema = run_flowbake({"schema"}).out;
  CHECK(parse(schema)["$defs"]["terrain"]["properties"].find("cell_size") != nullptr);
  CHECK_THAT(schema, !Contains("x-include"));
}

TEST_CASE("a wrong command line exits with 2 and says what to write") {
  const Folder folder;
  const auto job = folder.write("a.json", job_on("ramp.tif"));
  const std::vector<std::pair<std::vector<Argument>, std::string>> faults{
      {{}, "bake, edit, inspect"},
      {{"bkae", job}, "Did you mean bake?"},
      {{"bake"}, "PATH"},
      {{"bake", job, "--egnine", "unity"}, "Did you mean --engine?"},
      {{"bake", job, "--engine", "untiy"}, R"(Did you mean "unity"?)"},
      {{"bake", job, "--method", "uphill"}, "--method"},
      {{"bake", job, "--format", "bmp"}, "--format"},
      {{"bake", job, "--size", "0"}, "--size"},
      {{"bake", job, "--size", "64x"}, "--size"},
      {{"bake", job, "--threads", "0"}, "--threads"},
      {{"bake", job, "--set", "finish.blur"}, "KEY=VALUE"},
      {{"bake", job, "--set", "finish.blurr=1"}, R"(Did you mean "blur"?)"},
      {{"bake", job, "--set", "name=../a"}, "plain file name"},
      {{"inspect", job, job}, "--help"},
  };
  for (const auto& fault : faults) {
    const Outcome outcome = run_flowbake(fault.first);
    CHECK_THAT(outcome.err, Contains(fault.second));
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
  }
}

TEST_CASE("--print-job shows the flags as job keys and bakes nothing") {
  const Folder folder;
  const auto file = folder.write("a.json", job_on("ramp.tif"));
  const Outcome outcome = run_flowbake({"bake", "--size", "64x32", "--method", "none", "--look", "lava", "--print-job",
                                        "--set", "sources.0.rain=7", "--format", "png", file, "--engine", "godot"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  const Value job = parse(outcome.out);
  CHECK(compact_json(job["canvas"]["size"]) == "[64,32]");
  CHECK(job["sources"].children.at(0)["method"].text == "none");
  CHECK(job["sources"].children.at(0)["rain"].number == 7);
  CHECK(job["material"]["look"].text == "lava");
  CHECK(job["output"]["engine"].text == "godot");
  CHECK_FALSE(folder.has("out"));
}

TEST_CASE("a bare input bakes, and the closing line names its files") {
  const Folder folder;
  const auto ramp = write_ramp(folder);
  const Outcome outcome = run_flowbake({"bake", ramp, "--method", "slope", "-o", folder.path("baked")});
  CHECK_THAT(outcome.err, Contains("baked/ramp_flow.png"));
  CHECK(outcome.status == 0);
  CHECK(outcome.out.empty());
  CHECK(folder.has("baked/ramp_flow.png"));
  CHECK(run_flowbake({"bake", ramp, "--method", "slope", "-o", folder.path("baked"), "--quiet"}).err.empty());
  CHECK(parse(run_flowbake({"inspect", ramp, "--json"}).out));
}

TEST_CASE("a folder is mirrored, and a failing job does not stop the others") {
  const Folder folder;
  write_ramp(folder);
  folder.write("jobs/a.flow.json", "{");
  folder.write("jobs/notes.json", "{");
  folder.write("jobs/north/b.flow.json", job_on("../../ramp.tif"));
  folder.write("jobs/south/b.flow.json", job_on("../../ramp.tif"));
  const Outcome outcome = run_flowbake({"bake", folder.path("jobs"), "-o", folder.path("baked")});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("a.flow.json:1") && Contains("1 of 3 jobs failed"));
  CHECK(folder.has("baked/north/b_flow.png"));
  CHECK(folder.has("baked/south/b_flow.png"));

  const Outcome clash =
      run_flowbake({"bake", folder.path("jobs/north"), folder.path("jobs/south"), "-o", folder.path("baked")});
  CHECK(clash.status == 1);
  CHECK_THAT(clash.err, Contains("south/b.flow.json: would replace the outputs of"));
}

TEST_CASE("a missing path or a folder without jobs exits with 1") {
  const Folder folder;
  for (const char* name : {"absent.flow.json", "absent.tif", ""}) {
    const Outcome outcome = run_flowbake({"bake", folder.path(name)});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, Contains(Argument(folder.path(name)).text));
  }
}

TEST_CASE("running out of memory is put in plain words") {
  std::ostringstream err;
  CHECK(report_failure(std::bad_alloc(), "huge.tif", err) == 1);
  CHECK_THAT(err.str(), Contains("huge.tif: out of memory"));
}

TEST_CASE("progress is sparse in a log, and one line on a terminal") {
  const auto shown = [](bool terminal) {
    std::ostringstream stream;
    Progress progress(stream, terminal);
    for (int second = 1; second <= 10; ++second) progress.update("a", "route", second / 10.0, second);
    progress.say("done");
    return stream.str();
  };
  CHECK(shown(false) == "a: route 50% (5 s)\na: route 100% (10 s)\ndone\n");
  CHECK_THAT(shown(true), Contains("\ra: route 20% (2 s)\r") && Contains(" \rdone\n"));
  CHECK(shown(true).find('\n') == shown(true).size() - 1);
}

TEST_CASE("a cancelled bake stops inside its solve, and writes nothing") {
  const Folder folder;
  write_geotiff(folder.path("hill.tif"), 64, 64, [](double x, double y) { return 0.2 * std::abs(y - 32) - 0.1 * x; });
  const Job job = read_job(folder.write("a.json", R"({"sources": [{"type": "terrain", "path": "hill.tif"}]})"), {});
  std::stop_source stop;
  std::string last_stage;
  const auto stop_in_solve = [&](const std::string& stage, double /*done*/) {
    last_stage = stage;
    if (stage == "drainage") stop.request_stop();
  };
  Log log({{}, {}, stop_in_solve}, stop.get_token());
  Fingerprints fingerprints;
  StageStore store;
  store.sources.push_back({"", std::make_unique<Witness>(std::set<std::filesystem::path>(), fingerprints)});
  CHECK_THROWS_AS(bake(job, std::move(store), {}, log, [](const auto& /*stages*/) {}), Cancelled);
  CHECK(last_stage == "drainage");
  CHECK_FALSE(folder.has("out"));
}

}  // namespace
}  // namespace flowbake::test
