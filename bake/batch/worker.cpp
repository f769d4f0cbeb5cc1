#include "bake/batch/worker.hpp"

#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "bake/base/folder_claim.hpp"
#include "bake/base/platform_process.hpp"
#include "kernels/thread_limit.hpp"

namespace flowbake {
namespace {

using Kind = Reply::Kind;

std::optional<Instruction> next_instruction() {
  MessageLength length = 0;
  std::string bytes(sizeof length, '\0');
  if (!read_from_parent(bytes)) return {};
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.resize(sizeof length + length);
  if (!read_from_parent(std::span(bytes).subspan(sizeof length))) return {};
  Instruction instruction;
  std::string_view whole = bytes;
  unpack(whole, instruction);
  return instruction;
}

void tell(Reply reply) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  write_to_parent(packed(std::move(reply)));
}

JobListener telling_parent() {
  constexpr double kSecondsBetweenUpdates = 0.05;
  JobListener listener;
  listener.log.note = [](const std::string& text) { tell({Kind::kNote, {text}}); };
  listener.log.warning = [](const std::string& text) { tell({Kind::kWarning, {text}}); };
  listener.log.progress = [told = std::string(), since = Stopwatch()](const std::string& stage, double done) mutable {
    if (stage == told && since.seconds() < kSecondsBetweenUpdates) return;
    told = stage;
    since = {};
    tell({Kind::kProgress, {stage}, done});
  };
  listener.stale = [](const std::string& reason) { tell({Kind::kStale, {reason}}); };
  listener.stages = [](const std::vector<std::string>& stages) { tell({Kind::kStages, stages}); };
  return listener;
}

}  // namespace

void serve(const std::function<Job(const Order&)>& load, BatchRules rules, Cache& cache, int most_threads) {
  become_child();
  std::mutex mutex;
  std::condition_variable ordered;
  std::optional<Order> next;
  std::thread([&] {
    for (int threads = 0; std::optional<Instruction> instruction = next_instruction();) {
      if (std::exchange(threads, instruction->threads) != instruction->threads)
        limit_threads(std::min(threads, most_threads));
      if (!instruction->order) continue;
      const std::scoped_lock lock(mutex);
      next = std::move(instruction->order);
      ordered.notify_one();
    }
    FolderClaim::abandon_all();
    std::_Exit(0);
  }).detach();

  while (true) {
    std::unique_lock lock(mutex);
    ordered.wait(lock, [&] { return next.has_value(); });
    const Order order = *std::exchange(next, {});
    lock.unlock();
    tell({Kind::kBegun, {}, own_usage().cpu_seconds});
    Outcome outcome;
    try {
      Job job = load(order);
      job.guarded = order.guarded;
      rules.force = order.force;
      outcome = run_job(job, order.known, rules, cache, telling_parent());
    } catch (const std::exception& error) {
      outcome = failure(error, order.file);
    }
    outcome.cache = cache.hand_over();
    forget_peak_memory();
    tell({Kind::kEnded, {}, 0, std::move(outcome)});
  }
}

}  // namespace flowbake
