#include "bake/editor/job_file.hpp"

#include <utility>

#include "bake/base/error.hpp"
#include "bake/base/fingerprint.hpp"
#include "bake/job/json_text.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMostDraftBytes = 256 << 20;

fs::path drafts_folder() { return state_folder().empty() ? fs::path() : state_folder() / "flowbake"; }

Cache::Format format_of(Draft& draft) {
  return [&draft](Archive& archive) { archive(draft.text, draft.base); };
}

}  // namespace

JobFile::JobFile(fs::path path, std::string first_text)
    : path_(std::move(path)), first_text_(std::move(first_text)), drafts_(drafts_folder(), kMostDraftBytes) {
  if (first_text_.empty()) first_text_ = read_json_text(path_);
}

Draft JobFile::on_disk() const {
  if (std::error_code ignored; !fs::exists(path_, ignored)) return {first_text_, ""};
  std::string text = read_json_text(path_);
  std::string version = hash_of(text);
  return {std::move(text), std::move(version)};
}

std::string JobFile::draft_key() const { return hash_of(to_utf8(fs::weakly_canonical(fs::absolute(path_)))); }

std::optional<Draft> JobFile::unsaved() const {
  Draft draft;
  const bool is_kept = drafts_.read(Cache::Shelf::kRecords, draft_key(), format_of(draft)) && !draft.text.empty();
  return is_kept ? std::optional(draft) : std::nullopt;
}

std::string JobFile::keep(Draft draft) {
  const bool is_unchanged = draft.base.empty() ? draft.text == first_text_ : hash_of(draft.text) == draft.base;
  if (is_unchanged && !unsaved()) return "";
  if (is_unchanged) draft = {};
  drafts_.write(Cache::Shelf::kRecords, draft_key(), format_of(draft));
  drafts_.trim();
  if (drafts_.enabled() && drafts_.trouble().empty()) return "";
  return "unsaved work cannot be kept in your home folder, and would be lost with this page. Save often.";
}

std::optional<std::string> JobFile::save(const Draft& draft) {
  const std::scoped_lock lock(saving_);
  const std::string found = on_disk().base;
  if (found != draft.base) return {};
  const fs::path file = fs::weakly_canonical(fs::absolute(path_));  // so that a link stays one
  std::error_code ignored;
  const fs::perms rights = fs::status(file, ignored).permissions();
  if ((rights & fs::perms::owner_write) == fs::perms::none) {
    fail("{}: is read-only. Check it out or make it writable, and save again.", to_utf8(path_));
  }
  OutputSet replacement(file.parent_path(), {});
  replacement.write(to_utf8(file.filename()), draft.text);
  replacement.flush();  // unlike an output, it cannot be made again
  replacement.commit();
  if (!found.empty()) fs::permissions(file, rights, ignored);
  std::string version = hash_of(draft.text);
  keep({draft.text, version});
  return version;
}

}  // namespace flowbake
