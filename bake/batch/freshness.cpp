#include "bake/batch/freshness.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>

#include "bake/base/error.hpp"
#include "bake/base/platform_process.hpp"
#include "bake/base/wording.hpp"
#include "bake/write/engines/godot_import.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {

static void transfer(Archive& archive, Digest& key) { archive(key.name, key.hash); }
static void transfer(Archive& archive, Record::File& file) { archive(file.name, file.print); }

namespace {

namespace fs = std::filesystem;

Cache::Format format_of(Record& record) {
  return [&record](Archive& archive) {
    archive(record.program, record.identity, record.keys, record.inputs, record.seen, record.outputs, record.leftovers,
            record.warnings, record.peak_memory);
  };
}

Cache::Format format_of(Sketch& sketch) {
  return [&sketch](Archive& archive) {
    archive(sketch.bounds, sketch.width, sketch.height, sketch.top_speed, sketch.cells);
  };
}

/// Tells this build from every other, also of the same version number.
const std::string& program_fingerprint() {
  static const std::string print =
      fmt::format("{} {} {}", FLOWBAKE_VERSION, fingerprint_of(program_file()).hash, reader_versions());
  return print;
}

template <typename Item>
const Item* find_named(const std::vector<Item>& items, const std::string& name) {
  const auto item = std::ranges::lower_bound(items, name, {}, &Item::name);
  return item != items.end() && item->name == name ? &*item : nullptr;
}

template <typename Item, typename Same>
void list_changes(const std::vector<Item>& before, const std::vector<Item>& now, std::string_view kind,
                  const Same& same, std::vector<std::string>& changes) {
  for (const Item& item : now) {
    const Item* earlier = find_named(before, item.name);
    if (earlier && same(*earlier, item)) continue;
    changes.push_back(fmt::format("the {} {} {}", kind, item.name, earlier ? "changed" : "is new"));
  }
  for (const Item& item : before) {
    if (!find_named(now, item.name)) changes.push_back(fmt::format("the {} {} is gone", kind, item.name));
  }
}

std::vector<std::string> changes_since(const Record& before, const Record& now) {
  if (before.program.empty()) return {"the cache has no record of it"};
  if (before.program != now.program) return {"flowbake or its libraries changed"};
  if (before.identity != now.identity) return {fmt::format("it was last baked as {}", before.identity)};
  std::vector<std::string> changes;
  list_changes(
      before.keys, now.keys, "setting", [](const auto& a, const auto& b) { return a.hash == b.hash; }, changes);
  list_changes(
      before.inputs, now.inputs, "input", [](const auto& a, const auto& b) { return a.print.hash == b.print.hash; },
      changes);
  return changes;
}

bool held_still(const Fingerprint& found, const Fingerprint& now) {
  const bool was_rewritten = found.stamp.inode != 0 && now.stamp != found.stamp;
  return now.hash == found.hash && !was_rewritten;
}

}  // namespace

Freshness::Freshness(const Job& job, const JobInputs& inputs, const Cache& cache, Fingerprints& fingerprints)
    : job_(&job), fingerprints_(&fingerprints) {
  if (!cache.read(Cache::Shelf::kRecords, place_key(), format_of(last_))) last_ = {};
  const std::string& remote = inputs.whole.remote;
  trackable_ = cache.enabled() && remote.empty();
  if (!trackable_) {
    reason_ = cache.enabled() ? fmt::format("changes to {} cannot be seen", remote) : "the cache is off";
    return;
  }
  record_.program = program_fingerprint();
  record_.identity = to_utf8(job_->sub_folder / job_->path.filename());
  record_.keys = job.keys;
  std::multimap<std::string, fs::path> named;
  for (const fs::path& file : inputs.whole.files) named.emplace(job.name_of(file), file);
  for (const auto& [name, file] : named) {
    record_.inputs.push_back({name, {}});
    input_paths_.push_back(file);
  }
  std::atomic<uint64_t> bytes_read = 0;
  parallel_for(static_cast<int>(input_paths_.size()), [&](int i) {
    Record::File& input = record_.inputs[i];
    const Record::File* earlier = find_named(last_.inputs, input.name);
    input.print = fingerprints.of(input_paths_[i], earlier ? earlier->print : Fingerprint{});
    if (!earlier || earlier->print.stamp != input.print.stamp) bytes_read += input.print.stamp.size;
  });
  bytes_read_ += bytes_read;

  reason_ = adopt(last_, changes_since(last_, record_));
  // The same job may have been baked in another place, and moved here with its outputs.
  if (Record elsewhere; !reason_.empty() && cache.read(Cache::Shelf::kRecords, key(), format_of(elsewhere)) &&
                        adopt(elsewhere, {}).empty()) {
    reason_.clear();
    bytes_read_ = UINT64_MAX;
  }
  if (reason_.empty()) carry_leftovers();
}

