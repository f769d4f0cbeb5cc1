#pragma once

#include <string>

namespace flowbake {

/// A regular expression for what stands for the frame number in a file's name: `####`, `$F4` or `%04d`. Its three
/// groups hold the hashes, Houdini's count of digits and printf's.
inline std::string frame_mark() { return R"((?:(#+)|\$F([1-9]?)|%(?:0([1-9]))?d))"; }

}  // namespace flowbake
