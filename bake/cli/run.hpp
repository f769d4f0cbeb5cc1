#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace flowbake {

/// The whole program, given the arguments after its name. Returns the exit status.
int run(const std::vector<std::string>& args, std::ostream& out, std::ostream& err);

}  // namespace flowbake
