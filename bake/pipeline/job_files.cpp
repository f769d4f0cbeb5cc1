#include "bake/pipeline/job_files.hpp"

#include "bake/base/error.hpp"
#include "bake/pipeline/plan.hpp"

#include <regex>

namespace flowbake {

namespace fs = std::filesystem;

std::vector<fs::path> JobInputs::all(const Job& job) const {
  std::set<fs::path> files = whole.files;
  files.insert(job.files.begin(), job.files.end());
  return {files.begin(), files.end()};
}

JobInputs find_inputs(const Job& job, InputFinder& finder) {
  const auto is_no_input = [&](const fs::path& entry) {
    const std::string name = to_utf8(entry.filename());
    std::error_code ignored;
    return name.starts_with('.') || fs::equivalent(entry, job.output_dir, ignored) ||
           (name.starts_with(job.name) && PlannedNames(job).holds(name));
  };
  JobInputs inputs;
  std::map<fs::path, InputFiles> by_path;
  const auto add = [&](const Digest& keys, InputFiles& found) {
    for (const fs::path& path : keys.paths) {
      const auto [known, is_new] = by_path.try_emplace(path);
      if (is_new) finder.add(path, is_no_input, known->second);
      found.files.insert(known->second.files.begin(), known->second.files.end());
      found.folders.insert(known->second.folders.begin(), known->second.folders.end());
      if (found.remote.empty()) found.remote = known->second.remote;
    }
    // canyon.json may be the job of canyon.r16, and not its side file. A job counts by its keys.
    for (const fs::path& file : job.files) found.files.erase(file);
  };
  for (const LayerSpec& layer : job.layers) add(layer.digest, inputs.sources.emplace_back());
  for (const Digest& key : job.keys) add(key, inputs.whole);
  return inputs;
}

PlannedNames::PlannedNames(const Job& job) : stem_(job.name) {
  std::optional<Timeline> timeline;
  if (job.has_time(SimTime::kSequence)) timeline = Timeline{Timeline::Kind::kSequence, {0}};
  if (job.has_time(SimTime::kFlipbook)) timeline = Timeline{Timeline::Kind::kFlipbook, {0}};
  Job unlooped = job;
  unlooped.output.flipbook.loop = false;
  try {
    names_ = plan_outputs(unlooped, timeline).names();
  } catch (const Error&) {
    return;  // its bake says what is wrong
  }
}

bool PlannedNames::holds(const std::string& name) const {
  static const std::regex frame(R"(_(\d{4,}|-\d{3,})\.)");
  return name.starts_with(stem_) &&
         std::ranges::binary_search(names_, stem_ + std::regex_replace(name.substr(stem_.size()), frame, "_0000."));
}

}  // namespace flowbake
