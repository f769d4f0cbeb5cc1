#include "bake/base/fingerprint.hpp"

#include "bake/base/any_case.hpp"
#include "bake/base/error.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <set>

namespace flowbake {
namespace {

/// A file system's clock ticks, and a second write within one tick leaves the same stamp.
bool has_settled(const FileStamp& stamp) {
  using namespace std::chrono_literals;
  const std::chrono::nanoseconds modified(stamp.modified);
  const std::chrono::nanoseconds tick = modified % 1s == 0s ? 2s : 20ms;
  return std::chrono::system_clock::now().time_since_epoch() - modified > tick;
}

std::string hash_of_names(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (std::string name = to_utf8(entry->path().filename()); !name.starts_with('.')) names.insert(std::move(name));
  }
  Hasher hasher;
  for (const std::string& name : names) hasher.add(name);
  return hasher.hex();
}

Fingerprint look_at(const std::filesystem::path& path, const Fingerprint& known) {
  if (!path.has_filename()) return {hash_of_names(path), {}};
  if (const std::filesystem::path found = in_any_case(path); found != path) return {to_utf8(found.filename()), {}};
  if (Fingerprint print = fingerprint_of(path, known); !print.hash.empty()) return print;
  std::error_code ignored;
  return {std::filesystem::is_directory(path, ignored) ? "/" : "", {}};
}

}  // namespace

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void Hasher::add(const void* bytes, size_t count) { XXH3_128bits_update(state_.get(), bytes, count); }

void Hasher::add(std::string_view text) {
  const uint64_t length = text.size();
  add(&length, sizeof length);
  add(text.data(), text.size());
}

bool Hasher::add(std::istream& stream, uint64_t count) {
  std::array<char, 1 << 16> block;
  while (count > 0) {
    const uint64_t part = std::min<uint64_t>(count, block.size());
    if (!stream.read(block.data(), static_cast<std::streamsize>(part))) return false;
    add(block.data(), part);
    count -= part;
  }
  return true;
}

std::string Hasher::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hash_of(std::string_view text) {
  Hasher hasher;
  hasher.add(text);
  return hasher.hex();
}

Fingerprint fingerprint_of(const std::filesystem::path& file, const Fingerprint& known) {
  const std::optional<FileStamp> stamp = stamp_of(file);
  if (!stamp) return {};
  if (*stamp == known.stamp) return known;
  const FileStamp trusted = has_settled(*stamp) ? *stamp : FileStamp{.size = stamp->size};
  std::ifstream stream(file, std::ios::binary);
  Hasher hasher;
  return stream && hasher.add(stream, stamp->size) ? Fingerprint{hasher.hex(), trusted} : Fingerprint{};
}

Fingerprint Fingerprints::of(const std::filesystem::path& file, const Fingerprint& known) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_[to_utf8(file)];
  lock.unlock();
  std::call_once(slot.taken, [&] { slot.print = look_at(file, slot.print.hash.empty() ? known : slot.print); });
  return slot.print;
}

}  // namespace flowbake
