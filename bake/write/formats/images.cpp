#include "bake/write/formats/images.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <libdeflate.h>

#include "bake/write/formats/bytes.hpp"

namespace flowbake {
namespace {

std::string big_endian(size_t number) {
  std::string bytes;
  append_little(bytes, 4, {number});
  return {bytes.rbegin(), bytes.rend()};
}

void append_chunk(std::string& png, std::string_view type, std::string_view data) {
  png.append(big_endian(data.size())).append(type).append(data);
  png += big_endian(libdeflate_crc32(0, &png[png.size() - data.size() - 4], data.size() + 4));
}

std::string deflated(const std::string& bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

/// Each row starts with its filter, which is the difference from the texel to the left.
std::string png_rows(const CodeRows& image, int bits) {
  const size_t texel = image.channels * bits / 8;
  const size_t stride = 1 + texel * image.width;
  std::string rows(stride * image.height, '\1');
  parallel_for(image.height, [&](int y) {
    char* const first = &rows[y * stride + 1];
    char* next = first;
    for (const float code : image.row(y)) {
      const auto sample = bits == 8 ? to_byte(code) : std::lrint(257.0 * code);
      if (bits == 16) *next++ = static_cast<char>(sample >> 8);
      *next++ = static_cast<char>(sample);
    }
    for (size_t i = stride - 2; i >= texel; --i) first[i] = static_cast<char>(first[i] - first[i - texel]);
  });
  return rows;
}

}  // namespace

// stb writes no more than 8 bits.
std::string encode_png(const CodeRows& image, int bits) {
  std::string header = big_endian(image.width) + big_endian(image.height);
  append_little(header, 1, {static_cast<uint64_t>(bits), image.channels == 4 ? 6U : 2U, 0, 0, 0});
  std::string png = "\x89PNG\r\n\x1A\n";
  append_chunk(png, "IHDR", header);
  constexpr size_t kChunkBytes = size_t{1} << 20;  // some readers refuse large chunks
  const std::string packed = deflated(png_rows(image, bits));
  for (size_t at = 0; at < packed.size(); at += kChunkBytes) {
    append_chunk(png, "IDAT", std::string_view(packed).substr(at, kChunkBytes));
  }
  append_chunk(png, "IEND", "");
  return png;
}

// Uncompressed and bottom row first, which every reader takes.
std::string encode_tga(const CodeRows& image) {
  const size_t channels = image.channels;
  std::string tga{0, 0, 2};
  tga.resize(12);
  append_little(tga, 2, {static_cast<uint64_t>(image.width), static_cast<uint64_t>(image.height)});
  append_little(tga, 1, {8 * channels, channels == 4 ? 8U : 0U});
  const size_t start = tga.size();
  const size_t stride = channels * image.width;
  tga.resize(start + stride * image.height);
  parallel_for(image.height, [&](int y) {
    char* row = &tga[start + stride * (image.height - 1 - y)];
    std::ranges::transform(image.row(y), row, [](float code) { return static_cast<char>(to_byte(code)); });
    for (size_t i = 0; i < stride; i += channels) std::swap(row[i], row[i + 2]);
  });
  return tga;
}

std::string encode_exr(const CodeRows& image) {
  constexpr std::array kNames{"R", "G", "B", "A"};
  Imf::Header header(image.width, image.height);
  std::vector<float> row(static_cast<size_t>(image.width) * image.channels);
  Imf::FrameBuffer buffer;
  for (int c = 0; c < image.channels; ++c) {
    header.channels().insert(kNames.at(c), Imf::Channel(Imf::FLOAT));
    buffer.insert(kNames.at(c),
                  Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&row[c]), sizeof(float) * image.channels, 0));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);  // completes the stream as it closes
    file.setFrameBuffer(buffer);
    for (int y = 0; y < image.height; ++y) {
      std::ranges::transform(image.row(y), row.begin(), [](float code) { return code / 255; });
      file.writePixels(1);
    }
  }
  return stream.str();
}

CodeRows rows_of(const Grid<Rgb>& image) {
  return {image.width(), image.height(), 3, [&image](int y) {
            const uint8_t* first = image.row(y)->data();
            return std::vector<float>(first, first + sizeof(Rgb) * image.width());
          }};
}

}  // namespace flowbake
