// A stage is a function of a spec and of earlier results. Its key in the cache is made from exactly those.
#pragma once

#include "bake/base/log.hpp"
#include "bake/base/witness.hpp"
#include "bake/pipeline/cache.hpp"

namespace flowbake {

/// What the stages of one layer depend on.
struct SourceInputs {
  std::string key;                   // of the program, the source's keys and the files that they name
  std::unique_ptr<Witness> witness;  // of the other files that it reads
};

/// Where one job's stages keep their results.
struct StageStore {
  Cache* cache = nullptr;  // null if nothing is to be found or kept
  Fingerprints* fingerprints = nullptr;
  std::filesystem::path folder{};             // of the job
  std::vector<SourceInputs> sources{};        // for each layer
  std::string edition{};                      // differs once an input has been rewritten, even with the same bytes
  std::function<bool()> inputs_held_still{};  // what was made of changing inputs must not be kept
  bool force = false;
  bool keep_all = false;  // even a result that is about as quick to make as to store
  bool dry_run = false;
  std::vector<std::string> stale{};  // the stages that the cache lacks
};

/// Gives a result, or one for each frame, from the cache or else by making it. What it said is kept and said again,
/// and so are the files that it consulted, which must be as they were.
class Stage {
 public:
  template <typename... Inputs>
  Stage(const std::string& name, int frames, StageStore& store, const SourceInputs& source, Log& log,
        const Inputs&... inputs)
      : store_(store), witness_(*source.witness), log_(log.child()), stored_(frames) {
    if (store.cache) key_ = hash_of_values(name, source.key, inputs...);
    if (!recall_summary()) store.stale.push_back(name);
  }

  /// What is said while a result is made goes here.
  Log& log() { return log_; }

  /// Threads may ask for different frames at once, and for a frame again later.
  template <typename Make>
  auto result(int frame, const Make& make) {
    decltype(make()) value;
    fetch(frame, [&](Archive& archive) { archive(value); }, [&] { value = witness_.during(make); });
    return value;
  }

 private:
  bool recall_summary();
  void fetch(int frame, const Cache::Format& format, const std::function<void()>& make);
  [[nodiscard]] bool is_worth_keeping(const Cache::Format& format, double seconds) const;
  [[nodiscard]] std::string key_of(int frame) const;

  StageStore& store_;
  Witness& witness_;
  Log log_;
  std::string key_;
  std::string edition_;  // in the keys of the frames, so that those of a run that was not kept are never read
  bool known_ = false;
  std::vector<std::atomic<bool>> stored_;
  std::atomic<size_t> stored_count_ = 0;
};

}  // namespace flowbake
