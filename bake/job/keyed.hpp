// What every part of a typed job is made of. configs/schema gives each key's meaning, range and default.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bake/base/log.hpp"

namespace flowbake {

/// Where a key stands, or would stand.
struct Stated {
  std::string place;   // for messages: "canyon.flow.json:12: sources.0.rain"
  bool given = false;  // by the user, not by a default
  bool inherited = false;
};

/// A key's value. One with a default always has a value.
template <typename Value>
struct Keyed : Stated, std::optional<Value> {
  using std::optional<Value>::operator=;
};

/// The job's words for an enum's values, in their order. Without to_array, MinGW's linker finds them twice.
template <typename Enum>
inline constexpr std::nullptr_t kWordsFor{};

template <typename Enum>
std::string_view word_for(Enum value) {
  return kWordsFor<Enum>.at(static_cast<size_t>(value));
}

enum class Severity : uint8_t { kNote, kWarning, kError };

/// For keys with no effect: says "PLACE: WHY" of each that was given. A base serves many jobs, so its keys get no note.
void name_idle_keys(std::initializer_list<const Stated*> keys, Severity severity, std::string_view why, Log& log);

}  // namespace flowbake
