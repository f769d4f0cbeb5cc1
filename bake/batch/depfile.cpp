#include <algorithm>
#include <set>

#include "bake/base/error.hpp"
#include "bake/batch/report.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

// Make or Ninja would misread the whole file for one such name. No file has the stand-in's name, so a rule that needs
// it always runs, and we then decide.
constexpr const char* kUnspeakable = "\n\r\t;|=";
constexpr const char* kStandIn = ".flowbake-always";

std::string word_for(const fs::path& path) {
  std::string name = to_utf8(path);
  while (name.starts_with("./")) name.erase(0, 2);
  if (name.find_first_of(kUnspeakable) != std::string::npos) return kStandIn;
  std::string word;
  for (const char letter : name) {
    if (letter == ' ' || letter == '#' || letter == ':') word += '\\';
    if (letter == '$') word += '$';
    word += letter;
  }
  return word;
}

/// A missing file would make the rule run every time, so those that were only looked for are left out.
std::set<std::string> present_inputs(const JobResult& job) {
  std::set<std::string> words;
  std::error_code ignored;
  for (const fs::path& input : job.inputs()) {
    if (fs::exists(input, ignored)) words.insert(word_for(input));
  }
  return words;
}

/// The flow texture leads, since Ninja compares the first target with the first output of its rule.
std::string targets_of(const JobResult& job) {
  std::vector<fs::path> outputs = job.outputs;
  std::ranges::stable_partition(
      outputs, [&](const fs::path& file) { return to_utf8(file.filename()).starts_with(job.name + "_flow"); });
  std::string targets;
  for (const fs::path& output : outputs) {
    if (const std::string word = word_for(output); word != kStandIn)
      targets.append(targets.empty() ? "" : " ").append(word);
  }
  return targets;
}

std::string rule(const std::string& targets, const std::set<std::string>& inputs) {
  std::string text = targets + ':';
  for (const std::string& input : inputs) text += " \\\n  " + input;
  return text + '\n';
}

}  // namespace

std::string depfile(const Report& report, const std::string& target) {
  std::string text;
  std::set<std::string> all;
  for (const JobResult& job : report.jobs) {
    const std::set<std::string> inputs = present_inputs(job);
    all.insert(inputs.begin(), inputs.end());
    if (const std::string targets = targets_of(job); !targets.empty()) text += rule(targets, inputs);
  }
  if (!target.empty()) text = rule(word_for(to_path(target)), all);
  for (const std::string& input : all) text += rule(input, {});  // so that Make goes on when one is deleted
  return text;
}

}  // namespace flowbake
