#pragma once

#include <string>
#include <vector>

#include "bake/cli/options.hpp"

namespace CLI {
class App;
}

namespace flowbake {

/// What the last of the words could become, one a line; nothing where a file's name is due. The scripts in
/// scripts/completion ask this, so they need no list of their own. `options` is what `app` parses into.
std::string complete(CLI::App& app, const Options& options, const std::vector<std::string>& words);

}  // namespace flowbake
