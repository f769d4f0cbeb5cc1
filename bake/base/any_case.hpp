#pragma once

#include <filesystem>

namespace flowbake {

/// The path, unless nothing is there and its folder has the name in another letter case. Any thread may ask.
std::filesystem::path in_any_case(const std::filesystem::path& file);

}  // namespace flowbake
