#include "jobs/edit/view.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/template.h"
#include "core/base/utf8.h"
#include "core/text/lines.h"
#include "core/text/stem.h"
#include "infra/context/search.h"
#include "infra/context/terms.h"

namespace stet::edit {
namespace {

using outline::Block;

constexpr std::size_t kSurroundingBytes = 1600;
constexpr std::size_t kShortFunctionBytes = 6000;
constexpr std::size_t kLeastUsefulBytes = 160;
constexpr std::size_t kOutlineAroundMarks = 300;

/// The start of `span`, cut after a line unless that leaves little.
Span head_of(std::string_view text, Span span, std::size_t bytes) {
  if (span.size() <= bytes) return span;
  std::size_t end = line_around(text, span.begin + bytes).begin;
  if (end <= span.begin + bytes / 4) end = span.begin + bytes;
  while (end > span.begin && is_continuation_byte(text[end])) --end;
  return {span.begin, end};
}

Span tail_of(std::string_view text, Span span, std::size_t bytes) {
  if (span.size() <= bytes) return span;
  return {std::min(line_around(text, span.end - bytes - 1).end, span.end), span.end};
}

std::set<std::string> stems_of(std::string_view text) {
  static const Regex word(R"([\p{L}\p{N}]{3,}|\p{N}+)");
  std::set<std::string> stems;
  for (const auto& match : word.search_all(text)) {
    for (const std::string_view part : context::identifier_parts(match[0])) stems.insert(stem_of(to_lower(part)));
  }
  return stems;
}

std::string outline_line(const Source& source, const Block& block, Numbers numbers) {
  return fmt::format("{}{}{}\n", numbers == Numbers::OnBlocks ? fmt::format("[{}] ", block.head_line) : "",
                     std::string(source.language->is_prose() ? 0 : 2 * (block.level - 1), ' '), block.header);
}

std::string text_of(const Source& source, Span span, Numbers numbers) {
  std::string text;
  std::size_t done = span.begin;
  for (std::size_t numbered = 0; const Block& block : source.outline().blocks()) {
    const std::size_t at = block.head.begin;
    if (numbers == Numbers::None || at < done || at >= span.end || block.head_line == numbered) continue;
    if (const Block* function = short_function_around(source, block.span); function && function != &block) continue;
    text += fmt::format("{}[{}] ", Span{done, at}.in(source.text), block.head_line);
    done = at;
    numbered = block.head_line;
  }
  return with_endings(text.append(Span{done, span.end}.in(source.text)), "\n");
}

/// The named blocks that fit: those that hold what is shown, those named like the query, then the highest and nearest.
std::string outline_text(const Source& source, std::string_view query, const std::vector<Span>& shown,
                         std::size_t bytes, Numbers numbers) {
  const auto wanted = stems_of(query);
  const std::size_t centre = shown.empty() ? 0 : shown.front().begin;
  std::vector<std::tuple<bool, std::ptrdiff_t, std::size_t, std::size_t, const Block*>> ranked;
  for (const auto& block : source.outline().blocks()) {
    if (block.name.empty()) continue;
    const bool apart = std::ranges::none_of(shown, [&](Span span) { return block.span.contains(span); });
    const auto shared =
        std::ranges::count_if(stems_of(block.title), [&](const auto& stem) { return wanted.contains(stem); });
    const std::size_t distance = std::max(centre, block.span.begin) - std::min(centre, block.span.begin);
    ranked.emplace_back(apart, -shared, block.level, distance, &block);
  }
  std::ranges::sort(ranked);
  std::set<const Block*> chosen;
  for (std::size_t used = 0; const auto& entry : ranked) {
    used += outline_line(source, *std::get<const Block*>(entry), numbers).size();
    if (used > bytes) break;
    chosen.insert(std::get<const Block*>(entry));
  }
  if (chosen.empty()) return {};
  std::string text;
  for (const Block* block : chosen) text += outline_line(source, *block, numbers);
  const std::string share = fmt::format("{} of {}", chosen.size(), ranked.size());
  return tagged("outline", text, {{"file", std::string(source.name)}, {"entries", share}}) + "\n";
}

View view_of(const Source& source, std::vector<Span> spans, std::string_view query, std::size_t outline_bytes,
             Numbers numbers) {
  View view{.shown = merged_spans(source.text, std::move(spans))};
  view.text = outline_text(source, query, view.shown, outline_bytes, numbers);
  const LineIndex index(source.text);
  for (const Span span : view.shown) {
    const LineRange lines = index.lines_of(span);
    std::vector<std::pair<std::string, std::string>> attributes = {
        {"file", std::string(source.name)},
        {"lines", fmt::format("{}-{} of {}", lines.first, lines.last, index.count())}};
    const Block* around = source.outline().named_around({span.begin, span.begin});
    if (around != nullptr && around->span.begin < span.begin) attributes.emplace_back("in", around->header);
    view.text += tagged("excerpt", text_of(source, span, numbers), attributes) + "\n";
  }
  return view;
}

}  // namespace

std::size_t bytes_in(const std::vector<Span>& spans) {
  std::size_t bytes = 0;
  for (const Span span : spans) bytes += span.size();
  return bytes;
}

std::vector<Span> merged_spans(std::string_view text, std::vector<Span> spans) {
  std::ranges::sort(spans);
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (span.empty()) continue;
    if (merged.empty() || with_blank_lines(text, merged.back()).end < span.begin) merged.push_back(span);
    merged.back().end = std::max(merged.back().end, span.end);
  }
  return merged;
}

