#include "core/fence/fence.h"

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/fence/line_pairing.h"
#include "core/outline/language.h"
#include "core/text/diff.h"
#include "core/text/hunks.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

bool any_contains(std::span<const Span> spans, Span span) {
  return std::ranges::any_of(spans, [&](Span other) { return other.contains(span); });
}

std::vector<Span> with_touching_joined(std::vector<Span> spans) {
  std::ranges::sort(spans);
  std::vector<Span> joined;
  for (const Span span : spans) {
    if (joined.empty() || joined.back().end < span.begin) joined.push_back(span);
    joined.back().end = std::max(joined.back().end, span.end);
  }
  return joined;
}

/// The same insertion or deletion one line up or down, if the lines there repeat its own so that the result is the
/// same.
std::optional<Splice> slid(std::string_view text, const Splice& splice, Side side, Span room) {
  const std::string_view moved = splice.span.empty() ? std::string_view(splice.text) : splice.span.in(text);
  if (side == Side::After) {
    const std::string_view line = line_around(moved, 0).in(moved);
    if (splice.span.end + line.size() > room.end || !text.substr(splice.span.end).starts_with(line)) {
      return std::nullopt;
    }
    return Splice{{splice.span.begin + line.size(), splice.span.end + line.size()},
                  splice.span.empty() ? std::string(moved.substr(line.size())).append(line) : ""};
  }
  const std::string_view line = line_around(moved, moved.size() - 1).in(moved);
  if (splice.span.begin <= room.begin || line_around(text, splice.span.begin - 1).in(text) != line) return std::nullopt;
  return Splice{{splice.span.begin - line.size(), splice.span.end - line.size()},
                splice.span.empty() ? std::string(line).append(moved.substr(0, moved.size() - line.size())) : ""};
}

}  // namespace

/// Judges over a text that ends in a line break, so that adding after the last line does not count as changing it.
struct Fence::Judging {
  const Fence& fence;
  std::string_view text;
  std::span<const Span> cuts;
  std::vector<JudgedSplice> judged;

  /// `span` as the marks know it: without the line break that was added at the end.
  [[nodiscard]] Span in_base(Span span) const {
    return {std::min(span.begin, fence.file_.text.size()), std::min(span.end, fence.file_.text.size())};
  }

  [[nodiscard]] bool only_adds_imports(const Splice& splice) const {
    const outline::Language& language = fence.outlined_.language();
    const auto all_imports = [&](std::string_view lines) {
      return std::ranges::all_of(split_lines(lines), [&](std::string_view line) {
        return is_blank(line) || outline::is_import_line(language, line);
      });
    };
    const std::string_view removed = splice.span.in(text);
    return !is_blank(splice.text) && all_imports(splice.text) && all_imports(removed) &&
           std::ranges::all_of(diff_words(removed, splice.text).splices(),
                               [](const Splice& word) { return word.span.empty(); });
  }

  /// A block that is deleted whole takes the blank lines that set it off.
  [[nodiscard]] bool deletes_open_blocks(const Layer& layer, const Splice& splice) const {
    if (!splice.text.empty()) return false;
    const Span removed = in_base(splice.span);
    std::size_t at = removed.begin;
    for (const Span open : layer.open) {
      if (!removed.contains(open)) continue;
      if (!is_blank(Span{at, open.begin}.in(text))) return false;
      at = open.end;
    }
    return at > removed.begin && is_blank(Span{at, removed.end}.in(text));
  }

  [[nodiscard]] bool opens(const Layer& layer, const Splice& splice) const {
    return !layer.active || any_contains(layer.open, in_base(splice.span)) ||
           (splice.span.empty() && any_contains(layer.insertable, in_base(splice.span))) ||
           deletes_open_blocks(layer, splice) || (layer.allows_imports && only_adds_imports(splice));
  }

  [[nodiscard]] Verdict verdict_on(const Splice& splice) const {
    const Span span = in_base(splice.span);
    if (std::ranges::any_of(fence.kept_, [&](Span kept) { return kept.overlaps(span); })) return Verdict::Kept;
    return opens(fence.outer_, splice) && opens(fence.inner_, splice) ? Verdict::Allowed : Verdict::Outside;
  }

  [[nodiscard]] bool crosses_a_cut(Span span) const {
    span = in_base(span);
    return std::ranges::any_of(cuts, [&](Span cut) { return cut.overlaps(span) && !cut.contains(span); });
  }

  /// Where lines repeat, a diff could have put an insertion or a deletion in several places. Any that is allowed
  /// counts.
  [[nodiscard]] std::optional<Splice> allowed_equivalent(const Splice& splice, Span room) const {
    constexpr int kFurthestLines = 100;
    if (!splice.span.empty() && !splice.text.empty()) return std::nullopt;
    for (const Side side : {Side::Before, Side::After}) {
      std::optional<Splice> moved = splice;
      for (int lines = 0; lines < kFurthestLines && (moved = slid(text, *moved, side, room)); ++lines) {
        if (verdict_on(*moved) == Verdict::Allowed && !crosses_a_cut(moved->span)) return moved;
      }
    }
    return std::nullopt;
  }

  /// A list's last member gains a comma when another is added after it, and loses it when that one goes.
  [[nodiscard]] std::optional<Splice> allowed_with_separator(Splice splice, Span room) const {
    if (splice.span.empty() || splice.text.empty()) {
      // The diff has matched the closing line of the one member with that of the other.
      const Span below = line_around(text, splice.span.end);
      if (below.begin != splice.span.end || below.end > room.end) return std::nullopt;
      splice = {{splice.span.begin, below.end}, splice.text + std::string(below.in(text))};
    }
    const Span line = line_around(text, splice.span.begin);
    const std::string_view changed = line_around(splice.text, 0).in(splice.text);
    const Splice rest{{line.end, splice.span.end}, splice.text.substr(changed.size())};
    if (without_separator(line.in(text)) != without_separator(changed) || rest.span.empty() == rest.text.empty() ||
        verdict_on(rest) != Verdict::Allowed) {
      return std::nullopt;
    }
    const outline::Block* member = fence.outlined_.outline().innermost_around(in_base(line));
    if (member == nullptr || !member->is_listed || member->span.end != line.end) return std::nullopt;
    return splice;
  }

