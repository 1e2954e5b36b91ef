#include "core/patch/placing/splicing.h"

#include <algorithm>
#include <unordered_map>

#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/patch/elision.h"
#include "core/patch/placing/drift.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/placing/misses.h"
#include "core/patch/placing/new_side.h"
#include "core/patch/placing/spelling.h"

namespace stet::patch {
namespace {

/// Two heads that share so much are versions of one definition.
constexpr double kLeastLikenessOfHeads = 0.7;

/// A run of removed and added lines, between context lines.
struct LineChange {
  std::vector<QuotedLine> removed;  ///< Less the blank ones that the file lacks.
  std::vector<std::string_view> added;
  std::optional<QuotedLine> above;  ///< The nearest quoted lines that the file has.
  std::optional<QuotedLine> below;
};

std::string with_plain_quotes(std::string_view line) {
  return replace_all(replace_all(replace_all(replace_all(line, "“", "\""), "”", "\""), "‘", "'"), "’", "'");
}

class HunkSplicer {
 public:
  HunkSplicer(Draft& draft, const HunkEdit& hunk, const anchor::LineFit& fit)
      : draft_(draft), text_(draft.text()), fit_(fit) {
    std::size_t next = 0;
    bool in_change = false;
    std::optional<QuotedLine> last;
    for (const EditLine& line : hunk.lines) {
      if (!line.is_context() && !in_change) changes_.push_back({.above = last});
      if (line.is_added()) {
        changes_.back().added.push_back(line.text);
        added_.push_back(line.text);
      } else if (const QuotedLine quoted{line.text, fit.lines[next++].in(text_)}; !quoted.real.empty()) {
        if (line.is_removed()) changes_.back().removed.push_back(quoted);
        if (const auto real = trim_start(without_ending(quoted.real));
            line.is_removed() && real != trim_start(line.text) && !real.empty()) {
          misquoted_.emplace(line.text, real);
        }
        if (line.is_context() && !changes_.empty() && !changes_.back().below) changes_.back().below = quoted;
        if (!is_blank(quoted.quoted)) quoted_.push_back(quoted);
        last = quoted;
      } else if (line.is_context()) {
        // A blank line that the file lacks, amid added ones, is one of them.
        const bool adds_more = &line != &hunk.lines.back() && (&line + 1)->is_added();
        if (in_change && adds_more && !changes_.back().added.empty()) changes_.back().added.emplace_back();
        continue;
      }
      in_change = !line.is_context();
    }
  }

  Placed splice() {
    const bool has_cells = draft_.language().traits.is_tabular;
    const auto shifts = [&](const QuotedLine& row) { return shifts_cells(row, draft_.language()); };
    if (std::ranges::any_of(quoted_, shifts)) return other_columns();
    read_habits();
    ChangeSet all;
    for (const LineChange& change : changes_) {
      auto lines = mended(change);
      if (!lines) {
        return refused_at(draft_, fit_.span, RefusalCode::Indentation,
                          "the old text fits, but its indentation is so far off that the new lines' cannot be told",
                          "Indent the old and the new lines as the file does.");
      }
      for (std::size_t index = 0; has_cells && index < lines->size(); ++index) {
        auto row = with_lost_tabs((*lines)[index], quoted_);
        if (!row) return other_columns();
        (*lines)[index] = std::move(*row);
      }
      if (skips_blank_lines(change) && lines->size() == change.removed.size()) {
        for (std::size_t index = 0; index < lines->size(); ++index) {
          all.append(splice_at(span_of(change.removed[index].real, text_), std::span(*lines).subspan(index, 1)));
        }
      } else {
        all.append(splice_at(STET_TRY(span_for(change)), *lines));
      }
    }
    return all;
  }

 private:
  [[nodiscard]] Placed other_columns() const {
    return refused_at(draft_, fit_.span, RefusalCode::NoMatch, "the old text fits only with its cells in other columns",
                      "Quote the rows with each of their tabs, and write the new rows so too.");
  }

  void read_habits() {
    if (std::ranges::all_of(added_, is_blank)) return;
    drift_ = infer_drift(quoted_, added_, text_, fit_.span.begin);
    if (drift_ && draft_.language().is_prose() &&
        std::ranges::all_of(quoted_, [](const QuotedLine& line) { return Drift{}.explains(line); })) {
      drift_ = Drift{};
    }
    const auto is_padded = [](std::string_view line) { return is_blank(line) || is_space(line.back()); };
    pads_lines_ = quoted_.size() > 1 && std::ranges::all_of(added_, is_padded) &&
                  std::ranges::all_of(quoted_, [&](const QuotedLine& line) {
                    return is_padded(line.quoted) && !is_padded(without_ending(line.real));
                  });
    const auto is_curly = [](std::string_view line) {
      return line.contains("\xE2\x80") && with_plain_quotes(line) != line;
    };
    const auto has_plain = [](std::string_view line) { return line.find_first_of("'\"") != std::string_view::npos; };
    curls_quotes_ = std::ranges::any_of(quoted_, [&](const QuotedLine& line) { return is_curly(line.quoted); }) &&
                    std::ranges::none_of(quoted_, [&](const QuotedLine& line) { return is_curly(line.real); }) &&
                    std::ranges::none_of(added_, has_plain);
  }

