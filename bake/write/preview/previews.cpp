#include "bake/write/preview/previews.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/base/embedded.hpp"
#include "bake/write/preview/page_images.hpp"
#include "bake/write/preview/page_site.hpp"
#include "bake/write/textures/images.hpp"
#include "bake/write/textures/textures.hpp"
#include "kernels/parallel.hpp"

namespace flowbake {
namespace {

using Json = nlohmann::json;

/// Phones' textures stop here.
constexpr int kLargestTexture = 4096;
constexpr size_t kMostMeshTriangles = 250000;

Json describe(const Properties& properties) {
  Json object = Json::object();
  for (const auto& [name, property] : properties) {
    std::visit([&, &key = name](const auto& value) { object[key] = value; }, property);
  }
  return object;
}

Json describe(const Look& look, const std::string& key, const Material& material) {
  return {{"name", look.name},
          {"key", key},
          {"tile_size", material.tile_size},
          {"properties", describe(material.properties)},
          {"defaults", describe(look.properties)},
          {"land", look.land_colours}};
}

/// The job's look, and then the others to try.
Json describe_looks(const Preview& preview) {
  const MaterialSpec& stated = preview.job.material;
  const std::string key = stated.look_file.empty() ? *stated.look : preview.job.name_of(stated.look_file);
  Json looks = Json::array({describe(preview.look, key, preview.preset.material)});
  for (const char* name : kBuiltInLooks) {
    if (name == key) continue;
    const Look look = built_in_look(name);
    looks.push_back(describe(look, name, natural_material(look, preview.preset.engine, preview.finished)));
  }
  return looks;
}

Json describe_patterns() {
  Json patterns = Json::array();
  for (const SurfacePattern& pattern : surface_patterns()) {
    patterns.push_back({{"image", data_address("png", pattern_png(pattern))},
                        {"properties", pattern.properties},
                        {"ramp", pattern.ramp}});
  }
  return patterns;
}

Json stated_properties(const MaterialSpec& material) {
  Json names = Json::array();
  if (!material.properties) return names;
  for (const auto& [name, value] : *material.properties) names.push_back(name);
  return names;
}

int longer_side(const FinishedField& image) { return std::max(image.field.canvas.width, image.field.canvas.height); }

bool shows_mesh(const Preview& preview) { return preview.mesh && preview.mesh->triangles.size() <= kMostMeshTriangles; }

/// What the page shows otherwise than it was baked.
Json describe_shortfalls(const Preview& preview) {
  const Preset& preset = preview.preset;
  Json notes = Json::array();
  if (longer_side(preview.textured) > kLargestTexture) {
    notes.push_back(fmt::format("The {} averaged down to fit {} texels.",
                                preset.flipbook ? "flipbook's atlas is" : "textures are", kLargestTexture));
  }
  if (preset.timeline && !preset.flipbook) {
    notes.push_back(fmt::format("This is the middle one of {} frames.", preset.timeline->count()));
  }
  if (preview.mesh && !shows_mesh(preview)) {
    notes.push_back(fmt::format("The mesh has over {} triangles, so only its UV space is shown.", kMostMeshTriangles));
  }
  return notes;
}

/// Where the 3D view's origin lies on the map.
Json describe_place(const Preview& preview) {
  const Canvas& canvas = preview.finished.field.canvas;
  const Surface* mesh = shows_mesh(preview) ? &*preview.mesh : nullptr;
  const Point origin = mesh ? mesh->to_map(mesh->vertices.front().place) : canvas.bounds.centre();
  const Spacing metres = (mesh ? mesh->space : canvas.space).metres_per_unit;
  return {{"origin", {origin.x, origin.y}}, {"metres_per_unit", {metres.x, metres.y}}};
}

/// No text in it can end its script element.
std::string script_safe(const Json& value) {
  const std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string safe;
  size_t from = 0;
  for (size_t at = text.find('<'); at != std::string::npos; from = at + 1, at = text.find('<', from)) {
    safe.append(text, from, at - from).append("\\u003c");
  }
  return safe.append(text, from);
}

/// The maps are most of the page, so they go straight into it, and not through a JSON value.
std::string encode_page(const Preview& preview) {
  constexpr std::string_view kMark = "{{bake}}";
  constexpr size_t kMostBytesRoundMap = 64;
  const std::string_view frame = embedded_files().at("page");
  const std::string others = script_safe(describe_bake(preview));
  const std::vector<PageMap> maps = page_maps(preview);
  std::vector<std::string> pngs(maps.size());
  parallel_for(static_cast<int>(maps.size()), [&](int i) {
    pngs[i] = maps[i].file.empty() ? encode_large_png(maps[i].rows) : preview.written->read_back(maps[i].file);
  });
  size_t length = frame.size() + others.size();
  for (const std::string& png : pngs) length += png.size() / 3 * 4 + kMostBytesRoundMap;

  std::string page;
  page.reserve(length);
  page.append(frame.substr(0, frame.find(kMark))).append(R"({"maps":)");
  for (size_t i = 0; i < maps.size(); ++i) {
    page += fmt::format(R"({}"{}":"{})", i == 0 ? '{' : ',', maps[i].property, data_address("png", ""));
    append_base64(pngs[i], page);
    page += '"';
  }
  page.append("},").append(others, 1).append(frame.substr(frame.find(kMark) + kMark.size()));
  return page;
}

}  // namespace

std::vector<PageMap> page_maps(const Preview& preview) {
  const Preset& preset = preview.preset;
  const FinishedField& textured = preview.textured;
  const double noise = phase_noise_metres(preset.material);
  std::vector<PageMap> maps{
      {"_BodyMap", encode_body(textured), preset.textures.body},
      {"_FlowMap", encode_flow(textured, preset.encoding), preset.textures.flow},
      {"_AuxMap", preset.flipbook ? encode_atlas_aux(textured, *preset.flipbook, noise) : encode_aux(textured, noise),
       preset.textures.aux}};
  const bool fits = longer_side(textured) <= kLargestTexture;
  for (PageMap& map : maps) {
    if (!fits || !preset.textures.flow.ends_with("_flow.png")) map.file.clear();
    if (fits) continue;
    const auto small = std::make_shared<Grid<Rgb>>(shrunk(map.rows.whole(), kLargestTexture));
    map.rows = {small->width(), small->height(),
                [small](int y, Rgb* row) { std::copy_n(small->row(y), small->width(), row); }};
  }
  return maps;
}

Json describe_bake(const Preview& preview) {
  const Preset& preset = preview.preset;
  const FlowField& field = preview.finished.field;
  Json bake{{"preset", Json::parse(encode_preset(preset))},
            {"looks", describe_looks(preview)},
            {"stated", stated_properties(preview.job.material)},
            {"notes", describe_shortfalls(preview)},
            {"site", describe_place(preview)},
            {"wrap", field.canvas.wrap && !field.ground && !preset.flipbook}};
  for (const char* unshown : {"tiling", "tiles", "mesh", "surface"}) bake["preset"].erase(unshown);

  Json& site = bake["site"];
  std::vector<std::pair<Json*, std::function<Json()>>> parts;
  if (preview.written) parts.emplace_back(&bake["still"], [&] { return small_jpeg_address(preview.still); });
  if (*preview.job.output.preview) {
    parts.emplace_back(&site["water"], [&] { return describe_water(field); });
    parts.emplace_back(&bake["patterns"], describe_patterns);
    if (field.ground) parts.emplace_back(&site["ground"], [&] { return describe_ground(*field.ground); });
    if (shows_mesh(preview)) parts.emplace_back(&site["mesh"], [&] { return describe_mesh(*preview.mesh); });
  }
  parallel_for(static_cast<int>(parts.size()), [&](int i) { *parts[i].first = parts[i].second(); });
  return bake;
}

OutputFiles preview_files(const std::string& name) {
  // The longer task is first, as the thread that shares them out cannot help in another's loops.
  return {{name + "_preview.html", encode_page},
          {name + "_preview.png", [](const Preview& preview) { return encode_png(preview.still); }}};
}

}  // namespace flowbake
