#pragma once

#include "bake/field/finish.hpp"
#include "bake/job/setting.hpp"

namespace flowbake {

/// Reads the job's `finish`. Throws Error if a length is past its limit on this canvas.
FinishSettings read_finish_settings(const Setting& finish, const Canvas& canvas);

}  // namespace flowbake
