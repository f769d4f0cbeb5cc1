#pragma once

#include <string>
#include <string_view>

namespace flowbake {

/// One of `count` shares of a batch.
struct Shard {
  int index = 0;
  int count = 1;

  /// Depends on the identity alone, so adding a job moves no other to a new share.
  [[nodiscard]] bool holds(std::string_view identity) const;
  [[nodiscard]] std::string text() const;
};

/// Reads "I/N". Throws UsageError.
Shard parse_shard(std::string_view text);

}  // namespace flowbake
