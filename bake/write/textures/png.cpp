// A PNG is made in strips, side by side. Each is a chunk of its own, and no more of the image than that is held.
#include <libdeflate.h>

#include <cstring>

#include "bake/write/textures/images.hpp"
#include "kernels/image/deflate.hpp"

namespace flowbake {
namespace {

using namespace std::string_literals;

constexpr size_t kStripBytes = 1 << 19;
constexpr uint8_t kUpFilter = 2;  // flow changes little from row to row

struct Shape {
  int width = 0;
  int height = 0;
  int channels = 0;
  int sample_bytes = 1;
};

using WriteRow = std::function<void(int y, uint8_t* row)>;

std::string big_endian(size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// `body` starts with the four letters of its type.
std::string chunk(const std::string& body) {
  return big_endian(body.size() - 4) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
}

struct Strip {
  std::string chunk;
  uint32_t adler = 0;  // of its filtered rows
  size_t length = 0;
};

/// The Adler-32 of some bytes, and then a strip's.
uint32_t extend_adler(uint32_t adler, const Strip& strip) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t sum = (adler & 0xFFFF) + kModulus - 1;
  return static_cast<uint32_t>(((adler >> 16) + (strip.adler >> 16) + sum * strip.length) % kModulus << 16 |
                               (sum + (strip.adler & 0xFFFF)) % kModulus);
}

Strip encode_strip(int top, int bottom, size_t row_bytes, int pixel_bytes, const WriteRow& write) {
  std::vector<uint8_t> above(row_bytes);
  std::vector<uint8_t> row(row_bytes);
  if (top > 0) write(top - 1, above.data());
  Grid<uint8_t> filtered(static_cast<int>(row_bytes + 1), bottom - top);
  for (int y = top; y < bottom; ++y) {
    write(y, row.data());
    filtered(0, y - top) = kUpFilter;
    std::transform(row.begin(), row.end(), above.begin(), filtered.row(y - top) + 1, std::minus{});
    row.swap(above);
  }
  std::string body = top == 0 ? "IDAT\x78\x01" : "IDAT";  // zlib's header
  deflate_piece(filtered.cells(), pixel_bytes, body);
  return {chunk(body), libdeflate_adler32(1, filtered.data(), filtered.size()), filtered.size()};
}

std::string encode_rows(Shape shape, const WriteRow& write) {
  const int pixel_bytes = shape.channels * shape.sample_bytes;
  const size_t row_bytes = static_cast<size_t>(shape.width) * pixel_bytes;
  const auto rows = static_cast<int>(kStripBytes / row_bytes + 1);
  std::vector<Strip> strips((shape.height + rows - 1) / rows);
  parallel_for(static_cast<int>(strips.size()), [&](int i) {
    strips[i] = encode_strip(i * rows, std::min(shape.height, (i + 1) * rows), row_bytes, pixel_bytes, write);
  });

  constexpr std::array<char, 4> kColourTypes{0, 4, 2, 6};  // by the number of channels
  std::string file = "\x89PNG\r\n\x1A\n" +
                     chunk("IHDR" + big_endian(shape.width) + big_endian(shape.height) +
                           static_cast<char>(8 * shape.sample_bytes) + kColourTypes.at(shape.channels - 1) + "\0\0\0"s);
  uint32_t adler = 1;
  size_t length = 0;
  for (const Strip& strip : strips) {
    adler = extend_adler(adler, strip);
    length += strip.chunk.size();
  }
  const std::string end = chunk("IDAT"s.append(kDeflateEnd) + big_endian(adler)) + chunk("IEND");
  file.reserve(file.size() + length + end.size());
  for (const Strip& strip : strips) file += strip.chunk;
  file += end;
  return file;
}

}  // namespace

std::string encode_png(Pixels image) {
  const size_t row_bytes = static_cast<size_t>(image.width) * image.channels;
  return encode_rows({image.width, image.height, image.channels}, [&](int y, uint8_t* row) {
    std::memcpy(row, static_cast<const uint8_t*>(image.bytes) + y * row_bytes, row_bytes);
  });
}

std::string encode_large_png(const RgbRows& image) {
  return encode_rows({image.width, image.height, sizeof(Rgb)},
                     [&](int y, uint8_t* row) { image.write(y, reinterpret_cast<Rgb*>(row)); });
}

std::string encode_png16(const CodeRows& image) {
  constexpr double kSamplesPerCode = 257;
  return encode_rows({image.width, image.height, image.channels, 2}, [&](int y, uint8_t* row) {
    for (const float code : image.row(y)) {
      const long sample = std::lrint(kSamplesPerCode * code);
      *row++ = static_cast<uint8_t>(sample >> 8);
      *row++ = static_cast<uint8_t>(sample);
    }
  });
}

}  // namespace flowbake
