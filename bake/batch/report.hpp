#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bake/base/fingerprint.hpp"
#include "bake/batch/shard.hpp"
#include "bake/field/sketch.hpp"

namespace flowbake {

/// What became of one job.
struct JobResult {
  enum class Status : uint8_t { kBaked, kCached, kFailed };
  struct Change {
    WaterChange water;
    std::string before;  // pictures, as data URLs
    std::string after;
  };

  std::string name;
  std::string path;  // the job's identity
  Status status = Status::kFailed;
  double seconds = 0;
  std::vector<std::pair<std::string, double>> stages;
  std::vector<std::filesystem::path> outputs;
  std::vector<std::string> warnings;
  std::string error;
  uint64_t peak_memory = 0;  // bytes
  double cpu_seconds = 0;
  Sightings leftovers;  // earlier outputs that it no longer writes
  std::vector<std::filesystem::path> pruned;
  std::optional<Change> change;  // since the last bake, if the cache knows that

  // Not part of the JSON:
  std::vector<std::filesystem::path> named;  // the job's files, and the inputs that they name
  Sightings seen;                            // what else was opened or looked for

  /// Those two, less what was not found.
  [[nodiscard]] std::vector<std::filesystem::path> inputs() const;
};

struct Report {
  std::optional<Shard> shard;
  std::vector<JobResult> jobs;
  std::string started{};             // "2026-03-01T02:00:00Z"; these three may be empty
  std::string folder{};              // where the run began, and relative paths start
  std::vector<std::string> paths{};  // what it was told to bake

  [[nodiscard]] int count(JobResult::Status status) const;
  /// "3 baked, 40 cached, 1 failed".
  [[nodiscard]] std::string summary() const;
};

std::string_view name_of(JobResult::Status status);

/// For `bake --json`: a line that tells of a job's end, a step of its progress, or a note or warning.
std::string result_event(const JobResult& job);
std::string progress_event(const std::string& job, const std::string& stage, double done);
std::string text_event(std::string_view kind, const std::string& job, const std::string& text);

std::string report_json(const Report& report);
Report read_report(const std::filesystem::path& file);

/// All the jobs, in order of path. Where a shard has reported a job twice, the later report counts. A shard of the
/// set that has not reported appears as a failed job.
Report merge_reports(const std::vector<Report>& reports);

std::string junit_xml(const Report& report);

/// One page that needs no other file, with failed jobs first and then those with warnings. Its links are for a
/// page in `folder`.
std::string contact_sheet(const Report& report, const std::filesystem::path& folder);

/// For Make and Ninja: a rule for each job's outputs, or one rule for `target` if that is not empty.
std::string depfile(const Report& report, const std::string& target);

/// Any bytes as text that is safe in XML and HTML, in an element or between double quotes.
std::string markup_text(std::string_view text);

}  // namespace flowbake
