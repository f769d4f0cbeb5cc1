#include "bake/pipeline/stage.hpp"

#include <fmt/core.h>

#include "bake/base/stopwatch.hpp"

namespace flowbake {
namespace {

constexpr Cache::Shelf kShelf = Cache::Shelf::kSolves;

/// Is stored once every frame has been, and so all has been said.
struct Summary {
  std::string edition;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  Sightings seen;
};

Cache::Format format_of(Summary& summary) {
  return [&summary](Archive& archive) { archive(summary.edition, summary.notes, summary.warnings, summary.seen); };
}

}  // namespace

std::string Stage::key_of(int frame) const { return fmt::format("{}-{}-{}", key_, edition_, frame); }

bool Stage::recall_summary() {
  Summary summary;
  edition_ = store_.edition;
  if (!store_.cache || !store_.cache->read(kShelf, key_, format_of(summary))) return false;
  const Sightings seen = placed_in(store_.folder, summary.seen);
  if (hash_of(seen_again(seen, *store_.fingerprints)) != hash_of(seen)) {
    edition_ = hash_of(edition_ + summary.edition).substr(0, edition_.size());  // the stored frames stay its own
    return false;
  }
  if (store_.force) return false;
  known_ = true;
  edition_ = summary.edition;
  witness_.during([&] {
    for (const auto& [file, print] : seen) consult(to_path(file));
  });
  log_.stage("cache");
  for (const std::string& note : summary.notes) log_.note(note);
  for (const std::string& warning : summary.warnings) log_.warn(warning);
  return store_.cache->holds(kShelf, key_of(0));
}

void Stage::fetch(int frame, const Cache::Format& format, const std::function<void()>& make) {
  if ((known_ || stored_[frame]) && store_.cache->read(kShelf, key_of(frame), format)) return;
  const Stopwatch watch;
  make();
  if (!store_.cache || store_.dry_run || !is_worth_keeping(format, watch.seconds())) return;
  if (known_ && !store_.inputs_held_still()) return;
  if (stored_.size() == 1) log_.stage("store");
  store_.cache->write(kShelf, key_of(frame), format);
  const bool is_last = !stored_[frame].exchange(true) && ++stored_count_ == stored_.size();
  if (!is_last || known_ || !store_.inputs_held_still()) return;
  Summary summary{edition_, log_.notes(), log_.warnings(), relative_to(store_.folder, witness_.seen())};
  store_.cache->write(kShelf, key_, format_of(summary));
}

bool Stage::is_worth_keeping(const Cache::Format& format, double seconds) const {
  constexpr double kAlwaysKept = 32 << 20;
  constexpr double kMostBytesPerSecondSaved = 128 << 20;
  double bytes = 0;
  Archive counter([&](void* /*first*/, size_t count) { bytes += static_cast<double>(count); }, false);
  format(counter);
  const double all = bytes * static_cast<double>(stored_.size());
  if (all > static_cast<double>(store_.cache->most_bytes()) / 2) return false;
  return store_.keep_all || all <= kAlwaysKept || bytes <= seconds * kMostBytesPerSecondSaved;
}

}  // namespace flowbake
