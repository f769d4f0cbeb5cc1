#pragma once

#include "bake/sources/source.hpp"

namespace flowbake {

std::unique_ptr<Source> open_sim(const Setting& settings, const Space* space, Log& log);

}  // namespace flowbake
