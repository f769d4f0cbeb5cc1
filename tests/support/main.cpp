#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

#include <cstdlib>
#include <iostream>

#include "bake/base/platform.hpp"
#include "bake/cli/options.hpp"
#include "bake/cli/run.hpp"
#include "tests/support/skip.hpp"

namespace {

constexpr int kSkipped = 77;  // SKIP_RETURN_CODE in tests/CMakeLists.txt

/// Property tests repeat exactly unless RC_PARAMS says otherwise.
void seed_property_tests() {
  static char setting[] = "RC_PARAMS=seed=1";
  if (!std::getenv("RC_PARAMS")) putenv(setting);
}

/// A test that bakes twice means two bakes. Those of the cache name one with --cache.
void turn_cache_off() {
  static char setting[] = "FLOWBAKE_CACHE=off";
  putenv(setting);
}

}  // namespace

int main(int argc, char** argv) {
  flowbake::start_program();
  // A batch starts this program as its workers.
  if (argc > 1 && argv[1] == flowbake::kWorkerFlag) return flowbake::run({argv + 1, argv + argc}, std::cout, std::clog);
  seed_property_tests();
  turn_cache_off();
  if (Catch::Session().run(argc, argv) != 0) return 1;
  return flowbake::test::any_was_skipped() ? kSkipped : 0;
}
