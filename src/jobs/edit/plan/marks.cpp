#include "jobs/edit/plan/marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/text/lines.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

using fence::Directive;
using fence::Mark;

constexpr int kMarksOfASureAnswer = 3;
constexpr std::size_t kLeastReasonBytes = 10;
constexpr std::size_t kTargetBytes = 80;
constexpr std::size_t kStatementBytes = 600;

struct Place {
  Span span;
  int strength = 0;  ///< Decides among files.
};

/// The largest block that opens on the line at `offset`, or else the smallest around it.
Span block_at(const Source& source, std::size_t offset) {
  const Span line = line_around(source.text, offset);
  const auto* below = source.outline().starting_from(LineIndex(source.text).line_of(offset));
  if (below != nullptr && below->span.begin <= line.begin) {
    const auto* item = source.outline().innermost_around(line);
    const bool in_list = below->kind == outline::BlockKind::List && item != nullptr;
    return in_list ? item->span : below->span;
  }
  const auto* around = source.outline().innermost_around({offset, offset});
  return around != nullptr ? around->span : line;
}

Span blocks_over(const Source& source, Span quoted) {
  const Span first = block_at(source, quoted.begin);
  return first.contains(quoted) ? first : Span{first.begin, block_at(source, quoted.end - 1).end};
}

std::vector<Span> lines_equal_to(std::string_view text, std::string_view wanted) {
  std::vector<Span> lines;
  for (const auto line : split_lines(text)) {
    if (trim(line) == wanted) lines.push_back(span_of(trim(line), text));
  }
  return lines;
}

std::optional<Place> find_place(const Source& source, const Annotation& annotation) {
  const std::string_view quote = trim(annotation.anchor.quote);
  const auto same_lines = lines_equal_to(source.text, quote);
  if (same_lines.size() == 1) return Place{blocks_over(source, same_lines.front()), 3};
  if (const auto named = outline::find_block(source.outline(), source.text, quote); named && !annotation.as_comment) {
    return Place{named->span, 2};
  }
  auto anchor = annotation.anchor;
  if (annotation.line != 0) anchor.near = LineIndex(source.text).start_of(annotation.line);
  const auto location = anchor::locate(source.text, anchor);
  if (location.found()) return Place{blocks_over(source, location.span), location.writable() ? 2 : 1};
  // Twins within one function or paragraph all mean that block. One that only groups others is too wide a guess.
  if (location.status == anchor::Status::Ambiguous && location.candidates.size() > 1) {
    using enum outline::BlockKind;
    const auto* block = source.outline().innermost_around(
        {location.candidates.front().span.begin, location.candidates.back().span.end});
    if (block != nullptr && block->kind != Section && block->kind != Class && block->kind != Module) {
      return Place{block->span, 1};
    }
  }
  return std::nullopt;
}

std::string_view last_line_of(std::string_view lines) {
  lines = trim(lines);
  return trim(lines.substr(lines.find_last_of('\n') + 1));
}

/// An annotator may have changed the marked line in its copy: it is still the one below the line above it.
std::optional<Place> place_below_prefix(const Source& source, const Annotation& annotation) {
  const auto above = lines_equal_to(source.text, last_line_of(annotation.anchor.prefix));
  if (is_blank(annotation.anchor.prefix) || above.size() != 1) return std::nullopt;
  const Span gap =
      with_blank_lines(source.text, {above.front().begin, line_around(source.text, above.front().begin).end});
  if (annotation.directive == Directive::Add) return Place{{gap.end, gap.end}, 1};
  const Span line = line_around(source.text, gap.end);
  const std::string_view original = trim(line.in(source.text));
  if (original.empty() || !trim(annotation.anchor.quote).starts_with(original)) return std::nullopt;
  return Place{block_at(source, gap.end), 1};
}

/// What a number stands for. The title's is only the text that opens the document, lest one digit open all of it.
Span numbered_block(const Source& source, std::size_t offset, Directive directive) {
  if (const auto* function = short_function_around(source, line_around(source.text, offset))) return function->span;
  Span span = block_at(source, offset);
  const auto& blocks = source.outline().blocks();
  auto sections =
      blocks | std::views::filter([](const auto& block) { return block.kind == outline::BlockKind::Section; });
  const bool is_title = directive != Directive::Add && std::ranges::distance(sections) > 1 &&
                        sections.front().span == span &&
                        std::ranges::all_of(sections, [&](const auto& section) { return span.contains(section.span); });
  if (is_title) span.end = std::next(sections.begin())->span.begin;
  return span;
}

