// The files that a job reads and writes, known before it runs.
#pragma once

#include <string_view>

#include "bake/job/job.hpp"
#include "bake/read/input_files.hpp"

namespace flowbake {

struct JobInputs {
  InputFiles solve;
  InputFiles delivery;

  /// With the job's own files.
  [[nodiscard]] std::vector<std::filesystem::path> all(const Job& job) const;
};

/// Follows every setting that the schema calls a path.
JobInputs find_inputs(const Job& job, InputFinder& finder);

/// False for a setting, given by its dotted key, that only matters after the solve.
bool affects_solve(std::string_view key);

/// Whether the job is sure to write a file of this name in its output folder.
bool writes_file(const Job& job, std::string_view name);

/// About the most bytes that the job holds at once.
uint64_t estimate_memory(const Job& job, const JobInputs& inputs);

}  // namespace flowbake
