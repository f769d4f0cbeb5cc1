#pragma once

#include <iosfwd>

#include "bake/cli/options.hpp"

namespace flowbake {

/// Bakes every job that the paths name; one that fails does not stop the others. Returns the exit status.
int bake_command(const Options& options, std::ostream& out, std::ostream& err);

}  // namespace flowbake
