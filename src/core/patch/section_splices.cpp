#include "core/patch/section_splices.h"

#include <algorithm>
#include <string>

#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/documents/format.h"
#include "core/outline/markdown_lines.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/recent_line.h"

namespace stet::patch::sections {
namespace {

using outline::Block;
using outline::BlockKind;
using outline::Outline;

std::string_view ending_before(std::string_view text, std::size_t at) { return ending_near(text, at > 0 ? at - 1 : 0); }

std::vector<std::string_view> bare_lines(std::string_view text) {
  auto lines = split_lines(text);
  for (auto& line : lines) line = without_ending(line);
  if (!ending_of(text).empty()) lines.push_back(text.substr(text.size()));
  return lines;
}

/// Appends the splices that turn `place` into `wanted`, whose line ends do not count.
void rewrite(ChangeSet& change, std::string_view text, Span place, std::string_view wanted, std::string_view ending) {
  const auto before = bare_lines(place.in(text));
  const auto after = bare_lines(wanted);
  if (before.size() <= 1 || after.empty()) {
    if (place.in(text) != wanted) change.append({place, with_endings(wanted, ending)});
    return;
  }
  for (const DiffRun& run : diff_items(before, after)) {
    const std::string added = join(std::span(after).subspan(run.new_begin, run.new_end - run.new_begin), ending);
    const bool adds = run.new_begin < run.new_end;
    if (run.old_end < before.size()) {
      change.append({{span_of(before[run.old_begin], text).begin, span_of(before[run.old_end], text).begin},
                     adds ? added + std::string(ending) : ""});
    } else if (run.old_begin == 0 || (adds && run.old_begin < run.old_end)) {
      change.append({{span_of(before[run.old_begin], text).begin, place.end}, added});
    } else {
      change.append(
          {{span_of(before[run.old_begin - 1], text).end, place.end}, adds ? std::string(ending) + added : ""});
    }
  }
}

/// `items` in the manner of the list whose last item opens with `last_item`; nothing if they cannot join it.
std::optional<std::string> as_items_of(std::string_view last_item, std::string_view items) {
  const std::string_view theirs = outline::list_marker(trim_start(last_item));
  const std::string_view ours = outline::list_marker(trim_start(items));
  if (ours.empty() || outline::is_thematic_break(trim(line_around(items, 0).in(items)))) return std::nullopt;
  const std::string_view margin = indent_of(last_item);
  const std::string_view own_margin = indent_of(items);
  if (own_margin.size() > margin.size() + theirs.size() || own_margin.contains('\t')) return std::string(items);
  if ((ours.size() == 1) != (theirs.size() == 1)) return std::nullopt;

  std::string joined(items);
  const Outline parsed(*outline::language_named("markdown"), items);
  const Block* list = parsed.blocks().empty() ? nullptr : &parsed.blocks().front();
  if (list == nullptr || list->kind != BlockKind::List) return joined;
  for (const Block* item : parsed.children_of(list)) {
    const std::string_view marker = outline::list_marker(trim_start(item->head.in(items)));
    joined[span_of(marker, items).end - 1] = theirs.back();
  }
  if (!own_margin.empty()) return joined;
  std::string indented;
  for (const std::string_view line : split_lines(list->span.in(joined))) {
    indented.append(is_blank(line) ? "" : margin).append(line);
  }
  return indented.append(joined, list->span.end);
}

bool is_more_rows(std::string_view content) {
  const auto lines = split_lines(content);
  return trim_start(content).starts_with('|') &&
         (lines.size() < 2 || !outline::is_table_delimiter(trim(lines[1]), lines[0]));
}

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim_start(text); !text.empty(); text = trim_start(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(" \t\r\n")));
  }
  return words;
}

/// A blank line sets apart each run that stays, since a definition cannot interrupt a paragraph.
ChangeSet remove_around(std::string_view text, Span lines, std::span<const outline::SharedLines> kept) {
  ChangeSet change;
  std::size_t from = lines.begin;
  for (const outline::SharedLines& run : kept) {
    const Span gap{from, run.span.begin};
    const bool follows_text = from > 0 && content_end(text, from) == from;
    if (!is_blank(gap.in(text))) change.append({gap, std::string(follows_text ? ending_before(text, from) : "")});
    from = run.span.end;
  }
  if (from == lines.end) return change;
  const bool lacks_final_break = ending_of(lines.in(text)).empty();
  change.append({{lacks_final_break ? without_ending(text.substr(0, from)).size() : from, lines.end}, ""});
  return change;
}

}  // namespace

