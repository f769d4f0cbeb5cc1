#include "bake/batch/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "bake/base/error.hpp"

namespace flowbake {
namespace {

using Json = nlohmann::ordered_json;
using Status = JobResult::Status;

constexpr int kVersion = 1;
constexpr std::array<std::string_view, 3> kStatusNames{"baked", "cached", "failed"};

constexpr double kMegabyte = 1 << 20;

double rounded(double number) { return std::round(number * 1e6) / 1e6; }

Json paths_json(const std::vector<std::filesystem::path>& files) {
  Json list = Json::array();
  for (const std::filesystem::path& file : files) list.push_back(to_utf8(file));
  return list;
}

std::vector<std::filesystem::path> paths_from(const Json& list) {
  std::vector<std::filesystem::path> files;
  for (const Json& file : list) files.push_back(to_path(file.get<std::string>()));
  return files;
}

Json change_json(const JobResult::Change& change) {
  return {{"moved", rounded(change.water.moved())},
          {"dried", rounded(change.water.dried)},
          {"flooded", rounded(change.water.flooded)},
          {"redirected", rounded(change.water.redirected)},
          {"before", change.before},
          {"after", change.after}};
}

Json job_json(const JobResult& job) {
  Json stages = Json::object();
  for (const auto& [name, seconds] : job.stages) stages[name] = rounded(seconds);
  Json leftovers = Json::array();
  for (const auto& [file, print] : job.leftovers) leftovers.push_back(file);
  return {{"name", job.name},
          {"path", job.path},
          {"status", name_of(job.status)},
          {"seconds", rounded(job.seconds)},
          {"stages", stages},
          {"outputs", paths_json(job.outputs)},
          {"warnings", job.warnings},
          {"error", job.status == Status::kFailed ? Json(job.error) : Json()},
          {"peak_memory_mb", std::round(static_cast<double>(job.peak_memory) / kMegabyte)},
          {"cpu_seconds", rounded(job.cpu_seconds)},
          {"leftovers", leftovers},
          {"pruned", paths_json(job.pruned)},
          {"change", job.change ? change_json(*job.change) : Json()}};
}

std::string line_of(const Json& event) { return event.dump(-1, ' ', false, Json::error_handler_t::replace); }

JobResult job_from(const Json& json) {
  JobResult job;
  json.at("name").get_to(job.name);
  json.at("path").get_to(job.path);
  const auto* status = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
  if (status == kStatusNames.end()) fail("{} is not a status", json.at("status").dump());
  job.status = static_cast<Status>(status - kStatusNames.begin());
  json.at("seconds").get_to(job.seconds);
  for (const auto& stage : json.at("stages").items()) job.stages.emplace_back(stage.key(), stage.value().get<double>());
  job.outputs = paths_from(json.at("outputs"));
  json.at("warnings").get_to(job.warnings);
  if (job.status == Status::kFailed) json.at("error").get_to(job.error);
  // Older reports lack the rest.
  job.peak_memory = static_cast<uint64_t>(std::clamp(json.value("peak_memory_mb", 0.0), 0.0, 1e9) * kMegabyte);
  job.cpu_seconds = json.value("cpu_seconds", 0.0);
  for (const Json& file : json.value("leftovers", Json::array())) job.leftovers[file.get<std::string>()] = {};
  job.pruned = paths_from(json.value("pruned", Json::array()));
  if (const Json change = json.value("change", Json()); !change.is_null()) {
    job.change = {
        {change.at("dried"), change.at("flooded"), change.at("redirected")}, change.at("before"), change.at("after")};
  }
  return job;
}

JobResult missing_report(const std::string& shard) {
  JobResult job;
  job.name = job.path = "shard " + shard;
  job.error = fmt::format("shard {}: its report is missing. Bake that shard again, and merge all the reports.", shard);
  return job;
}

}  // namespace

std::string_view name_of(Status status) { return kStatusNames.at(static_cast<size_t>(status)); }

std::vector<std::filesystem::path> JobResult::inputs() const {
  std::vector<std::filesystem::path> files = named;
  for (const auto& [file, print] : seen) {
    if (!print.hash.empty() && stamp_of(to_path(file))) files.push_back(to_path(file));
  }
  return files;
}

int Report::count(Status status) const {
  return static_cast<int>(std::ranges::count(jobs, status, &JobResult::status));
}

std::string Report::summary() const {
  return fmt::format("{} baked, {} cached, {} failed", count(Status::kBaked), count(Status::kCached),
                     count(Status::kFailed));
}

std::string result_event(const JobResult& job) {
  Json event{{"event", "result"}};
  event.update(job_json(job));
  return line_of(event);
}

std::string progress_event(const std::string& job, const std::string& stage, double done) {
  return line_of({{"event", "progress"}, {"name", job}, {"stage", stage}, {"done", rounded(done)}});
}

std::string text_event(std::string_view kind, const std::string& job, const std::string& text) {
  return line_of({{"event", kind}, {"name", job}, {"text", text}});
}

std::string report_json(const Report& report) {
  Json json{{"version", kVersion}};
  if (report.shard) json["shard"] = report.shard->text();
  if (!report.started.empty())
    json.update({{"started", report.started}, {"folder", report.folder}, {"paths", report.paths}});
  json["jobs"] = Json::array();
  for (const JobResult& job : report.jobs) json["jobs"].push_back(job_json(job));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Report read_report(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) fail("{}: cannot be read. Check the path, and that its bake has ended.", to_utf8(file));
  try {
    const Json json = Json::parse(stream);
    if (json.at("version") != kVersion) fail("its version is not {}", kVersion);
    Report report;
    if (json.contains("shard")) report.shard = parse_shard(json["shard"].get<std::string>());
    report.started = json.value("started", "");
    report.folder = json.value("folder", "");
    report.paths = json.value("paths", std::vector<std::string>());
    for (const Json& job : json.at("jobs")) report.jobs.push_back(job_from(job));
    return report;
  } catch (const std::exception& error) {
    fail("{}: is not a report: {}. Name files that bake --report wrote.", to_utf8(file), error.what());
  }
}

Report merge_reports(const std::vector<Report>& reports) {
  std::map<std::pair<std::string, std::string>, JobResult> by_path_and_share;
  std::map<int, std::set<int>> reported;  // by the number of shards
  for (size_t i = 0; i < reports.size(); ++i) {
    const std::optional<Shard>& shard = reports[i].shard;
    if (shard) reported[shard->count].insert(shard->index);
    for (const JobResult& job : reports[i].jobs) {
      by_path_and_share[{job.path, shard ? shard->text() : std::to_string(i)}] = job;
    }
  }
  Report merged;
  for (const Report& report : reports) {
    if (report.started.empty() || (!merged.started.empty() && merged.started <= report.started)) continue;
    merged = {{}, {}, report.started, report.folder, report.paths};
  }
  for (auto& entry : by_path_and_share) merged.jobs.push_back(std::move(entry.second));
  for (const auto& [count, indices] : reported) {
    for (int index = 0; index < count; ++index) {
      if (!indices.contains(index)) merged.jobs.push_back(missing_report(Shard{index, count}.text()));
    }
  }
  return merged;
}

}  // namespace flowbake
