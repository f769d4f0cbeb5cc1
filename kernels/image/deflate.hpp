// Deflate (RFC 1951) for filtered pixels, in pieces that threads can make side by side. As in fpng, the only matches
// are runs of a repeated pixel: in smooth images a search for others gains nothing, and takes most of the time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace flowbake {

/// Appends a piece of a stream to `out`. `pixel_bytes` is from 1 to 8.
void deflate_piece(std::span<const uint8_t> bytes, int pixel_bytes, std::string& out);

/// What follows the last piece: an empty final block.
inline constexpr std::string_view kDeflateEnd{"\x03\x00", 2};

}  // namespace flowbake
