#include "bake/cli/error_log.hpp"

#include "bake/base/platform.hpp"

namespace flowbake {

ErrorLog::~ErrorLog() {
  constexpr int kPatienceSeconds = 5;
  write_errors(unread_, kPatienceSeconds);
}

std::streamsize ErrorLog::xsputn(const char* text, std::streamsize count) {
  const std::scoped_lock lock(mutex_);
  unread_.append(text, count);
  unread_.erase(0, write_errors(unread_, 0));
  return count;
}

ErrorLog::int_type ErrorLog::overflow(int_type letter) {
  const char text = traits_type::to_char_type(letter);
  if (letter != traits_type::eof()) xsputn(&text, 1);
  return traits_type::not_eof(letter);
}

}  // namespace flowbake
