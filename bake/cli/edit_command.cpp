#include <ostream>

#include "bake/base/error.hpp"
#include "bake/cli/commands.hpp"
#include "bake/cli/interrupt.hpp"
#include "bake/cli/targets.hpp"
#include "bake/editor/server.hpp"
#include "bake/examine/inspect.hpp"

namespace flowbake {
namespace {

namespace fs = std::filesystem;

/// A bare input's job lies beside it. It is first written when the user saves.
JobFile job_file_for(const fs::path& path, std::ostream& err) {
  if (is_job_file(path)) return {path, {}};
  const std::string type = source_type_of(path);
  const fs::path input = path.has_filename() ? path : path.parent_path();
  const Job job = job_for_input(path, type, {});
  const fs::path file = input.parent_path() / to_path(job.name + ".flow.json");
  if (fs::exists(file)) {
    err << fmt::format("note: opening {}, which lies beside the input\n", to_utf8(file));
  } else {
    inspect(job, false);  // an input that cannot be read is told here, and not in a browser
  }
  return {file, job_text_for(input.filename(), type)};
}

}  // namespace

int edit_command(const Options& options, std::ostream& out, std::ostream& err) {
  survive_failed_writes();
  JobFile file = job_file_for(to_path(options.paths.front()), err);
  Cache cache(default_cache_folder(), static_cast<uint64_t>(options.cache_megabytes) << 20);
  Baker baker(file.path(), cache);
  const InterruptGuard guard([](int /*signal*/) { return kDone; });
  serve_editor(file, baker, options.port, [&](const std::string& address) {
    out << address << '\n' << std::flush;
    const bool opened = !options.no_open && open_in_browser(address);
    err << (opened ? "" : "Open that address in a browser. ") << "Ctrl-C stops the editor.\n" << std::flush;
  });
  return kDone;
}

}  // namespace flowbake
