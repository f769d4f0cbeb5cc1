#pragma once

#include "bake/batch/report.hpp"
#include "bake/cli/options.hpp"

namespace flowbake {

/// Returns once the jobs' state is no longer `baked`, or a file that they consulted has changed, and all has come to
/// rest: a file may be saved in several steps.
void wait_for_change(const Options& options, const std::string& baked, const Report& report);

}  // namespace flowbake
