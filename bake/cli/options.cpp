#include "bake/cli/options.hpp"

#include <CLI/CLI.hpp>
#include <climits>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"
#include "bake/base/wording.hpp"
#include "bake/cli/completion.hpp"
#include "bake/job/json_text.hpp"
#include "bake/job/schema.hpp"

namespace flowbake {
namespace {

constexpr int kMostThreads = 4096;

using Overrides = std::vector<Override>;

std::string choices(std::string_view definition, std::string_view key) {
  const Value& schema = schema_definition(definition)["properties"][key];
  std::string text = describe(schema["items"] ? schema["items"] : schema);
  std::erase(text, '`');
  return text;
}

/// "512x256" becomes a JSON pair.
std::string size_value(const std::string& typed) {
  const size_t cross = typed.find_first_of("xX");
  if (cross == std::string::npos) return typed;
  const std::string width = typed.substr(0, cross);
  const std::string height = typed.substr(cross + 1);
  if (width.empty() || height.empty() || (width + height).find_first_not_of("0123456789") != std::string::npos) {
    throw UsageError(fmt::format("--size: \"{}\" is not a size. Write it like 2048 or 2048x1024.", typed));
  }
  return fmt::format("[{}, {}]", width, height);
}

std::string list_value(const std::vector<std::string>& words) {
  Value list = make_value(Value::Kind::kArray);
  for (const std::string& word : words) list.children.push_back(make_text(word));
  return compact_json(list);
}

/// An option that takes one value each time it is given, and so cannot swallow the paths after it.
CLI::Option* add_repeating(CLI::App& command, const std::string& flag, const std::string& help,
                           const std::function<void(const std::vector<std::string>&)>& take) {
  return command.add_option_function<std::vector<std::string>>(flag, take, help)->allow_extra_args(false);
}

void add_set(CLI::App& command, Overrides& overrides) {
  const auto take = [&overrides](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const size_t equals = pair.find('=');
      if (equals == std::string::npos) {
        throw UsageError(fmt::format("--set: \"{}\" has no value. Write KEY=VALUE, as in finish.blur=2.", pair));
      }
      overrides.push_back({"--set", pair.substr(0, equals), pair.substr(equals + 1)});
    }
  };
  add_repeating(command, "--set", "Any job key, as in sources.0.rain=20; repeats", take)->type_name("KEY=VALUE");
}

void add_job_flags(CLI::App& bake, Overrides& overrides) {
  const auto add = [&](const std::string& flag, const std::string& key, const std::string& help) {
    const auto take = [&overrides, flag, key](const std::string& typed) {
      overrides.push_back({flag, key, flag == "--size" ? size_value(typed) : typed});
    };
    return bake.add_option_function<std::string>(flag, take, help)->type_name("NAME");
  };
  add("--size", "canvas.size", "Texels on the longer side, or width and height")->type_name("N|WxH");
  add("--method", "sources.*.method", choices("terrain", "method"));
  add("--width", "sources.*.width", "Of rivers drawn as lines, in metres")->type_name("M");
  add("--speed", "sources.*.speed", "Of rivers drawn as lines and of patterns, in m/s")->type_name("M/S");
  add("--engine", "output.engine", choices("output", "engine"));
  add("--look", "material.look", choices("material", "look"));
  add_repeating(bake, "--format", choices("output", "formats") + "; repeats", [&overrides](const auto& formats) {
    overrides.push_back({"--format", "output.formats", list_value(formats)});
  })->type_name("NAME");
  bake.add_flag_callback(
      "--for-level", [&overrides] { overrides.push_back({"--for-level", std::string(kLevelOutputs), ""}); },
      "Also write the water's level, mesh and rivers, and the carved terrain");
  add_set(bake, overrides);
}

CLI::Option* add_path(CLI::App& command, const std::string& flag, std::string& path, const std::string& help) {
  return command.add_option(flag, path, help)->type_name("FILE")->check([](const std::string& typed) {
    return typed.empty() ? "the name is empty" : "";
  });
}

void add_report_flags(CLI::App& command, Options& options) {
  add_path(command, "--report", options.report, "Write what became of each job as JSON");
  add_path(command, "--junit", options.junit, "Write the same as JUnit XML");
  add_path(command, "--sheet", options.sheet, "Write the same as an HTML page with thumbnails");
}

void add_batch_flags(CLI::App& bake, Options& options) {
  const auto take_shard = [&options](const std::string& typed) { options.shard = parse_shard(typed); };
  bake.add_option_function<std::string>("--shard", take_shard, "Bake only share I (from 0) of N")->type_name("I/N");
  add_repeating(bake, "--tile", "Write only this tile, share I/N of the tiles, or the rest; repeats",
                [&options](const auto& words) {
                  TileChoice& choice = options.tiles.emplace();
                  for (const std::string& typed : words) choice.add(typed);
                })
      ->type_name("X,Y");
  const auto add_megabytes = [&](const std::string& flag, int& megabytes, const std::string& help) {
    bake.add_option(flag, megabytes, help)->check(CLI::Range(1, INT_MAX).description(""))->type_name("MB");
  };
  add_megabytes("--max-memory", options.most_megabytes, "Keep the whole run within this memory");
  const auto take_timeout = [&options](double seconds) {
    if (!(seconds > 0))
      throw UsageError(fmt::format("--timeout: {} is no time. Write a number of seconds above 0.", seconds));
    options.most_seconds = seconds;
  };
  bake.add_option_function<double>("--timeout", take_timeout, "Fail a job that takes longer")->type_name("SECONDS");
  bake.add_flag("--prune", options.prune, "Remove unchanged files that a job no longer writes");
  bake.add_flag("--force", options.force, "Solve and bake even what is up to date");
  CLI::Option* dry_run = bake.add_flag("--dry-run", options.dry_run, "List what would be baked; write nothing");
  bake.add_flag("--explain", options.explain, "Say why each job is baked, and which stages run");
  bake.add_flag("--watch", options.watch, "Bake again whenever a job or an input changes")->excludes(dry_run);
  add_path(bake, "--cache", options.cache, fmt::format("The cache's folder (default: {})", to_utf8(cache_folder())))
      ->type_name("DIR");
  add_megabytes("--cache-size", options.cache_megabytes, "The most that the cache keeps (default: 4096)");
  bake.add_flag("--no-cache", options.no_cache, "Neither read nor write the cache");
  add_report_flags(bake, options);
  CLI::Option* depfile = add_path(bake, "--depfile", options.depfile, "Write the outputs' inputs, for Make or Ninja");
  add_path(bake, "--depfile-target", options.depfile_target, "Name this target in place of the outputs")
      ->needs(depfile);
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help, Command command,
                      Options& options) {
  return *app.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
}

void add_commands(CLI::App& app, Options& options) {
  CLI::App& bake = add_command(app, "bake", "Bake flowmaps", Command::kBake, options);
  bake.add_option("PATH", options.paths, "Job files, folders of *.flow.json, or heightmaps")->required()->type_name("");
  bake.add_option("-o,--output", options.output_dir, "The output folder (default: out)")
      ->type_name("DIR")
      ->check([](const std::string& dir) { return dir.empty() ? "the folder's name is empty" : ""; });
  add_job_flags(bake, options.overrides);
  bake.add_flag("--print-job", options.print_job, "Print the job with its defaults filled in; bake nothing");
  bake.add_option("--threads", options.threads, "Use at most this many threads (default: all)")
      ->check(CLI::Range(1, kMostThreads).description(""))
      ->type_name("N");
  add_batch_flags(bake, options);
  bake.add_flag("--strict", options.strict, "A warning fails the job");
  bake.add_flag("-q,--quiet", options.quiet, "Say nothing but warnings and errors");
  bake.add_flag("--json", options.json, "Also tell progress and results on standard output, as a line of JSON each")
      ->excludes("--dry-run", "--print-job");

  CLI::App& edit = add_command(app, "edit", "Direct the water in a browser", Command::kEdit, options);
  edit.add_option("PATH", options.paths, "A job file, or an input to make one for")
      ->required()
      ->expected(1)
      ->type_name("");
  edit.add_option("--port", options.port, "Serve on this port of 127.0.0.1 (default: any that is free)")
      ->check(CLI::Range(0, UINT16_MAX).description(""))
      ->type_name("N");
  edit.add_flag("--no-open", options.no_open, "Only print the editor's URL");

  CLI::App& inspect =
      add_command(app, "inspect", "Say what a file holds and how it will be read", Command::kInspect, options);
  inspect.add_option("INPUT", options.paths, "A heightmap or a job file")->required()->expected(1)->type_name("");
  inspect.add_flag("--json", options.json, "Answer in JSON");
  add_set(inspect, options.overrides);
  for (CLI::App* command : {&bake, &inspect}) {
    command->add_flag("--allow-network", options.allow_network, "Let inputs refer to URLs, web services and databases");
    add_path(*command, "--paths-from", options.paths_from, "Start a job file's relative paths at this folder")
        ->type_name("DIR");
  }

  CLI::App& merge = add_command(app, "merge", "Join the reports of shards into one", Command::kMerge, options);
  merge.add_option("REPORT", options.paths, "Files that bake --report wrote")->required()->type_name("");
  add_report_flags(merge, options);

  CLI::App& check = add_command(app, "check", "Find faults in any tool's flowmap", Command::kCheck, options);
  check.add_option("TEXTURE", options.paths, "A flowmap")->required()->expected(1)->type_name("");
  check.add_flag("--json", options.json, "Answer in JSON");
  check.add_option("--picture", options.picture, "Draw the flow, with the findings marked")->type_name("FILE.png");

  CLI::App& schema = add_command(app, "schema", "Print the job file's JSON Schema", Command::kSchema, options);
  schema.add_flag("--markdown", options.markdown, "Print it as a reference page");
}

/// The remedy for words that the parser did not know.
std::string advice_on_extras(CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> names;
  if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  } else {
    for (const CLI::Option* option : chosen.front()->get_options()) names.push_back(option->get_name());
  }
  for (const std::string& extra : app.remaining(true)) {
    const std::string nearest = nearest_name(extra.substr(0, extra.find('=')), names);
    if (!nearest.empty()) return fmt::format(" Did you mean {}?", nearest);
  }
  return chosen.empty() ? fmt::format(" Start with a command: {}.", list_with_or(names)) : "";
}

