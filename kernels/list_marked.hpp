#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace flowbake {

/// Lists `first + i` for each i where marks[i] is `wanted`, with no branch to mispredict. The list lies in `room`.
std::span<uint32_t> list_marked(std::span<const uint8_t> marks, uint8_t wanted, uint32_t first,
                                std::vector<uint32_t>& room);

}  // namespace flowbake
