#include "bake/batch/batch.hpp"

#include <algorithm>
#include <set>

#include "bake/base/error.hpp"
#include "bake/base/folder_claim.hpp"
#include "bake/batch/leftovers.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {

namespace fs = std::filesystem;
using Status = JobResult::Status;

std::string state_of(const std::vector<BatchJob>& jobs) {
  Hasher hasher;
  for (const BatchJob& each : jobs) {
    hasher.add(each.error);
    for (const fs::path& file : each.files()) {
      const FileStamp stamp = stamp_of(file).value_or(FileStamp{});
      hasher.add(to_utf8(file));
      hasher.add(&stamp, sizeof stamp);
    }
  }
  return hasher.hex();
}

Batch::Batch(std::vector<BatchJob> jobs, BatchRules rules, Cache& cache, BatchListener listener)
    : jobs_(std::move(jobs)),
      rules_(std::move(rules)),
      cache_(cache),
      listener_(std::move(listener)),
      results_(jobs_.size()) {
  std::vector<JobFiles> files;
  for (const BatchJob& each : jobs_) files.push_back(each.job ? JobFiles{&*each.job, each.files()} : JobFiles{});
  clearances_ = clear_jobs(files);
  for (int i = 0; i < std::ssize(jobs_); ++i) {
    BatchJob& each = jobs_[i];
    JobResult& result = results_[i];
    result.named = each.job ? std::move(files[i].inputs) : each.files();
    if (clearances_[i].is_repeat || (rules_.shard && !rules_.shard->holds(each.identity))) continue;
    ours_.push_back(i);
    if (each.job) each.error = clearances_[i].error;
    if (each.job) each.job->guarded = clearances_[i].guarded;
    result.name = each.job ? each.job->name : each.identity;
    result.path = each.identity;
    result.error =
        !each.error.empty()
            ? each.error
            : fmt::format("{}: the run was interrupted before this job was done. Bake again.", to_utf8(each.file));
  }
  const bool needs_workers = jobs_.size() > 1 || rules_.most_memory > 0 || rules_.most_seconds > 0;
  if (needs_workers && !rules_.worker_arguments.empty()) workers_.emplace(rules_, closed_.get_token());
}

void Batch::run() {
  int last_wave = 0;
  for (const int i : ours_) {
    if (!jobs_[i].error.empty()) listener_.done(results_[i]);
    last_wave = std::max(last_wave, clearances_[i].wave);
  }
  clear_temporary_files();
  for (int wave = 0; wave <= last_wave; ++wave) run_wave(wave);
  if (closed_.stop_requested()) return;
  if (workers_) workers_->dismiss_all();
  review_all_leftovers();
  cache_.trim();
}

void Batch::run_wave(int wave) {
  std::vector<Work> works;
  for (const int i : ours_) {
    if (jobs_[i].error.empty() && clearances_[i].wave == wave) works.push_back({i});
  }
  InputFinder finder;
  Fingerprints fingerprints;
  parallel_for(static_cast<int>(works.size()), [&](int i) { examine(works[i], finder, fingerprints); });
  std::erase_if(works, [](const Work& work) { return work.reason.empty(); });
  if (!rules_.dry_run) return bake(std::move(works));
  for (Work& work : works) rehearse(std::move(work));
}

/// Leaves a reason only if the job is to be baked.
void Batch::examine(Work& work, InputFinder& finder, Fingerprints& fingerprints) {
  if (closed_.stop_requested()) return;
  const Stopwatch watch;
  BatchJob& each = jobs_[work.index];
  try {
    if (clearances_[work.index].wave > 0) {  // earlier waves have changed what there is to find
      each.inputs = find_inputs(*each.job, finder);
      const std::scoped_lock lock(mutex_);
      results_[work.index].named = each.files();
    }
    Freshness freshness(*each.job, each.inputs, cache_, fingerprints);
    std::string reason = reason_to_bake(freshness, rules_);
    for (const int other : clearances_[work.index].after) {
      if (!reason.empty() || !rules_.dry_run || results_[other].status != Status::kBaked) continue;
      reason = fmt::format("it reads an output of {}, which would be baked", jobs_[other].identity);
    }
    if (!reason.empty()) {
      work = {work.index, reason, freshness.inputs(), freshness.peak_memory()};
      return;
    }
    if (!rules_.dry_run) freshness.remember_check(cache_);
    Outcome outcome{cached_result(freshness)};
    outcome.result.seconds = watch.seconds();
    conclude(work.index, std::move(outcome));
  } catch (const std::exception& error) {
    conclude(work.index, failure(error, each.file));
  }
}

void Batch::bake(std::vector<Work> works) {
  std::vector<WorkerPool::Task> tasks;
  for (Work& work : works) {
    const Job& job = *jobs_[work.index].job;
    WorkerPool::Task task{{jobs_[work.index].file, job.sub_folder, job.guarded, std::move(work.known), rules_.force},
                          work.memory,
                          listener_.of(results_[work.index]),
                          [this, index = work.index](Outcome outcome) { conclude(index, std::move(outcome)); }};
    if (rules_.dry_run) {
      task.listener.log = {};
      task.done = [stages = task.listener.stages](const Outcome& outcome) {
        // Perhaps only because an earlier job has not been baked.
        if (!outcome.result.error.empty()) stages({fmt::format("not known yet ({})", outcome.result.error)});
      };
    }
    if (workers_) {
      tasks.push_back(std::move(task));
      continue;
    }
    try {
      forget_peak_memory();
      task.done(run_job(job, task.order.known, rules_, cache_, task.listener, closed_.get_token()));
    } catch (const Cancelled&) {
      return;  // its result says so already
    }
  }
  if (workers_) workers_->run(std::move(tasks));
}

void Batch::rehearse(Work work) {
  const int index = work.index;
  listener_.of(results_[index]).stale(work.reason);
  if (rules_.explain) bake({std::move(work)});
  const std::scoped_lock lock(mutex_);
  results_[index].status = Status::kBaked;
}

void Batch::conclude(int index, Outcome outcome) {
  if (outcome.by_wrong_flag) has_wrong_flag_ = true;
  {
    const std::scoped_lock lock(mutex_);
    JobResult& result = results_[index];
    outcome.result.name = result.name;
    outcome.result.path = result.path;
    outcome.result.named = result.named;
    result = outcome.result;
  }
  listener_.done(outcome.result);
  if (outcome.cache.written > 0) cache_.add(outcome.cache);
}

/// After all the bakes, since one job may have taken over what another left.
void Batch::review_all_leftovers() {
  const std::scoped_lock lock(mutex_);
  std::set<fs::path> in_use;
  for (const int i : ours_) {
    if (results_[i].leftovers.empty()) continue;
    if (in_use.empty()) in_use = files_in_use(results_);
    Log log(listener_.of(results_[i]).log);
    review_leftovers(results_[i], in_use, rules_, log);
  }
}

/// Those of dead runs and of dead workers.
void Batch::clear_temporary_files() {
  std::set<fs::path> folders;
  for (const int i : ours_) {
    if (jobs_[i].job && !rules_.dry_run) folders.insert(jobs_[i].job->output_dir);
  }
  std::ranges::for_each(folders, FolderClaim::clear_leftovers);
}

Report Batch::close() {
  closed_.request_stop();
  if (workers_) {
    workers_->dismiss_all();
    clear_temporary_files();
  }
  const std::scoped_lock lock(mutex_);
  Report report{rules_.shard, {}};
  for (const int i : ours_) report.jobs.push_back(results_[i]);
  return report;
}

}  // namespace flowbake
