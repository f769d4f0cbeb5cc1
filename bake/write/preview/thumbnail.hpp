#pragma once

#include <filesystem>
#include <string>

namespace flowbake {

/// An 8-bit RGB picture on disk as a small JPEG in a data URL. Throws Error if it cannot be read.
std::string thumbnail_url(const std::filesystem::path& picture);

}  // namespace flowbake
