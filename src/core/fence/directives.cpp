#include "core/fence/directives.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/fence/keep_comments.h"
#include "core/outline/documents/format.h"
#include "core/outline/outline.h"
#include "core/outline/survey.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

constexpr std::array kEveryDirective = {Directive::Modify, Directive::Delete, Directive::Add, Directive::Keep,
                                        Directive::Rewrite};

struct CommentForm {
  std::string_view open;
  std::string_view close;
};
constexpr std::array<CommentForm, 13> kCommentForms = {{{"<!--", "-->"},
                                                        {"{/*", "*/}"},
                                                        {"/*", "*/"},
                                                        {"(*", "*)"},
                                                        {"{#", "#}"},
                                                        {"{-", "-}"},
                                                        {"//", ""},
                                                        {"#", ""},
                                                        {"--", ""},
                                                        {";", ""},
                                                        {"%", ""},
                                                        {".. ", ""},
                                                        {"\"", ""}}};

/// In Markdown "# KEEP AS-IS" is a heading, and in Python "// KEEP AS-IS" is no comment.
bool is_comment_in(const outline::Language& language, std::string_view line) {
  if (language.line_comment.empty() && language.comment_open.empty()) return true;
  line = trim_start(line);
  if (line.starts_with("{/*")) line.remove_prefix(1);
  return outline::opens_comment(language, line);
}