std::optional<Place> place_by_number(const Source& source, const Annotation& annotation) {
  const LineIndex index(source.text);
  if (annotation.line > std::max<std::size_t>(index.count(), 1)) return std::nullopt;
  const std::size_t last = std::max(annotation.line, std::min(annotation.last_line, index.count()));
  const Span first = numbered_block(source, index.start_of(annotation.line), annotation.directive);
  return Place{
      {first.begin, std::max(first.end, numbered_block(source, index.start_of(last), annotation.directive).end)}};
}

/// A small model copies words better than it picks a number. So words that the numbered block lacks, and that fit just
/// one other place, move the mark there.
std::optional<Place> place_by_number_and_words(const Source& source, const Annotation& annotation) {
  const auto place = place_by_number(source, annotation);
  if (annotation.words.empty() || (place && place->span.in(source.text).contains(annotation.words))) return place;
  const auto quoted = anchor::locate(source.text, {.quote = annotation.words});
  if (!quoted.writable() || (place && place->span.overlaps(quoted.span))) return place;
  return Place{numbered_block(source, quoted.span.begin, annotation.directive)};
}

std::optional<Place> place_in(const Source& source, const Annotation& annotation) {
  if (annotation.is_whole_file || (source.text.empty() && annotation.file == source.name)) return Place{source.all()};
  if (!is_blank(annotation.anchor.quote)) {
    const auto place = find_place(source, annotation);
    return place ? place : place_below_prefix(source, annotation);
  }
  if (annotation.line != 0) {
    auto place = place_by_number_and_words(source, annotation);
    // The gap below a block goes with it, even if the next block changes too.
    if (place && annotation.directive == Directive::Delete)
      place->span.end = with_blank_lines(source.text, place->span).end;
    return place;
  }
  if (annotation.directive == Directive::Rewrite) return Place{source.all()};
  if (annotation.directive != Directive::Add) return std::nullopt;
  return place_below_prefix(source, annotation).value_or(Place{{source.text.size(), source.text.size()}});
}

std::string target_of(const Source& source, Span span) {
  if (source.text.empty()) return "a new file";
  if (span.empty()) return span.begin == source.text.size() ? "the end" : "between blocks";
  const auto* block = source.outline().innermost_around(span);
  const bool named = block != nullptr && block->span == span && !block->name.empty();
  return shortened(named ? block->name : trim(line_around(source.text, span.begin).in(source.text)), kTargetBytes);
}

/// Either may have folders that the other lacks.
bool is_hinted(const Source& source, std::string_view hint) {
  const std::string name = fmt::format("/{}", source.name);
  const std::string hinted = fmt::format("/{}", hint);
  return name.ends_with(hinted) || hinted.ends_with(name);
}

bool same_place(const Mark& a, const Mark& b) {
  return a.file == b.file && (a.span.overlaps(b.span) || (!alters(a) && a.span.touches(b.span)));
}

bool in_conflict(const Mark& a, const Mark& b) {
  return a.file == b.file && a.span == b.span && a.directive != b.directive && a.directive != Directive::Add &&
         b.directive != Directive::Add;
}

/// They open the same place to the same kind of change. Whether to modify or to delete is left to the generator.
bool agree(const Mark& a, const Mark& b) { return opens(a) == opens(b) && alters(a) == alters(b) && same_place(a, b); }

}  // namespace

