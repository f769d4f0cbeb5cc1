// A folder of entries that any number of runs, on any machines, may read, write and delete at once.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#include "bake/base/folder_claim.hpp"
#include "bake/pipeline/archive.hpp"

namespace flowbake {

class Cache {
 public:
  enum class Shelf : uint8_t { kSolves, kRecords };  // in the order in which they are given up
  using Format = std::function<void(Archive&)>;

  /// What a process has done to the cache.
  struct Tally {
    uint64_t written = 0;
    std::string trouble{};
  };

  /// With no folder, nothing is found or kept.
  Cache(std::filesystem::path folder, uint64_t most_bytes) : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  [[nodiscard]] bool enabled() const { return !folder_.empty(); }
  [[nodiscard]] uint64_t most_bytes() const { return most_bytes_; }
  [[nodiscard]] bool holds(Shelf shelf, const std::string& key) const;
  /// False if the entry is missing or damaged.
  bool read(Shelf shelf, const std::string& key, const Format& format) const;  // NOLINT(*-use-nodiscard)
  /// A failure is kept for trouble(), and not thrown.
  void write(Shelf shelf, const std::string& key, const Format& format);
  /// If anything was written: clears what dead runs left, and gives up the least recently used entries over the cap.
  void trim();
  /// Why an entry could not be written since the last call; empty if all were.
  [[nodiscard]] std::string trouble();
  /// For a process that leaves trimming and complaining to another, which adds this.
  [[nodiscard]] Tally hand_over() { return {written_.exchange(0), trouble()}; }
  void add(const Tally& tally);

 private:
  [[nodiscard]] std::filesystem::path folder_of(Shelf shelf) const;
  [[nodiscard]] std::filesystem::path file_of(Shelf shelf, const std::string& key) const;
  std::shared_ptr<FolderClaim> claim_on(Shelf shelf);

  std::filesystem::path folder_;
  uint64_t most_bytes_;
  std::atomic<uint64_t> written_ = 0;  // since the last trim
  std::atomic<size_t> entries_begun_ = 0;
  std::mutex mutex_;
  std::array<std::shared_ptr<FolderClaim>, 2> claims_;
  std::string trouble_;
};

/// From FLOWBAKE_CACHE, or else in the user's cache folder. Empty if that variable is "off", or there is no home.
std::filesystem::path default_cache_folder();

}  // namespace flowbake
