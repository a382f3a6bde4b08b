#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "propsynth/properties/limits.hpp"

namespace propsynth::properties {

/// A JSON value that knows where it is. Asking it for what it is not throws an InputError that names the place.
class Field {
 public:
  /// The root of a document.
  static Field parse(std::string_view json);

  /// A member that is null counts as missing.
  [[nodiscard]] std::optional<Field> find(const std::string& key) const;
  [[nodiscard]] Field at(const std::string& key) const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;
  [[nodiscard]] std::vector<Field> elements() const;
  [[nodiscard]] std::vector<Field> members_other_than(std::initializer_list<std::string_view> keys) const;
  void allow_only(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] const std::string& place() const { return place_; }

  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number(const limits::Limit& limit) const;
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] bool flag() const;
  /// The other members as the text of an object, or nothing if there are none.
  [[nodiscard]] std::string json_other_than(std::initializer_list<std::string_view> keys) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string place)
      : value_(std::move(value)), place_(std::move(place)) {}

  void expect(bool met, std::string_view what) const;
  [[nodiscard]] Field member(const std::string& key, const nlohmann::json& value) const;

  std::shared_ptr<const nlohmann::json> value_;  ///< Keeps the whole document alive.
  std::string place_;                            ///< Empty for the root.
};

}  // namespace propsynth::properties
