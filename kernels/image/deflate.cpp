#include "kernels/image/deflate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/deflate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace flowbake::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Sets the bit of each byte that equals the one `distance` before it.
void mark_repeats(std::span<const uint8_t> bytes, size_t distance, uint64_t* words) {
  const hn::CappedTag<uint8_t, 64> d;
  const auto mark = [&](size_t i) { words[i / 64] |= uint64_t{bytes[i] == bytes[i - distance]} << i % 64; };
  size_t i = distance;
  for (; i < std::min<size_t>(64, bytes.size()); ++i) mark(i);
  for (; i + hn::Lanes(d) <= bytes.size(); i += hn::Lanes(d)) {
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, hn::LoadU(d, &bytes[i]) == hn::LoadU(d, &bytes[i - distance]), bits.data());
    words[i / 64] |= std::bit_cast<uint64_t>(bits) << i % 64;
  }
  for (; i < bytes.size(); ++i) mark(i);
}

}  // namespace flowbake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flowbake {
namespace {

static_assert(std::endian::native == std::endian::little);

HWY_EXPORT(mark_repeats);

// A token is a byte, the end of the block, or that plus the length of a run.
constexpr int kEndOfBlock = 256;
constexpr int kShortestRun = 3, kLongestRun = 258;
constexpr int kTokens = kEndOfBlock + kLongestRun + 1;
constexpr int kSymbols = 286, kDistanceSymbols = 6;
constexpr int kLongestCode = 15;

struct Code {
  uint32_t bits = 0;
  uint32_t length = 0;
  [[nodiscard]] Code then(Code next) const { return {bits | next.bits << length, length + next.length}; }
};

struct Symbol {
  int number = 0;
  Code extra;
};

// Deflate numbers lengths and distances as floats are: by an exponent and this many bits of the mantissa.
Symbol symbol_of_number(uint32_t value, int mantissa_bits) {
  const auto dropped = static_cast<uint32_t>(std::max(0, static_cast<int>(std::bit_width(value)) - 1 - mantissa_bits));
  return {static_cast<int>((dropped << mantissa_bits) + (value >> dropped)), {value & ((1U << dropped) - 1), dropped}};
}

Symbol symbol_of_token(int token) {
  if (token < kEndOfBlock + kShortestRun) return {std::min(token, kEndOfBlock), {}};
  if (token == kEndOfBlock + kLongestRun) return {kSymbols - 1, {}};
  const Symbol length = symbol_of_number(token - kEndOfBlock - kShortestRun, 2);
  return {kEndOfBlock + 1 + length.number, length.extra};
}

// Returns the end of the tokens.
uint16_t* list_tokens(std::span<const uint8_t> bytes, int pixel_bytes, uint16_t* token) {
  const size_t words = bytes.size() / 64 + 1;
  std::vector<uint64_t> repeats(words + 2);
  HWY_DYNAMIC_DISPATCH(mark_repeats)(bytes, pixel_bytes, &repeats[1]);
  size_t start = 0;
  uint64_t carried = 0;
  for (size_t w = 0; w < words; ++w) {
    const uint64_t here = repeats[w + 1];
    const uint64_t inside_runs = here & (here << 1 | repeats[w] >> 63) & (here >> 1 | repeats[w + 2] << 63);
    uint64_t ends = ~(inside_runs | inside_runs << 1 | std::exchange(carried, inside_runs >> 63));
    if (w == 0) ends &= ~uint64_t{1};
    if (w + 1 == words) ends &= (uint64_t{2} << bytes.size() % 64) - 1;
    for (; ends != 0; ends &= ends - 1) {
      const size_t end = 64 * w + std::countr_zero(ends);
      while (end - start > kLongestRun) {
        const size_t length = std::min<size_t>(kLongestRun, end - start - kShortestRun);
        *token++ = static_cast<uint16_t>(kEndOfBlock + length);
        start += length;
      }
      const size_t if_byte = size_t{0} - size_t{end - start == 1};  // a mask, since a choice would become a branch
      *token++ = static_cast<uint16_t>((bytes[start] & if_byte) | ((kEndOfBlock + end - start) & ~if_byte));
      start = end;
    }
  }
  *token++ = kEndOfBlock;
  return token;
}

std::array<size_t, kTokens> count_uses(std::span<const uint16_t> tokens) {
  constexpr size_t kTallies = 4;  // one would wait on itself wherever a token repeats
  std::array<std::array<uint32_t, kTokens>, kTallies> tallies{};
  size_t i = 0;
  for (; i + kTallies <= tokens.size(); i += kTallies) {
    for (size_t k = 0; k < kTallies; ++k) ++tallies[k][tokens[i + k]];
  }
  std::array<size_t, kTokens> uses{};
  for (const uint16_t token : tokens.subspan(i)) ++uses[token];
  for (const auto& tally : tallies) std::ranges::transform(uses, tally, uses.begin(), std::plus{});
  return uses;
}

// Huffman's, by two queues. Counts are evened out until no code is too long. At least two must be above 0.
std::vector<uint32_t> code_lengths(const std::vector<size_t>& counts) {
  std::vector<std::pair<size_t, size_t>> leaves;
  for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0) leaves.emplace_back(counts[symbol], symbol);
  }
  std::ranges::sort(leaves);
  const size_t nodes = 2 * leaves.size() - 1;
  for (size_t least = 1;; least *= 2) {
    std::vector<size_t> weight(nodes);
    std::vector<size_t> parent(nodes);
    for (size_t i = 0; i < leaves.size(); ++i) weight[i] = std::max(least, leaves[i].first);
    for (size_t leaf = 0, inner = leaves.size(), next = inner; next < nodes; ++next) {
      for (int side = 0; side < 2; ++side) {
        const bool takes_leaf = leaf < leaves.size() && (inner == next || weight[leaf] <= weight[inner]);
        const size_t child = takes_leaf ? leaf++ : inner++;
        weight[next] += weight[child];
        parent[child] = next;
      }
    }
    std::vector<uint32_t> depth(nodes);
    for (size_t i = nodes - 1; i-- > 0;) depth[i] = depth[parent[i]] + 1;
    if (std::ranges::max(depth) > kLongestCode) continue;
    std::vector<uint32_t> lengths(counts.size());
    for (size_t i = 0; i < leaves.size(); ++i) lengths[leaves[i].second] = depth[i];
    return lengths;
  }
}

