// OpenEXR, which Debian's GDAL does not read.
#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <fmt/ranges.h>

#include <set>

#include "bake/base/error.hpp"
#include "bake/read/raster/exr_file.hpp"
#include "bake/read/raster/raster.hpp"

namespace flowbake {
namespace {

using Names = std::vector<std::string>;

/// The two or three channels of a vector in a layer, whose name is empty or ends in a dot. Empty if it holds none.
Names vector_in(const Imf::ChannelList& channels, const std::string& layer) {
  for (const std::string_view letters : {"RGB", "rgb", "XYZ", "xyz", "UVW", "uvw"}) {
    Names found;
    for (const char letter : letters) {
      if (channels.findChannel(layer + letter) == nullptr) break;
      found.push_back(layer + letter);
    }
    if (found.size() > 1) return found;
  }
  return {};
}

Names vector_channels(const Imf::ChannelList& channels, const std::string& name, Log& log) {
  if (Names plain = vector_in(channels, ""); !plain.empty()) return plain;
  std::set<std::string> layers;
  channels.layers(layers);
  std::erase_if(layers, [&](const std::string& layer) { return vector_in(channels, layer + '.').empty(); });
  if (layers.empty()) return {};
  if (layers.size() > 1) {
    fail("{}: cannot tell which layer to read among [{}]. Save it with one.", name, fmt::join(layers, ", "));
  }
  log.note(fmt::format("{}: reading the layer {}.", name, *layers.begin()));
  return vector_in(channels, *layers.begin() + '.');
}

Names channels_to_read(const Imf::ChannelList& channels, bool as_vectors, const std::string& name, Log& log) {
  if (as_vectors) {
    if (Names vector = vector_channels(channels, name, log); !vector.empty()) return vector;
  }
  const auto has = [&](const char* channel) { return channels.findChannel(channel) != nullptr; };
  if (has("R") && has("G") && has("B")) return {"R", "G", "B"};
  if (has("Y")) return {"Y"};
  if (has("R")) return {"R"};
  Names others;
  std::string listed;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    if (std::string_view(channel.name()) == "A") continue;
    others.emplace_back(channel.name());
    listed += (listed.empty() ? "" : ", ") + others.back();
  }
  if (others.size() != 1) {
    fail("{}: cannot tell which channel to read among [{}]. Save it with one channel, or as RGB.", name, listed);
  }
  log.note(fmt::format("{}: reading the channel {}.", name, listed));
  return others;
}

Raster read_channels(const std::string& name, bool as_vectors, Log& log) {
  ExrFile opened(to_path(name));
  Imf::InputFile& file = opened.image;
  const Imath::Box2i window = file.header().dataWindow();
  const int64_t width = int64_t{window.max.x} - window.min.x + 1;
  const int64_t height = int64_t{window.max.y} - window.min.y + 1;
  check_raster_size(name, width, height);

  Raster raster;
  raster.name = name;
  raster.format = "OpenEXR";
  Imf::FrameBuffer buffer;
  for (const std::string& channel : channels_to_read(file.header().channels(), as_vectors, name, log)) {
    const Imf::PixelType type = file.header().channels()[channel].type;
    raster.samples = type == Imf::UINT ? integer_samples(32, false) : float_samples(type == Imf::HALF ? 16 : 32);
    Band& band = raster.bands.emplace_back();
    band.name = channel;
    band.values = {static_cast<int>(width), static_cast<int>(height)};
    buffer.insert(channel, Imf::Slice::Make(Imf::FLOAT, band.values.data(), window));
  }
  if (file.header().channels().findChannel("A") != nullptr) {
    raster.opacity = {raster.width(), raster.height()};
    buffer.insert("A", Imf::Slice::Make(Imf::FLOAT, raster.opacity.data(), window));
  }
  file.setFrameBuffer(buffer);
  file.readPixels(window.min.y, window.max.y);
  return raster;
}

}  // namespace

Raster read_exr_raster(const RasterRequest& request, Log& log) {
  const std::string name = to_utf8(request.path);
  try {
    return read_channels(name, request.as_vectors, log);
  } catch (const Iex::BaseExc& error) {
    fail("{}: the file is damaged, cut short or not an EXR ({}). Export or copy it again.", name, error.what());
  }
}

}  // namespace flowbake
