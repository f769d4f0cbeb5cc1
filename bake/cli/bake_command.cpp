#include <fmt/chrono.h>

#include <ctime>
#include <iostream>
#include <ostream>

#include "bake/base/error.hpp"
#include "bake/batch/worker.hpp"
#include "bake/cli/commands.hpp"
#include "bake/cli/interrupt.hpp"
#include "bake/cli/narration.hpp"
#include "bake/cli/targets.hpp"
#include "bake/cli/watch.hpp"
#include "kernels/parallel.hpp"
#include "kernels/thread_limit.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

int print_jobs(const Options& options, std::ostream& out, std::ostream& err) {
  int status = kDone;
  for (const BatchJob& each : load_jobs(options)) {
    if (options.shard && !options.shard->holds(each.identity)) continue;
    if (each.job) {
      out << print_job(*each.job);
    } else {
      err << "error: " << each.error << '\n';
      status = kFailed;
    }
  }
  return status;
}

Cache cache_for(const Options& options) {
  const fs::path named = options.cache.empty() ? default_cache_folder() : to_path(options.cache);
  return {options.no_cache ? fs::path() : named, static_cast<uint64_t>(options.cache_megabytes) << 20};
}

BatchRules rules_for(const Options& options) {
  return {.strict = options.strict,
          .force = options.force,
          .keep_every_solve = options.watch,
          .shard = options.shard,
          .most_memory = static_cast<uint64_t>(options.most_megabytes) << 20,
          .most_seconds = options.most_seconds,
          .dry_run = options.dry_run,
          .explain = options.explain,
          .prune = options.prune,
          .compare = !(options.report + options.sheet).empty(),
          .worker_arguments = worker_arguments(options)};
}

/// One batch, or under --watch one after another.
class BakeRun {
 public:
  BakeRun(const Options& options, std::ostream& out, std::ostream& err)
      : options_(options), out_(out), err_(err), rules_(rules_for(options)), cache_(cache_for(options)) {}

  int run() {
    const InterruptGuard guard([this](int signal) { return interrupt(signal); });
    for (bake_once(); options_.watch; bake_once()) {
      rules_.force = false;
      if (!options_.quiet) err_ << "Watching for changes. Ctrl-C stops.\n" << std::flush;
      wait_for_change(options_, state_, report_);
    }
    return status_;
  }

 private:
  void bake_once() {
    std::unique_lock lock(mutex_);
    started_ = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
    std::vector<BatchJob> jobs = load_jobs(options_);
    if (options_.watch) state_ = state_of(jobs);
    progress_.emplace(err_, &err_ == &std::clog && errors_go_to_terminal());
    BatchListener listener = narrate(options_, jobs.size() > 1, *progress_, out_);
    batch_.emplace(std::move(jobs), rules_, cache_, std::move(listener));
    reported_ = false;
    lock.unlock();
    batch_->run();
    lock.lock();
    report();
  }

  void report() {
    reported_ = true;
    progress_->end();
    Report& report = report_ = batch_->close();
    report.started = started_;
    std::error_code ignored;
    report.folder = to_utf8(fs::current_path(ignored));
    report.paths = options_.paths;
    if (options_.tiles && options_.tiles->shares.size() == 1 && !report.shard) {
      report.shard = {options_.tiles->shares[0][0], options_.tiles->shares[0][1]};  // so that merge misses a lost one
    }
    const int failed = report.count(JobResult::Status::kFailed);
    if (const std::string trouble = cache_.trouble(); !trouble.empty()) err_ << "warning: " << trouble << '\n';
    if (report.jobs.size() != 1 && !options_.quiet && !options_.dry_run) err_ << report.summary() << '\n';
    if (failed > 0 && report.jobs.size() > 1) err_ << fmt::format("{} of {} jobs failed\n", failed, report.jobs.size());
    status_ = options_.dry_run ? (failed > 0 ? kFailed : kDone) : write_reports(report, options_, err_);
    if (batch_->has_wrong_flag()) status_ = kWrongCommandLine;
  }

  int interrupt(int signal) {
    constexpr int kBySignal = 128;
    mutex_.lock();  // for good: the process ends
    if (reported_) return status_;
    progress_->say("interrupted");
    report();
    return kBySignal + signal;
  }

  const Options& options_;
  std::ostream& out_;
  std::ostream& err_;
  BatchRules rules_;
  Cache cache_;
  std::string state_;
  std::string started_;
  Report report_;
  std::mutex mutex_;  // held while a batch is set up or reported on
  std::optional<Progress> progress_;
  std::optional<Batch> batch_;
  bool reported_ = true;
  int status_ = kFailed;
};

}  // namespace

int bake_command(const Options& options, std::ostream& out, std::ostream& err) {
  if (!options.print_job) survive_failed_writes();
  const int affordable = fit_threads_in_address_space();
  int status = kDone;
  with_threads(options.threads, [&] {
    if (affordable < thread_count()) limit_threads(affordable);
    if (options.is_worker) {
      Cache cache = cache_for(options);
      serve([&](const Order& order) { return load_job({order.file, order.sub_folder}, options); }, rules_for(options),
            cache, affordable);
    }
    status = options.print_job ? print_jobs(options, out, err) : BakeRun(options, out, err).run();
  });
  return status;
}

}  // namespace flowbake
