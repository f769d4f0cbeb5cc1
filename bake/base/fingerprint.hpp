#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "bake/base/platform.hpp"

struct XXH3_state_s;

namespace flowbake {

/// A 128-bit hash of bytes that come in parts.
class Hasher {
 public:
  Hasher();
  void add(const void* bytes, size_t count);
  /// With its length, so that "ab", "c" differs from "a", "bc".
  void add(std::string_view text);
  /// The next `count` bytes of a stream. False if it has fewer.
  bool add(std::istream& stream, uint64_t count);
  [[nodiscard]] std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

std::string hash_of(std::string_view text);

/// A file's content, and the means to tell without reading it that it is still the same.
struct Fingerprint {
  std::string hash;  // empty if the file is missing or cannot be read
  FileStamp stamp;   // only its size, if the file was so new that a change might not show
};

/// Reads the file, unless it has the stamp of `known`.
Fingerprint fingerprint_of(const std::filesystem::path& file, const Fingerprint& known = {});

/// Files, by their paths in UTF-8.
using Sightings = std::map<std::string, Fingerprint>;

/// Reads a file that many jobs share only once, so it sees no later change. Any thread may use it.
class Fingerprints {
 public:
  /// Where there is no file, the hash tells what is there: a folder, or the name in another letter case. With a slash
  /// at the end of the path, it is that of the folder's names.
  Fingerprint of(const std::filesystem::path& file, const Fingerprint& known = {});
  /// What of() is to take as known, whatever it is told. Before any thread uses this object.
  void hint(const std::string& file, const Fingerprint& known) { slots_[file].print = known; }

 private:
  struct Slot {
    std::once_flag taken;
    Fingerprint print;
  };

  std::mutex mutex_;
  std::map<std::string, Slot> slots_;
};

}  // namespace flowbake
