#pragma once

#include <string>
#include <vector>

namespace flowbake {

/// Does what a shell would, since those of Windows do not: * and ? match names in any case, but no hidden one. A path
/// that exists, or that matches nothing, stays as it is.
std::vector<std::string> expand_wildcards(const std::vector<std::string>& paths);

}  // namespace flowbake
