#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "bake/batch/conflicts.hpp"
#include "bake/batch/worker_pool.hpp"

namespace flowbake {

/// One job of a batch, as read from its file.
struct BatchJob {
  std::string identity;
  std::filesystem::path file;
  std::optional<Job> job;
  std::string error;  // why there is no job
  JobInputs inputs;

  /// Its own, and those that they name.
  [[nodiscard]] std::vector<std::filesystem::path> files() const { return job ? inputs.all(*job) : std::vector{file}; }
};

/// Differs once a job has come or gone, or any file that one names has been written.
std::string state_of(const std::vector<BatchJob>& jobs);

/// Any thread may call these.
struct BatchListener {
  /// In a dry run, `stale` is called in place of the bake.
  std::function<JobListener(const JobResult& job)> of;
  std::function<void(const JobResult& job)> done;
};

/// Bakes those of the jobs that are stale. One that fails does not stop the others. Only where the batch is one job
/// with no limits does this process decode an input; else workers do.
class Batch {
 public:
  /// Takes the jobs of every shard, so that all shards find the same conflicts.
  Batch(std::vector<BatchJob> jobs, BatchRules rules, Cache& cache, BatchListener listener);

  void run();
  /// Cancels the jobs, and gives the results so far. Those not yet done have failed. Any thread may call it.
  Report close();
  /// Whether a job failed by a flag's fault.
  [[nodiscard]] bool has_wrong_flag() const { return has_wrong_flag_; }

 private:
  struct Work {
    int index = 0;
    std::string reason{};
    Sightings known{};
    uint64_t memory = 0;
  };

  void run_wave(int wave);
  void examine(Work& work, InputFinder& finder, Fingerprints& fingerprints);
  void bake(std::vector<Work> works);
  void rehearse(Work work);
  void conclude(int index, Outcome outcome);
  void review_all_leftovers();
  void clear_temporary_files();

  std::vector<BatchJob> jobs_;
  BatchRules rules_;
  Cache& cache_;
  BatchListener listener_;
  std::vector<Clearance> clearances_;
  std::vector<int> ours_;
  std::vector<JobResult> results_;
  std::mutex mutex_;  // for results_
  std::stop_source closed_;
  std::optional<WorkerPool> workers_;
  std::atomic<bool> has_wrong_flag_ = false;
};

}  // namespace flowbake