  /// With no one drift for the whole hunk, the lines at the change decide, if they agree.
  [[nodiscard]] std::optional<std::string> reindented(const LineChange& change, std::size_t index) const {
    const std::string_view line = change.added[index];
    if (is_blank(line)) return drift_ ? drift_->undone(line) : std::string(line);
    if (drift_) return drift_->undone(line);
    const auto like = [&](const QuotedLine& twin) {
      return std::string(indent_of(twin.real)).append(trim_start(line));
    };
    const auto is_level = [&](const QuotedLine& twin) {
      return !is_blank(twin.quoted) && indent_of(twin.quoted) == indent_of(line);
    };
    // Often just the first line has lost its indent, to a trim.
    const auto rest = infer_drift(std::span(quoted_).subspan(1), added_, text_, fit_.span.begin);
    const bool is_flat =
        std::ranges::all_of(quoted_, [](const QuotedLine& each) { return indent_of(each.quoted).empty(); });
    if (rest && !is_flat && indent_of(quoted_.front().quoted).empty()) {
      return !change.above && index == 0 && is_level(quoted_.front()) ? like(quoted_.front()) : rest->undone(line);
    }
    if (change.added.size() == change.removed.size() && is_level(change.removed[index])) {
      return like(change.removed[index]);
    }
    std::vector<QuotedLine> near = change.removed;
    for (const auto& neighbour : {change.above, change.below}) {
      if (neighbour && change.removed.empty()) near.push_back(*neighbour);
    }
    std::erase_if(near, [](const QuotedLine& each) { return is_blank(each.quoted); });
    const auto true_lines =
        std::ranges::count_if(quoted_, [](const QuotedLine& each) { return Drift{}.explains(each); });
    if (!is_flat && change.removed.empty() && true_lines + 1 == std::ssize(quoted_) && true_lines > 1 &&
        std::ranges::none_of(near, [&](const QuotedLine& each) { return !Drift{}.explains(each) && is_level(each); })) {
      return std::string(line);
    }
    const auto local = near.empty() || is_flat ? std::nullopt : infer_drift(near, change.added, text_, fit_.span.begin);
    return local ? local->undone(line) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::vector<std::string>> mended(const LineChange& change) const {
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < change.added.size(); ++index) {
      auto line = reindented(change, index);
      if (!line) return std::nullopt;
      if (const auto moved = misquoted_.find(change.added[index]); moved != misquoted_.end()) {
        *line = std::string(indent_of(*line)).append(moved->second);
      } else if (!is_blank(*line)) {
        line->resize(line->size() - trim_start(*line).size());
        *line += in_file_spelling(change.removed, change.added, index, draft_.language());
      }
      if (line->starts_with("\xEF\xBB\xBF")) line->erase(0, 3);
      if (pads_lines_) line->resize(trim_end(*line).size());
      lines.push_back(curls_quotes_ ? with_plain_quotes(*line) : std::move(*line));
    }
    return lines;
  }

  static bool skips_blank_lines(const LineChange& change) {
    const auto is_apart = [](const QuotedLine& a, const QuotedLine& b) {
      return a.real.data() + a.real.size() != b.real.data();
    };
    return std::ranges::adjacent_find(change.removed, is_apart) != change.removed.end();
  }

  [[nodiscard]] std::expected<Span, Refusal> span_for(const LineChange& change) const {
    if (!change.removed.empty()) {
      return Span{span_of(change.removed.front().real, text_).begin, span_of(change.removed.back().real, text_).end};
    }
    const std::size_t early = change.above ? span_of(change.above->real, text_).end : fit_.span.begin;
    const std::size_t late = change.below ? span_of(change.below->real, text_).begin : early;
    if (!change.above) return Span{late, late};
    if (early == late || change.added.empty()) return Span{early, early};
    // The file has blank lines here that the reply lacks. New lines go with the side that they belong to.
    if (is_blank(change.added.back()) || is_blank(change.above->quoted)) return Span{late, late};
    if (is_blank(change.added.front()) || is_blank(change.below->quoted)) return Span{early, early};
    const auto pull = [](std::string_view added, std::string_view neighbour) {
      return likeness(added, neighbour) + (indent_of(added) == indent_of(neighbour) ? 1 : 0);
    };
    const double upward =
        pull(change.added.front(), change.above->quoted) - pull(change.added.back(), change.below->quoted);
    if (upward > 0.2) return Span{early, early};
    if (upward < -0.2) return Span{late, late};
    return refused_at(draft_, fit_.span, RefusalCode::Ambiguous,
                      "the new lines could go above or below a blank line that the edit does not quote",
                      "Quote the blank line too.");
  }

