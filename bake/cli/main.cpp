#include <iostream>

#include "bake/base/platform.hpp"
#include "bake/cli/error_log.hpp"
#include "bake/cli/run.hpp"

int main(int argc, char** argv) {
  // Libraries print as they please: OpenVDB to cout and cerr, HDF5 and GRIB's decoder to stdout and stderr. A fault
  // that matters also reaches us as an error, so all that goes nowhere, and we print through streams of our own.
  std::ostream out(std::cout.rdbuf(nullptr));
  std::cerr.rdbuf(nullptr);
  flowbake::silence_c_streams();
  flowbake::ErrorLog log;
  std::streambuf* const plain = std::clog.rdbuf(&log);
  const int status = flowbake::run({argv + 1, argv + argc}, out, std::clog);
  std::clog.rdbuf(plain);
  return status;
}
