#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include <cstring>

#include "bake/base/error.hpp"
#include "bake/read/raster/exr_file.hpp"
#include "bake/write/level/carved_terrain.hpp"

namespace flowbake {
namespace {

/// The same channels and attributes, in rows, and packed without loss.
Imf::Header header_like(Imf::Header header) {
  for (const char* name : {"tiles", "type", "chunkCount"}) header.erase(name);
  header.lineOrder() = Imf::INCREASING_Y;
  if (header.compression() > Imf::PIZ_COMPRESSION) header.compression() = Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = 1;
  return header;
}

void store(double value, Imf::PixelType type, uint32_t& cell) {
  const auto copy = [&](auto sample) { std::memcpy(&cell, &sample, sizeof sample); };
  if (type == Imf::HALF) copy(Imath::half(static_cast<float>(value)).bits());
  if (type == Imf::FLOAT) copy(static_cast<float>(value));
  if (type == Imf::UINT) copy(static_cast<uint32_t>(value));
}

std::string copy_with_runs(const CarvedFile& file) {
  ExrFile opened(file.input.path);
  Imf::InputFile& input = opened.image;
  const Imath::Box2i window = input.header().dataWindow();
  if (window.size() != Imath::V2i(file.width - 1, file.height - 1)) file.fail_as_changed();
  const Imf::ChannelList& channels = input.header().channels();
  std::vector<Grid<uint32_t>> planes;  // a half takes up the start of its cell
  Imf::FrameBuffer buffer;
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const Imf::Channel& kind = channel.channel();
    buffer.insert(channel.name(),
                  Imf::Slice::Make(kind.type, planes.emplace_back(file.width, file.height).data(), window,
                                   sizeof(uint32_t), sizeof(uint32_t) * file.width, kind.xSampling, kind.ySampling));
  }
  input.setFrameBuffer(buffer);
  input.readPixels(window.min.y, window.max.y);

  const std::vector<std::string>& names = file.whole.band_names;
  auto plane = planes.begin();
  for (auto channel = channels.begin(); channel != channels.end(); ++channel, ++plane) {
    const auto band = std::ranges::find(names, channel.name()) - names.begin();
    if (band == std::ssize(names)) continue;
    for (const CarvedRun& run : file.runs) {
      for (int i = 0; i < std::ssize(run.values); ++i) {
        const double sample = file.whole.to_samples(run.values[i]).at(band);
        if (!std::isnan(sample)) store(sample, channel.channel().type, (*plane)(run.x + i, run.y));
      }
    }
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile output(stream, header_like(input.header()));  // completes the stream as it closes
    output.setFrameBuffer(buffer);
    output.writePixels(file.height);
  }
  return stream.str();
}

}  // namespace

std::string encode_carved_exr(const CarvedFile& file) {
  try {
    return copy_with_runs(file);
  } catch (const Iex::BaseExc& error) {
    fail("{}: cannot be copied for output.terrain ({}). Save it as a plain EXR.", to_utf8(file.input.path),
         error.what());
  }
}

}  // namespace flowbake
