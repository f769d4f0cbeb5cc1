#pragma once

#include <iosfwd>

#include "bake/cli/options.hpp"

namespace flowbake {

/// Returns the exit status: a fault fails, and advice does not.
int check_command(const Options& options, std::ostream& out);

}  // namespace flowbake
