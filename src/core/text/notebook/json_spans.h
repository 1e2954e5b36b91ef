// Where the values of a JSON text lie, which Boost's parser does not say. It also takes the NaN that Python writes.
#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/offset_pairs.h"
#include "core/text/span.h"

namespace stet::notebook {

/// The one value that `json` holds, if its structure is sound. The rest take only values from inside such a one.
[[nodiscard]] std::optional<Span> root_value(std::string_view json);

struct Member {
  Span key;  ///< With its quotes. Empty in an array.
  Span value;
};
/// Of an object or an array; none for any other value.
[[nodiscard]] std::vector<Member> members_of(std::string_view json, Span value);
/// Empty if there is no such member.
[[nodiscard]] Span value_named(std::string_view json, const std::vector<Member>& members, std::string_view key);

struct JsonText {
  std::string text;   ///< A NUL or half a surrogate pair reads as U+FFFD.
  OffsetPairs pairs;  ///< Into the value's own bytes.
};
/// A string, or a list of strings joined. Nothing for any other value, or for a bad escape.
[[nodiscard]] std::optional<JsonText> text_of(std::string_view value);

}  // namespace stet::notebook
