#include "bake/editor/baker.hpp"

#include <nlohmann/json.hpp>

#include "bake/base/at_end.hpp"
#include "bake/base/error.hpp"
#include "bake/editor/pieces.hpp"
#include "bake/pipeline/pipeline.hpp"
#include "bake/sources/terrain_rivers.hpp"
#include "bake/write/level/rivers_geojson.hpp"
#include "bake/write/preview/previews.hpp"

namespace flowbake {
namespace {

using Json = nlohmann::json;

/// Saving the job changes none of its inputs.
std::string state_of_inputs(BatchJob loaded) {
  if (loaded.job) std::erase(loaded.job->files, loaded.file);
  return state_of({std::move(loaded)});
}

/// The job less the outputs that take time and do not show.
Job for_viewing(Job job, bool whole) {
  OutputSpec& output = job.output;
  output.preview = whole;
  output.level = output.terrain = output.rivers = false;
  output.surface.reset();
  output.surface_error.given = output.compression.given = output.mips.given = false;
  output.tiles.reset();
  output.formats = std::vector<std::string>{"png"};
  return job;
}

double usual_rain(const TerrainLayout& terrain) {
  const int rim = terrain.on_vertices ? 1 : 0;
  return default_rain({(terrain.width - rim) * terrain.cell.x, (terrain.height - rim) * terrain.cell.y});
}

}  // namespace

BatchJob Baker::load(const std::string& text) const {
  BatchJob loaded;
  loaded.identity = to_utf8(file_.filename());
  loaded.file = file_;
  try {
    InputFinder finder;
    loaded.job = parse_job(text, file_);
    loaded.inputs = find_inputs(*loaded.job, finder);
  } catch (const std::exception& error) {
    loaded.job.reset();
    loaded.error = failure_text(error, to_utf8(file_));
  }
  return loaded;
}

std::string Baker::inputs_state() {
  std::unique_lock lock(latest_);
  const std::string text = text_;
  const Sightings seen = seen_;
  lock.unlock();
  Fingerprints now;
  return state_of_inputs(load(text)) + hash_of(seen_again(seen, now));
}

Json Baker::show(const BatchJob& loaded, bool whole, std::string_view held, Log& log) {
  Fingerprints fingerprints;
  for (const auto& [file, print] : known_) fingerprints.hint(file, print);
  const Freshness freshness(*loaded.job, loaded.inputs, cache_, fingerprints);
  known_ = freshness.inputs();
  const std::unique_ptr<Witness> witness = freshness.witness(loaded.inputs.whole);
  const AtEnd keep_sightings([&] {
    const std::scoped_lock lock(latest_);
    for (const auto& [file, print] : witness->seen()) seen_[file] = known_[file] = print;
  });
  StageStore store = freshness.stage_store(loaded.inputs, *witness, cache_);
  store.keep_all = true;
  Json shown;
  const auto describe = [&](const Preview& preview, const Site& site) {
    shown = describe_bake(preview);
    shown["pieces"] = describe_pieces(page_maps(preview), held);
    if (site.terrain) shown["usual_rain"] = usual_rain(*site.terrain);
    if (whole) shown["rivers"] = encode_rivers({site.network, preview.finished.field.canvas.space});
  };
  witness->during([&] {
    flowbake::bake(for_viewing(*loaded.job, whole), std::move(store), {.show = describe}, log, [](const auto&) {});
  });
  return shown;
}

Json Baker::view(const std::string& text, bool whole, std::string_view held) {
  std::unique_lock lock(latest_);
  text_ = text;
  stop_.request_stop();
  stop_ = {};
  Log log({}, stop_.get_token());
  lock.unlock();

  const std::scoped_lock turn(baking_);
  const BatchJob loaded = load(text);
  const std::string state = state_of_inputs(loaded);
  lock.lock();
  Fingerprints now;
  seen_ = seen_again(std::move(seen_), now);
  lock.unlock();
  Json answer{{"error", loaded.error}};
  try {
    log.stage("read");
    if (loaded.job) {
      answer["inherited"] = Json::parse(print_inherited(*loaded.job));
      answer["bake"] = show(loaded, whole, held, log);
    }
  } catch (const Cancelled&) {
    return {{"cancelled", true}};
  } catch (const std::exception& error) {
    answer.erase("bake");
    answer["error"] = failure_text(error, to_utf8(file_));
  }
  answer["inputs"] = state + hash_of(seen_);
  answer["warnings"] = log.warnings();
  answer["notes"] = log.notes();
  answer["seconds"] = log.stage_seconds();
  return answer;
}

Json Baker::bake(const std::string& text) {
  const std::scoped_lock turn(baking_);
  const auto ignore = [](const auto&...) {};
  Batch batch({load(text)}, {}, cache_, {[&](const JobResult&) { return JobListener{{}, ignore, ignore}; }, ignore});
  batch.run();
  const JobResult result = batch.close().jobs.front();
  std::vector<std::string> outputs(result.outputs.size());
  std::ranges::transform(result.outputs, outputs.begin(), to_utf8);
  return {{"outputs", outputs}, {"warnings", result.warnings}, {"error", result.error}};
}

}  // namespace flowbake
