// What the requests and responses of several operations are built from.
#pragma once
#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/codec.h"
#include "core/text/offsets.h"
#include "core/text/span.h"

namespace stet::operations {

[[nodiscard]] constexpr FieldNote required(std::string_view member, std::string_view description = {}) {
  return {member, description, Presence::Required};
}
[[nodiscard]] constexpr FieldNote omitted_if_empty(std::string_view member, std::string_view description = {}) {
  return {member, description, Presence::OmitEmpty};
}
/// For a member whose key is not in camelCase.
[[nodiscard]] constexpr FieldNote in_snake_case(FieldNote note) {
  note.key = note.member;
  return note;
}

/// The `kFields` of a struct that has bases: theirs, then its own.
template <class... Bases, std::size_t Size>
[[nodiscard]] constexpr auto notes_after(const FieldNote (&own)[Size]) {
  std::array<FieldNote, (Bases::kFields.size() + ... + Size)> all;
  auto next = all.begin();
  ((next = std::ranges::copy(Bases::kFields, next).out), ...);
  std::ranges::copy(own, next);
  return all;
}

/// For a caller that adds members of its own.
template <class T>
[[nodiscard]] json::object to_json_object(const T& object) {
  return std::move(to_json(object).as_object());
}

/// A field for which a value of another type counts as none.
template <class T>
struct Loose {
  T value{};
};

template <class Items, class Convert>
[[nodiscard]] auto list_of(const Items& items, Convert convert) {
  std::vector<std::invoke_result_t<Convert&, const typename Items::value_type&>> list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

[[nodiscard]] inline std::optional<std::string> unless_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<std::string>(text);
}

/// In UTF-16 units.
struct Range {
  std::size_t from = 0;
  std::size_t to = 0;
  static constexpr auto kFields = std::to_array({required("from"), required("to")});
};
BOOST_DESCRIBE_STRUCT(Range, (), (from, to))

[[nodiscard]] inline Range range_of(Span span, const Utf16Map& offsets) {
  return {offsets.to_utf16(span.begin).value, offsets.to_utf16(span.end).value};
}

struct FilePath {
  std::string path;
  static constexpr auto kFields = std::to_array({required("path")});
};
BOOST_DESCRIBE_STRUCT(FilePath, (), (path))

struct Fenced {
  std::vector<std::string> only;
  std::vector<std::string> keep;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"only", "Blocks that may change: headings, symbols, block ids or line ranges such as 10-24"},
      {"keep", "Blocks that may not"},
  });
};
BOOST_DESCRIBE_STRUCT(Fenced, (), (only, keep))

/// What a tool may show an agent at once, as JSON. Clients refuse a long answer: see frontends/mcp/answers.h.
inline constexpr std::size_t kMostTextBytes = 32'000;

}  // namespace stet::operations

template <class T>
struct stet::StandIn<stet::operations::Loose<T>> {
  using Type = json::value;
  static Type of(const operations::Loose<T>& loose) { return to_json(loose.value); }
  static operations::Loose<T> back(const Type& given) { return {from_json_leniently<T>(given)}; }
};