/// Takes over what the earlier bake consulted and gave, and returns why that will not do.
std::string Freshness::adopt(const Record& earlier, std::vector<std::string> changes) {
  record_.seen = earlier.seen;
  for (auto& [name, print] : record_.seen) {
    const Fingerprint now = fingerprints_->of(job_->path.parent_path() / to_path(name), print);
    const char* change = print.hash.empty() ? "is new" : now.hash.empty() ? "is gone" : "changed";
    if (now.hash != print.hash) changes.push_back(fmt::format("the input {} {}", name, change));
    if (now.stamp != print.stamp) bytes_read_ += now.stamp.size;
    print = now;
  }
  if (!changes.empty()) return first_few(changes);
  record_.outputs = earlier.outputs;
  record_.warnings = earlier.warnings;
  record_.peak_memory = earlier.peak_memory;
  for (Record::File& output : record_.outputs) {
    const Fingerprint print = output_fingerprint(path_of(output), output.print);
    if (print.hash.empty()) return fmt::format("the output {} is missing", output.name);
    if (print.hash != output.print.hash) return fmt::format("the output {} was changed", output.name);
    if (print.stamp != output.print.stamp) bytes_read_ += print.stamp.size;
    output.print = print;
  }
  return "";
}

void Freshness::carry_leftovers() {
  record_.leftovers.clear();
  for (const std::vector<Record::File>* files : {&last_.outputs, &last_.leftovers}) {
    for (const Record::File& file : *files) {
      if (!find_named(record_.outputs, file.name) && stamp_of(path_of(file))) record_.leftovers.push_back(file);
    }
  }
}

fs::path Freshness::path_of(const Record::File& output) const { return job_->output_dir / to_path(output.name); }

std::string Freshness::place_key() const {
  return hash_of(to_utf8(fs::absolute(job_->output_dir / to_path(job_->claim())).lexically_normal()));
}

std::string Freshness::key() const {
  std::vector<std::string> inputs;
  for (const Record::File& input : record_.inputs) inputs.push_back(input.name + input.print.hash);
  return hash_of_values(record_.program, record_.identity, record_.keys, inputs);
}

std::unique_ptr<Witness> Freshness::witness(const InputFiles& named) const {
  std::set<fs::path> foreseen = named.files;
  foreseen.insert(job_->files.begin(), job_->files.end());  // a job counts by its keys
  return std::make_unique<Witness>(foreseen, *fingerprints_);
}