  [[nodiscard]] Splice splice_at(Span span, std::span<const std::string> lines) const {
    const std::string_view ending = ending_near(text_, span.empty() && span.begin > 0 ? span.begin - 1 : span.begin);
    Splice splice{span, {}};
    for (const std::string& line : lines) splice.text.append(line).append(ending);
    return splice;
  }

  Draft& draft_;
  std::string_view text_;
  const anchor::LineFit& fit_;
  std::vector<LineChange> changes_;
  std::vector<QuotedLine> quoted_;  ///< Less the blank ones.
  std::vector<std::string_view> added_;
  /// A line that is only moved keeps the file's spelling.
  std::unordered_map<std::string_view, std::string_view> misquoted_;
  std::optional<Drift> drift_;
  bool pads_lines_ = false;
  bool curls_quotes_ = false;
};

/// Whether the added line at `index` stands inside a definition that the hunk brings, so that nothing of the file's can
/// be hidden behind it.
bool is_in_new_scope(const HunkEdit& hunk, std::size_t index) {
  const std::size_t depth = depth_of(hunk.lines[index].text);
  while (index-- > 0) {
    const EditLine& head = hunk.lines[index];
    if (head.is_removed() || is_blank(head.text) || depth_of(head.text) >= depth) continue;
    return head.is_added() && std::ranges::none_of(hunk.lines, [&](const EditLine& old) {
             return old.is_removed() && likeness(old.text, head.text) >= kLeastLikenessOfHeads;
           });
  }
  return false;
}

}  // namespace

std::vector<anchor::WantedLine> wanted_lines(const HunkEdit& hunk, EditLine::Role without) {
  std::vector<anchor::WantedLine> wanted;
  for (const EditLine& line : hunk.lines) {
    if (line.role != without) wanted.push_back({line.text, line.is_context()});
  }
  return wanted;
}

Placed splice_hunk(Draft& draft, const HunkEdit& hunk, const anchor::LineFit& fit) {
  if (const auto elision = added_elision(hunk, draft.language())) return holds_elision(*elision);
  Placed change = HunkSplicer(draft, hunk, fit).splice();
  return hunk.from_tool ? std::move(change) : unless_it_remarks(draft, std::move(change));
}

std::optional<std::string_view> added_elision(const HunkEdit& hunk, const outline::Language& language) {
  const auto count = [&](auto has_role) {
    return std::ranges::count_if(hunk.lines,
                                 [&](const EditLine& line) { return (line.*has_role)() && !is_blank(line.text); });
  };
  const auto removed = count(&EditLine::is_removed);
  const auto added = count(&EditLine::is_added);
  for (const EditLine& line : hunk.lines) {
    if (!line.is_added()) continue;
    const auto inside = inline_elision(line.text);
    const Elision kind = inside ? inside->kind : elision_of(line.text);
    if (kind == Elision::None) continue;
    const auto is_its_source = [&](const EditLine& old) {
      const auto old_inside = inside && old.is_removed() ? inline_elision(old.text) : std::nullopt;
      return old.is_removed() && (trim(old.text) == trim(line.text) || old_inside);
    };
    if (std::ranges::any_of(hunk.lines, is_its_source)) continue;
    // In a document, an example may leave code out.
    const bool is_own_comment = line.text.contains("<!--") || outline::opens_comment(language, trim(line.text));
    const bool in_example = language.is_prose() && !is_own_comment && (inside || comment_text(line.text));
    const bool is_comment = inside || comment_text(line.text);
    const auto index = static_cast<std::size_t>(&line - hunk.lines.data());
    const bool has_next = index + 1 < hunk.lines.size() && hunk.lines[index + 1].is_added();
    const bool is_note = has_next && is_note_on(line.text, hunk.lines[index + 1].text);
    if ((in_example || is_note) && is_in_new_scope(hunk, index)) continue;
    // If these dots stood for the old lines, the edit would do nothing.
    if (in_example && kind == Elision::Bare && !inside && added == 1) continue;
    if (kind == Elision::Worded
            ? !in_example || removed > 0
            : removed > (is_comment && !language.is_prose() ? 0 : 1) && (removed >= added || !language.is_prose())) {
      return line.text;
    }
  }
  return std::nullopt;
}

std::optional<Span> already_around(std::string_view text, Span span, std::string_view wanted) {
  if (wanted.size() <= span.size()) return std::nullopt;
  const std::size_t from = span.end - std::min(span.end, wanted.size());
  const std::size_t found = anchor::find_bytes(text.substr(from, span.begin - from + wanted.size()), wanted);
  if (found == std::string_view::npos) return std::nullopt;
  return Span{from + found, from + found + wanted.size()};
}

}  // namespace stet::patch
