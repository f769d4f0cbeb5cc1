#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bake/job/job.hpp"

namespace flowbake {

enum class Command : uint8_t { kBake, kInspect, kSchema, kShowText };

struct Options {
  Command command = Command::kShowText;
  std::string text;  // the help or the version
  std::vector<std::string> paths;
  std::string output_dir;
  std::vector<Override> overrides;
  int threads = 0;
  bool print_job = false;
  bool strict = false;
  bool quiet = false;
  bool json = false;
  bool markdown = false;
};

/// Throws UsageError.
Options parse_options(const std::vector<std::string>& args);

}  // namespace flowbake
