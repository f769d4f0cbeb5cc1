#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace flowbake {

struct Value;

/// One value in a job that has passed its schema and has its defaults filled in. It keeps the job alive, and knows
/// where the user wrote it. A key with neither a value nor a default gives an absent Setting, which tests false.
class Setting {
 public:
  Setting() = default;
  explicit Setting(std::shared_ptr<const Value> root);

  explicit operator bool() const;
  Setting operator[](std::string_view key) const;
  /// The elements of an array; none if absent.
  [[nodiscard]] std::vector<Setting> items() const;
  /// The keys of an object; none if absent.
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is(std::string_view text) const;
  /// False where the value is absent or a default.
  [[nodiscard]] bool given() const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const;
  /// An array of numbers, or one number as a list of one; none if absent.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::string text() const;
  /// A relative path starts at the file that stated it.
  [[nodiscard]] std::filesystem::path path() const;
  /// The value as compact JSON.
  [[nodiscard]] std::string json() const;
  /// The tree itself, for the job reader. Null if absent.
  [[nodiscard]] const Value& value() const;

  /// For messages: "canyon.flow.json:12: sources.0.rain".
  [[nodiscard]] std::string place() const;

 private:
  [[nodiscard]] Setting child(const Value* value, std::string_view key) const;

  std::shared_ptr<const Value> nearest_;  // the value, or where it is absent the nearest one that holds its place
  bool present_ = false;
  std::string dotted_key_;
};

}  // namespace flowbake
