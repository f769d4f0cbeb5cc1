// Which files the readers really opened or looked for. A process bakes one job at a time, so all that it reads is
// that job's.
#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "bake/base/at_end.hpp"
#include "bake/base/fingerprint.hpp"

namespace flowbake {

/// A reader says this before it opens or looks for a file that the job does not name; or, with a slash at the end,
/// before it lists a folder. Any thread may. Returns the path.
std::filesystem::path consult(const std::filesystem::path& file);

/// Keeps the files that are consulted while it listens, each as it was when first seen.
class Witness {
 public:
  /// The `foreseen` are known already, and left out.
  Witness(const std::set<std::filesystem::path>& foreseen, Fingerprints& fingerprints);
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness();

  /// Listens while `read` runs. Calls may overlap.
  template <typename Read>
  decltype(auto) during(const Read& read) {
    ++listeners_;
    const AtEnd ending([this] { --listeners_; });
    return read();
  }

  [[nodiscard]] Sightings seen() const;

 private:
  friend std::filesystem::path consult(const std::filesystem::path& file);
  void hear(const std::filesystem::path& file);

  std::set<std::string> foreseen_;
  Fingerprints& fingerprints_;
  std::atomic<int> listeners_ = 0;
  mutable std::mutex mutex_;
  Sightings seen_;
};

/// The sightings with paths from a job's folder, as a cache keeps them so that the job can move; and back.
Sightings relative_to(const std::filesystem::path& folder, const Sightings& sightings);
Sightings placed_in(const std::filesystem::path& folder, const Sightings& sightings);

/// The same paths, as they are now.
Sightings seen_again(Sightings sightings, Fingerprints& fingerprints);

/// Of the names and contents of those that were there.
std::string hash_of(const Sightings& sightings);

}  // namespace flowbake
