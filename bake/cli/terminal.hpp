#pragma once

#include <iosfwd>

namespace flowbake {

/// Whether the stream is standard error, shown on a terminal that can redraw a line.
bool is_terminal(const std::ostream& stream);

}  // namespace flowbake
