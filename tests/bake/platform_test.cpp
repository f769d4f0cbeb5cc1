#include "bake/base/platform.hpp"

#ifdef _WIN32
#include "bake/base/platform_windows.hpp"
#endif

#include <fstream>

#include "bake/base/error.hpp"
#include "bake/cli/wildcards.hpp"
#include "bake/write/output_set.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/folder.hpp"

namespace flowbake::test {
namespace {

void replace_both(const Folder& folder) {
  OutputSet outputs(folder.path(), {});
  outputs.write("a", "new");
  outputs.write("b", "new");
  outputs.commit();
}

}  // namespace

TEST_CASE("wildcards match as in a shell, in any case") {
  const Folder folder;
  for (const char* name :
       {"a.tif", "B.TIF", "я.tif", "ab.tif", ".a.tif", "a.tiff", "(1)+[2].png", "x/c.tif", "y/c.png"}) {
    folder.write(name, "");
  }
  const auto matches = [&](const std::string& pattern) {
    const std::string start = to_utf8(folder.path()) + "/";
    std::string names;
    for (const std::string& path : expand_wildcards({start + pattern})) names += path.substr(start.size()) + " ";
    return names;
  };
  CHECK(matches("a*.tif") == "a.tif ab.tif ");
  CHECK(matches("b*") == "B.TIF ");
  CHECK_THAT(matches("?.tif"), Contains("я.tif") && !Contains("ab.tif") && !Contains(".a.tif"));
  CHECK_THAT(matches("*"), !Contains(".a.tif"));
  CHECK(matches("(1)+[2].*") == "(1)+[2].png ");
  CHECK(matches("*/c.tif") == "x/c.tif ");
  CHECK(matches("*.exr") == "*.exr ");
}

TEST_CASE("a lock has one holder, and leaves no file") {
  const Folder folder;
  {
    const FileLock first(folder.path("lock"), false);
    const FileLock second(folder.path("lock"), false);
    CHECK((first.held() && !first.contested()));
    CHECK((!second.held() && second.contested()));
  }
  CHECK_FALSE(folder.has("lock"));
}

TEST_CASE("outputs that a reader holds open are all replaced, or none is") {
  const Folder folder;
  folder.write("a", "old");
  folder.write("b", "old");
#ifdef _WIN32
  SECTION("by one that allows it") {
    const Handle reader = own(CreateFileW(folder.path("b").c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                          nullptr, OPEN_EXISTING, 0, nullptr));
    REQUIRE(reader);
    replace_both(folder);
    CHECK(folder.read("a") + folder.read("b") == "newnew");
  }
  SECTION("by one that does not") {
    const std::ifstream reader(folder.path("b"));
    CHECK_THROWS_WITH(replace_both(folder), Contains("Close any program"));
    CHECK(folder.read("a") + folder.read("b") == "oldold");
  }
#else
  std::ifstream reader(folder.path("b"));
  replace_both(folder);
  std::string held;
  reader >> held;
  CHECK(held + folder.read("a") + folder.read("b") == "oldnewnew");
#endif
}

}  // namespace flowbake::test