std::optional<Mark> place_annotation(const Annotation& annotation, const Sources& sources) {
  const bool is_exact = std::ranges::count(sources, annotation.file, &Source::name) > 0;
  const auto is_meant = [&](const Source& source) {
    return is_exact ? source.name == annotation.file : is_hinted(source, annotation.file);
  };
  // A quote can tell the file itself. A number fits any file.
  const bool hinted =
      std::ranges::any_of(sources, is_meant) || (!annotation.file.empty() && is_blank(annotation.anchor.quote));
  std::optional<Mark> best;
  int best_strength = -1;
  for (const auto& source : sources) {
    const auto place = !hinted || is_meant(source) ? place_in(source, annotation) : std::nullopt;
    if (!place || place->strength < best_strength) continue;
    if (place->strength == best_strength) {
      best.reset();
      continue;
    }
    best_strength = place->strength;
    const bool adds = annotation.directive == Directive::Add;
    best = Mark{.directive = annotation.directive,
                .source = fence::MarkSource::Model,
                .file = std::string(source.name),
                .span = adds ? with_blank_lines(source.text, place->span) : place->span,
                .target = annotation.is_whole_file && !source.text.empty() ? std::string(kWholeFile)
                                                                           : target_of(source, place->span),
                .reason = annotation.reason};
  }
  return best;
}

Result<std::vector<Mark>> place_choice(const MarkChoice& choice, const Sources& sources) {
  std::vector<Mark> marks;
  Error missing{ErrorKind::Usage, fmt::format("{} is not among the files being edited", choice.file)};
  for (const auto& source : sources) {
    const std::string lead = std::string(source.name) + ":";
    const bool names_file = choice.block.starts_with(lead);
    if (!choice.file.empty() && choice.file != source.name) continue;
    const auto block =
        outline::find_block(source.outline(), source.text, choice.block.substr(names_file ? lead.size() : 0));
    if (block) {
      marks.push_back({.directive = choice.directive,
                       .file = std::string(source.name),
                       .span = block->span,
                       .target = target_of(source, block->span),
                       .reason = choice.reason});
    } else if (missing.hint.empty() || names_file) {
      missing = block.error();
    }
  }
  if (marks.empty()) return std::unexpected(missing);
  return marks;
}

Mark mark_of_line(const Source& source, std::size_t line) {
  Span span = LineIndex(source.text).span_of({line, line});
  // A longer name may need its statement wrapped anew.
  const auto* block = source.outline().innermost_around(span);
  if (block != nullptr && block->span.size() <= kStatementBytes) span = block->span;
  return {Directive::Modify, fence::MarkSource::Model, std::string(source.name), span, target_of(source, span)};
}

int cost_of_many(const std::vector<Mark>& marks) {
  return std::max(0, static_cast<int>(std::ranges::count_if(marks, opens)) - kMarksOfASureAnswer);
}

int confidence_in(const Opinion& opinion) {
  const auto& marks = opinion.marks;
  if (std::ranges::none_of(marks, opens)) return 0;
  const auto is_vague = [](const Mark& mark) { return opens(mark) && mark.reason.size() < kLeastReasonBytes; };
  const auto is_contested = [&](const Mark& mark) {
    return std::ranges::any_of(marks, [&](const Mark& other) { return in_conflict(mark, other); });
  };
  int tenths = kFullTrust;
  tenths -= static_cast<int>(std::ranges::count_if(marks, is_vague));
  tenths -= 2 * static_cast<int>(opinion.unresolved);
  if (std::ranges::any_of(marks, is_contested)) tenths -= 3;
  return std::max(tenths, 0);
}

Vote vote_on(const std::vector<Opinion>& opinions) {
  if (opinions.size() == 1) return {opinions.front().marks, confidence_in(opinions.front())};
  Opinion agreed;
  std::vector<Mark> voted_down;
  const auto among = [](const std::vector<Mark>& marks, const Mark& mark) {
    return std::ranges::any_of(marks, [&](const Mark& other) { return agree(mark, other); });
  };
  bool unanimous = true;
  for (const auto& opinion : opinions) {
    for (const auto& mark : opinion.marks) {
      const auto votes = std::ranges::count_if(opinions, [&](const auto& other) { return among(other.marks, mark); });
      unanimous = unanimous && votes == std::ssize(opinions);
      auto& side = 2 * votes > std::ssize(opinions) ? agreed.marks : voted_down;
      if (!among(side, mark)) side.push_back(mark);
    }
  }
  const int confidence = confidence_in(agreed);
  const int agreement = unanimous ? 1 : -static_cast<int>(voted_down.size());
  return {std::move(agreed.marks), confidence == 0 ? 0 : std::max(confidence + agreement, 0)};
}

}  // namespace stet::edit