/// The lines that hold a directive's name, in order.
std::vector<Span> lines_naming_directives(std::string_view text) {
  std::vector<Span> lines;
  for (const Directive directive : kEveryDirective) {
    const std::string_view name = name_of(directive);
    for (auto at = text.find(name); at != std::string_view::npos; at = text.find(name, lines.back().end)) {
      lines.push_back(line_around(text, at));
    }
  }
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

/// The lines of `text` that are real directive comments.
std::vector<Span> directive_lines(std::string_view name, std::string_view text) {
  std::vector<Span> lines = lines_naming_directives(text);
  std::erase_if(lines, [&](Span line) { return !read_directive_comment(line.in(text)); });
  if (lines.empty()) return lines;
  const outline::Language& language = outline::language_of(name, text);
  const outline::Literals literals(language, text);
  const auto embedded =
      language.traits.is_markup ? outline::survey_of(language, text).embedded : std::vector<outline::Embedded>();
  const auto blocks = language.is_prose() ? outline::Outline(language, text) : outline::Outline();
  std::erase_if(lines, [&](Span line) {
    const std::size_t at = line.begin + indent_of(line.in(text)).size();
    const bool is_comment =
        is_comment_in(outline::language_at(language, embedded, at), line.in(text)) || is_among_code(blocks, line.begin);
    return !is_comment || literals.contain(at);
  });
  return lines;
}

/// The end of the statement at `at`, where the outline has no block for it: its line, those indented deeper, and
/// closing brackets at its own depth. `at` itself, if the line there only closes what is around it.
std::size_t indented_run_after(std::string_view text, std::size_t at) {
  const auto closes = [](std::string_view line) {
    return trim_start(line).find_first_of(")]}") == 0 || trim_start(line).starts_with("</");
  };
  const Span first = line_around(text, at);
  if (is_blank(first.in(text)) || closes(first.in(text))) return at;
  const std::size_t depth = indent_of(first.in(text)).size();
  std::size_t end = first.end;
  for (Span line = line_around(text, end); line.begin >= end && !line.empty(); line = line_around(text, line.end)) {
    const std::string_view words = line.in(text);
    if (!is_blank(words)) {
      if (indent_of(words).size() < depth || (indent_of(words).size() == depth && !closes(words))) break;
      end = line.end;
    }
    if (line.end == text.size()) break;
  }
  return end;
}

/// Works out what each directive comment of a file covers.
struct MarkedText {
  const outline::OutlinedText& file;
  std::vector<Span> comments;
  const outline::Outline& blocks = file.outline();
  LineIndex lines{file.text()};

  /// The largest block that opens on the comment's line, or else the smallest around it.
  [[nodiscard]] Mark lock_beside(Span comment, std::string reason) const {
    const outline::Block* block = blocks.innermost_around(line_around(file.text(), comment.begin));
    const auto shares_head = [&](const outline::Block* parent) {
      return parent != nullptr && parent->kind != outline::BlockKind::List && parent->head.overlaps(comment);
    };
    while (block != nullptr && shares_head(blocks.parent_of(*block))) block = blocks.parent_of(*block);
    if (block == nullptr)
      return {Directive::Keep, MarkSource::Typed, std::string(file.name()), comment, {}, std::move(reason)};
    const Span span{block->span.begin, std::max(block->span.end, comment.end)};
    return {Directive::Keep, MarkSource::Typed, std::string(file.name()), span, block->label(), std::move(reason)};
  }

  [[nodiscard]] Mark mark_at(Span comment, Directive directive, std::string reason) const {
    Mark mark{directive, MarkSource::Typed, std::string(file.name()), comment, {}, std::move(reason), comment};
    const bool deletes = directive == Directive::Delete;
    const outline::Block* block = block_below(comment, deletes);
    const outline::Block* around = block_around(comment);
    const auto cover_lines_up_to = [&](std::size_t end) {
      mark.span.end = end;
      mark.target = shortened(trim(line_around(file.text(), comment.end).in(file.text())), 60);
    };
    if (directive == Directive::Add) {
      mark.target = around != nullptr ? around->label() : "";
    } else if (const std::size_t end = end_of_remarks(comment); deletes && end > comment.end) {
      cover_lines_up_to(end);
    } else if (around != nullptr && around->kind != outline::BlockKind::Section &&
               (block == nullptr || !around->span.contains(block->span))) {
      // Inside a function's body, the next block is not the one that the comment speaks of.
      cover_lines_up_to(std::min(indented_run_after(file.text(), comment.end), around->span.end));
    } else if (block != nullptr) {
      // A deletion spares the comments above its directive, which may be a licence, but not a decorator.
      const bool spares_above = deletes && block->own_begin >= comment.begin;
      mark.span = {spares_above ? comment.begin : std::min(comment.begin, block->span.begin),
                   directive == Directive::Keep ? end_of_passage(*block) : block->span.end};
      mark.target = block->label();
    }
    return mark;
  }

  /// To a writer, a paragraph runs on through an equation, and through the literal block that its `::` announces.
  [[nodiscard]] std::size_t end_of_passage(const outline::Block& first) const {
    const outline::DocumentFormat* format = blocks.format();
    if (format == nullptr || !format->has_own_headings() || first.kind != outline::BlockKind::Paragraph)
      return first.span.end;
    const outline::Block* last = &first;
    for (const outline::Block* next : blocks.children_of(blocks.parent_of(first))) {
      if (next->span.begin < last->span.end) continue;
      const bool is_announced = trim_end(last->span.in(file.text())).ends_with("::") &&
                                is_blank(Span{last->span.end, next->span.begin}.in(file.text()));
      const bool stands_apart = next->kind == outline::BlockKind::Section ||
                                next->kind == outline::BlockKind::BackMatter ||
                                next->kind == outline::BlockKind::Comment || next->own_begin > next->span.begin;
      if (stands_apart || (next->span.begin > last->span.end && !is_announced)) break;
      last = next;
    }
    return last->span.end;
  }

  /// A list and its first item start on the same line. A deletion takes the lesser.
  [[nodiscard]] const outline::Block* block_below(Span comment, bool deletes) const {
    const outline::Block* block = blocks.starting_from(lines.lines_of(comment).last + 1);
    if (!deletes || block == nullptr || block->kind != outline::BlockKind::List) return block;
    const auto items = blocks.children_of(block);
    return items.empty() ? block : items.front();
  }

  [[nodiscard]] const outline::Block* block_around(Span comment) const {
    const outline::Block* around = blocks.innermost_around(comment);
    while (around != nullptr && (around->kind == outline::BlockKind::Comment || around->head.begin >= comment.begin)) {
      around = blocks.parent_of(*around);
    }
    return around;
  }

  /// Comments that stand apart, such as code that is commented out, are a block too. 0 if the directive heads none.
  [[nodiscard]] std::size_t end_of_remarks(Span comment) const {
    const outline::Block* remarks = blocks.innermost_around(comment);
    if (remarks == nullptr || remarks->kind != outline::BlockKind::Comment) return 0;
    const auto next = std::ranges::upper_bound(comments, comment);
    return next == comments.end() || next->begin >= remarks->span.end ? remarks->span.end : 0;
  }
};

}  // namespace

