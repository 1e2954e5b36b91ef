#include "infra/context/answers.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/json.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::context {
namespace {

Result<Span> span_to_read(const ReadRequest& request, const Snapshot& file, const LineIndex& lines) {
  if (!request.block.empty()) {
    if (request.start_line || request.end_line) {
      return fail(ErrorKind::Usage, "a block and lines were both given", "Give one or the other.");
    }
    return STET_TRY(outline::find_block(outline::Outline(file.name, file.text), file.text, request.block)).span;
  }
  const std::size_t count = std::max<std::size_t>(lines.count(), 1);
  const LineRange range{std::max<std::size_t>(request.start_line.value_or(1), 1),
                        std::min(request.end_line.value_or(count), count)};
  if (range.first > range.last) {
    return fail(ErrorKind::Usage,
                range.first <= count
                    ? "endLine is before startLine"
                    : fmt::format("there are no such lines: {} has {}", file.name, counted(lines.count(), "line")),
                "Lines count from 1, and endLine is included.");
  }
  return lines.span_of(range);
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at < text.size() && is_continuation_byte(text[at])) --at;
  return at;
}

/// As much of `wanted` as fits an answer, in whole lines unless its first is too long.
Span fitting_part(std::string_view text, Span wanted, std::size_t most_bytes) {
  std::size_t size = std::min(wanted.size(), most_bytes);
  while (write_json(json::string(text.substr(wanted.begin, size))).size() > most_bytes) size = size * 15 / 16;
  if (size == wanted.size()) return wanted;
  const std::size_t limit = wanted.begin + size;
  for (const std::size_t end : {line_around(text, limit).begin, whole_clusters(text, {limit, limit}).begin}) {
    if (end > wanted.begin) return {wanted.begin, end};
  }
  return {wanted.begin, character_start(text, limit)};
}

/// At most what the block takes as JSON.
std::size_t json_bytes_of(const outline::Outline& outline, const outline::Block& block) {
  constexpr std::size_t kKeysAndNumbers = 130;
  const outline::Block* parent = outline.parent_of(block);
  const std::string texts = block.id + block.name + block.header + block.title + (parent != nullptr ? parent->id : "");
  return kKeysAndNumbers + write_json(json::string(texts)).size();
}

}  // namespace

std::string Excerpt::as_text() const {
  return fmt::format("{}, lines {}-{} of {}{}{}\n{}", path, start_line, end_line, total_lines,
                     truncated ? " (" + more + ")" : "", revision.empty() ? "" : ", revision " + revision, content);
}

Result<Excerpt> excerpt_of(const Snapshot& file, const ReadRequest& request, std::size_t most_bytes) {
  const LineIndex lines(file.text);
  Span wanted = STET_TRY(span_to_read(request, file, lines));
  wanted.begin = character_start(file.text, wanted.begin + std::min(request.skip_bytes, wanted.size()));
  const Span span = fitting_part(file.text, wanted, most_bytes);
  std::string more;
  if (span.end < wanted.end) {
    const std::size_t next = lines.line_of(span.end);
    const std::size_t shown = span.end - lines.start_of(next);
    more = fmt::format("cut short; read on with startLine: {}, endLine: {}{}", next, lines.lines_of(wanted).last,
                       shown > 0 ? fmt::format(", skipBytes: {}", shown) : "");
  }
  const LineRange range = lines.lines_of(span);
  return Excerpt{.path = file.name,
                 .start_line = range.first,
                 .end_line = range.last,
                 .total_lines = lines.count(),
                 .truncated = !more.empty(),
                 .content = std::string(span.in(file.text)),
                 .more = more};
}

OutlinePage page_of(const outline::Outline& outline, const OutlineRequest& request, std::size_t most_bytes) {
  const auto is_unnamed = [](const outline::Block& block) { return block.name.empty(); };
  const bool lists_all = request.all || std::ranges::all_of(outline.blocks(), is_unnamed);
  std::vector<const outline::Block*> listed;
  for (const outline::Block& block : outline.blocks()) {
    if (lists_all || !is_unnamed(block)) listed.push_back(&block);
  }
  OutlinePage page;
  for (std::size_t next = request.skip, bytes = 0; next < listed.size(); ++next) {
    const outline::Block& block = *listed[next];
    bytes += json_bytes_of(outline, block);
    if (bytes > most_bytes && !page.blocks.empty()) {
      page.next_line = block.lines.first;
      page.more = fmt::format("{} more blocks follow, from line {}. For them, call again with skip: {}.",
                              listed.size() - next, block.lines.first, next);
      page.text += page.more + '\n';
      break;
    }
    page.blocks.push_back(&block);
    page.text += fmt::format("{}-{} {} | {}\n", block.lines.first, block.lines.last, block.id, block.header);
  }
  return page;
}

Query SearchRequest::as_query() const {
  constexpr std::size_t kMostHits = 50;
  return {.text = query, .most = std::clamp<std::size_t>(limit, 1, kMostHits), .within = in};
}

std::string text_of(const References& references, std::size_t most_bytes) {
  std::string text;
  std::size_t left = references.found.size() + references.more;
  for (const Reference& each : references.found) {
    const bool is_inside = each.kind > Reference::Kind::Override;
    const std::string block = each.block.empty() ? ""
                                                 : fmt::format(" {}{} ({}-{})", is_inside ? "in " : "", each.block,
                                                               each.block_lines.first, each.block_lines.last);
    const std::string line =
        fmt::format("{}:{} {}{}: {}\n", each.file, each.line, name_of(each.kind), block, each.text);
    if (text.size() + line.size() > most_bytes) break;
    text += line;
    --left;
  }
  if (left > 0)
    text += fmt::format("{} more. To see them, call references with a higher limit, or with in: [globs].\n", left);
  return text.empty() ? "No file has this name.\n" : text;
}

}  // namespace stet::context
