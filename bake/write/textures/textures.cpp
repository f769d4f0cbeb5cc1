#include "bake/write/textures/textures.hpp"

#include <algorithm>

#include "bake/base/error.hpp"
#include "bake/write/textures/images.hpp"

namespace flowbake {
namespace {

using FromBytes = std::string (*)(Pixels);
using FromCodes = std::string (*)(const CodeRows&);  // unrounded
using FromBlocks = std::string (*)(const GpuTexture&);

struct Format {
  std::string_view name;  // in a job
  std::string_view stem;  // of the flow texture
  std::string_view extension;
  std::variant<FromBytes, FromCodes, FromBlocks> encode;
  std::string_view own_compression{};  // of a file that holds one level, whatever the job's compression
};

constexpr std::array kFormats{
    Format{"png", "flow", "png", encode_png},
    Format{"png16", "flow16", "png", encode_png16},
    Format{"exr", "flow", "exr", encode_exr},
    Format{"tga", "flow", "tga", encode_tga},
    Format{"dds", "flow", "dds", encode_dds},
    Format{"ktx2", "flow", "ktx2", encode_ktx2},
    Format{"astc", "flow", "astc", encode_astc, "astc"},
};

const Format& format_named(std::string_view name) {
  return kFormats.at(std::ranges::find(kFormats, name, &Format::name) - kFormats.begin());
}

template <size_t kChannels>
Grid<std::array<uint8_t, kChannels>> rounded(const CodeRows& rows) {
  Grid<std::array<uint8_t, kChannels>> image(rows.width, rows.height);
  parallel_for(rows.height,
               [&](int y) { std::ranges::transform(rows.row(y), reinterpret_cast<uint8_t*>(image.row(y)), to_byte); });
  return image;
}

std::string encode_packing(const Image& image, const Packing& packing, const Format& format) {
  const CodeRows rows = pack_channels(image.finished, image.aux, packing);
  if (const auto* encode = std::get_if<FromCodes>(&format.encode)) return (*encode)(rows);
  const FromBytes encode = std::get<FromBytes>(format.encode);
  return rows.channels == 4 ? encode(rounded<4>(rows)) : encode(rounded<3>(rows));
}

std::string encode_flow_file(const Image& image, const Format& format, const std::string& compression) {
  if (format.name == "png") return encode_large_png(image.flow);
  if (const auto* encode = std::get_if<FromBytes>(&format.encode)) return (*encode)(image.flow.whole());
  if (const auto* encode = std::get_if<FromBlocks>(&format.encode)) return (*encode)(image.blocks.at(compression).flow);
  return encode_packing(image, flow_packing(image.preset.encoding), format);
}

}  // namespace

bool is_image_format(const std::string& format) {
  return !std::holds_alternative<FromBlocks>(format_named(format).encode);
}

Image::Image(const FinishedField& field, const Preset& described, bool mips)
    : finished(field), preset(described), flow(encode_flow(finished, preset.encoding)) {
  const double noise_metres = phase_noise_metres(preset.material);
  aux =
      preset.flipbook ? encode_atlas_aux(finished, *preset.flipbook, noise_metres) : encode_aux(finished, noise_metres);
  const auto has_mips = [&](const FlowFile& file) {
    // An atlas's mips would mix its frames.
    return mips && !preset.flipbook && !is_image_format(file.format) &&
           format_named(file.format).own_compression.empty();
  };
  for (const FlowFile& file : preset.textures.formats) {
    Compression& result = compressions.emplace_back();
    if (is_image_format(file.format)) continue;
    const auto [entry, is_new] = blocks.try_emplace(file.compression);
    const auto needs_mips = [&](const FlowFile& other) {
      return other.compression == file.compression && has_mips(other);
    };
    if (is_new) {
      entry->second = compress_flow(flow.whole(), file.compression, preset.encoding.layout,
                                    std::ranges::any_of(preset.textures.formats, needs_mips));
      entry->second.flow.old_dds = entry->second.blue.old_dds = preset.engine.old_dds;
    }
    result = {.levels = has_mips(file) ? static_cast<int>(entry->second.flow.levels.size()) : 1,
              .error = entry->second.error,
              .whole_blocks = file.blue.empty() || (flow.width % 4 == 0 && flow.height % 4 == 0)};
  }
}

TextureNames name_textures(const Job& job, const std::string& tag) {
  const auto name = [&](std::string_view stem, const Format& format) {
    return fmt::format("{}_{}{}.{}", job.name, stem, tag, format.extension);
  };
  TextureNames names{"", name("aux", format_named("png"))};
  if (*job.output.engine != "generic") names.body = name("body", format_named("png"));
  for (const std::string& word : *job.output.formats) {
    const Format& format = format_named(word);
    FlowFile& file = names.formats.emplace_back(FlowFile{word, name(format.stem, format)});
    if (!is_image_format(word)) {
      file.compression = format.own_compression.empty() ? *job.output.compression : format.own_compression;
    }
    if (file.compression == "bc5") file.blue = name(blue_role(choose_encoding({}, job.output).layout), format);
    if (!names.flow.empty() && word != "png") continue;
    names.flow = file.flow;
    names.blue = file.blue;
  }
  for (const PackSpec& pack : *job.output.packs) names.packs.push_back(name(*pack.name, format_named(*pack.format)));
  return names;
}

OutputFiles texture_files(const OutputSpec& output, const TextureNames& names) {
  OutputFiles files{{names.aux, [](const Image& image) { return encode_large_png(image.aux); }}};
  if (!names.body.empty()) {
    files.push_back({names.body, [](const Image& image) { return encode_large_png(encode_body(image.finished)); }});
  }
  for (const FlowFile& file : names.formats) {
    const Format& format = format_named(file.format);
    files.push_back({file.flow, [&format, compression = file.compression](const Image& image) {
                       return encode_flow_file(image, format, compression);
                     }});
    if (file.blue.empty()) continue;
    files.push_back({file.blue, [&format, compression = file.compression](const Image& image) {
                       return std::get<FromBlocks>(format.encode)(image.blocks.at(compression).blue);
                     }});
  }
  for (size_t i = 0; i < names.packs.size(); ++i) {
    files.push_back({names.packs[i], [i, &format = format_named(*output.packs->at(i).format)](const Image& image) {
                       return encode_packing(image, image.preset.packs[i].packing, format);
                     }});
  }
  return files;
}

void add_compressions(const std::vector<Compression>& image, TextureNames& total) {
  for (size_t i = 0; i < image.size(); ++i) {
    Compression& sum = total.formats[i].result;
    if (sum.error && image[i].error) {
      sum.error->add(*image[i].error);
    } else {
      sum = image[i];
    }
  }
}

void report_compression(const TextureNames& textures, Log& log) {
  for (const FlowFile& file : textures.formats) {
    if (!file.result.error) continue;
    const FlowError& error = *file.result.error;
    log.note(fmt::format(
        "{}: compression turns the flow by {:.2f} degrees on average ({:.1f} at worst), and changes its speed by "
        "{:.2f}% of max_speed ({:.1f}% at worst).",
        file.flow, error.mean_degrees(), error.worst_degrees(), 100 * error.mean_speed(), 100 * error.worst_speed()));
    if (file.result.whole_blocks) continue;
    log.note(fmt::format(
        "{}: Direct3D and WebGL refuse BC5 whose sides are not multiples of 4. For them, change canvas.size.",
        file.flow));
  }
}

const std::string& pattern_png(const SurfacePattern& pattern) {
  static const auto pngs = [] {
    const std::vector<SurfacePattern>& patterns = surface_patterns();
    std::map<std::string, std::string> made;
    for (const SurfacePattern& each : patterns) made[each.suffix] = {};
    parallel_for(static_cast<int>(patterns.size()),
                 [&](int i) { made.at(patterns[i].suffix) = encode_png(patterns[i].draw()); });
    return made;
  }();
  return pngs.at(pattern.suffix);
}

}  // namespace flowbake