std::string_view without_blank_edges(std::string_view content) {
  if (is_blank(content)) return {};
  return without_ending(whole_lines(content, span_of(trim(content), content)).in(content));
}

std::size_t content_end(std::string_view text, std::size_t offset) {
  const std::size_t last = trim_end(text.substr(0, offset)).size();
  return last == 0 ? 0 : line_around(text, last - 1).end;
}

Span own_text(std::string_view text, const Outline& outline, const Block& section) {
  const auto subsections = outline.children_of(&section);
  return {section.span.begin, subsections.empty() ? section.span.end : content_end(text, subsections[0]->span.begin)};
}

ChangeSet insert_lines(std::string_view text, std::size_t at, const std::string& lines) {
  const std::string ending(ending_before(text, at));
  const bool mid_line = at > 0 && ending_of(text.substr(0, at)).empty();
  return ChangeSet({{at, at}, mid_line ? ending + lines : lines + ending});
}

ChangeSet insert_block(std::string_view text, std::size_t at, std::string_view block) {
  const std::string ending(ending_before(text, at));
  const bool text_follows = !is_blank(line_around(text, at).in(text)) && at < text.size();
  return insert_lines(text, at, (at > 0 ? ending : "") + std::string(block) + (text_follows ? ending : ""));
}

ChangeSet append_content(std::string_view text, Span own, std::string_view content) {
  const std::string_view ending = ending_before(text, own.end);
  const std::string block = with_endings(without_blank_edges(content), ending);
  if (block.empty()) return {};
  const Outline parsed(*outline::language_named("markdown"), own.in(text));
  const auto blocks = parsed.children_of(parsed.blocks().empty() ? nullptr : &parsed.blocks().front());
  const Block* last = blocks.empty() ? nullptr : blocks.back();
  if (last != nullptr && last->kind == BlockKind::Table && is_more_rows(block)) {
    return insert_lines(text, own.end, block);
  }
  if (last != nullptr && last->kind == BlockKind::List) {
    const auto items = parsed.children_of(last);
    if (const auto joined = as_items_of(items.back()->head.in(own.in(text)), block)) {
      const bool is_loose = items.size() > 1 && items[items.size() - 2]->lines.last + 1 < items.back()->lines.first;
      const auto lines = split_lines(content);
      const bool asks_for_no_gap = is_blank(lines[0]) && !is_blank(lines[1]);
      return insert_lines(text, own.end, std::string(is_loose && !asks_for_no_gap ? ending : "") + *joined);
    }
  }
  return insert_block(text, own.end, block);
}

ChangeSet replace_content(std::string_view text, Span heading, std::size_t end, std::string_view content) {
  content = without_blank_edges(content);
  const std::string_view old = without_blank_edges(Span{heading.end, end}.in(text));
  if (old.empty() && content.empty()) return {};
  if (old.empty()) return insert_block(text, heading.end, with_endings(content, ending_before(text, heading.end)));
  const Span place = span_of(old, text);
  if (content.empty()) return ChangeSet({{span_of(without_ending(heading.in(text)), text).end, place.end}, ""});
  ChangeSet change;
  rewrite(change, text, place, content, ending_near(text, place.begin));
  return change;
}

ChangeSet remove_lines(std::string_view text, Span lines, std::span<const outline::SharedLines> kept) {
  if (!kept.empty()) return remove_around(text, lines, kept);
  const std::string_view next = trim_start(text.substr(lines.end));
  if (!next.empty()) return ChangeSet({{lines.begin, line_around(text, span_of(next, text).begin).begin}, ""});
  const std::size_t begin = content_end(text, lines.begin);
  const bool lacks_final_break = ending_of(lines.in(text)).empty();
  return ChangeSet({{lacks_final_break ? without_ending(text.substr(0, begin)).size() : begin, lines.end}, ""});
}

ChangeSet remove_kept(std::string_view text, Span lines, std::span<const outline::SharedLines> kept) {
  ChangeSet change;
  for (const outline::SharedLines& run : kept) {
    const bool text_follows = run.span.end < lines.end && !is_blank(line_around(text, run.span.end).in(text));
    change.append({{text_follows ? run.span.begin : content_end(text, run.span.begin), run.span.end}, ""});
  }
  return change;
}

