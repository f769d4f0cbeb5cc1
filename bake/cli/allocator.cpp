// Pages the arrays of a world. Other large ones get huge pages, which spares a fault for every 4 KiB that is first
// touched. Only the program links this; away from Linux, and under a sanitizer, the usual allocator stays.
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include "bake/base/platform_paging.hpp"

void* operator new(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (void* paged = flowbake::take_paged(bytes)) return paged;
  auto* memory = static_cast<char*>(std::malloc(bytes > 0 ? bytes : 1));
  if (memory == nullptr) throw std::bad_alloc();
  if (bytes >= 2 * kHugePage) {
    const size_t unaligned = -reinterpret_cast<uintptr_t>(memory) % kHugePage;
    madvise(memory + unaligned, (bytes - unaligned) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return memory;
}

void operator delete(void* memory) noexcept {
  if (!flowbake::give_back_paged(memory)) std::free(memory);
}
void operator delete(void* memory, size_t /*bytes*/) noexcept { operator delete(memory); }
#endif
