// Positions as the web editor counts them: in UTF-16 units, with each line end as one.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/change_set.h"
#include "core/text/offsets.h"
#include "frontends/operations/fields.h"

namespace stet::operations {

struct IncomingChange : Range {
  std::string insert;
  static constexpr auto kFields = notes_after<Range>({required("insert")});
};
BOOST_DESCRIBE_STRUCT(IncomingChange, (Range), (insert))

/// Views a file's text, which must outlive it.
class BufferMap {
 public:
  explicit BufferMap(std::string_view text);

  [[nodiscard]] Range range_of(Span span) const { return {position_of(span.begin), position_of(span.end)}; }
  [[nodiscard]] Span span_of(const Range& range) const { return {offset_of(range.from), offset_of(range.to)}; }
  [[nodiscard]] std::vector<IncomingChange> changes_of(const ChangeSet& changes) const;

 private:
  [[nodiscard]] std::size_t position_of(std::size_t offset) const;
  [[nodiscard]] std::size_t offset_of(std::size_t position) const;

  Utf16Map units_;
  std::vector<std::size_t> pair_offsets_;  ///< Of each CRLF.
  std::vector<std::size_t> pair_positions_;
};

}  // namespace stet::operations
