#include "bake/job/job.hpp"

#include <algorithm>
#include <regex>

#include "bake/base/error.hpp"
#include "bake/base/limits.hpp"
#include "bake/base/wording.hpp"
#include "bake/job/frame_mark.hpp"
#include "bake/job/json_text.hpp"
#include "bake/job/reading.hpp"
#include "bake/job/schema.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;
using Kind = Value::Kind;

constexpr size_t kLongestName = 200;  // leaves room for suffixes within the usual 255 bytes

/// The version is checked ahead of the keys, since a newer job is likely to have unknown ones.
Value checked_job(Value job) {
  if (job.kind != Kind::kObject) refuse(job, "", R"(a job is a JSON object. Write it as {"sources": [...]}.)");
  const double known = job_schema()["properties"]["version"]["const"].number;
  if (job["version"].number > known) {
    refuse(job["version"], "version",
           fmt::format("the job is version {}, and this flowbake reads version {}. Use a newer flowbake.",
                       job["version"].number, known));
  }
  return job;
}

Value merged(Value base, Value over) {
  if (base.kind != Kind::kObject || over.kind != Kind::kObject) return over;
  for (Value& inherited : base.children) {
    if (Value* own = over.find(inherited.key)) {
      *own = merged(std::move(inherited), std::move(*own));
    } else {
      over.children.push_back(std::move(inherited));
    }
  }
  return over;
}

void inherit(Value& job, std::vector<fs::path>& chain) {
  Value* extends = job.find("extends");
  if (!extends) return;
  validate(*extends, job_schema()["properties"]["extends"], "extends");
  const fs::path file = extends->path();
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    refuse(*extends, "extends", fmt::format("there is no file {}. Check the path.", to_utf8(file)));
  }
  if (std::ranges::any_of(chain, [&](const fs::path& earlier) { return fs::equivalent(earlier, file, ignored); })) {
    refuse(*extends, "extends", fmt::format("{} ends up extending itself. Break the cycle.", to_utf8(file)));
  }
  if (std::ssize(chain) >= limits::kJobNesting) {
    refuse(*extends, "extends", fmt::format("more than {} files in a chain. Merge some.", limits::kJobNesting));
  }
  chain.push_back(file);
  Value base = checked_job(read_json(file));
  inherit(base, chain);
  base.erase("name");
  job.erase("extends");
  job = merged(std::move(base), std::move(job));
}

std::string name_of(const fs::path& file) {
  const fs::path stem = (file.has_filename() ? file : file.parent_path()).stem();
  std::string name = to_utf8(lower_case(to_utf8(stem.extension())) == ".flow" ? stem.stem() : stem);
  if (std::error_code ignored; name.size() > kLongestName || fs::exists(file, ignored)) return name;
  static const std::regex number("([._ -][xy]?)?(" + frame_mark() + R"(|\{[xy]\}))");  // of a frame or a tile
  name = std::regex_replace(name, number, "");
  return name.empty() ? "flowmap" : name;
}

void check_name(const Value& name) {
  const std::string& text = name.text;
  const auto is_forbidden = [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; };
  if (text.empty() || text == "." || text == ".." || text.size() > kLongestName ||
      std::ranges::any_of(text, is_forbidden) || to_path(text).has_root_path()) {
    refuse(name, "name",
           fmt::format("{} is not a plain file name. Write 1 to {} bytes with no slash, and put folders in output.dir.",
                       json_string(text), kLongestName));
  }
}

void check_bounds(const Value& bounds) {
  const std::vector<Value>& edges = bounds.children;
  if (bounds && (edges[0].number >= edges[2].number || edges[1].number >= edges[3].number)) {
    refuse(bounds, "canvas.bounds",
           fmt::format(
               "{} encloses no area. Write [xmin, ymin, xmax, ymax]; across the date line, longitudes go on past 180.",
               compact_json(bounds)));
  }
}

