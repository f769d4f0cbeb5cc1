#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bake/base/error.hpp"
#include "bake/base/fingerprint.hpp"

namespace flowbake {

/// A value's bytes, in either direction, so that one function states a format for reading, writing and hashing.
class Archive {
 public:
  using Transfer = std::function<void(void* bytes, size_t count)>;

  Archive(Transfer transfer, bool reading) : transfer_(std::move(transfer)), reading_(reading) {}

  [[nodiscard]] bool reading() const { return reading_; }
  void bytes(void* first, size_t count) { transfer_(first, count); }

  template <typename... Values>
  void operator()(Values&... values) {
    (item(values), ...);
  }

 private:
  /// A type that is more than its bytes needs a function transfer(Archive&, Type&).
  template <typename Value>
  void item(Value& value) {
    if constexpr (requires { transfer(*this, value); }) {
      transfer(*this, value);
    } else {
      static_assert(std::is_trivially_copyable_v<Value>);
      bytes(&value, sizeof value);
    }
  }

  template <typename Value>
  void item(std::optional<Value>& value) {
    bool present = value.has_value();
    item(present);
    if (present) item(value ? *value : value.emplace());
  }

  template <typename Value>
  void item(std::vector<Value>& values) {
    transfer_length(values);
    for (Value& value : values) item(value);
  }

  template <typename First, typename Second>
  void item(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  void item(Sightings& sightings) {
    std::vector<std::pair<std::string, Fingerprint>> list(sightings.begin(), sightings.end());
    item(list);
    if (reading_) sightings = {list.begin(), list.end()};
  }

  void item(Fingerprint& print) { (*this)(print.hash, print.stamp); }

  void item(std::filesystem::path& path) {
    std::string text = to_utf8(path);
    item(text);
    if (reading_) path = to_path(text);
  }

  void item(std::string& text) {
    transfer_length(text);
    bytes(text.data(), text.size());
  }

  template <typename List>
  void transfer_length(List& list) {
    uint64_t count = list.size();
    item(count);
    if (reading_) list.resize(count);
  }

  Transfer transfer_;
  bool reading_;
};

template <typename... Values>
std::string hash_of_values(const Values&... values) {
  Hasher hasher;
  Archive archive([&](void* bytes, size_t count) { hasher.add(bytes, count); }, false);
  archive(const_cast<Values&>(values)...);  // which writing leaves as they are
  return hasher.hex();
}

}  // namespace flowbake
