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
constexpr std::size_t kLeastUsefulBytes = 160;
constexpr std::size_t kMostOutlineAroundMarks = 600;

std::size_t bytes_in(const std::vector<Span>& spans) {
  std::size_t bytes = 0;
  for (const Span span : spans) bytes += span.size();
  return bytes;
}

/// The start of `span`, cut after a line unless the first alone is too long.
Span head_of(std::string_view text, Span span, std::size_t bytes) {
  if (span.size() <= bytes) return span;
  std::size_t end = line_around(text, span.begin + bytes).begin;
  if (end <= span.begin) end = span.begin + bytes;
  while (end > span.begin && is_continuation_byte(text[end])) --end;
  return {span.begin, end};
}

Span tail_of(std::string_view text, Span span, std::size_t bytes) {
  if (span.size() <= bytes) return span;
  return {std::min(line_around(text, span.end - bytes - 1).end, span.end), span.end};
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

std::set<std::string> stems_of(std::string_view text) {
  static const Regex word(R"([\p{L}\p{N}]{3,}|\p{N}+)");
  std::set<std::string> stems;
  for (const auto& match : word.search_all(text)) {
    for (const std::string_view part : context::identifier_parts(match[0])) stems.insert(stem_of(to_lower(part)));
  }
  return stems;
}

std::string outline_line(const Source& source, const Block& block) {
  return std::string(source.language->is_prose() ? 0 : 2 * (block.level - 1), ' ') + block.header + "\n";
}

/// The named blocks that fit: those that hold what is shown, those named like the query, then the highest and nearest.
std::string outline_text(const Source& source, std::string_view query, const std::vector<Span>& shown,
                         std::size_t bytes) {
  const auto wanted = stems_of(query);
  const std::size_t centre = shown.empty() ? 0 : shown.front().begin;
  std::vector<std::tuple<bool, std::ptrdiff_t, std::size_t, std::size_t, const Block*>> ranked;
  for (const auto& block : source.outline.blocks()) {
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
    used += outline_line(source, *std::get<const Block*>(entry)).size();
    if (used > bytes) break;
    chosen.insert(std::get<const Block*>(entry));
  }
  if (chosen.empty()) return {};
  std::string text;
  for (const Block* block : chosen) text += outline_line(source, *block);
  const std::string share = fmt::format("{} of {}", chosen.size(), ranked.size());
  return tagged("outline", text, {{"file", std::string(source.name)}, {"entries", share}}) + "\n";
}

View view_of(const Source& source, std::vector<Span> spans, std::string_view query, std::size_t outline_bytes) {
  View view{.shown = merged_spans(source.text, std::move(spans))};
  view.text = outline_text(source, query, view.shown, outline_bytes);
  const LineIndex index(source.text);
  for (const Span span : view.shown) {
    const LineRange lines = index.lines_of(span);
    std::vector<std::pair<std::string, std::string>> attributes = {
        {"file", std::string(source.name)}, {"lines", fmt::format("{}-{}", lines.first, lines.last)}};
    const Block* around = source.outline.named_around({span.begin, span.begin});
    if (around != nullptr && around->span.begin < span.begin) attributes.emplace_back("in", around->header);
    view.text += tagged("excerpt", with_endings(span.in(source.text), "\n"), attributes) + "\n";
  }
  return view;
}

/// A marked block with its section or function, if that is small, or else with a few lines on each side.
Span with_surroundings(const Source& source, Span span) {
  const Block* around = source.outline.named_around(span);
  if (around != nullptr && (around->span == span || around->span.size() <= kSurroundingBytes)) return around->span;
  return {tail_of(source.text, {0, span.begin}, kLeastUsefulBytes * 2).begin,
          head_of(source.text, {span.end, source.text.size()}, kLeastUsefulBytes * 2).end};
}

}  // namespace

Span with_blank_lines(std::string_view text, Span span) {
  while (span.begin > 0 && is_blank(line_around(text, span.begin - 1).in(text))) {
    span.begin = line_around(text, span.begin - 1).begin;
  }
  while (span.end < text.size() && is_blank(line_around(text, span.end).in(text))) {
    span.end = line_around(text, span.end).end;
  }
  return span;
}

View whole_view(const Source& source) {
  return {tagged("file", with_endings(source.text, "\n"), {{"name", std::string(source.name)}}) + "\n",
          {{0, source.text.size()}}};
}

View matching_view(const Source& source, std::string_view query, const std::vector<Span>& first, std::size_t bytes,
                   const Run& run) {
  const std::size_t block_bytes = bytes * 3 / 5;
  std::vector<Span> spans;
  const auto take = [&](Span span, std::size_t most) {
    const std::size_t room = std::min(most, block_bytes - bytes_in(spans));
    if (room >= std::min(span.size(), kLeastUsefulBytes)) spans.push_back(head_of(source.text, span, room));
  };
  for (const Span span : first) take(span, block_bytes);
  const auto chunks = context::chunks_of(*source.language, source.name, source.text);
  const auto hits = context::rank(chunks, {.text = std::string(query), .most = 4 + bytes / 1000}, nullptr, run);
  for (const auto& hit : hits.value_or(std::vector<context::Hit>())) {
    take(hit.chunk.span, block_bytes * 2 / 3);
  }
  if (spans.empty()) take({0, source.text.size()}, block_bytes / 2);
  const std::size_t outline_bytes = bytes - bytes_in(spans);
  return view_of(source, std::move(spans), query, outline_bytes);
}

View marked_view(const Source& source, const std::vector<fence::Mark>& marks, std::size_t usual_bytes,
                 std::size_t most_bytes) {
  std::vector<Span> wanted;
  for (const auto& mark : marks) {
    if (!opens(mark)) continue;
    const Span span = with_surroundings(source, mark.span);
    wanted.push_back(mark.comment);
    if (alters(mark)) {
      wanted.push_back(span);
    } else {
      // An addition needs only the style of the place, and its two ends.
      wanted.push_back(head_of(source.text, span, kSurroundingBytes / 2));
      wanted.push_back(tail_of(source.text, span, kSurroundingBytes / 2));
    }
  }
  for (const auto& block : source.outline.blocks()) {
    if (block.kind == outline::BlockKind::Import) wanted.push_back(block.span);
  }
  std::vector<Span> spans;
  for (const Span span : merged_spans(source.text, std::move(wanted))) {
    spans.push_back(head_of(source.text, span, most_bytes - bytes_in(spans)));
  }
  const std::size_t room = usual_bytes - std::min(usual_bytes, bytes_in(spans));
  return view_of(source, std::move(spans), "",
                 source.language->is_prose() ? std::min(room, kMostOutlineAroundMarks) : room);
}

}  // namespace stet::edit