/// Takes a job as written through `extends`, the flags and the schema.
Job complete(Value root, const fs::path& file, const std::vector<Override>& overrides) {
  for (const Override& change : overrides) {
    if (change.key == "extends") apply_override(root, change);
  }
  std::vector<fs::path> chain{file};
  inherit(root, chain);
  for (const Override& change : overrides) {
    if (change.key != "extends" && change.key != kLevelOutputs) apply_override(root, change);
  }
  for (const Override& change : overrides) {
    if (change.key == kLevelOutputs) apply_for_level(root, change);
  }
  if (!root.find("name")) root.set("name", make_text(name_of(file), root.origin)).is_default = true;
  validate(root, job_schema(), "");
  check_name(root["name"]);
  check_bounds(root["canvas"]["bounds"]);
  root.erase("$schema");

  Job job;
  job.path = file;
  read_specs(root, job);
  digest_keys(root, job);
  job.written = std::make_shared<Value>(std::move(root));
  job.files = std::move(chain);
  return job;
}

void anchor_paths(Value& value) {
  const bool from_file = value.line > 0;
  if (value.is_path && from_file) value.text = to_utf8(fs::absolute(value.path()));
  for (Value& child : value.children) anchor_paths(child);
}

void keep_inherited(Value& value, const Origin* own, const Job& job) {
  if (value.is_path && to_path(value.text).is_relative()) value.text = job.name_of(value.path());
  std::erase_if(value.children, [&](const Value& child) {
    return child.is_default || (child.origin.get() == own && child.kind != Kind::kObject);
  });
  for (Value& child : value.children) keep_inherited(child, own, job);
  std::erase_if(value.children,
                [&](const Value& child) { return child.origin.get() == own && child.children.empty(); });
}

}  // namespace

void Job::choose(const TileChoice& choice) {
  if (!output.tiles) fail("{}: --tile needs output.tiles. Set that, or leave the flag out.", to_utf8(path));
  const auto [columns, rows] = *output.tiles->count;
  for (const auto& [x, y] : choice.tiles) {
    if (x < columns && y < rows) continue;
    fail("{}: there is no tile {},{}. Give --tile from 0,0 to {},{}.", output.tiles->count.place, x, y, columns - 1,
         rows - 1);
  }
  chosen = choice;
  keys.insert(keys.begin(), {"--tile", choice.text()});
}

bool Job::has_time(SimTime time) const {
  return std::ranges::any_of(layers, [&](const LayerSpec& layer) {
    const auto* sim = std::get_if<SimSpec>(&layer.source);
    return sim && sim->time == time;
  });
}

std::string Job::name_of(const fs::path& file) const {
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  return to_utf8(fs::absolute(file).lexically_normal().lexically_proximate(folder));
}

Job read_job(const fs::path& file, const std::vector<Override>& overrides, const fs::path& folder) {
  const auto origin =
      std::make_shared<const Origin>(Origin{to_utf8(file), folder.empty() ? file.parent_path() : folder});
  return complete(checked_job(parse_json(read_json_text(file), origin)), file, overrides);
}

Job parse_job(std::string_view text, const fs::path& file) {
  return complete(checked_job(parse_json(text, origin_of(file))), file, {});
}

std::string print_inherited(const Job& job) {
  Value root = *job.written;
  keep_inherited(root, root.origin.get(), job);
  return compact_json(root);
}

Job job_for_input(const fs::path& input, const std::string& source_type, const std::vector<Override>& overrides) {
  const auto origin = std::make_shared<const Origin>(Origin{to_utf8(input), {}});
  Value source = make_value(Kind::kObject, origin);
  source.set("type", make_text(source_type, origin));
  source.set("path", make_text(to_utf8(input), origin));
  Value root = make_value(Kind::kObject, origin);
  root.set("sources", make_value(Kind::kArray, origin)).children.push_back(std::move(source));
  Job job = complete(std::move(root), input, overrides);
  job.files.erase(job.files.begin());
  return job;
}

std::string job_text_for(const fs::path& input, const std::string& source_type) {
  return fmt::format("{{\n  \"sources\": [\n    {{\n      \"type\": {},\n      \"path\": {}\n    }}\n  ]\n}}\n",
                     json_string(source_type), json_string(to_utf8(input)));
}

std::string print_job(const Job& job) {
  const Value& root = *job.written;
  Value printed = make_value(Kind::kObject);
  for (const Value& property : job_schema()["properties"].children) {
    if (const Value* member = root.find(property.key)) printed.set(property.key, *member);
  }
  anchor_paths(printed);
  return pretty_json(printed);
}

}  // namespace flowbake
