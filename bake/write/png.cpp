#include "bake/write/png.hpp"

#include <libdeflate.h>

#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>

namespace {

/// Level 6 takes twice as long to save a seventh of the size.
constexpr int kDeflateLevel = 1;
/// Flow changes little from row to row, and trying all five filters takes longer than compressing.
constexpr int kUpFilter = 2;

/// stb frees the result.
unsigned char* compress_for_stb(const unsigned char* data, int size, int* packed_size, int /*quality*/) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* packed = static_cast<unsigned char*>(std::malloc(room));
  if (packed != nullptr) {
    *packed_size = static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, packed, room));
  }
  return packed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_for_stb
#define STBIW_CRC32(bytes, count) libdeflate_crc32(0, bytes, count)
#include <stb_image_write.h>

namespace flowbake {

std::string encode_png(const Grid<Rgb>& image) {
  static std::once_flag configured;
  std::call_once(configured, [] { stbi_write_force_png_filter = kUpFilter; });
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> bytes(
      stbi_write_png_to_mem(image.data()->data(), 0, image.width(), image.height(), sizeof(Rgb), &size), std::free);
  if (!bytes) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<size_t>(size)};
}

}  // namespace flowbake