StageStore Freshness::stage_store(const JobInputs& inputs, const Witness& witness, Cache& cache) const {
  constexpr size_t kEditionLetters = 16;
  StageStore store{trackable_ ? &cache : nullptr, fingerprints_, job_->path.parent_path()};
  store.edition = hash_of_values(record_.inputs).substr(0, kEditionLetters);
  store.inputs_held_still = [this, &witness] { return inputs_held_still(witness); };
  for (size_t i = 0; i < job_->layers.size(); ++i) {
    std::vector<std::string> files;
    for (size_t f = 0; f < input_paths_.size(); ++f) {
      const Record::File& input = record_.inputs[f];
      if (inputs.sources[i].files.contains(input_paths_[f])) files.push_back(input.name + input.print.hash);
    }
    // What a stage says names the job's file, so other jobs do not share it.
    store.sources.push_back(
        {hash_of_values(record_.program, to_utf8(job_->path.filename()), job_->layers[i].digest, files),
         this->witness(trackable_ ? inputs.sources[i] : inputs.whole)});
  }
  return store;
}

Sightings Freshness::inputs() const {
  Sightings files = seen();
  for (size_t i = 0; i < input_paths_.size(); ++i) files.emplace(to_utf8(input_paths_[i]), record_.inputs[i].print);
  return files;
}

std::vector<fs::path> Freshness::outputs() const {
  std::vector<fs::path> files;
  for (const Record::File& output : record_.outputs) files.push_back(path_of(output));
  return files;
}

Sightings Freshness::leftovers() const {
  Sightings files;
  for (const Record::File& file : record_.leftovers) files.emplace(to_utf8(path_of(file)), file.print);
  return files;
}

bool Freshness::inputs_held_still(const Witness& witness) const {
  Fingerprints now;
  for (size_t i = 0; i < input_paths_.size(); ++i) {
    if (!held_still(record_.inputs[i].print, now.of(input_paths_[i], record_.inputs[i].print))) return false;
  }
  return std::ranges::all_of(witness.seen(), [&](const auto& file) {
    // One that was missing may be a journal of the reader's own.
    return file.second.hash.empty() || held_still(file.second, now.of(to_path(file.first), file.second));
  });
}

void Freshness::remember_bake(const std::vector<fs::path>& outputs, std::vector<std::string> warnings,
                              const Witness& witness, Cache& cache) {
  if (!cache.enabled()) return;
  record_.seen = relative_to(job_->path.parent_path(), witness.seen());
  record_.warnings = std::move(warnings);
  record_.peak_memory = own_usage().peak_memory;
  record_.outputs.clear();
  for (const fs::path& file : outputs) {
    // With no stamp, since after a power cut a file may have its times and size, and not its bytes.
    record_.outputs.push_back(
        {to_utf8(file.lexically_proximate(job_->output_dir)), {output_fingerprint(file).hash, {}}});
  }
  std::ranges::sort(record_.outputs, {}, &Record::File::name);
  if (trackable_ && inputs_held_still(witness)) {
    cache.write(Cache::Shelf::kRecords, key(), format_of(record_));
  } else {
    record_.program.clear();  // it is no proof of anything, but it lists what we wrote
  }
  carry_leftovers();
  cache.write(Cache::Shelf::kRecords, place_key(), format_of(record_));
}

std::optional<Sketch> Freshness::exchange_sketch(Sketch sketch, Cache& cache) const {
  const std::string key = place_key() + "-water";
  Sketch earlier;
  const bool is_known = cache.read(Cache::Shelf::kRecords, key, format_of(earlier));
  if (!is_known || earlier != sketch) cache.write(Cache::Shelf::kRecords, key, format_of(sketch));
  return is_known ? std::optional(std::move(earlier)) : std::nullopt;
}

void Freshness::remember_check(Cache& cache) {
  constexpr uint64_t kWorthARecord = 256 << 10;
  // The system writes a file out within about half a minute. Until then, flushing costs more than reading it again.
  const auto is_on_disk = [](const fs::path& file) {
    std::error_code error;
    return fs::file_time_type::clock::now() - fs::last_write_time(file, error) > std::chrono::minutes(5) && !error &&
           flush_to_disk(file);
  };
  if (bytes_read_ > kWorthARecord && std::ranges::all_of(outputs(), is_on_disk)) {
    cache.write(Cache::Shelf::kRecords, place_key(), format_of(record_));
  }
}

}  // namespace flowbake
