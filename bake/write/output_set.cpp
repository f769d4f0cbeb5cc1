#include "bake/write/output_set.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "bake/base/error.hpp"

namespace flowbake {

namespace fs = std::filesystem;

void check_names(const fs::path& output) {
  if (const std::string name = reserved_part(output); !name.empty()) {
    fail("{}: Windows allows no file or folder named \"{}\". Change the job's name or its output folder.",
         to_utf8(output), name);
  }
}

OutputSet::OutputSet(fs::path folder, std::vector<fs::path> inputs)
    : folder_(std::move(folder)), inputs_(std::move(inputs)) {}

OutputSet::~OutputSet() {
  std::error_code ignored;
  for (const Pending& file : pending_) fs::remove(file.temporary, ignored);
}

fs::path OutputSet::reserve(const std::string& name) {
  const fs::path target = folder_ / to_path(name);
  check_names(target);
  const std::lock_guard lock(mutex_);
  const auto running = FolderClaim::delay_abandoning();
  if (!claim_) claim_.emplace(folder_, FolderClaim::unused_id());
  std::error_code error;
  if (!folder_.empty() && !fs::is_directory(folder_, error)) fs::create_directories(folder_, error);
  if (error) fail("{}: cannot make the output folder: {}. Choose another with -o.", to_utf8(folder_), error.message());
  if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return fs::equivalent(input, target, error); })) {
    fail("{}: this output would replace an input of the job. Change the job's name or its output folder.",
         to_utf8(target));
  }
  // These would make a rename fail when others have already been done.
  const fs::file_status status = fs::status(target, error);
  if (fs::is_directory(status)) fail("{}: a folder has this output's name. Move it away.", to_utf8(target));
  if (!fs::status_known(status))
    fail("{}: {}. Change the job's name or its output folder.", to_utf8(target), error.message());
  pending_.push_back({claim_->temporary(pending_.size()), target});
  return pending_.back().temporary;
}

void OutputSet::write(const std::string& name, std::string_view bytes) {
  const fs::path temporary = reserve(name);
  errno = 0;
  std::ofstream file(temporary, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) fail_to_write(name, std::generic_category().message(errno != 0 ? errno : EIO));
}

bool OutputSet::keep(const std::string& name, std::string_view bytes) {
  const fs::path target = folder_ / to_path(name);
  if (const std::optional<FileStamp> stamp = stamp_of(target); !stamp || stamp->size != bytes.size()) return false;
  std::string there(bytes.size(), '\0');
  if (!std::ifstream(target, std::ios::binary).read(there.data(), std::ssize(there)) || there != bytes) return false;
  const std::lock_guard lock(mutex_);
  pending_.push_back({{}, target});
  return true;
}

std::string OutputSet::read_back(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto written = std::ranges::find(pending_, folder_ / to_path(name), &Pending::target);
  if (written == pending_.end()) fail_to_write(name, "it is missing");
  const fs::path& place = written->temporary.empty() ? written->target : written->temporary;
  std::string bytes(fs::file_size(place), '\0');
  std::ifstream file(place, std::ios::binary);
  if (!file.read(bytes.data(), std::ssize(bytes))) fail_to_write(name, "it cannot be read back");
  return bytes;
}

void OutputSet::fail_to_write(const std::string& name, const std::string& cause) const {
  fail(
      "{}: cannot be written: {}. Check that the disk is not full and that you may write there. Earlier outputs are "
      "unchanged.",
      to_utf8(folder_ / to_path(name)), cause);
}

void OutputSet::flush() const {
  for (const Pending& file : pending_) flush_to_disk(file.temporary);
}

std::vector<fs::path> OutputSet::commit() {
  std::ranges::sort(pending_, {}, &Pending::target);
  const auto check = [](const Pending& file, const std::error_code& error) {
    if (!error) return;
    fail("{}: cannot be replaced: {}. Close any program that holds it, make it writable, and bake again.",
         to_utf8(file.target), error.message());
  };
  for (const Pending& file : pending_) {
    if (!file.temporary.empty()) check(file, wait_until_replaceable(file.target));
  }
  std::vector<fs::path> written;
  const auto running = FolderClaim::delay_abandoning();
  for (const Pending& file : pending_) {
    if (!file.temporary.empty()) check(file, replace_file(file.temporary, file.target));
    written.push_back(file.target);
  }
  pending_.clear();
  return written;
}

}  // namespace flowbake
