#include "tests/support/shared_data.hpp"

#include <cstdlib>

#include "tests/support/catch.hpp"

namespace flowbake::test {
namespace {

bool missed = false;

}  // namespace

std::optional<std::filesystem::path> shared_data(const std::string& relative) {
  const char* root = std::getenv("FLOWBAKE_DATA");
  if (!root || !std::filesystem::is_directory(root)) {
    WARN("Skipped: set FLOWBAKE_DATA to the folder that holds " << relative);
    missed = true;
    return std::nullopt;
  }
  std::filesystem::path path = std::filesystem::absolute(root) / relative;
  if (!std::filesystem::exists(path)) FAIL("FLOWBAKE_DATA holds no " << relative);
  return path;
}

bool shared_data_was_missed() { return missed; }

}  // namespace flowbake::test
