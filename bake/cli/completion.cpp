#include "bake/cli/completion.hpp"

#include <CLI/CLI.hpp>
#include <set>

#include "bake/job/schema.hpp"

namespace flowbake {
namespace {

using Names = std::set<std::string>;

void add_constants(const Value& reference, Names& names) {
  const Value& schema = resolve(reference);
  for (const Value& constant : schema["enum"].children) names.insert(constant.text);
  for (const Value& choice : schema["anyOf"].children) add_constants(choice, names);
  if (schema["items"]) add_constants(schema["items"], names);
}

/// A flag that is short for a job key takes the names that the schema lists for the key.
Names values_of(CLI::Option& flag, const Options& options) {
  if (flag.get_type_name() != "NAME") return {};
  flag.add_result("any");
  flag.run_callback();
  if (options.overrides.empty()) return {};
  const std::string& key = options.overrides.back().key;
  const std::string section = key.substr(0, key.find('.'));
  Names names;
  for (const Value& definition : job_schema()["$defs"].children) {
    const Value& keys = definition["properties"];
    if (section == "sources" ? static_cast<bool>(keys["type"]["const"]) : section == definition.key) {
      add_constants(keys[key.substr(key.rfind('.') + 1)], names);
    }
  }
  return names;
}

Names flags_of(const CLI::App& command) {
  Names names;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) names.insert("--" + name);
  }
  return names;
}

Names candidates(CLI::App& app, const Options& options, const std::vector<std::string>& words) {
  const bool is_flag = words.back().starts_with('-');
  if (words.size() == 1 && is_flag) return flags_of(app);
  Names commands;
  for (CLI::App* command : app.get_subcommands({})) {
    commands.insert(command->get_name());
    if (words.size() == 1 || command->get_name() != words.front()) continue;
    if (is_flag) return flags_of(*command);
    CLI::Option* flag = command->get_option_no_throw(words[words.size() - 2]);
    return flag != nullptr ? values_of(*flag, options) : Names{};
  }
  return words.size() == 1 ? commands : Names{};
}

}  // namespace

std::string complete(CLI::App& app, const Options& options, const std::vector<std::string>& words) {
  if (words.empty()) return "";
  std::string lines;
  for (const std::string& name : candidates(app, options, words)) {
    if (name.starts_with(words.back())) lines += name + '\n';
  }
  return lines;
}

}  // namespace flowbake
