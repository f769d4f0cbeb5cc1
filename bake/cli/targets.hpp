#pragma once

#include <filesystem>
#include <vector>

#include "bake/batch/batch.hpp"
#include "bake/cli/options.hpp"

namespace flowbake {

/// A job file or a bare input.
struct Target {
  std::filesystem::path path;
  std::filesystem::path sub_folder;  // within the folder that was searched
  std::string error{};               // for a folder that could not be searched
};

struct Search {
  std::vector<Target> targets;  // in order of name
  std::vector<std::filesystem::path> folders;
};

/// Finds every *.flow.json under a folder. Links are followed, and each folder is searched once.
Search search_folder(const std::filesystem::path& root);

/// Or else it is a bare input.
bool is_job_file(const std::filesystem::path& path);

Job load_job(const Target& target, const Options& options);

/// All that the command line names. A job that cannot be read has an error; a wrong flag throws UsageError.
std::vector<BatchJob> load_jobs(const Options& options);

}  // namespace flowbake
