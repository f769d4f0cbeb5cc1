#pragma once

#include <iosfwd>

#include "bake/batch/report.hpp"
#include "bake/cli/options.hpp"

namespace flowbake {

/// Writes every report that the options ask for, each whole or not at all, and returns the exit status of the jobs.
/// A report that cannot be written is told to `err` and fails the run, but does not stop the others.
int write_reports(const Report& report, const Options& options, std::ostream& err);

int merge_command(const Options& options, std::ostream& out, std::ostream& err);

}  // namespace flowbake
