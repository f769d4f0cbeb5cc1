#include "bake/cli/watch.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "bake/base/platform_watch.hpp"
#include "bake/cli/targets.hpp"
#include "bake/cli/wildcards.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// Wherever a job or an input is, or could appear.
std::set<fs::path> folders_of(const std::vector<BatchJob>& jobs, const Sightings& seen, const Options& options) {
  std::set<fs::path> folders;
  std::error_code ignored;
  const auto add = [&](const fs::path& path) {
    folders.insert(fs::absolute(path).parent_path());
    if (fs::is_symlink(path, ignored)) folders.insert(fs::weakly_canonical(fs::absolute(path), ignored).parent_path());
  };
  for (const std::string& path : expand_wildcards(options.paths)) {
    add(to_path(path));
    for (const fs::path& folder : search_folder(to_path(path)).folders) folders.insert(folder);
  }
  for (const BatchJob& each : jobs) {
    std::ranges::for_each(each.files(), add);
    for (const fs::path& folder : each.inputs.whole.folders) folders.insert(fs::absolute(folder / ""));
  }
  for (const auto& [file, print] : seen) add(to_path(file));
  return folders;
}

}  // namespace

void wait_for_change(const Options& options, const std::string& baked, const Report& report) {
  constexpr std::chrono::steady_clock::duration kShortestPause = std::chrono::milliseconds(100);
  constexpr int kPausePerLook = 4;
  Sightings seen;
  for (const JobResult& job : report.jobs) seen.insert(job.seen.begin(), job.seen.end());
  const std::string old = baked + hash_of(seen);
  std::set<fs::path> folders;
  std::optional<FolderWatch> watch;
  for (std::string earlier = old;;) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<BatchJob> jobs = load_jobs(options);
    Fingerprints fingerprints;
    seen = seen_again(std::move(seen), fingerprints);
    const std::string now = state_of(jobs) + hash_of(seen);
    if (now != old && now == earlier) return;
    earlier = now;
    // Only a watch that began before the look, and covers what that found, can be waited on.
    std::set<fs::path> wanted = folders_of(jobs, seen, options);
    const auto pause = std::max(kShortestPause, kPausePerLook * (std::chrono::steady_clock::now() - start));
    if (watch && now == old && wanted == folders) watch->wait();
    std::this_thread::sleep_until(start + pause);
    folders = std::move(wanted);
    watch.emplace(folders);
  }
}

}  // namespace flowbake
