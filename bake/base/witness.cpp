#include "bake/base/witness.hpp"

#include <shared_mutex>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

struct Witnesses {
  std::shared_mutex mutex;
  std::set<Witness*> living;
};

Witnesses& witnesses() {
  static Witnesses all;
  return all;
}

}  // namespace

fs::path consult(const fs::path& file) {
  const std::shared_lock lock(witnesses().mutex);
  for (Witness* witness : witnesses().living) witness->hear(file);
  return file;
}

Witness::Witness(const std::set<fs::path>& foreseen, Fingerprints& fingerprints) : fingerprints_(fingerprints) {
  for (const fs::path& file : foreseen) foreseen_.insert(to_utf8(file.lexically_normal()));
  const std::scoped_lock lock(witnesses().mutex);
  witnesses().living.insert(this);
}

Witness::~Witness() {
  const std::scoped_lock lock(witnesses().mutex);
  witnesses().living.erase(this);
}

void Witness::hear(const fs::path& file) {
  if (listeners_ == 0 || foreseen_.contains(to_utf8(file.lexically_normal()))) return;
  Fingerprint print = fingerprints_.of(file);
  const std::scoped_lock lock(mutex_);
  seen_.try_emplace(to_utf8(file), std::move(print));
}

Sightings Witness::seen() const {
  const std::scoped_lock lock(mutex_);
  return seen_;
}

// No path is tidied, since a link on the way may be turned, and ".." after a link is not the folder before it.
Sightings relative_to(const fs::path& folder, const Sightings& sightings) {
  const std::string start = to_utf8(folder / "");
  Sightings relative;
  for (const auto& [file, print] : sightings) {
    if (file.starts_with(start) && to_path(file.substr(start.size())).is_relative()) {
      relative.emplace(file.substr(start.size()), print);
      continue;
    }
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(fs::absolute(folder / "."), ignored);
    relative.emplace(to_utf8(fs::absolute(to_path(file)).lexically_proximate(real)), print);
  }
  return relative;
}

Sightings placed_in(const fs::path& folder, const Sightings& sightings) {
  Sightings placed;
  for (const auto& [name, print] : sightings) placed.emplace(to_utf8(folder / to_path(name)), print);
  return placed;
}

Sightings seen_again(Sightings sightings, Fingerprints& fingerprints) {
  for (auto& [file, print] : sightings) print = fingerprints.of(to_path(file), print);
  return sightings;
}

std::string hash_of(const Sightings& sightings) {
  Hasher hasher;
  for (const auto& [file, print] : sightings) {
    if (!print.hash.empty()) hasher.add(file + print.hash);
  }
  return hasher.hex();
}

}  // namespace flowbake
