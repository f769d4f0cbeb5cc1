#include <iostream>

#include "bake/base/platform.hpp"
#include "bake/cli/error_log.hpp"
#include "bake/cli/run.hpp"

int main(int argc, char** argv) {
  flowbake::start_program();
  // Libraries print as they please: OpenVDB to cout and cerr, HDF5 and GRIB's decoder to stdout and stderr. A fault
  // that matters also reaches us as an error, so all that goes nowhere, and we print through streams of our own.
  std::ostream out(flowbake::silence_c_streams());
  std::cout.rdbuf(nullptr);
  std::cerr.rdbuf(nullptr);
  flowbake::ErrorLog log;
  std::streambuf* const plain = std::clog.rdbuf(&log);
  const int status = flowbake::run({argv + 1, argv + argc}, out, std::clog);
  std::clog.rdbuf(plain);
  if (status != 0 && argc <= 2) flowbake::keep_window_open();
  return status;
}