/// Programs on Windows put it before a long path. We need none, and under it slashes and ".." would not work.
void drop_long_path_mark(std::string& word) {
  for (const auto& [mark, plain] : {std::pair(R"(\\?\UNC\)", R"(\\)"), std::pair(R"(\\?\)", "")}) {
    if (word.starts_with(mark)) word.replace(0, std::string_view(mark).size(), plain);
  }
}

}  // namespace

std::vector<std::string> worker_arguments(const Options& options) {
  std::vector<std::string> arguments{std::string(kWorkerFlag)};
  arguments.insert(arguments.end(), options.arguments.begin(), options.arguments.end());
  return arguments;
}

Options parse_options(const std::vector<std::string>& args) {
  Options options;
  options.is_worker = !args.empty() && args.front() == kWorkerFlag;
  options.arguments = {args.begin() + (options.is_worker ? 1 : 0), args.end()};
  std::ranges::for_each(options.arguments, drop_long_path_mark);
  CLI::App app("Bakes flowmaps for water and lava shaders. Try: flowbake bake heightmap.tif", "flowbake");
  app.set_version_flag("--version", "flowbake " FLOWBAKE_VERSION);
  app.require_subcommand(1);
  app.allow_windows_style_options(false);  // a path may start with a slash
  add_commands(app, options);
  if (!args.empty() && args.front() == "--complete") {
    options.text = complete(app, options, {args.begin() + 1, args.end()});
    return options;
  }
  const auto is_command = [&](const CLI::App* command) { return command->check_name(args.front()); };
  if (std::error_code ignored; takes_dropped_files() && args.size() == 1 && app.get_subcommands(is_command).empty() &&
                               std::filesystem::exists(to_path(args.front()), ignored)) {
    options.arguments.insert(options.arguments.begin(), "edit");
  }
  try {
    std::vector<std::string> reversed(options.arguments.rbegin(), options.arguments.rend());
    app.parse(reversed);
  } catch (const CLI::CallForVersion& version) {
    options.text = fmt::format("{}\n", version.what());
  } catch (const CLI::CallForHelp&) {
    options.text = app.help();
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    throw UsageError(fmt::format("{}.{} See flowbake {}--help.", error.what(), advice_on_extras(app),
                                 chosen.empty() ? "" : chosen.front()->get_name() + " "));
  }
  if (!options.text.empty()) options.command = Command::kShowText;
  return options;
}

}  // namespace flowbake