  void add(const Splice& splice, std::size_t next_begin) {
    if (verdict_on(splice) == Verdict::Allowed && !crosses_a_cut(splice.span)) return judged.push_back({splice});
    const Span room{judged.empty() ? 0 : judged.back().splice.span.end, next_begin};
    if (auto moved = allowed_equivalent(splice, room)) return judged.push_back({std::move(*moved)});
    if (auto separated = allowed_with_separator(splice, room)) return judged.push_back({std::move(*separated)});
    const std::size_t first = judged.size();
    for (Splice& piece : line_by_line(text, splice)) {
      const Verdict verdict = verdict_on(piece);
      if (judged.size() > first && judged.back().verdict == verdict &&
          !crosses_a_cut({judged.back().splice.span.begin, piece.span.end})) {
        judged.back().splice.span.end = piece.span.end;
        judged.back().splice.text += piece.text;
      } else {
        judged.push_back({std::move(piece), verdict});
      }
    }
  }

  /// Takes the added line break out again, so that the file still ends without one whichever splices are chosen.
  void drop_final(std::string_view ending) {
    const std::size_t size = text.size() - ending.size();
    for (std::size_t i = 0; i < judged.size(); ++i) {
      auto& [span, added] = judged[i].splice;
      if (span.end <= size) continue;
      const bool inserts = span.empty();
      span = in_base(span);
      if (!added.empty()) {
        added = std::string(inserts ? ending : "").append(without_ending(added));
      } else if (const auto before = ending_of(text.substr(0, span.begin));
                 i == 0 || judged[i - 1].splice.span.end + before.size() <= span.begin) {
        span.begin -= before.size();
      }
    }
  }
};

Fence::Fence(const Snapshot& file, std::span<const Mark> marks)
    : file_(file), outlined_(file.name, file.text), inner_{.allows_imports = true} {
  for (const Mark& mark : marks) {
    Layer& layer = mark.source == MarkSource::Model ? inner_ : outer_;
    layer.active |= mark.directive != Directive::Keep;
    if (mark.file != file.name) continue;
    (mark.directive == Directive::Keep  ? kept_
     : mark.directive == Directive::Add ? layer.insertable
                                        : layer.open)
        .push_back(mark.span);
    if (mark.directive != Directive::Keep && !mark.comment.empty()) layer.open.push_back(mark.comment);
  }
  outer_.open = with_touching_joined(std::move(outer_.open));
  inner_.open = with_touching_joined(std::move(inner_.open));
}

std::vector<JudgedSplice> Fence::judge(const ChangeSet& lines, std::span<const Span> cuts) const {
  const std::string_view base = file_.text;
  const auto judge_over = [&](std::string_view text, const ChangeSet& change) {
    Judging judging{*this, text, cuts, {}};
    const auto& splices = change.splices();
    for (std::size_t i = 0; i < splices.size(); ++i) {
      judging.add(splices[i], i + 1 < splices.size() ? splices[i + 1].span.begin : text.size());
    }
    return judging;
  };
  const bool fenced = is_drawn() || !kept_.empty();
  if (!fenced || base.empty() || !ending_of(base).empty() || lines.empty()) return judge_over(base, lines).judged;
  const std::string_view ending = ending_near(base, base.size());
  const std::string padded = std::string(base).append(ending);
  std::vector<Splice> splices = lines.splices();
  if (Splice& last = splices.back(); last.span.end == base.size()) {
    const std::string_view new_end = last.text.empty() ? base.substr(0, last.span.begin) : last.text;
    if (new_end.empty() || !ending_of(new_end).empty()) return judge_over(base, lines).judged;
    last.span.end = padded.size();
    last.text += ending;
  }
  Judging judging = judge_over(padded, as_whole_lines(padded, *ChangeSet::from(std::move(splices))));
  judging.drop_final(ending);
  return std::move(judging.judged);
}

bool Fence::closes(const outline::Block& block) const {
  const Span own = block.own_span();
  // Text that may be added right after a block may be meant to continue it.
  const auto may_add_to_it = [&](Span place) {
    return place.end > own.begin && (place.begin <= own.end || is_blank(Span{own.end, place.begin}.in(file_.text)));
  };
  return std::ranges::any_of(std::array{&outer_, &inner_}, [&](const Layer* layer) {
    return layer->active && !(layer->allows_imports && block.kind == outline::BlockKind::Import) &&
           std::ranges::none_of(layer->open, [&](Span open) { return open.overlaps(own); }) &&
           std::ranges::none_of(layer->insertable, may_add_to_it);
  });
}

std::string_view without_separator(std::string_view text) {
  text = without_ending(text);
  return text.substr(0, text.size() - (text.ends_with(',') ? 1 : 0));
}

Verdict Fence::judge_whole_file() const {
  if (!kept_.empty()) return Verdict::Kept;
  const auto opens_all = [&](const Layer& layer) {
    return !layer.active || any_contains(layer.open, {0, file_.text.size()}) ||
           (!file_.exists && !layer.insertable.empty());
  };
  return opens_all(outer_) && opens_all(inner_) ? Verdict::Allowed : Verdict::Outside;
}

}  // namespace stet::fence
