#include "bake/cli/targets.hpp"

#include <algorithm>
#include <set>

#include "bake/base/error.hpp"
#include "bake/base/wording.hpp"
#include "bake/cli/wildcards.hpp"
#include "bake/examine/inspect.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

bool name_ends_with(const fs::path& path, std::string_view ending) {
  return lower_case(to_utf8(path.filename())).ends_with(ending);
}

/// Not an editor's lock, nor a link to a file that no job may need.
bool may_hide_jobs(const fs::path& broken_link) {
  return !broken_link.has_extension() && !to_utf8(broken_link.filename()).starts_with('.');
}

/// The path itself, or the jobs of a folder.
std::vector<Target> find_targets(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) return {{path, {}}};
  std::vector<Target> targets = search_folder(path).targets;
  if (targets.empty() && source_type_of(path) == "sim") return {{path, {}}};  // a cache folder
  if (targets.empty()) {
    fail("{}: no *.flow.json in this folder or below it. Name a job file or an input itself.", to_utf8(path));
  }
  return targets;
}

/// Keeps a failure of the step with the job. A wrong flag is wrong for every job, so it ends the run.
void attempt(BatchJob& each, const std::function<void()>& step) {
  try {
    step();
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    each.job.reset();
    each.error = failure_text(error, to_utf8(each.file));
  }
}

}  // namespace

Search search_folder(const fs::path& root) {
  Search search;
  std::set<fs::path> entered;
  const auto add = [&](const fs::path& path, const std::string& error) {
    search.targets.push_back({path, path.lexically_relative(root).parent_path(), error});
  };
  const auto refuse = [&](const fs::path& path, const std::error_code& error) {
    add(path, fmt::format("{}: cannot be searched for jobs: {}. Mend the rights or the link, or move it away.",
                          to_utf8(path), error.message()));
  };
  // Those with the fewest links on the way come first, so that a link renames no job that is there without it.
  for (std::set<std::pair<int, fs::path>> waiting{{0, root}}; !waiting.empty();) {
    const auto [links, folder] = waiting.extract(waiting.begin()).value();
    std::error_code error;
    const fs::path real = fs::canonical(folder, error);
    if (!error && !entered.insert(real).second) continue;
    search.folders.push_back(folder);
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const fs::path& path = entry->path();
      std::error_code trouble;
      const bool is_link = entry->is_symlink(trouble);
      if (entry->is_directory(trouble)) {
        waiting.emplace(links + (is_link ? 1 : 0), path);
      } else if (name_ends_with(path, ".flow.json")) {
        if (!to_utf8(path.filename()).starts_with("._")) add(path, "");  // which is a Mac's metadata
      } else if (trouble && is_link && may_hide_jobs(path)) {
        refuse(path, trouble);
      }
    }
    if (error && folder.filename() != "lost+found") refuse(folder, error);
  }
  std::ranges::sort(search.targets, {}, &Target::path);
  return search;
}

bool is_job_file(const fs::path& path) { return name_ends_with(path, ".json") || name_ends_with(path, ".jsonc"); }

Job load_job(const Target& target, const Options& options) {
  std::vector<Override> overrides = options.overrides;
  if (!options.output_dir.empty()) {
    const fs::path dir = to_path(options.output_dir);
    overrides.push_back({"-o", "output.dir", to_utf8(target.sub_folder.empty() ? dir : dir / target.sub_folder)});
  }
  Job job = is_job_file(target.path) ? read_job(target.path, overrides, to_path(options.paths_from))
                                     : job_for_input(target.path, source_type_of(target.path), overrides);
  job.sub_folder = target.sub_folder;
  if (options.tiles) job.choose(*options.tiles);
  return job;
}

std::vector<BatchJob> load_jobs(const Options& options) {
  std::vector<BatchJob> jobs;
  std::vector<Target> targets;
  for (const std::string& path : expand_wildcards(options.paths)) {
    BatchJob search;
    search.identity = path;
    search.file = to_path(path);
    std::vector<Target> found(1);
    attempt(search, [&] { found = find_targets(search.file); });
    targets.insert(targets.end(), found.begin(), found.end());
    jobs.resize(targets.size(), search);
  }
  InputFinder finder;
  parallel_for(static_cast<int>(jobs.size()), [&](int i) {
    BatchJob& each = jobs[i];
    if (!each.error.empty()) return;
    each.file = targets[i].path;
    each.identity =
        to_utf8(targets[i].sub_folder / (each.file.has_filename() ? each.file : each.file.parent_path()).filename());
    each.error = targets[i].error;
    if (!each.error.empty()) return;
    attempt(each, [&] {
      each.job = load_job(targets[i], options);
      if (!options.print_job) each.inputs = find_inputs(*each.job, finder);
    });
  });
  return jobs;
}

}  // namespace flowbake
