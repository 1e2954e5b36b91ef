#include "jobs/edit/builtin/occurrences.h"

#include <algorithm>
#include <optional>
#include <string>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::edit {
namespace {

/// As fold(), but with its gaps as they are.
std::string folded_characters(std::string_view text) {
  std::string folded;
  for (std::size_t at = 0; at < text.size(); at += code_point_at(text, at).size) {
    append_folded(folded, code_point_at(text, at).value);
  }
  return folded;
}

/// The end of the text at `begin` that reads as `folded`, if any does.
std::optional<std::size_t> end_of_reading(const Source& source, std::size_t begin, std::string_view folded) {
  const std::string_view text = source.text;
  std::size_t at = begin;
  bool wrapped = false;
  for (std::string piece; !folded.empty(); folded.remove_prefix(piece.size())) {
    if (at == text.size()) return std::nullopt;
    const CodePoint character = code_point_at(text, at);
    piece.clear();
    append_folded(piece, character.value);
    if (!folded.starts_with(piece) || (piece.empty() && at == begin)) return std::nullopt;
    if (text[at] != '\n' && text[at] != '\r') {
      at += character.size;
      continue;
    }
    if (!source.is_markdown() || at == begin || folded == piece) return std::nullopt;
    wrapped = true;
    at += text.substr(at).starts_with("\r\n") ? 2 : 1;
    at += indent_of(text.substr(at)).size();
  }
  if (!wrapped) return at;
  const auto* block = source.outline().innermost_around({begin, at});
  const bool runs_on =
      block != nullptr && (block->kind == outline::BlockKind::Paragraph || block->kind == outline::BlockKind::Item);
  return runs_on ? std::optional(at) : std::nullopt;
}

}  // namespace

std::vector<Span> occurrences_in(const Source& source, Span scope, const LiteralRequest& request) {
  const std::string_view text = source.text;
  const std::string exact = with_endings(request.find, ending_near(text, scope.begin));
  const std::string folded = folded_characters(request.find);
  // A request may be about the typography itself, as from "--" to a dash.
  const bool by_reading = source.language->is_prose() && !request.find.contains('\n') &&
                          std::ranges::any_of(folded, [](char c) { return is_alnum(c) || !is_ascii(c); }) &&
                          fold(request.find) != fold(request.text);
  const auto end_from = [&](std::size_t at) -> std::optional<std::size_t> {
    if (text[at] == exact.front() && text.substr(at).starts_with(exact)) return at + exact.size();
    const bool may_begin = is_ascii(text[at]) ? text[at] == folded[0] : !is_continuation_byte(text[at]);
    return by_reading && may_begin ? end_of_reading(source, at, folded) : std::nullopt;
  };
  std::vector<Span> found;
  for (std::size_t at = scope.begin; at < scope.end;) {
    const auto end = end_from(at);
    const bool whole = end && *end <= scope.end && !is_inside_word(text, at) && !is_inside_word(text, *end);
    if (whole) found.push_back({at, *end});
    at = whole ? *end : at + 1;
  }
  return found;
}

}  // namespace stet::edit
