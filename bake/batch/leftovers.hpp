#pragma once

#include <filesystem>
#include <set>

#include "bake/batch/job_run.hpp"

namespace flowbake {

/// The canonical paths of all that the jobs read and write.
std::set<std::filesystem::path> files_in_use(const std::vector<JobResult>& jobs);

/// Tells of the files that the job no longer writes, and under --prune removes those that are as it wrote them. One
/// that is `in_use` is no leftover.
void review_leftovers(JobResult& job, const std::set<std::filesystem::path>& in_use, const BatchRules& rules, Log& log);

}  // namespace flowbake
