#pragma once

#include <filesystem>
#include <vector>

#include "bake/field/flow_field.hpp"
#include "bake/field/log.hpp"
#include "bake/job/job.hpp"

namespace flowbake {

/// The job's sources, laid over one another on its canvas.
FlowField solve(const Job& job, Log& log);

/// Solves and delivers. Returns the files written. Under `strict` a warning fails the job, and nothing is written.
std::vector<std::filesystem::path> bake(const Job& job, bool strict, Log& log);

}  // namespace flowbake
