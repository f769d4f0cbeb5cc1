#include "bake/batch/conflicts.hpp"

#include <algorithm>
#include <map>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"
#include "bake/pipeline/job_files.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// One spelling for each place, whatever links lead there, and on Windows in any case. Each folder is looked up once.
class Places {
 public:
  /// Ends in a slash.
  const std::string& of_folder(const fs::path& folder) {
    const auto [known, is_new] = folders_.try_emplace(to_utf8(folder));
    if (!is_new) return known->second;
    const fs::path absolute = fs::absolute(folder.empty() ? "." : folder);
    std::error_code error;
    const fs::path real = fs::weakly_canonical(absolute, error);
    return known->second = folded_name(to_utf8((error ? absolute.lexically_normal() : real) / ""));
  }

  std::string of_file(const fs::path& file) {
    constexpr int kMostLinks = 40;
    fs::path target = file;
    std::error_code error;
    for (int links = 0; links < kMostLinks && fs::is_symlink(target, error); ++links) {
      target = target.parent_path() / fs::read_symlink(target, error);
    }
    return of_folder(target.parent_path()) + folded_name(to_utf8(target.filename()));
  }

 private:
  std::map<std::string, std::string> folders_;
};

void find_shared_outputs(const std::vector<JobFiles>& jobs, Places& places, std::vector<Clearance>& clearances) {
  std::map<std::string, std::vector<int>> writers;
  for (int i = 0; i < std::ssize(jobs); ++i) {
    const Job* job = jobs[i].job;
    if (!job) continue;
    std::vector<int>& earlier = writers[places.of_folder(job->output_dir) + folded_name(job->name)];
    clearances[i].is_repeat = std::ranges::any_of(
        earlier, [&](int other) { return places.of_file(jobs[other].job->path) == places.of_file(job->path); });
    if (!clearances[i].is_repeat) earlier.push_back(i);
  }
  for (const auto& [stem, rivals] : writers) {
    if (rivals.size() == 1) continue;
    for (const int i : rivals) {
      const Job& job = *jobs[i].job;
      clearances[i].error = fmt::format(
          "{}: would replace the outputs of {}, which is also named \"{}\". Give one of them another name or folder.",
          to_utf8(job.path), to_utf8(jobs[rivals[i == rivals[0] ? 1 : 0]].job->path), job.name);
    }
  }
}

void find_replaced_inputs(const std::vector<JobFiles>& jobs, Places& places, std::vector<Clearance>& clearances) {
  std::multimap<std::string, int> readers;
  for (int i = 0; i < std::ssize(jobs); ++i) {
    if (clearances[i].is_repeat) continue;
    for (const fs::path& input : jobs[i].inputs) readers.emplace(places.of_file(input), i);
  }
  for (int i = 0; i < std::ssize(jobs); ++i) {
    const Job* job = jobs[i].job;
    if (!job || clearances[i].is_repeat || !clearances[i].error.empty()) continue;
    const std::string stem = places.of_folder(job->output_dir) + folded_name(job->name);
    std::optional<PlannedNames> planned;  // seldom needed
    for (auto read = readers.lower_bound(stem); read != readers.end(); ++read) {
      const auto& [input, reader] = *read;
      if (!input.starts_with(stem)) break;
      const std::string name = job->name + input.substr(stem.size());
      if (name.size() == job->name.size() || (name[job->name.size()] != '_' && name[job->name.size()] != '.')) continue;
      std::error_code ignored;
      const bool is_ours_to_make = reader != i && (!fs::exists(to_path(input), ignored) ||
                                                   fs::exists(to_path(stem + ".material.json"), ignored));
      if (!planned) planned.emplace(*job);
      if (!planned->holds(name)) {
        clearances[i].guarded.push_back(to_path(input));
      } else if (is_ours_to_make) {
        clearances[reader].after.push_back(i);
      } else {
        clearances[i].error =
            fmt::format("{}: this output would replace an input of {}. Change the name or the output folder of {}.",
                        to_utf8(job->output_dir / to_path(name)),
                        reader == i ? "the job" : to_utf8(jobs[reader].job->path), to_utf8(job->path));
      }
    }
  }
}

void order_in_waves(const std::vector<JobFiles>& jobs, std::vector<Clearance>& clearances) {
  std::vector<bool> placed(jobs.size());
  for (bool more = true; more;) {
    more = false;
    for (size_t i = 0; i < jobs.size(); ++i) {
      Clearance& own = clearances[i];
      if (placed[i] || !std::ranges::all_of(own.after, [&](int other) { return placed[other]; })) continue;
      for (const int other : own.after) own.wave = std::max(own.wave, clearances[other].wave + 1);
      placed[i] = more = true;
    }
  }
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (placed[i]) continue;
    const int other = *std::ranges::find_if(clearances[i].after, [&](int each) { return !placed[each]; });
    clearances[i].error = fmt::format(
        "{}: reads an output of {}, in a circle of jobs that would replace one another's inputs. Break the circle.",
        to_utf8(jobs[i].job->path), to_utf8(jobs[other].job->path));
  }
}

}  // namespace

std::vector<Clearance> clear_jobs(const std::vector<JobFiles>& jobs) {
  std::vector<Clearance> clearances(jobs.size());
  Places places;
  find_shared_outputs(jobs, places, clearances);
  find_replaced_inputs(jobs, places, clearances);
  order_in_waves(jobs, clearances);
  return clearances;
}

}  // namespace flowbake
