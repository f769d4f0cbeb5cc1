#include "bake/read/input_files.hpp"

#include <cpl_minixml.h>
#include <cpl_string.h>

#include <algorithm>
#include <fstream>
#include <regex>

#include "bake/base/error.hpp"
#include "bake/base/wording.hpp"
#include "bake/job/frame_mark.hpp"
#include "bake/read/gdal.hpp"
#include "bake/read/offline.hpp"
#include "bake/read/vector/godot_text.hpp"
#include "bake/read/volume/frame_files.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr int kDeepestReference = 32;

/// The names that a name with marks for frame or tile numbers stands for.
std::optional<std::regex> numbered_names(const std::string& name) {
  constexpr size_t kLongestName = 1024;
  if (name.size() > kLongestName || name.find_first_of("#$%{") == std::string::npos) return {};
  static const std::regex mark(frame_mark() + R"(|\{[xy][^}]*\})");
  static const std::regex special(R"([^\w/])");
  const std::string escaped = std::regex_replace(std::regex_replace(name, mark, "/"), special, R"(\$&)");
  // A sign may take the place of the underscore before a number.
  // A mark may also be meant as it stands, where the name has several.
  return std::regex(std::regex_replace(escaped, std::regex("_?/+"), "_?([-+]?[0-9]+|[#$$%{][^.]*)"));
}

/// The file behind one of GDAL's names, such as NETCDF:"a.nc":u or /vsizip/a.zip/b.tif; empty if there is none.
fs::path file_behind(std::string name, const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / to_path(name), ignored)) return folder / to_path(name);
  if (!name.starts_with("/vsi") && to_utf8(to_path(name).relative_path()).find(':') == std::string::npos)
    return folder / to_path(name);
  static const std::regex wrapped(
      R"re(\w+:"([^"]+)".*|\w+:([^:"/][^:"]*|/[^/][^:"]*):.*|(?:/vsi(?:zip|gzip|tar)/)+(.*))re");
  std::smatch parts;
  if (name.size() > 4096 || !std::regex_match(name, parts, wrapped)) return {};
  name = parts.str(1) + parts.str(2) + parts.str(3);
  for (fs::path file = folder / to_path(name); file.has_relative_path(); file = file.parent_path()) {
    if (fs::is_regular_file(file, ignored)) return file;
  }
  return {};
}

/// GDAL's own list leaves out the sources that are missing, and those within other files.
void add_vrt_sources(const CPLXMLNode* node, const fs::path& vrt, std::vector<fs::path>& sources, std::string& remote) {
  for (; node != nullptr; node = node->psNext) {
    if (node->eType != CXT_Element) continue;
    add_vrt_sources(node->psChild, vrt, sources, remote);
    if (!is_among(lower_case(node->pszValue), "sourcefilename sourcedataset srcdatasource")) continue;
    const std::string name = CPLGetXMLValue(node, nullptr, "");
    const bool unstated = CPLGetXMLValue(node, "relativeToVRT", nullptr) == nullptr;
    const bool beside = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
    const fs::path file = file_behind(name, beside ? vrt.parent_path() : fs::path());
    if (file.empty()) remote = name;
    if (!file.empty()) sources.push_back(file);
    // Where the VRT does not say, the default depends on the kind of band.
    if (unstated && !file.empty()) sources.push_back(vrt.parent_path() / file);
  }
}

/// GDAL knows a VRT by its first bytes, under any extension.
bool starts_as_vrt(const fs::path& file) {
  std::string start(1024, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find("<VRTDataset") != std::string::npos || start.find("<OGRVRTDataSource") != std::string::npos;
}

bool is_web_service(const fs::path& file) {
  const GdalScope scope;
  GDALDriverH driver = GDALIdentifyDriver(to_utf8(file).c_str(), nullptr);
  return driver != nullptr && is_among(GDALGetDriverShortName(driver), "WMS WMTS WCS WFS STACIT STACTA");
}

std::vector<fs::path> files_named_by(const fs::path& file, std::string& remote) {
  if (is_godot_text(file)) return godot_references(file);
  std::vector<fs::path> files;
  if (std::error_code ignored; !fs::is_regular_file(file, ignored)) return files;
  if (starts_as_vrt(file)) {
    const GdalScope scope;
    const CPLXMLTreeCloser tree(CPLParseXMLFile(to_utf8(file).c_str()));
    add_vrt_sources(tree.get(), file, files, remote);
  } else if (network_is_allowed() && is_web_service(file)) {
    remote = to_utf8(file);
  }
  return files;
}

}  // namespace

const std::vector<std::string>& InputFinder::names_in(const fs::path& folder) {
  const std::scoped_lock lock(mutex_);
  const auto [listing, is_new] = listings_.try_emplace(to_utf8(folder));
  if (!is_new) return listing->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; entry != end; entry.increment(error)) {
    listing->second.push_back(to_utf8(entry->path().filename()));
  }
  std::ranges::sort(listing->second);
  return listing->second;
}

std::vector<fs::path> InputFinder::matches_of(const fs::path& pattern, InputFiles& found) {
  std::vector<fs::path> matches{{}};
  for (const fs::path& part : pattern) {
    const std::optional<std::regex> names = numbered_names(to_utf8(part));
    std::vector<fs::path> longer;
    for (const fs::path& folder : matches) {
      if (!names) {
        longer.push_back(folder / part);
        continue;
      }
      found.folders.insert(folder.empty() ? "." : folder);
      for (const std::string& name : names_in(folder)) {
        if (std::regex_match(name, *names)) longer.push_back(folder / to_path(name));
      }
    }
    matches = std::move(longer);
  }
  return matches;
}

void InputFinder::add_file(const fs::path& file, InputFiles& found, int depth) {
  if (depth > kDeepestReference || !found.files.insert(file).second) return;
  const std::vector<fs::path> named = files_named_by(file, found.remote);
  for (const fs::path& other : named) {
    std::error_code ignored;
    // A VRT that names itself as ../here/a.vrt would get a new name at each turn.
    if (!fs::equivalent(other, file, ignored)) add_file(other, found, depth + 1);
  }
}

void InputFinder::add(const fs::path& path, const Filter& skip, InputFiles& found) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::is_directory(status)) {
    found.folders.insert(path);
    if (const std::optional<fs::path> frames = frames_in_folder(path)) return add(*frames, skip, found);
    fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, error);
    for (; entry != fs::recursive_directory_iterator(); entry.increment(error)) {
      if (skip(entry->path())) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file(error)) {
        found.files.insert(entry->path());
      } else {
        found.folders.insert(entry->path());
      }
    }
    return;
  }
  const std::string name = to_utf8(path);
  if (!fs::exists(status) && (name.starts_with("/vsi") || name.find("://") != std::string::npos)) found.remote = name;
  const std::vector<fs::path> files = fs::exists(status) ? std::vector{path} : matches_of(path, found);
  for (const fs::path& file : files) add_file(file, found, 0);
}

std::string reader_versions() { return GDALVersionInfo("VERSION_NUM"); }

}  // namespace flowbake