Span with_surroundings(const Source& source, Span span) {
  const Block* around = source.outline().named_around(span);
  if (around != nullptr && (around->span == span || around->span.size() <= kSurroundingBytes)) return around->span;
  return {tail_of(source.text, {0, span.begin}, kLeastUsefulBytes * 2).begin,
          head_of(source.text, {span.end, source.text.size()}, kLeastUsefulBytes * 2).end};
}

std::vector<Span> ends_of(std::string_view text, Span span) {
  return {head_of(text, span, kSurroundingBytes / 2), tail_of(text, span, kSurroundingBytes / 2)};
}

const Block* short_function_around(const Source& source, Span span) {
  const Block* found = nullptr;
  for (const Block* block = source.outline().innermost_around(span);
       block != nullptr && block->span.size() <= kShortFunctionBytes; block = source.outline().parent_of(*block)) {
    if (block->kind == outline::BlockKind::Function || block->kind == outline::BlockKind::Method) found = block;
  }
  return found;
}

Span with_blank_lines(std::string_view text, Span span) {
  while (span.begin > 0 && is_blank(line_around(text, span.begin - 1).in(text))) {
    span.begin = line_around(text, span.begin - 1).begin;
  }
  while (span.end < text.size() && is_blank(line_around(text, span.end).in(text))) {
    span.end = line_around(text, span.end).end;
  }
  return span;
}

View whole_view(const Source& source, Numbers numbers) {
  return {tagged("file", text_of(source, source.all(), numbers), {{"name", std::string(source.name)}}) + "\n",
          {source.all()}};
}

View matching_view(const Source& source, std::string_view query, const std::vector<Span>& first, std::size_t bytes,
                   const Run& run, Numbers numbers) {
  const std::size_t block_bytes = bytes * 3 / 5;
  std::vector<Span> spans;
  const auto take = [&](Span span, std::size_t most) {
    const std::size_t room = std::min(most, block_bytes - bytes_in(spans));
    const Span head = head_of(source.text, span, room);
    if (head.size() >= std::min(span.size(), kLeastUsefulBytes)) spans.push_back(head);
  };
  for (const Span span : first) take(span, block_bytes);
  const auto chunks = context::chunks_of(*source.language, source.name, source.text);
  const auto hits = context::rank(chunks, {.text = std::string(query), .most = 4 + bytes / 1000}, nullptr, run);
  for (const auto& hit : hits.value_or(std::vector<context::Hit>())) {
    take(hit.chunk.span, block_bytes * 2 / 3);
  }
  if (spans.empty()) spans.push_back(head_of(source.text, source.all(), block_bytes / 2));
  return view_of(source, std::move(spans), query, bytes - block_bytes, numbers);
}

View marked_view(const Source& source, std::vector<Span> spans, std::size_t usual_bytes) {
  for (const auto& block : source.outline().blocks()) {
    if (block.kind == outline::BlockKind::Import) spans.push_back(block.span);
  }
  // Even beside a long excerpt, an outline tells where in the file it stands.
  const std::size_t room = std::max(usual_bytes - std::min(usual_bytes, bytes_in(spans)), kOutlineAroundMarks);
  return view_of(source, std::move(spans), "", source.language->is_prose() ? kOutlineAroundMarks : room, Numbers::None);
}

}  // namespace stet::edit
