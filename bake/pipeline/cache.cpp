#include "bake/pipeline/cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <tuple>
#include <utility>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".flowbake";
constexpr int kChecksumBytes = 32;
// Raise it when the format of records changes. Solves have the build in their keys.
constexpr std::string_view kFormatVersion = "3";

/// An entry ends in a checksum of its key and its bytes.
Hasher start_checksum(const std::string& key) {
  Hasher hasher;
  hasher.add(kFormatVersion);
  hasher.add(key);
  return hasher;
}

bool is_whole(std::ifstream& stream, const std::string& key) {
  const std::streamoff size = stream.seekg(0, std::ios::end).tellg();
  Hasher hasher = start_checksum(key);
  std::string stated(kChecksumBytes, '\0');
  return size >= kChecksumBytes && hasher.add(stream.seekg(0), size - kChecksumBytes) &&
         stream.read(stated.data(), kChecksumBytes) && stated == hasher.hex();
}

/// Returns the entry's length, unless it could not be written.
std::optional<uint64_t> write_entry(const fs::path& file, const std::string& key, const Cache::Format& format) {
  std::ofstream stream;
  if (const auto running = FolderClaim::delay_abandoning()) stream.open(file, std::ios::binary);
  Hasher hasher = start_checksum(key);
  uint64_t length = kChecksumBytes;
  // The stream's own buffer passes each tile straight to the system.
  constexpr size_t kBlockBytes = 1 << 16;
  std::string block;
  const auto flush = [&] {
    hasher.add(block.data(), block.size());
    length += block.size();
    stream << block;
    block.clear();
  };
  Archive archive(
      [&](void* bytes, size_t count) {
        for (size_t done = 0; done < count; done += kBlockBytes) {
          block.append(static_cast<const char*>(bytes) + done, std::min(kBlockBytes, count - done));
          if (block.size() >= kBlockBytes) flush();
        }
      },
      false);
  format(archive);
  flush();
  stream << hasher.hex();
  stream.close();
  return stream ? std::optional(length) : std::nullopt;
}

}  // namespace

fs::path Cache::folder_of(Shelf shelf) const { return folder_ / (shelf == Shelf::kSolves ? "solves" : "records"); }

fs::path Cache::file_of(Shelf shelf, const std::string& key) const {
  return folder_of(shelf) / (key + std::string(kExtension));
}

bool Cache::holds(Shelf shelf, const std::string& key) const { return enabled() && stamp_of(file_of(shelf, key)); }

bool Cache::read(Shelf shelf, const std::string& key, const Format& format) const {
  const fs::path file = file_of(shelf, key);
  if (!holds(shelf, key)) return false;
  std::ifstream stream(file, std::ios::binary);
  if (!is_whole(stream, key)) return false;
  stream.seekg(0);
  Archive archive(
      [&](void* bytes, size_t count) {
        if (!stream.read(static_cast<char*>(bytes), static_cast<std::streamsize>(count))) fail("cut short");
      },
      true);
  try {
    format(archive);
  } catch (const std::exception&) {
    return false;
  }
  std::error_code ignored;
  if (shelf == Shelf::kSolves) fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
  return true;
}

std::shared_ptr<FolderClaim> Cache::claim_on(Shelf shelf) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<FolderClaim>& claim = claims_.at(static_cast<size_t>(shelf));
  if (!claim) claim = std::make_shared<FolderClaim>(folder_of(shelf), FolderClaim::unused_id());
  return claim;
}

void Cache::write(Shelf shelf, const std::string& key, const Format& format) {
  if (!enabled()) return;
  const std::shared_ptr<FolderClaim> claim = claim_on(shelf);
  const fs::path temporary = claim->temporary(entries_begun_++);
  const std::optional<uint64_t> bytes = write_entry(temporary, key, format);
  Tally tally{bytes.value_or(1)};
  std::error_code error;
  const fs::path file = file_of(shelf, key);
  // A rename over a file makes ext4 flush the new one first. A solve is large, and its checksum guards it.
  if (bytes && shelf == Shelf::kSolves) fs::remove(file, error);
  if (bytes) error = replace_file(temporary, file);
  if (!bytes || error) {
    fs::remove(temporary, error);
    tally.trouble = fmt::format(
        "{}: the cache cannot be written, so the next run will repeat work. Check the free space and your rights "
        "there, or choose another with --cache.",
        to_utf8(folder_));
  }
  add(tally);
}

void Cache::add(const Tally& tally) {
  constexpr uint64_t kTrimsPerFill = 8;
  if (!tally.trouble.empty()) {
    const std::scoped_lock lock(mutex_);
    trouble_ = tally.trouble;
  }
  written_ += tally.written;
  if (written_ > most_bytes_ / kTrimsPerFill) trim();
}

void Cache::trim() {
  {
    const std::scoped_lock lock(mutex_);
    claims_ = {};
  }
  if (written_.exchange(0) == 0) return;
  std::vector<std::tuple<Shelf, int64_t, uint64_t, fs::path>> entries;
  uint64_t total = 0;
  std::error_code error;
  for (const Shelf shelf : {Shelf::kSolves, Shelf::kRecords}) {
    FolderClaim::clear_leftovers(folder_of(shelf));
    for (fs::directory_iterator entry(folder_of(shelf), error), end; entry != end; entry.increment(error)) {
      const std::optional<FileStamp> stamp = stamp_of(entry->path());
      if (!stamp || entry->path().extension() != kExtension) continue;
      entries.emplace_back(shelf, stamp->modified, stamp->size, entry->path());
      total += stamp->size;
    }
  }
  std::ranges::sort(entries);
  for (const auto& [shelf, used, size, file] : entries) {
    if (total <= most_bytes_) break;
    fs::remove(file, error);
    total -= size;
  }
}

std::string Cache::trouble() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(trouble_, {});
}

fs::path default_cache_folder() {
  const char* named = std::getenv("FLOWBAKE_CACHE");
  if (named == nullptr || *named == 0) return cache_folder();
  return std::string_view(named) == "off" ? fs::path() : to_path(named);
}

}  // namespace flowbake
