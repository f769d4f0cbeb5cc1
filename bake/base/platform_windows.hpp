// For the two files that speak to Windows.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace flowbake {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Empty if the call that gave it failed.
inline Handle own(HANDLE handle) { return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle}; }

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

/// Where standard output led before silence_c_streams().
HANDLE real_output();

/// Waits until all is taken. False if the reader has gone.
bool write_all(HANDLE file, std::string_view bytes);

}  // namespace flowbake
