#include "bake/cli/narration.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <ostream>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;
using Status = JobResult::Status;

bool timings_wanted() {
  const char* setting = std::getenv("FLOWBAKE_TIMINGS");
  return setting != nullptr && std::string_view(setting) == "1";
}

/// All of a few files; of many, the first flow texture, the preview and a count.
std::string files_in_short(const JobResult& job, bool many) {
  constexpr size_t kMostListed = 6;
  const bool all = !many && job.outputs.size() <= kMostListed;
  std::string list;
  size_t listed = 0;
  for (const fs::path& file : job.outputs) {
    const std::string name = to_utf8(file.filename());
    const bool is_main = listed == 0 ? name.starts_with(job.name + "_flow") : name == job.name + "_preview.html";
    if (all || is_main) list += (listed++ == 0 ? "" : ", ") + to_utf8(file);
  }
  return listed == job.outputs.size() ? list : fmt::format("{} and {} more", list, job.outputs.size() - listed);
}

void tell_result(const JobResult& job, const Options& options, bool many, Progress& progress) {
  if (job.status == Status::kFailed) return progress.say("error: " + job.error);
  if (job.status == Status::kCached) {
    for (const std::string& text : job.warnings) progress.say(fmt::format("{}: warning: {}", job.name, text));
    if (!options.quiet && !many) progress.say(fmt::format("{}: up to date: {}", job.name, files_in_short(job, many)));
    return;
  }
  if (timings_wanted()) {
    for (const auto& [stage, time] : job.stages)
      progress.say(fmt::format("{}: time: {:8.3f} s  {}", job.name, time, stage));
  }
  if (!options.quiet) {
    progress.say(fmt::format("{}: baked in {:.2f} s: {}", job.name, job.seconds, files_in_short(job, many)));
  }
}

/// Tells a program what `plain` tells the user.
BatchListener with_events(const BatchListener& plain, std::ostream& out) {
  const auto tell = [&out, mutex = std::make_shared<std::mutex>()](const std::string& line) {
    const std::scoped_lock lock(*mutex);
    out << line + '\n' << std::flush;
  };
  BatchListener both;
  both.of = [=](const JobResult& job) {
    const auto also = [&](std::string_view kind, const std::function<void(const std::string&)>& say) {
      return [=, name = job.name](const std::string& text) {
        if (say) say(text);
        tell(text_event(kind, name, text));
      };
    };
    JobListener own = plain.of(job);
    own.log.note = also("note", own.log.note);
    own.log.warning = also("warning", own.log.warning);
    own.log.progress = [=, show = own.log.progress, name = job.name, told = std::string()](const std::string& stage,
                                                                                           double done) mutable {
      if (show) show(stage, done);
      std::string line = progress_event(name, stage, std::floor(done * 100) / 100);
      if (line != told) tell(told = std::move(line));
    };
    return own;
  };
  both.done = [=](const JobResult& job) {
    plain.done(job);
    tell(result_event(job));
  };
  return both;
}

}  // namespace

BatchListener narrate(const Options& options, bool many, Progress& progress, std::ostream& out) {
  BatchListener listener;
  listener.of = [&, watch = Stopwatch()](const JobResult& job) {
    JobListener own;
    own.stale = [&, path = job.path](const std::string& reason) {
      if (options.dry_run) out << path << '\n' << std::flush;
      if (options.explain) progress.say(fmt::format("{}: out of date: {}", path, reason));
    };
    own.stages = [&, path = job.path](const std::vector<std::string>& stages) {
      if (options.explain) progress.say(fmt::format("{}: stages to run: {}", path, fmt::join(stages, ", ")));
    };
    const std::string& name = job.name;
    own.log.warning = [&progress, name](const std::string& text) {
      progress.say(fmt::format("{}: warning: {}", name, text));
    };
    if (options.quiet) return own;
    own.log.note = [&progress, name](const std::string& text) {
      progress.say(fmt::format("{}: note: {}", name, text));
    };
    own.log.progress = [&progress, name, watch](const std::string& stage, double done) {
      progress.update(name, stage, done, watch.seconds());
    };
    return own;
  };
  listener.done = [&, many](const JobResult& job) { tell_result(job, options, many, progress); };
  return options.json ? with_events(listener, out) : listener;
}

}  // namespace flowbake
