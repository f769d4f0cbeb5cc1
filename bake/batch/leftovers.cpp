#include "bake/batch/leftovers.hpp"

#include "bake/base/error.hpp"
#include "bake/base/wording.hpp"
#include "bake/write/engines/godot_import.hpp"

namespace flowbake {

namespace fs = std::filesystem;

std::set<fs::path> files_in_use(const std::vector<JobResult>& jobs) {
  std::set<fs::path> files;
  std::error_code ignored;
  for (const JobResult& job : jobs) {
    for (const fs::path& file : job.inputs()) files.insert(fs::canonical(file, ignored));
    for (const fs::path& file : job.outputs) files.insert(fs::canonical(file, ignored));
  }
  return files;
}

void review_leftovers(JobResult& job, const std::set<fs::path>& in_use, const BatchRules& rules, Log& log) {
  std::error_code error;
  std::erase_if(job.leftovers,
                [&](const auto& file) { return in_use.contains(fs::canonical(to_path(file.first), error)); });
  std::map<std::string, std::vector<std::string>> by_fate;
  for (const auto& [name, written] : Sightings(job.leftovers)) {
    const fs::path file = to_path(name);
    std::string fate = "no longer writes {}. --prune removes such files.";
    if (rules.prune && (fs::is_symlink(file, error) || output_fingerprint(file).hash != written.hash)) {
      fate = "no longer writes {}. Files that were changed since are not pruned.";
    } else if (rules.prune && rules.dry_run) {
      fate = "--prune would remove {}";
    } else if (rules.prune && fs::remove(file, error)) {
      fate = "removed {}, which it no longer writes";
      job.pruned.push_back(file);
      job.leftovers.erase(name);
    } else if (rules.prune) {
      fate = "no longer writes {}, and cannot prune. Check your rights in that folder.";
    }
    by_fate[fate].push_back(name);
  }
  for (const auto& [fate, names] : by_fate) log.note(fmt::format(fmt::runtime(fate), first_few(names)));
}

}  // namespace flowbake
