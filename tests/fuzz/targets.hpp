// The parsers that are our own, each fed from bytes. inputs/NAME holds the starting inputs of target NAME.
#pragma once

#include <string_view>

#include "tests/support/folder.hpp"

namespace flowbake::test {

/// The text of the parser's Error, or none. Anything else that it throws is a fault, and is passed on.
std::string refusal_of(std::string_view target, std::string_view bytes, const Folder& scratch);

}  // namespace flowbake::test
