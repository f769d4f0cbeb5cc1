#pragma once

namespace flowbake {

/// The threads that the caller's loops may use, whatever limit_threads() says.
int thread_count();

/// From now on the whole process uses at most this many, also in loops that have begun. For one thread at a time.
void limit_threads(int threads);

}  // namespace flowbake
