#include "kernels/image/bc7.hpp"

#include <bit>
#include <string_view>
#include <utility>

namespace flowbake {
namespace {

/// All but the first count bits.
struct Mode {
  int subsets, partition, rotation, selector, colour, alpha, index, second_index;
  int low_bits;  // one for each endpoint, or one for each subset, or none
};

constexpr std::array<Mode, 8> kModes{{{3, 4, 0, 0, 4, 0, 3, 0, 6},
                                      {2, 6, 0, 0, 6, 0, 3, 0, 2},
                                      {3, 6, 0, 0, 5, 0, 2, 0, 0},
                                      {2, 6, 0, 0, 7, 0, 2, 0, 4},
                                      {1, 0, 2, 1, 5, 6, 2, 3, 0},
                                      {1, 0, 2, 0, 7, 8, 2, 2, 0},
                                      {1, 0, 0, 0, 7, 7, 4, 0, 2},
                                      {2, 6, 0, 0, 5, 5, 2, 0, 4}}};

/// The subset of each texel, in one bit or two.
constexpr std::array<uint16_t, 64> kHalves{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<uint32_t, 64> kThirds{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// One texel of each subset has an index that is a bit shorter: texel 0, and these, as a hexadecimal digit a partition.
constexpr std::string_view kHalfAnchors = "FFFFFFFFFFFFFFFFF282288F28228822FF6828FF28222FF66268FF22FFFFF22F";
constexpr std::string_view kSecondAnchors = "33FF83FF88666533338F336A588685FF8F356A8FF3F5FFFF3F55585A5A8DFC33";
constexpr std::string_view kThirdAnchors = "F883FF38FFFFFFF8F8F3F8F83F6AFFA8F3FAA89A6F8F3668F3FFFFFFFFFF3FF8";

int subset_of(const Mode& mode, int partition, int texel) {
  if (mode.subsets == 3) return static_cast<int>(kThirds[partition] >> (2 * texel) & 3);
  return mode.subsets == 2 ? kHalves[partition] >> texel & 1 : 0;
}

bool is_anchor(const Mode& mode, int partition, int texel) {
  const char digit = std::string_view("0123456789ABCDEF")[texel];
  return texel == 0 || (mode.subsets == 2 && kHalfAnchors[partition] == digit) ||
         (mode.subsets == 3 && (kSecondAnchors[partition] == digit || kThirdAnchors[partition] == digit));
}

struct Bits {
  const uint8_t* bytes;
  int at;

  int take(int count) {
    int value = 0;
    for (int i = 0; i < count; ++i, ++at) value |= (bytes[at / 8] >> at % 8 & 1) << i;
    return value;
  }
};

/// By channel, then two for each subset.
using Endpoints = std::array<std::array<int, 6>, 4>;

Endpoints take_endpoints(const Mode& mode, Bits& bits) {
  const int count = 2 * mode.subsets;
  const std::array widths{mode.colour, mode.colour, mode.colour, mode.alpha};
  Endpoints ends{};
  for (int c = 0; c < 4; ++c) {
    for (int i = 0; i < count; ++i) ends[c][i] = bits.take(widths[c]);
  }
  const int low_bits = bits.take(mode.low_bits);
  const int extra = mode.low_bits > 0 ? 1 : 0;
  for (int c = 0; c < 4; ++c) {
    const int width = widths[c] + extra;
    for (int i = 0; i < count; ++i) {
      const int high = (ends[c][i] << extra | (low_bits >> (i * mode.low_bits / count) & 1)) << (8 - width);
      ends[c][i] = widths[c] == 0 ? 255 : high | high >> width;
    }
  }
  return ends;
}

/// From 0 to 64.
std::array<int, 16> take_weights(const Mode& mode, int partition, int width, Bits& bits) {
  const int last = (1 << width) - 1;
  std::array<int, 16> weights{};
  for (int i = 0; i < 16; ++i) {
    weights[i] = (64 * bits.take(is_anchor(mode, partition, i) ? width - 1 : width) + last / 2) / last;
  }
  return weights;
}

}  // namespace

std::array<std::array<float, 16>, 4> decode_bc7(const uint8_t* block) {
  std::array<std::array<float, 16>, 4> codes{};
  if (block[0] == 0) return codes;
  const int number = std::countr_zero(block[0]);
  const Mode& mode = kModes[number];
  Bits bits{block, number + 1};
  const int partition = bits.take(mode.partition);
  const int rotation = bits.take(mode.rotation);
  const bool swapped = bits.take(mode.selector) != 0;
  const Endpoints ends = take_endpoints(mode, bits);
  auto of_colour = take_weights(mode, partition, mode.index, bits);
  auto of_alpha = mode.second_index > 0 ? take_weights(mode, partition, mode.second_index, bits) : of_colour;
  if (swapped) std::swap(of_colour, of_alpha);
  for (int c = 0; c < 4; ++c) {
    for (int i = 0; i < 16; ++i) {
      const int first = 2 * subset_of(mode, partition, i);
      const int weight = c == 3 ? of_alpha[i] : of_colour[i];
      codes[c][i] = static_cast<float>(((64 - weight) * ends[c][first] + weight * ends[c][first + 1] + 32) >> 6);
    }
  }
  if (rotation > 0) std::swap(codes[3], codes[rotation - 1]);
  return codes;
}

}  // namespace flowbake
