#include "bake/base/error.hpp"
#include "bake/write/textures/blocks.hpp"

#ifdef FLOWBAKE_ASTC
#include <astcenc.h>

#include <cmath>
#include <memory>

namespace flowbake {
namespace {

/// Bands are compressed side by side, each with a context of its own.
constexpr int kBandRows = 256;
constexpr astcenc_swizzle kAsIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

using Context = std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)>;

void require(astcenc_error status) {
  if (status == ASTCENC_SUCCESS) return;
  fail("output.formats: the ASTC encoder failed ({}). Choose another format.", astcenc_get_error_string(status));
}

Context make_context() {
  astcenc_config config{};
  require(astcenc_config_init(ASTCENC_PRF_LDR, 4, 4, 1, ASTCENC_PRE_MEDIUM, 0, &config));
  config.tune_db_limit = 52;  // the preset stops at errors that an eye would miss, but a shader shows
  astcenc_context* context = nullptr;
  require(astcenc_context_alloc(&config, 1, &context));
  return {context, astcenc_context_free};
}

/// astcenc may move red and green where only blue varies, as at the shore of a still lake. Such a block is written
/// here: direct RGB endpoints of 8 bits that differ only in blue, and sixteen weights of 3 bits.
void keep_still(const std::array<Rgb, 16>& texels, uint8_t* block) {
  const auto [darkest, brightest] = std::ranges::minmax(texels, {}, [](const Rgb& texel) { return texel[2]; });
  const int low = darkest[2];
  const int range = brightest[2] - low;
  if (range == 0 || !std::ranges::all_of(texels, is_still)) return;
  std::fill_n(block, 16, 0);
  const auto put = [&](int bit, int value) { block[bit / 8] |= (value & 1) << bit % 8; };
  constexpr int kModes = 0x53 | 8 << 13;
  for (int bit = 0; bit < 17; ++bit) put(bit, kModes >> bit);
  const std::array endpoints{128, 128, 128, 128, low, low + range};
  for (int bit = 0; bit < 48; ++bit) {
    put(17 + bit, endpoints[bit / 8] >> bit % 8);
    put(127 - bit, (7 * (texels[bit / 3][2] - low) + range / 2) / range >> bit % 3);
  }
}

FlowError compress_band(const Grid<Rgb>& image, int top, Layout layout, uint8_t* blocks) {
  Grid<std::array<uint8_t, 4>> band(image.width(), std::min(kBandRows, image.height() - top));
  const Rgb* original = image.row(top);
  for (size_t i = 0; i < band.size(); ++i) band[i] = {original[i][0], original[i][1], original[i][2], 255};
  void* slice = band.data();
  astcenc_image view{static_cast<unsigned>(band.width()), static_cast<unsigned>(band.height()), 1, ASTCENC_TYPE_U8,
                     &slice};
  const int columns = blocks_in(band.width());
  const int count = columns * blocks_in(band.height());
  const Context context = make_context();
  require(astcenc_compress_image(context.get(), &view, &kAsIs, blocks, size_t{16} * count, 0));
  for (int i = 0; i < count; ++i) {
    keep_still(block_at(image, i % columns, top / 4 + i / columns), blocks + ptrdiff_t{16} * i);
  }
  // As floats, since versions of astcenc round to bytes in different ways.
  Grid<std::array<float, 4>> decoded(band.width(), band.height());
  slice = decoded.data();
  view.data_type = ASTCENC_TYPE_F32;
  require(astcenc_decompress_image(context.get(), blocks, size_t{16} * count, &view, &kAsIs, 0));
  FlowError error;
  for (size_t i = 0; i < band.size(); ++i) {
    const auto code = [&](int channel) { return std::floor(decoded[i][channel] * 255 + 0.5F); };
    error.add(original[i], {code(0), code(1), code(2)}, layout);
  }
  return error;
}

}  // namespace

Compressed compress_astc(const Grid<Rgb>& image, Layout layout) {
  const size_t stride = size_t{16} * blocks_in(image.width());
  Compressed level{std::string(stride * blocks_in(image.height()), '\0')};
  std::vector<FlowError> errors((image.height() + kBandRows - 1) / kBandRows);
  parallel_for(static_cast<int>(errors.size()), [&](int band) {
    auto* blocks = reinterpret_cast<uint8_t*>(&level.bytes[stride * band * (kBandRows / 4)]);
    errors[band] = compress_band(image, band * kBandRows, layout, blocks);
  });
  for (const FlowError& error : errors) level.error.add(error);
  return level;
}

}  // namespace flowbake
#else
namespace flowbake {

Compressed compress_astc(const Grid<Rgb>& /*image*/, Layout /*layout*/) {
  fail("output.formats: this build cannot write astc. Choose another format, or install astcenc and build again.");
}

}  // namespace flowbake
#endif
