#include "bake/cli/status.hpp"

#include <new>
#include <ostream>

#include "bake/job/usage_error.hpp"

namespace flowbake {

int report_failure(const std::exception& error, std::string_view subject, std::ostream& err) {
  err << "error: ";
  if (dynamic_cast<const Error*>(&error)) {
    err << error.what() << '\n';
  } else if (dynamic_cast<const std::bad_alloc*>(&error)) {
    err << subject << ": out of memory. Use a smaller input or --size, or a machine with more memory.\n";
  } else {
    err << subject << ": " << error.what() << '\n';
  }
  return dynamic_cast<const UsageError*>(&error) ? kWrongCommandLine : kFailed;
}

}  // namespace flowbake
