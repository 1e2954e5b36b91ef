// What `read`, `outline`, `search` and `references` take and give, for MCP clients and for models alike.
#pragma once
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "core/outline/outline.h"
#include "infra/context/references.h"

namespace stet::context {

struct ReadRequest {
  std::string path;
  std::string block;
  std::optional<std::size_t> start_line;
  std::optional<std::size_t> end_line;
  std::size_t skip_bytes = 0;  ///< Of the first line, for one that is too long for an answer.
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"path", "", Presence::Required}, {"block", "A heading, symbol or block id"}});
};
BOOST_DESCRIBE_STRUCT(ReadRequest, (), (path, block, start_line, end_line, skip_bytes))

struct Excerpt {
  std::string path;
  std::string revision;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::size_t total_lines = 0;
  bool truncated = false;
  std::string content;
  std::string more;
  static constexpr auto kFields = std::to_array<FieldNote>({{"more", "", Presence::OmitEmpty}});

  [[nodiscard]] std::string as_text() const;
};
BOOST_DESCRIBE_STRUCT(Excerpt, (), (path, revision, start_line, end_line, total_lines, truncated, content, more))

/// Its content takes at most `most_bytes`, even as JSON. The revision is left for a caller that has a use for it.
[[nodiscard]] Result<Excerpt> excerpt_of(const Snapshot& file, const ReadRequest& request, std::size_t most_bytes);

struct OutlineRequest {
  std::string path;
  bool all = false;
  std::size_t skip = 0;
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"path", "", Presence::Required}, {"all", "Unnamed blocks too"}});
};
BOOST_DESCRIBE_STRUCT(OutlineRequest, (), (path, all, skip))

struct OutlinePage {
  std::vector<const outline::Block*> blocks;
  std::optional<std::size_t> next_line;
  std::string more;  ///< How to get the rest, if there is any.
  std::string text;  ///< A line for each block, then `more`.
};

/// The blocks that fit `most_bytes`, even as JSON.
[[nodiscard]] OutlinePage page_of(const outline::Outline& outline, const OutlineRequest& request,
                                  std::size_t most_bytes);

struct SearchRequest {
  std::string query;
  std::size_t limit = 5;
  std::vector<std::string> in;
  static constexpr auto kFields = std::to_array<FieldNote>({{"query", "", Presence::Required}, {"in", "File globs"}});

  [[nodiscard]] Query as_query() const;
};
BOOST_DESCRIBE_STRUCT(SearchRequest, (), (query, limit, in))

struct ReferencesRequest {
  std::string name;
  std::size_t limit = 100;
  std::vector<std::string> in;
  static constexpr auto kFields = std::to_array<FieldNote>({{"name", "", Presence::Required}, {"in", "File globs"}});

  [[nodiscard]] ReferenceFilter as_filter() const { return {.most = limit > 0 ? limit : 1, .within = in}; }
};
BOOST_DESCRIBE_STRUCT(ReferencesRequest, (), (name, limit, in))

/// A line for each, as "pay.py:12 use in Cart.total (10-24): return charge(sum)", and one for what is left out.
[[nodiscard]] std::string text_of(const References& references, std::size_t most_bytes);

}  // namespace stet::context