// With their bits reversed, as they are written.
std::vector<Code> canonical_codes(const std::vector<uint32_t>& lengths) {
  std::vector<Code> codes(lengths.size());
  for (uint32_t length = 1, next = 0; length <= kLongestCode; ++length, next *= 2) {
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
      if (lengths[symbol] != length) continue;
      for (uint32_t bit = length; bit-- > 0;) codes[symbol] = codes[symbol].then({next >> bit & 1, 1});
      ++next;
    }
  }
  return codes;
}

// Writes up to 8 bytes past its end.
struct BitWriter {
  char* end;
  uint64_t held = 0;
  uint32_t count = 0;

  void put(Code first, Code second = {}) {
    held |= (first.bits | uint64_t{second.bits} << first.length) << count;
    count += first.length + second.length;
    std::memcpy(end, &held, sizeof held);
    end += count / 8;
    held >>= count & ~7U;
    count %= 8;
  }
};

// `lengths` are those of the symbols, and then of the distances.
void write_header(const std::vector<uint32_t>& lengths, BitWriter& writer) {
  constexpr std::array kOrder{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  constexpr Code kDynamicBlock{4, 3};
  constexpr uint32_t kLengthBits = 4;
  std::vector<uint32_t> sizes(kOrder.size());
  std::fill_n(sizes.begin(), kLongestCode + 1, kLengthBits);
  writer.put(kDynamicBlock.then({kSymbols - kEndOfBlock - 1, 5}).then({kDistanceSymbols - 1, 5}),
             {kOrder.size() - 4, 4});
  for (const int length : kOrder) writer.put({sizes[length], 3});
  const std::vector<Code> codes = canonical_codes(sizes);
  for (const uint32_t length : lengths) writer.put(codes[length]);
}

}  // namespace

void deflate_piece(std::span<const uint8_t> bytes, int pixel_bytes, std::string& out) {
  if (bytes.empty()) return;
  const auto room = std::make_unique_for_overwrite<uint16_t[]>(bytes.size() + 1);
  const std::span tokens(room.get(), list_tokens(bytes, pixel_bytes, room.get()));
  const std::array uses = count_uses(tokens);
  std::vector<size_t> counts(kSymbols);
  for (int token = 0; token < kTokens; ++token) counts[symbol_of_token(token).number] += uses[token];
  std::vector<uint32_t> lengths = code_lengths(counts);
  const std::vector<Code> symbols = canonical_codes(lengths);

  // Some readers want a code to be complete, so an unused distance takes the other bit.
  const Symbol distance = symbol_of_number(pixel_bytes - 1, 1);
  lengths.resize(kSymbols + kDistanceSymbols);
  lengths[kSymbols + distance.number] = lengths[kSymbols + (distance.number ^ 1)] = 1;
  const Code pixel_back = Code{distance.number & 1U, 1}.then(distance.extra);
  std::array<Code, kTokens> codes;
  size_t bits = 0;
  for (int token = 0; token < kTokens; ++token) {
    const Symbol symbol = symbol_of_token(token);
    codes[token] = symbols[symbol.number].then(symbol.extra).then(token > kEndOfBlock ? pixel_back : Code{});
    bits += uses[token] * codes[token].length;
  }

  constexpr size_t kMostOtherBytes = 256;
  const size_t first = out.size();
  out.resize(first + bits / 8 + kMostOtherBytes);
  BitWriter header{&out[first]};
  write_header(lengths, header);
  BitWriter writer = header;  // whose address is not taken, so that it stays in registers
  for (size_t i = 0; i + 1 < tokens.size(); i += 2) writer.put(codes[tokens[i]], codes[tokens[i + 1]]);
  if (tokens.size() % 2 == 1) writer.put(codes[tokens.back()]);
  // An empty stored block ends the piece on a whole byte.
  writer.put({0, 3 + (8 - (writer.count + 3) % 8) % 8}, {0xFFFF0000, 32});
  out.resize(writer.end - out.data());
}

}  // namespace flowbake
#endif
