#pragma once

#include <iosfwd>

#include "bake/batch/batch.hpp"
#include "bake/cli/options.hpp"
#include "bake/cli/progress.hpp"

namespace flowbake {

/// Tells the user what a batch does. A dry run's list, or the events of --json, go to `out`. A batch of `many` jobs
/// names no cached one.
BatchListener narrate(const Options& options, bool many, Progress& progress, std::ostream& out);

}  // namespace flowbake
