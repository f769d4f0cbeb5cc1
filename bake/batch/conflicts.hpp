// What the jobs of a batch would do to one another's files, found before any runs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bake/job/job.hpp"

namespace flowbake {

struct JobFiles {
  const Job* job = nullptr;  // null for one that could not be read
  std::vector<std::filesystem::path> inputs;
};

struct Clearance {
  std::string error;                           // why the job may not run
  bool is_repeat = false;                      // the very same job comes earlier
  std::vector<int> after;                      // the jobs whose outputs it reads
  int wave = 0;                                // later than the waves of those
  std::vector<std::filesystem::path> guarded;  // inputs of any job whose names are like those of its outputs
};

/// Jobs that share an output fail, as does one that would replace an input. But where one job reads what another has
/// baked before, or what is not there yet, it only comes after that one.
std::vector<Clearance> clear_jobs(const std::vector<JobFiles>& jobs);

}  // namespace flowbake
