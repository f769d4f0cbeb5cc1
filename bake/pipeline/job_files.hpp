// The files that a job names and writes, known before it runs.
#pragma once

#include "bake/job/job.hpp"
#include "bake/read/input_files.hpp"

namespace flowbake {

struct JobInputs {
  std::vector<InputFiles> sources;  // for each layer
  InputFiles whole;                 // those, and what the other keys name

  /// With the job's own files.
  [[nodiscard]] std::vector<std::filesystem::path> all(const Job& job) const;
};

JobInputs find_inputs(const Job& job, InputFinder& finder);

/// The names in the job's plan. No input is opened, so any frame number passes.
class PlannedNames {
 public:
  explicit PlannedNames(const Job& job);
  [[nodiscard]] bool holds(const std::string& name) const;

 private:
  std::string stem_;
  std::vector<std::string> names_;
};

}  // namespace flowbake
