
#include <fstream>
#include <ostream>

#include "bake/base/error.hpp"
#include "bake/batch/report.hpp"
#include "bake/cli/commands.hpp"
#include "bake/cli/wildcards.hpp"
#include "bake/write/output_set.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

void write_whole(const fs::path& file, const std::string& text, const std::vector<fs::path>& inputs) {
  std::error_code ignored;
  if (fs::is_other(file, ignored) || file.parent_path() == "/dev") {  // a pipe or a device cannot be replaced
    if (!(std::ofstream(file, std::ios::app) << text << std::flush)) {
      fail("{}: cannot be written. Name another file.", to_utf8(file));
    }
    return;
  }
  FolderClaim::clear_leftovers(file.parent_path());
  OutputSet set(file.parent_path(), inputs);
  set.write(to_utf8(file.filename()), text);
  set.flush();  // no later run mends it
  set.commit();
}

}  // namespace

int write_reports(const Report& report, const Options& options, std::ostream& err) {
  int status = report.count(JobResult::Status::kFailed) > 0 ? kFailed : kDone;
  const auto write = [&](const std::string& file, const std::function<std::string()>& make) {
    if (file.empty()) return;
    std::vector<fs::path> inputs;
    for (const JobResult& job : report.jobs) std::ranges::move(job.inputs(), std::back_inserter(inputs));
    try {
      with_threads(options.threads, [&] { write_whole(to_path(file), make(), inputs); });
    } catch (const std::exception& error) {
      status = report_failure(error, file, err);
    }
  };
  write(options.report, [&] { return report_json(report); });
  write(options.junit, [&] { return junit_xml(report); });
  write(options.depfile, [&] { return depfile(report, options.depfile_target); });
  write(options.sheet, [&] { return contact_sheet(report, to_path(options.sheet).parent_path()); });
  return status;
}

int merge_command(const Options& options, std::ostream& out, std::ostream& err) {
  std::vector<Report> reports;
  std::vector<JobResult> unread;
  for (const std::string& path : expand_wildcards(options.paths)) {
    try {
      reports.push_back(read_report(to_path(path)));
    } catch (const Error& error) {
      JobResult& stand_in = unread.emplace_back();
      stand_in.name = stand_in.path = path;
      stand_in.error = error.what();
    }
  }
  Report merged = merge_reports(reports);
  merged.jobs.insert(merged.jobs.end(), unread.begin(), unread.end());
  for (const JobResult& job : merged.jobs) {
    if (job.status == JobResult::Status::kFailed) err << "error: " << job.error << '\n';
  }
  err << merged.summary() << '\n';
  if ((options.report + options.junit + options.sheet).empty()) out << report_json(merged);
  return write_reports(merged, options, err);
}

}  // namespace flowbake
