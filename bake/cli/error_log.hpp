#pragma once

#include <mutex>
#include <streambuf>
#include <string>

namespace flowbake {

/// Standard error, which never holds its writer up. What a pipe does not take is kept, and offered again later.
class ErrorLog : public std::streambuf {
 public:
  ErrorLog() = default;
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;
  /// Writes the rest, for as long as somebody goes on reading.
  ~ErrorLog() override;

 protected:
  std::streamsize xsputn(const char* text, std::streamsize count) override;
  int_type overflow(int_type letter) override;

 private:
  std::mutex mutex_;
  std::string unread_;
};

}  // namespace flowbake
