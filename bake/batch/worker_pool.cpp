#include "bake/batch/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "bake/base/error.hpp"
#include "kernels/thread_limit.hpp"

namespace flowbake {
namespace {

using Kind = Reply::Kind;

constexpr uint64_t kSmallJobBytes = 96 << 20;  // with its worker
constexpr int kMostFalseStarts = 5;
constexpr double kSecondsToStart = 10;  // for a worker to load its libraries, beyond the job's own time
constexpr double kSecondsToLeave = 1;
constexpr const char* kBakeAgain = "Bake again.";

template <typename Value>
Value take(std::optional<Value>& held) {
  Value value = std::move(held).value();
  held.reset();
  return value;
}

}  // namespace

WorkerPool::WorkerPool(const BatchRules& rules, std::stop_token stop)
    : rules_(rules),
      stop_(std::move(stop)),
      threads_(thread_count()),
      budget_(rules.most_memory > 0 ? rules.most_memory : machine_memory() / 4 * 3),
      kills_for_memory_(out_of_memory_kills()) {}

void WorkerPool::run(std::vector<Task> tasks) {
  const std::scoped_lock lock(running_);
  for (Task& task : tasks) waiting_.push_back({std::move(task)});
  own_memory_ = own_private_memory();
  Stopwatch since_look;
  double pause = 0;
  while (!stop_.stop_requested() && (!waiting_.empty() || busy_count() > 0)) {
    start_all_that_fit();
    share_threads();
    bool has_news = false;
    for (auto worker = workers_.begin(); worker != workers_.end();) has_news |= listen(worker++);
    if (since_look.seconds() >= pause) {
      stop_late_jobs();
      pause = keep_within_memory();
      since_look = {};
    }
    if (has_news || busy_count() == 0) continue;
    std::vector<const ChildProcess*> processes;
    for (const Worker& worker : workers_) processes.push_back(&worker.process);
    ChildProcess::wait_for_any(processes, std::max(0.0, pause - since_look.seconds()));
  }
}

int WorkerPool::busy_count() const {
  return static_cast<int>(std::ranges::count_if(workers_, [](const Worker& each) { return each.attempt.has_value(); }));
}

uint64_t WorkerPool::expected_memory(const Task& task) const {
  return task.memory > 0 ? task.memory : peak_count_ > 0 ? sum_of_peaks_ / peak_count_ : kSmallJobBytes;
}

bool WorkerPool::has_room_for(const Attempt& attempt) const {
  uint64_t total = own_memory_ + expected_memory(attempt.task);
  for (const Worker& worker : workers_) {
    if (!worker.attempt) continue;
    total += std::max(worker.memory, expected_memory(worker.attempt->task));
    if (attempt.alone || worker.attempt->alone || total > budget_) return false;
  }
  return true;
}

void WorkerPool::start_all_that_fit() {
  for (auto next = waiting_.begin(); next != waiting_.end() && busy_count() < threads_;) {
    const auto attempt = next++;
    if (!has_room_for(*attempt)) continue;
    Attempt taken = std::move(*attempt);
    waiting_.erase(attempt);
    start(std::move(taken));
  }
}

void WorkerPool::start(Attempt attempt) {
  if (attempt.alone) workers_.clear();  // they are idle, but hold memory
  auto worker = std::ranges::find_if(workers_, [](const Worker& each) { return !each.attempt; });
  try {
    if (worker == workers_.end()) worker = workers_.emplace(worker, rules_.worker_arguments);
  } catch (const std::system_error& error) {
    if (const int busy = busy_count(); busy > 0) {
      threads_ = busy;  // the system allows no more
      waiting_.push_front(std::move(attempt));
      return;
    }
    attempt.task.done(failure(
        Error(fmt::format(
            "{}: no process can be started for it: {}. Raise the limits on processes and memory, or bake it alone.",
            to_utf8(attempt.task.order.file), error.code().message())),
        {}));
    return;
  }
  attempt.has_begun = false;
  attempt.had_neighbours = false;
  attempt.watch = {};
  attempt.stage.clear();
  attempt.log = std::make_unique<Log>(attempt.task.listener.log);
  worker->attempt = std::move(attempt);
  worker->threads = 0;  // which share_threads() mends, with the order
}

/// Small jobs have a thread each, and a large one takes those that fall idle.
void WorkerPool::share_threads() {
  const int busy = busy_count();
  int rank = 0;
  for (Worker& worker : workers_) {
    if (!worker.attempt) continue;
    worker.attempt->had_neighbours |= busy > 1;
    Instruction instruction{(threads_ + rank++) / busy};
    if (worker.threads == 0) instruction.order = worker.attempt->task.order;
    if (std::exchange(worker.threads, instruction.threads) != instruction.threads)
      worker.outgoing += packed(std::move(instruction));
  }
}

/// Returns whether a job has ended.
bool WorkerPool::listen(Place worker) {
  const bool was_busy = worker->attempt.has_value();
  const bool lives = worker->process.exchange(worker->outgoing, worker->incoming);
  std::string_view unread = worker->incoming;
  bool is_spent = false;
  for (Reply reply; worker->attempt && unpack(unread, reply);) {
    is_spent = reply.outcome.out_of_memory;  // a library may not have survived that
    hear(*worker, std::move(reply));
  }
  worker->incoming.erase(0, worker->incoming.size() - unread.size());
  if (lives && !is_spent) return was_busy && !worker->attempt;
  bury(worker);
  return true;
}

void WorkerPool::hear(Worker& worker, Reply reply) {
  Attempt& attempt = worker.attempt.value();
  switch (reply.kind) {
    case Kind::kBegun:
      attempt.has_begun = true;
      attempt.watch = {};
      attempt.cpu_before = reply.number;
      return;
    case Kind::kStale:
      return attempt.task.listener.stale(reply.words.at(0));
    case Kind::kStages:
      return attempt.task.listener.stages(reply.words);
    case Kind::kNote:
      return attempt.log->note(reply.words.at(0));
    case Kind::kWarning:
      return attempt.log->warn(reply.words.at(0));
    case Kind::kProgress:
      if (std::exchange(attempt.stage, reply.words.at(0)) != reply.words[0]) attempt.log->stage(attempt.stage);
      return attempt.log->progress(reply.number);
    case Kind::kEnded:
      worker.memory = 0;  // until the next look
      if (reply.outcome.out_of_memory && attempt.had_neighbours) return retry_alone(take(worker.attempt));
      sum_of_peaks_ += reply.outcome.result.peak_memory;
      ++peak_count_;
      return take(worker.attempt).task.done(std::move(reply.outcome));
  }
}

void WorkerPool::bury(Place worker) {
  const ChildProcess::Ending ending = worker->process.end();
  const bool for_memory = ending.killed && out_of_memory_kills() > kills_for_memory_;
  kills_for_memory_ += for_memory ? 1 : 0;
  std::optional<Attempt>& attempt = worker->attempt;
  if (attempt && for_memory && attempt->had_neighbours) {
    retry_alone(take(attempt));
  } else if (attempt && !attempt->has_begun && ++attempt->false_starts < kMostFalseStarts) {
    waiting_.push_front(take(attempt));  // no fault of the job's
  }
  if (!attempt) {
    workers_.erase(worker);
  } else if (for_memory) {
    fail(worker, "ran out of memory",
         "The system killed it. Use a smaller input or canvas.size, or a machine with more memory.");
  } else if (!attempt->has_begun) {
    fail(worker, "could not begin, as each process for it " + ending.how, "Check the limits on memory and processes.");
  } else {
    fail(worker, ending.how,
         ending.crashed ? "An input may be damaged: export or copy it again. If it is sound, please report this."
                        : kBakeAgain);
  }
}

void WorkerPool::stop_late_jobs() {
  for (auto next = workers_.begin(); rules_.most_seconds > 0 && next != workers_.end();) {
    const auto worker = next++;
    const std::optional<Attempt>& attempt = worker->attempt;
    if (!attempt || attempt->watch.seconds() < rules_.most_seconds + (attempt->has_begun ? 0 : kSecondsToStart))
      continue;
    dismiss(*worker);
    fail(worker, "timed out",
         fmt::format("--timeout allows {} s. Raise that, or use a smaller input or canvas.size.", rules_.most_seconds));
  }
}

/// Returns the seconds in which the workers could take what is left.
double WorkerPool::keep_within_memory() {
  constexpr double kFastestGrowth = 8e9;  // bytes a second, of one thread
  constexpr double kShortestPause = 0.001;
  constexpr double kLongestPause = 0.02;
  uint64_t total = own_memory_;
  for (Worker& worker : workers_) total += worker.memory = worker.process.memory();
  if (total <= budget_ || workers_.empty()) {
    return std::clamp(static_cast<double>(budget_ - total) / kFastestGrowth / threads_, kShortestPause, kLongestPause);
  }
  // An idle worker goes first, and then the largest.
  const auto worker =
      std::ranges::max_element(workers_, {}, [](const Worker& each) { return std::pair(!each.attempt, each.memory); });
  if (!worker->attempt) {
    workers_.erase(worker);
  } else if (rules_.most_memory > 0 && own_memory_ + worker->memory > budget_) {
    fail(worker, "ran out of memory",
         fmt::format("--max-memory allows {} MB. Raise that, or use a smaller input or canvas.size.", budget_ >> 20));
  } else if (workers_.size() > 1) {
    sum_of_peaks_ += worker->memory;
    ++peak_count_;
    retry_alone(take(worker->attempt));
    workers_.erase(worker);
  } else {
    return kLongestPause;  // no bound was given, so a job alone may have all that there is
  }
  return 0;
}

/// Ends the worker too.
void WorkerPool::fail(Place worker, const std::string& event, const std::string& remedy) {
  const Usage usage = worker->process.end().usage;
  const Attempt attempt = take(worker->attempt);
  workers_.erase(worker);
  attempt.log->stage("");
  Outcome outcome;
  outcome.cache.written = 1;  // its temporary files are to be cleared
  JobResult& result = outcome.result;
  result.error = fmt::format("{}: {}{}. {}", to_utf8(attempt.task.order.file), event,
                             attempt.stage.empty() ? " before its first stage" : in_stage(attempt.stage), remedy);
  result.seconds = attempt.watch.seconds();
  result.stages = attempt.log->stage_seconds();
  result.warnings = attempt.log->warnings();
  result.peak_memory = usage.peak_memory;
  result.cpu_seconds = attempt.has_begun ? usage.cpu_seconds - attempt.cpu_before : 0;
  attempt.task.done(std::move(outcome));
}

void WorkerPool::retry_alone(Attempt attempt) {
  attempt.log->note("there was too little memory for it beside other jobs, so it will be baked alone");
  attempt.alone = true;
  waiting_.push_back(std::move(attempt));
}

/// A worker that is told to go first finishes renaming its outputs, and removes its temporary files.
void WorkerPool::dismiss(Worker& worker) {
  worker.process.hang_up();
  worker.outgoing.clear();
  for (const Stopwatch watch;
       watch.seconds() < kSecondsToLeave && worker.process.exchange(worker.outgoing, worker.incoming);) {
    ChildProcess::wait_for_any(std::array<const ChildProcess*, 1>{&worker.process}, kSecondsToLeave - watch.seconds());
  }
}

void WorkerPool::dismiss_all() {
  const std::scoped_lock lock(running_);
  for (const Worker& worker : workers_) worker.process.hang_up();
  std::ranges::for_each(workers_, dismiss);
  workers_.clear();
}

}  // namespace flowbake
