#include <algorithm>

#include "bake/base/error.hpp"
#include "bake/base/wording.hpp"
#include "bake/batch/report.hpp"
#include "bake/write/preview/thumbnail.hpp"
#include "kernels/parallel.hpp"

#include <cctype>
#include <tuple>

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>flowbake contact sheet</title>
<style>
body { margin: 24px; background: #17191f; color: #e4e7ec; font: 14px/1.4 system-ui, sans-serif; }
h1 { margin: 0; font-size: 20px; }
.run { margin-bottom: 16px; }
h2 { margin: 10px 0 0; font-size: 15px; }
p { margin: 4px 0 0; color: #a5acb8; }
main { display: grid; gap: 16px; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); }
article { padding: 12px; border-radius: 6px; border-top: 3px solid #4c9a6a; background: #22252d; overflow-wrap: anywhere; }
article.warned { border-color: #e5b454; }
article.failed { border-color: #f28078; }
img, .blank { display: grid; place-items: center; width: 100%; height: 220px; object-fit: contain; background: #17191f; color: #a5acb8; }
a { color: #8db8f5; }
.change { display: grid; grid-template-columns: 1fr 1fr; gap: 0 6px; margin-top: 8px; }
figure { margin: 0; color: #a5acb8; font-size: 12px; }
figure img { height: 130px; }
.moved { color: #e4e7ec; font-weight: 600; }
details { margin-top: 6px; color: #a5acb8; }
summary { cursor: pointer; }
ul { margin: 4px 0; padding-left: 18px; }
.warning { color: #e5b454; }
.error { color: #f28078; }
</style>
)";

/// The still preview, or else the first flow texture.
std::string picture_of(const JobResult& job) {
  for (const char* stem : {"_preview", "_flow.", "_flow_"}) {
    const auto file = std::ranges::find_if(job.outputs, [&](const fs::path& output) {
      return to_utf8(output.filename()).starts_with(job.name + stem) && output.extension() == ".png";
    });
    if (file == job.outputs.end()) continue;
    try {
      return fmt::format(R"(<img alt="{}" src="{}">)", markup_text(job.name), thumbnail_url(*file));
    } catch (const Error&) {
      return R"(<div class="blank">the picture cannot be read</div>)";
    }
  }
  return R"(<div class="blank">no picture</div>)";
}

/// From the sheet's folder, so that the two can move together.
std::string link_to(const fs::path& file, const fs::path& folder, const std::string& label) {
  std::error_code ignored;
  std::string address = "./";
  for (const unsigned char letter : to_utf8(fs::proximate(fs::absolute(file), fs::absolute(folder / "."), ignored))) {
    const bool is_plain =
        std::isalnum(letter) != 0 || std::string_view("/._-").find(static_cast<char>(letter)) != std::string_view::npos;
    address += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return fmt::format(R"(<a href="{}">{}</a>)", address, label);
}

/// Leads to the live preview, or else to the flow texture.
std::string linked_picture(const JobResult& job, const fs::path& folder) {
  for (const char* stem : {"_preview.html", "_flow"}) {
    for (const fs::path& file : job.outputs) {
      if (to_utf8(file.filename()).starts_with(job.name + stem)) return link_to(file, folder, picture_of(job));
    }
  }
  return picture_of(job);
}

std::string file_list(const std::string& title, const std::vector<fs::path>& files, const fs::path& folder) {
  if (files.empty()) return "";
  std::string html = fmt::format("<details><summary>{} ({})</summary><ul>\n", title, files.size());
  for (const fs::path& file : files)
    html += "<li>" + link_to(file, folder, markup_text(to_utf8(file.filename()))) + "</li>\n";
  return html + "</ul></details>\n";
}

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.095 ? 1 : 0); }

std::string change_of(const JobResult& job) {
  if (!job.change) return "";
  const WaterChange& water = job.change->water;
  const auto figure = [](const std::string& address, const char* caption) {
    // A merged report is anybody's text, and the page fetches nothing.
    if (!address.starts_with("data:image/png;")) return std::string();
    return fmt::format(R"(<figure><img alt="{0}" src="{1}"><figcaption>{0}</figcaption></figure>)", caption,
                       markup_text(address));
  };
  const std::string words =
      water.moved() == 0
          ? "<p>Its water is as it was.</p>"
          : fmt::format(
                R"(<p class="moved">{} of its water moved</p><p>{} dried (red), {} is new (green), {} flows otherwise (yellow)</p>)",
                percent(water.moved()), percent(water.dried), percent(water.flooded), percent(water.redirected));
  return fmt::format("{}\n<div class=\"change\">{}{}</div>\n", words, figure(job.change->before, "before"),
                     figure(job.change->after, "after"));
}

int urgency(const JobResult* job) {
  return job->status == JobResult::Status::kFailed ? 0 : job->warnings.empty() ? 2 : 1;
}

/// Failures, then the water that moved most, then warnings.
auto rank(const JobResult* job) {
  return std::tuple(urgency(job) > 0, job->change ? -job->change->water.moved() : 0, urgency(job));
}

std::string card(const JobResult& job, const fs::path& folder) {
  constexpr std::array kClasses{"failed", "warned", "clean"};
  const std::string memory = job.peak_memory > 0 ? fmt::format(", {} MB", job.peak_memory >> 20) : "";
  std::string html = fmt::format("<article class=\"{}\">{}\n<h2>{}</h2>\n<p>{}</p>\n<p>{}, {:.2f} s{}</p>\n",
                                 kClasses.at(urgency(&job)), linked_picture(job, folder), markup_text(job.name),
                                 markup_text(job.path), name_of(job.status), job.seconds, memory);
  if (!job.error.empty()) html += fmt::format("<p class=\"error\">{}</p>\n", markup_text(job.error));
  for (const std::string& warning : job.warnings) {
    html += fmt::format("<p class=\"warning\">{}</p>\n", markup_text(warning));
  }
  std::vector<fs::path> leftovers;
  for (const auto& [file, print] : job.leftovers) leftovers.push_back(to_path(file));
  return html + change_of(job) + file_list("Files", job.outputs, folder) +
         file_list("No longer written", leftovers, folder) + "</article>\n";
}

std::string run_of(const Report& report) {
  if (report.started.empty()) return "";
  std::string date = report.started;
  std::ranges::replace(date, 'T', ' ');
  if (date.ends_with('Z')) date.replace(date.size() - 1, 1, " UTC");
  std::vector<std::string> places;
  for (const std::string& path : report.paths)
    places.push_back(to_utf8((to_path(report.folder) / to_path(path)).lexically_normal()));
  return fmt::format("<p class=\"run\">Run of {} on {}</p>\n", markup_text(date), markup_text(first_few(places)));
}

}  // namespace

std::string contact_sheet(const Report& report, const fs::path& folder) {
  std::vector<const JobResult*> jobs;
  jobs.reserve(report.jobs.size());
  for (const JobResult& job : report.jobs) jobs.push_back(&job);
  std::ranges::stable_sort(jobs, {}, rank);
  std::vector<std::string> cards(jobs.size());
  parallel_for(static_cast<int>(jobs.size()), [&](int i) { cards[i] = card(*jobs[i], folder); });
  std::string page = fmt::format("{}<h1>{}</h1>\n{}<main>\n", kHead, report.summary(), run_of(report));
  for (const std::string& html : cards) page += html;
  return page + "</main>\n</html>\n";
}

}  // namespace flowbake
