// One job's bake, in whichever process does it.
#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "bake/batch/freshness.hpp"
#include "bake/batch/report.hpp"

namespace flowbake {

struct BatchRules {
  bool strict = false;
  bool force = false;
  bool keep_every_solve = false;
  std::optional<Shard> shard{};
  uint64_t most_memory = 0;  // 0 for as much as suits the machine
  double most_seconds = 0;   // for each job; 0 for no limit
  bool dry_run = false;
  bool explain = false;
  bool prune = false;
  bool compare = false;                         // each job's water with that of its last bake
  std::vector<std::string> worker_arguments{};  // that make this program serve(); with none, no worker is used
};

/// Any thread may call these.
struct JobListener {
  Log::Listener log;
  /// Before the job is baked.
  std::function<void(const std::string& reason)> stale;
  /// The stages that the cache lacks, once the job's inputs have been read.
  std::function<void(const std::vector<std::string>& stages)> stages;
};

struct Outcome {
  JobResult result;  // less the job's name, path and files
  bool by_wrong_flag = false;
  bool out_of_memory = false;
  Cache::Tally cache{};
};

/// Empty if the job is up to date.
std::string reason_to_bake(const Freshness& freshness, const BatchRules& rules);

/// For a job that is.
JobResult cached_result(const Freshness& freshness);

Outcome failure(const std::exception& error, const std::filesystem::path& job_file, const std::string& stage = "");

/// ` in the stage "read"`, or nothing.
std::string in_stage(const std::string& stage);

/// Bakes the job, unless it turns out to be up to date. A dry run only names its stages. `known` are inputs that have
/// been read before. Throws Cancelled, and nothing else.
Outcome run_job(const Job& job, const Sightings& known, const BatchRules& rules, Cache& cache,
                const JobListener& listener, std::stop_token stop = {});

}  // namespace flowbake
