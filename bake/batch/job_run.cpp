#include "bake/batch/job_run.hpp"

#include "bake/base/error.hpp"
#include "bake/base/folder_claim.hpp"
#include "bake/base/platform_paging.hpp"
#include "bake/base/platform_process.hpp"
#include "bake/pipeline/pipeline.hpp"
#include "bake/write/output_set.hpp"
#include "bake/write/preview/page_images.hpp"
#include "bake/write/textures/images.hpp"

namespace flowbake {
namespace {

using Status = JobResult::Status;

JobResult::Change change_between(const Sketch& before, const Sketch& after) {
  const Comparison found = compare(before, after);
  const std::string first = data_address("png", encode_png(found.before));
  return {found.change, first, before == after ? first : data_address("png", encode_png(found.after))};
}

struct JobRun {
  const Job& job;
  const BatchRules& rules;
  Cache& cache;
  const JobListener& listener;
  Log& log;
  Fingerprints fingerprints{};
  std::unique_ptr<Witness> witness{};

  JobResult bake() {
    check_names(job.output_dir / to_path(job.name + ".material.json"));
    // Two runs take turns at one set of outputs, so that it is never a mixture, and the second may find it done.
    std::optional<FolderClaim> turn;
    if (!rules.dry_run) turn.emplace(job.output_dir, std::stoull(hash_of(job.claim()).substr(0, 16), nullptr, 16));
    InputFinder finder;
    const JobInputs inputs = find_inputs(job, finder);
    Freshness freshness(job, inputs, cache, fingerprints);
    if (!rules.dry_run) {
      const std::string reason = reason_to_bake(freshness, rules);
      if (reason.empty()) return cached_result(freshness);
      listener.stale(reason);
    }

    std::optional<Paging> paging;
    if (job.output.tiles) paging.emplace(rules.most_memory);
    witness = freshness.witness(inputs.whole);
    StageStore store = freshness.stage_store(inputs, *witness, cache);
    store.force = rules.force;
    store.keep_all = rules.keep_every_solve || job.chosen;
    store.dry_run = rules.dry_run;
    Sketch sketch;
    Delivery delivery{.strict = rules.strict, .force = rules.force, .witness = witness.get()};
    const bool tells_change = cache.enabled() && (!job.chosen || job.chosen->rest);
    if (tells_change) delivery.solved = [&](const FlowField& field) { sketch = sketch_of(field); };
    JobResult result;
    result.status = Status::kBaked;
    result.outputs =
        witness->during([&] { return flowbake::bake(job, std::move(store), delivery, log, listener.stages); });
    if (rules.dry_run) return result;

    freshness.remember_bake(result.outputs, log.warnings(), *witness, cache);
    result.leftovers = freshness.leftovers();
    if (!tells_change) return result;
    const std::optional<Sketch> earlier = freshness.exchange_sketch(sketch, cache);
    if (earlier && rules.compare) result.change = change_between(*earlier, sketch);
    return result;
  }
};

}  // namespace

std::string reason_to_bake(const Freshness& freshness, const BatchRules& rules) {
  if (rules.force) return "--force was given";
  if (!freshness.reason().empty()) return freshness.reason();
  return rules.strict && !freshness.warnings().empty() ? "it had warnings, and --strict was given" : "";
}

JobResult cached_result(const Freshness& freshness) {
  JobResult result;
  result.status = Status::kCached;
  result.outputs = freshness.outputs();
  result.warnings = freshness.warnings();
  result.leftovers = freshness.leftovers();
  result.seen = freshness.seen();
  return result;
}

std::string in_stage(const std::string& stage) {
  return stage.empty() ? "" : fmt::format(" in the stage \"{}\"", stage);
}

Outcome failure(const std::exception& error, const std::filesystem::path& job_file, const std::string& stage) {
  Outcome outcome{
      {}, dynamic_cast<const UsageError*>(&error) != nullptr, dynamic_cast<const std::bad_alloc*>(&error) != nullptr};
  outcome.result.error =
      failure_text(error, fmt::format("{}{}{}", to_utf8(job_file), stage.empty() ? "" : ",", in_stage(stage)));
  return outcome;
}

Outcome run_job(const Job& job, const Sightings& known, const BatchRules& rules, Cache& cache,
                const JobListener& listener, std::stop_token stop) {
  const Stopwatch watch;
  const Usage before = own_usage();
  std::string stage;
  Log::Listener heard = listener.log;
  heard.progress = [&](const std::string& name, double done) {
    stage = name;
    if (listener.log.progress) listener.log.progress(name, done);
  };
  Log log(std::move(heard), std::move(stop));
  JobRun run{job, rules, cache, listener, log};
  Outcome outcome;
  try {
    for (const auto& [file, print] : known) run.fingerprints.hint(file, print);
    outcome.result = run.bake();
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    outcome = failure(error, job.path, stage);
  }
  JobResult& result = outcome.result;
  log.stage("");
  result.seconds = watch.seconds();
  result.stages = log.stage_seconds();
  if (result.status != Status::kCached) result.warnings = log.warnings();
  if (run.witness) result.seen = run.witness->seen();
  const Usage after = own_usage();
  result.peak_memory = after.peak_memory;
  result.cpu_seconds = after.cpu_seconds - before.cpu_seconds;
  return outcome;
}

}  // namespace flowbake
