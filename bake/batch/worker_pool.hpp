#pragma once

#include <list>
#include <mutex>

#include "bake/base/platform_process.hpp"
#include "bake/batch/messages.hpp"

namespace flowbake {

/// Bakes jobs in long-lived processes, side by side as far as the threads and the memory go. A job that crashes, is
/// killed or passes a limit fails alone, and its worker is replaced.
class WorkerPool {
 public:
  struct Task {
    Order order;
    uint64_t memory = 0;  // that it is expected to take; 0 if that is not known
    JobListener listener;
    std::function<void(Outcome)> done;
  };

  WorkerPool(const BatchRules& rules, std::stop_token stop);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool() { dismiss_all(); }

  /// Starts the tasks in order, as far as they fit. Returns once all are done, or soon after a stop is requested.
  void run(std::vector<Task> tasks);
  /// Waits for run() to return, and ends the workers. Any thread may call it.
  void dismiss_all();

 private:
  struct Attempt {
    Task task;
    int false_starts = 0;
    bool alone = false;
    // The rest is of the try at hand.
    bool has_begun = false;
    bool had_neighbours = false;
    Stopwatch watch{};
    double cpu_before = 0;
    std::string stage{};
    std::unique_ptr<Log> log{};
  };

  struct Worker {
    explicit Worker(const std::vector<std::string>& arguments) : process(arguments) {}

    ChildProcess process;
    std::string outgoing;
    std::string incoming;
    std::optional<Attempt> attempt;
    uint64_t memory = 0;
    int threads = 0;
  };
  using Place = std::list<Worker>::iterator;

  [[nodiscard]] int busy_count() const;
  [[nodiscard]] uint64_t expected_memory(const Task& task) const;
  [[nodiscard]] bool has_room_for(const Attempt& attempt) const;
  void start_all_that_fit();
  void start(Attempt attempt);
  void share_threads();
  bool listen(Place worker);
  void hear(Worker& worker, Reply reply);
  void bury(Place worker);
  void stop_late_jobs();
  double keep_within_memory();
  void fail(Place worker, const std::string& event, const std::string& remedy);
  void retry_alone(Attempt attempt);
  static void dismiss(Worker& worker);

  const BatchRules& rules_;
  std::stop_token stop_;
  int threads_;
  uint64_t budget_;
  std::mutex running_;
  std::list<Attempt> waiting_;
  std::list<Worker> workers_;
  uint64_t own_memory_ = 0;
  uint64_t kills_for_memory_;
  uint64_t sum_of_peaks_ = 0;
  uint64_t peak_count_ = 0;
};

}  // namespace flowbake
