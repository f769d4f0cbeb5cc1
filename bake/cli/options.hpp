#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bake/batch/shard.hpp"
#include "bake/job/job.hpp"

namespace flowbake {

enum class Command : uint8_t { kBake, kEdit, kInspect, kCheck, kMerge, kSchema, kShowText };

struct Options {
  Command command = Command::kShowText;
  std::vector<std::string> arguments;
  std::string text;  // the help or the version
  std::vector<std::string> paths;
  std::string output_dir;
  std::string paths_from;
  std::string picture;
  std::vector<Override> overrides;
  std::string report;
  std::string junit;
  std::string sheet;
  std::string depfile;
  std::string depfile_target;
  std::optional<Shard> shard;
  std::optional<TileChoice> tiles;
  std::string cache;
  int cache_megabytes = 4096;
  int most_megabytes = 0;
  double most_seconds = 0;
  int threads = 0;
  int port = 0;
  bool no_open = false;
  bool no_cache = false;
  bool force = false;
  bool prune = false;
  bool is_worker = false;
  bool dry_run = false;
  bool explain = false;
  bool watch = false;
  bool print_job = false;
  bool strict = false;
  bool allow_network = false;
  bool quiet = false;
  bool json = false;
  bool markdown = false;
};

/// Comes before all other arguments, for a worker of a batch.
inline constexpr std::string_view kWorkerFlag = "--worker";
std::vector<std::string> worker_arguments(const Options& options);

/// Throws UsageError.
Options parse_options(const std::vector<std::string>& args);

}  // namespace flowbake
