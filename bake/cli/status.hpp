#pragma once

#include <exception>
#include <iosfwd>
#include <string_view>

namespace flowbake {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kWrongCommandLine = 2;

/// Tells the user what stopped the work, and returns the exit status. `subject` leads messages that name no place.
int report_failure(const std::exception& error, std::string_view subject, std::ostream& err);

}  // namespace flowbake
