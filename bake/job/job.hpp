#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bake/job/setting.hpp"

namespace flowbake {

/// configs/schema declares the keys of `settings`, with their defaults, ranges and help.
struct Job {
  std::string name;
  std::filesystem::path path;  // the job file, or the bare input
  std::filesystem::path output_dir;
  Setting settings;
  std::filesystem::path sub_folder{};            // of the job file, within the folder that was searched
  std::vector<std::filesystem::path> files{};    // the job file, and those that it extends
  std::vector<std::filesystem::path> guarded{};  // inputs that its settings do not name, which no output may replace
};

/// A value from the command line, which wins over the files.
struct Override {
  std::string flag;   // as the user typed it, for messages: "--size"
  std::string key;    // "canvas.size"; "sources.*.method" goes to every source that takes the key
  std::string value;  // JSON, or else plain text
};

/// Reads a job file and those that it extends. Throws Error at the first fault, or UsageError if a flag caused it.
Job read_job(const std::filesystem::path& file, const std::vector<Override>& overrides);

/// The job that bakes one input file as a source of the given type.
Job job_for_input(const std::filesystem::path& input, const std::string& source_type,
                  const std::vector<Override>& overrides);

/// The job as a file that gives the same bake, with its defaults filled in. Paths from the command line stay as typed,
/// and those from files become absolute.
std::string print_job(const Job& job);

/// Checks JSON against one of the schema's definitions, such as "material" or "terrain", and fills in its defaults.
/// `place` names the text in messages, and relative paths start at the folder in it.
Setting parse_settings(std::string_view json_text, std::string_view definition, const std::string& place);

/// The same for a file, within the limits of a job file.
Setting read_settings(const std::filesystem::path& file, std::string_view definition);

}  // namespace flowbake
