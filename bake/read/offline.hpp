// Keeps GDAL off the network. A VRT can hide under any extension and name a URL at any depth, so the guard stands
// inside GDAL, where every name passes, and not before it.
#pragma once

#include <string>

namespace flowbake {

/// Lifts the guard for this process. Has no effect once GDAL has been used.
void allow_network();
bool network_is_allowed();

/// Throws Error if GDAL, on this thread and since the last GdalScope began, was refused the network.
void check_offline(const std::string& file);

// For GdalScope. The first returns false where the network is allowed.
bool guard_network();
void forget_refusal();

}  // namespace flowbake
