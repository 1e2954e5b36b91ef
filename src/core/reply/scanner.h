// What the parsers of the formats share. Each `read_` function takes the block at the scanner's line, if that block
// is in its format, and leaves the scanner after it.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/reply/reply.h"
#include "core/text/code_fence.h"

namespace stet::reply {

/// A block of code that is an edit only if the reply has no surer ones.
struct LooseBlock {
  Edit edit;
  std::size_t position = 0;  ///< How many edits came before it.
  std::size_t line = 0;
  std::size_t end = 0;      ///< The line after it.
  bool may_be_old = false;  ///< The prose may have introduced it as text to replace.
  bool elides = false;
  bool is_directed = false;      ///< The prose says to put it in its file.
  bool is_unexplained = false;   ///< The prose names its file, and may or may not mean it as an edit.
  bool is_asked_for = false;     ///< The prose calls for an edit, but may not say to which file.
  bool may_be_to_go = false;     ///< The prose calls for a deletion.
  bool is_illustration = false;  ///< The prose seems to give it as an example,
  bool is_aside = false;         ///< or plainly does.
};

/// A block that the prose gives as the file's present text.
struct QuotedBlock {
  std::string file;
  std::string text;
  std::size_t line = 0;
  std::size_t end = 0;  ///< The line after it.
};

struct Scanner {
  Scanner(std::string_view reply, std::string_view default_name, const IsFile& file_test);

  std::string_view text;
  std::vector<std::string_view> lines;  ///< Without their endings, and without the indent of a fence around them.
  std::size_t at = 0;
  std::size_t prose_begin = 0;  ///< The first line after the last block.
  std::size_t json_floor = 0;   ///< No JSON starts before this offset.
  std::string_view default_file;
  const IsFile& is_file;
  FileHas file_has;                ///< May be empty.
  std::string file;                ///< The last name seen, which holds until the next.
  std::optional<FenceLine> fence;  ///< The open fence around marked edits.
  std::size_t fence_at = 0;
  int depth = 0;  ///< How many replies this one is quoted in.
  std::vector<LooseBlock> loose;
  std::vector<QuotedBlock> quotes;
  ParsedReply parsed;

  [[nodiscard]] bool done() const { return at >= lines.size() || parsed.fault; }
  /// Empty past the end.
  [[nodiscard]] std::string_view line(std::size_t index) const { return index < lines.size() ? lines[index] : ""; }
  [[nodiscard]] std::string_view line() const { return line(at); }
  [[nodiscard]] bool closes_fence(std::size_t index) const;
  /// The lines from `first` up to `last`, each ending in LF.
  [[nodiscard]] std::string joined(std::size_t first, std::size_t last) const;
  [[nodiscard]] std::size_t offset() const { return span_of(lines[at], text).begin; }
  /// Goes on from `offset`, in mid-line if need be.
  void move_to(std::size_t offset);

  void add(Edit::Action action) { parsed.edits.push_back({file, std::move(action)}); }
  /// For the edits from `first` on, which a shell would make in `folder`.
  void put_under(std::string_view folder, std::size_t first);
  // These end the scan. They give true, for a reader to return.
  bool refuse(RefusalCode code, std::string message, std::string hint);
  bool cut_off(std::string_view missing);
  bool malformed(std::size_t index, std::string_view problem, std::string hint);
};

/// Adds the edits of a reply that is quoted inside this one, as in a tool's `diff` argument.
void read_quoted_reply(Scanner& scanner, std::string_view reply);

[[nodiscard]] bool is_search_marker(std::string_view line);
[[nodiscard]] bool is_replace_marker(std::string_view line);
bool read_search_replace(Scanner& scanner);

[[nodiscard]] bool starts_unified_diff(const Scanner& scanner, std::size_t index);
bool read_unified_diff(Scanner& scanner);
/// A `diff` fence with signed lines and no header at all.
bool read_headless_hunk(Scanner& scanner);

[[nodiscard]] bool starts_begin_patch(std::string_view line);
bool read_begin_patch(Scanner& scanner);

/// Whether the text has a key that only an edit would have.
[[nodiscard]] bool has_edit_key(std::string_view text);
bool read_json(Scanner& scanner);
/// Adds the edits in an argument object, a tool call or a list of them. False if it has none.
bool read_tool_call(Scanner& scanner, const json::value& call, std::string_view tool = {});
[[nodiscard]] bool is_tool_argument(std::string_view key);

[[nodiscard]] bool starts_tagged_call(std::string_view line);
bool read_tagged_call(Scanner& scanner);

bool read_document_update(Scanner& scanner);
/// For a fence that holds code and no markers.
void read_code_block(Scanner& scanner, const FenceLine& opener);

}  // namespace stet::reply
