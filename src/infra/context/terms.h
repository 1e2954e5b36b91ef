// The words that search indexes and looks for: folded to lower case without accents, with identifiers split.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stet::context {

/// "parseHTTPReply_v2" gives parse, HTTP, Reply and v2.
[[nodiscard]] std::vector<std::string_view> identifier_parts(std::string_view word);
/// Separated by spaces. "getUserName" gives its three parts and "getusername", as "get_user_name" does. Chinese,
/// Japanese, Korean and Thai give each character and each pair of neighbours.
[[nodiscard]] std::string index_terms(std::string_view text);
/// Each once, and at most 48. Stop words are dropped unless there is nothing else.
[[nodiscard]] std::vector<std::string> query_terms(std::string_view text);
/// Up to `most` trimmed lines of `text` that share most words with `query`, in their own order, for an excerpt.
[[nodiscard]] std::vector<std::string_view> telling_lines(std::string_view text, std::string_view query,
                                                          std::size_t most);

}  // namespace stet::context
