#include "bake/base/folder_claim.hpp"

#include <map>
#include <mutex>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".flowbake-";  // engines skip hidden files
constexpr size_t kStemLength = kPrefix.size() + 16;

/// The claims of this process.
struct Claims {
  std::shared_mutex running;
  std::mutex mutex;
  std::set<const FolderClaim*> living;
};

Claims& claims() {
  static Claims all;
  return all;
}

std::string stem_of(uint64_t id) { return fmt::format("{}{:016x}", kPrefix, id); }

std::map<std::string, std::vector<fs::path>> temporaries_by_stem(const fs::path& folder) {
  std::map<std::string, std::vector<fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const std::string name = to_utf8(entry->path().filename());
    if (!name.starts_with(kPrefix) || name.size() <= kStemLength) continue;
    if (name.ends_with(".lock")) files.try_emplace(name.substr(0, kStemLength));
    if (name.ends_with(".tmp")) files[name.substr(0, kStemLength)].push_back(entry->path());
  }
  return files;
}

void remove_files(const std::vector<fs::path>& files) {
  std::error_code ignored;
  for (const fs::path& file : files) fs::remove(file, ignored);
}

/// Returns how many were missing. It works back from the last, since a share's own folder may not answer.
int make_folders(const fs::path& folder) {
  std::error_code ignored;
  if (!folder.has_relative_path() || fs::symlink_status(folder, ignored).type() != fs::file_type::not_found) return 0;
  const int above = make_folders(folder.parent_path());
  fs::create_directory(folder, ignored);
  return above + 1;
}

}  // namespace

FolderClaim::FolderClaim(fs::path folder, uint64_t id) : folder_(folder.empty() ? "." : std::move(folder)), id_(id) {
  if (!folder_.has_filename()) folder_ = folder_.parent_path();
  const fs::path lock_file = folder_ / (stem_of(id_) + ".lock");
  // Another claim that ends may take the empty folder away under this one.
  for (int tries = 3; tries > 0 && !(lock_ && lock_->held()); --tries) {
    folders_made_ = make_folders(folder_);
    lock_.emplace(lock_file, true);
  }
  const std::scoped_lock lock(claims().mutex);
  claims().living.insert(this);
}

FolderClaim::~FolderClaim() {
  {
    const std::scoped_lock lock(claims().mutex);
    lock_.reset();
    claims().living.erase(this);
  }
  std::error_code ignored;
  for (fs::path part = folder_; folders_made_-- > 0 && fs::remove(part, ignored);) part = part.parent_path();
}

fs::path FolderClaim::temporary(size_t number) const {
  return folder_ / fmt::format("{}-{}.tmp", stem_of(id_), number);
}

uint64_t FolderClaim::unused_id() {
  std::random_device random;
  return std::uniform_int_distribution<uint64_t>()(random);
}

bool FolderClaim::is_temporary(const fs::path& file) { return to_utf8(file.filename()).starts_with(kPrefix); }

void FolderClaim::clear_leftovers(const fs::path& folder) {
  const fs::path place = folder.empty() ? "." : folder;
  for (const auto& [stem, files] : temporaries_by_stem(place)) {
    const FileLock lock(place / to_path(stem + ".lock"), false);
    if (lock.held()) remove_files(files);
  }
}

std::shared_lock<std::shared_mutex> FolderClaim::delay_abandoning() { return std::shared_lock(claims().running); }

void FolderClaim::abandon_all() {
  claims().running.lock();
  claims().mutex.lock();
  for (const FolderClaim* claim : claims().living) {
    const std::string stem = stem_of(claim->id_);
    remove_files(temporaries_by_stem(claim->folder_)[stem]);
    remove_files({claim->folder_ / (stem + ".lock")});
  }
}

}  // namespace flowbake
