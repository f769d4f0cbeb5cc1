#include "bake/cli/bake_command.hpp"

#include <chrono>
#include <cstdlib>
#include <map>
#include <ostream>

#include "bake/cli/progress.hpp"
#include "bake/cli/reports.hpp"
#include "bake/cli/status.hpp"
#include "bake/cli/targets.hpp"
#include "bake/cli/terminal.hpp"
#include "bake/job/usage_error.hpp"
#include "bake/pipeline.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

bool timings_wanted() {
  const char* setting = std::getenv("FLOWBAKE_TIMINGS");
  return setting != nullptr && std::string_view(setting) == "1";
}

std::string closing_line(const Job& job, const std::vector<fs::path>& files, double seconds) {
  std::string list;
  for (const fs::path& file : files) list += (list.empty() ? "" : ", ") + to_utf8(file);
  return fmt::format("{}: baked in {:.2f} s: {}", job.name, seconds, list);
}

void bake_and_tell(const Job& job, const Options& options, JobResult& result, std::ostream& err) {
  const auto seconds = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  Progress progress(err, is_terminal(err), job.name);
  Log::Listener listener;
  listener.warning = [&](const std::string& text) { progress.say(fmt::format("{}: warning: {}", job.name, text)); };
  if (!options.quiet) {
    listener.note = [&](const std::string& text) { progress.say(fmt::format("{}: note: {}", job.name, text)); };
    listener.progress = [&](const std::string& stage, double done) { progress.update(stage, done, seconds()); };
  }
  Log log(listener);
  std::vector<fs::path> files;
  with_threads(options.threads, [&] { files = bake(job, options.strict, log); });
  log.stage("");
  result.status = JobResult::Status::kBaked;
  result.seconds = seconds();
  result.stages = log.stage_seconds();
  result.outputs = files;
  result.warnings = log.warnings();
  if (timings_wanted()) {
    for (const auto& [stage, time] : log.stage_seconds()) {
      progress.say(fmt::format("{}: time: {:8.3f} s  {}", job.name, time, stage));
    }
  }
  if (!options.quiet) progress.say(closing_line(job, files, seconds()));
}

/// Which job writes each output stem, so that one job does not quietly replace the files of another.
class OutputClaims {
 public:
  /// False if this very job has already been run.
  bool claim(const Job& job) {
    const fs::path stem = fs::absolute(job.output_dir / to_path(job.name)).lexically_normal();
    const auto [owner, is_new] = owners_.emplace(stem, job.path);
    std::error_code ignored;
    if (!is_new && !fs::equivalent(owner->second, job.path, ignored)) {
      fail("{}: would replace the outputs of {}, which is also named \"{}\". Give it another name or folder.",
           to_utf8(job.path), to_utf8(owner->second), job.name);
    }
    return is_new;
  }

 private:
  std::map<fs::path, fs::path> owners_;
};

/// Reports a failure of the work and returns false. A wrong flag is wrong for every job, so it ends the run.
bool attempt(const fs::path& subject, JobResult& result, std::ostream& err, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    result.error = error.what();
    report_failure(error, to_utf8(subject), err);
    return false;
  }
}

}  // namespace

int bake_command(const Options& options, std::ostream& out, std::ostream& err) {
  OutputClaims claims;
  Report report{options.shard, {}};
  for (const std::string& path : options.paths) {
    std::vector<Target> targets;
    JobResult search;
    search.name = search.path = path;
    if (!attempt(to_path(path), search, err, [&] { targets = find_targets(to_path(path)); }))
      report.jobs.push_back(search);
    for (const Target& target : targets) {
      const std::string identity = to_utf8(target.sub_folder / target.path.filename());
      if (options.shard && !options.shard->holds(identity)) continue;
      JobResult& result = report.jobs.emplace_back();
      result.name = result.path = identity;
      attempt(target.path, result, err, [&] {
        const Job job = load_job(target, options);
        result.name = job.name;
        if (options.print_job) out << print_job(job);
        if (!options.print_job && claims.claim(job)) bake_and_tell(job, options, result, err);
        result.status = JobResult::Status::kBaked;
      });
    }
  }
  const int failed = report.count(JobResult::Status::kFailed);
  if (failed > 0 && report.jobs.size() > 1) err << fmt::format("{} of {} jobs failed\n", failed, report.jobs.size());
  return write_reports(report, options, err);
}

}  // namespace flowbake