std::string with_kept(std::string_view text, Span old, std::span<const outline::SharedLines> kept,
                      std::string_view content) {
  std::vector<std::string_view> parts;
  for (const outline::SharedLines& run : kept) parts.push_back(without_ending(run.span.in(text)));
  // A closer between the heading and its text, as in a centred title, stays above the new text.
  const bool leads = !kept.empty() && kept[0].kind == outline::SharedLines::Kind::Closer &&
                     is_blank(Span{old.begin, kept[0].span.begin}.in(text)) && kept[0].span.end < old.end;
  if (!is_blank(content)) parts.insert(parts.begin() + (leads ? 1 : 0), without_blank_edges(content));
  return join(parts, "\n\n");
}

ChangeSet rewrite_heading(std::string_view text, const Outline& outline, const Block& section,
                          const outline::Header& header) {
  if (header.level == section.level && header.title == section.title && header.spelling.empty()) return {};
  const std::string_view old = trim(section.head.in(text));
  const std::string heading =
      with_endings(outline.format()->write_heading(header, outline.ranks(), with_endings(old, "\n")),
                   ending_near(text, section.head.begin));
  return heading == old ? ChangeSet() : ChangeSet({span_of(old, text), heading});
}

std::vector<Span> occurrences(std::string_view text, Span within, std::string_view sought) {
  const std::string spelled = with_endings(sought, ending_near(text, within.begin));
  const std::string_view head = text.substr(0, within.end);
  for (const bool whole_words : {true, false}) {
    std::vector<Span> found;
    for (std::size_t at = head.find(spelled, within.begin); at != std::string_view::npos; at = head.find(spelled, at)) {
      const Span place{at, at + spelled.size()};
      const bool counts = !whole_words || (!is_inside_word(text, place.begin) && !is_inside_word(text, place.end));
      if (counts) found.push_back(place);
      at = counts ? place.end : at + 1;
    }
    if (!found.empty()) return found;
  }
  return {};
}

ChangeSet replace_each(std::string_view text, const std::vector<Span>& places, std::string_view replacement) {
  ChangeSet change;
  const bool has_breaks = replacement.find_first_of("\r\n") != std::string_view::npos;
  RecentLine lines(text);
  for (const Span place : places) {
    if (has_breaks) {
      rewrite(change, text, place, replacement, lines.ending_near(place.begin));
    } else if (place.in(text) != replacement) {
      change.append({place, std::string(replacement)});
    }
  }
  return change;
}

ChangeSet replace_respelled(std::string_view text, Span place, std::string_view sought, std::string_view replacement) {
  const Span core = span_of(trim(sought), sought);
  if (replacement.starts_with(sought.substr(0, core.begin))) replacement.remove_prefix(core.begin);
  if (replacement.ends_with(sought.substr(core.end))) replacement.remove_suffix(sought.size() - core.end);
  const auto real = words_in(place.in(text));
  const auto before = words_in(sought);
  const auto after = words_in(replacement);
  if (real.size() != before.size()) return replace_each(text, {place}, replacement);

  // Gives what lies between the shared words around a run; with the gaps only if words are just added or removed.
  const auto between = [](const auto& words, std::size_t begin, std::size_t end, bool gaps, std::string_view all,
                          Span edges) {
    if (!gaps) return Span{span_of(words[begin], all).begin, span_of(words[end - 1], all).end};
    return Span{begin > 0 ? span_of(words[begin - 1], all).end : edges.begin,
                end < words.size() ? span_of(words[end], all).begin : edges.end};
  };
  ChangeSet change;
  for (const DiffRun& run : diff_items(before, after)) {
    const bool gaps = run.old_begin == run.old_end || run.new_begin == run.new_end;
    const Span added = between(after, run.new_begin, run.new_end, gaps, replacement, {0, replacement.size()});
    change.append({between(real, run.old_begin, run.old_end, gaps, text, place),
                   with_endings(added.in(replacement), ending_near(text, place.begin))});
  }
  // A change of white space alone is still a change.
  return change.empty() && trim(sought) != replacement ? replace_each(text, {place}, replacement) : change;
}

}  // namespace stet::patch::sections