std::optional<DirectiveComment> read_directive_comment(std::string_view line) {
  line = trim(line);
  const auto* form =
      std::ranges::find_if(kCommentForms, [&](const CommentForm& f) { return line.starts_with(f.open); });
  if (form == kCommentForms.end()) return std::nullopt;
  line.remove_prefix(form->open.size());
  if (!line.ends_with(form->close) || (form->open == "\"" && !line.starts_with(' '))) return std::nullopt;
  line.remove_suffix(form->close.size());
  while (line.starts_with(form->open.back())) line.remove_prefix(1);
  line = trim(line);
  for (const Directive directive : kEveryDirective) {
    if (!line.starts_with(name_of(directive))) continue;
    std::string_view reason = trim_start(line.substr(name_of(directive).size()));
    const bool set_off = reason.starts_with(':') || reason.starts_with("- ");
    // "DELETE THIS WHEN THE BUG IS FIXED" is a note to people. A lock does no harm, so it is read more freely.
    if (!set_off && !reason.empty() && directive != Directive::Keep) return std::nullopt;
    return DirectiveComment{directive, std::string(trim(reason.substr(set_off ? 1 : 0)))};
  }
  return std::nullopt;
}

std::vector<Mark> typed_locks(const outline::OutlinedText& file) {
  std::vector<KeepComment> comments = keep_comments(file);
  if (comments.empty()) return {};
  const MarkedText marked{file};
  std::vector<Mark> marks;
  marks.reserve(comments.size());
  for (auto& [lines, shares_line, reason] : comments) {
    marks.push_back(shares_line ? marked.lock_beside(lines, std::move(reason))
                                : marked.mark_at(lines, Directive::Keep, std::move(reason)));
  }
  return marks;
}

std::vector<Mark> typed_marks(const Snapshot& file) {
  const outline::OutlinedText outlined(file.name, file.text);
  std::vector<Mark> marks = typed_locks(outlined);
  std::vector<Span> comments = directive_lines(file.name, file.text);
  if (comments.empty()) return marks;
  const MarkedText marked{outlined, std::move(comments)};
  for (const Span comment : marked.comments) {
    auto [directive, reason] = *read_directive_comment(comment.in(file.text));
    if (directive != Directive::Keep) marks.push_back(marked.mark_at(comment, directive, std::move(reason)));
  }
  std::ranges::stable_sort(marks, {}, [](const Mark& mark) { return mark.comment.empty() ? mark.span : mark.comment; });
  return marks;
}

ChangeSet without_new_directives(const Snapshot& file, const ChangeSet& change) {
  const auto& splices = change.splices();
  if (std::ranges::all_of(splices, [](const Splice& splice) { return lines_naming_directives(splice.text).empty(); })) {
    return change;
  }
  const std::string after = change.apply(file.text);
  ChangeSet removal;
  for (const Span line : directive_lines(file.name, after)) {
    std::size_t index = 0;
    while (index < splices.size() && !change.span_after(index).contains(line)) ++index;
    if (index == splices.size()) continue;
    // A lock that is only moved or indented stays.
    const std::string_view comment = trim(line.in(after));
    const auto removes_it = [&](const Splice& splice) { return splice.span.in(file.text).contains(comment); };
    if (read_directive_comment(comment)->directive == Directive::Keep && std::ranges::any_of(splices, removes_it)) {
      continue;
    }
    removal.append({line, {}});
  }
  return change.compose(removal);
}

}  // namespace stet::fence
