#include "core/patch/sketch/writing.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/whole_file.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

class PieceWriter {
 public:
  PieceWriter(const LineTree& file, const Block& block, std::span<const Step> steps)
      : file_(file), block_(block), steps_(steps), begin_(steps.front().file_row), end_(steps.back().file_end) {}

  /// Slips in a piece are forgiven, unless they are all that it changes.
  [[nodiscard]] ChangeSet write() const {
    const auto first = std::ranges::find_if(steps_, &Step::takes_row);
    if (first == steps_.end()) return ChangeSet({{file_.start_of(begin_), file_.start_of(end_)}, ""});
    const Step& last = *std::ranges::find_if(steps_.rbegin(), steps_.rend(), &Step::takes_row);
    std::string text;
    for (const Step& step : steps_) {
      if (!step.takes_row()) continue;
      const std::string_view blanks =
          step.row == first->row ? "" : block_.tree().blanks_above(step.row).in(block_.tree().text());
      text += step.shift == 0 && !block_.is_rescaled() ? std::string(blanks)
                                                       : std::string(split_lines(blanks).size(), '\n');
      text += line_of(step, &step == &last) + '\n';
    }
    Span span{file_.start_of(begin_), file_.blanks_above(end_).begin};
    const bool starts_new = first->kind == Step::Kind::Insert && first == steps_.begin();
    const std::string above = starts_new ? gap_above(*first) : "";
    const Span blanks = file_.blanks_above(begin_);
    // New rows that go on with what is above them come before the file's blank lines.
    const bool goes_on = begin_ > 0 && (begin_ == file_.size() || depth(*first) > file_[begin_].depth);
    if (begin_ == end_) span = {span.begin, span.begin};
    if (starts_new && (goes_on || blanks.empty() || (begin_ == end_ && begin_ > 0 && !above.empty()))) {
      span = {blanks.begin, begin_ == end_ ? blanks.begin : span.end};
      text.insert(0, above);
    }
    if (last.kind == Step::Kind::Insert && span.end == file_.start_of(end_)) text += gap_below(last);
    if (starts_new && lacks_comma_above()) {
      span.begin = file_.start_of(begin_ - 1);
      text.insert(0, std::string(trim_end(file_[begin_ - 1].text)) + ",\n");
    }
    ChangeSet change = replace_lines(file_.text(), span, text, Slips::Forgiven);
    return change.empty() ? replace_lines(file_.text(), span, text, Slips::Written) : change;
  }

 private:
  [[nodiscard]] int depth(const Step& step) const { return block_[step.row].depth + step.shift; }

  [[nodiscard]] bool lacks_comma_above() const {
    return file_.language().traits.is_json && begin_ > 0 && !is_opener(file_[begin_ - 1].text) &&
           !trim_end(file_[begin_ - 1].text).ends_with(',') && !file_.nature(begin_ - 1).leads();
  }

  [[nodiscard]] bool file_has_tabs() const {
    constexpr std::size_t kSample = 60;
    int tabs = 0;
    for (std::size_t row = begin_ - std::min(begin_, kSample); row < std::min(file_.size(), begin_ + kSample); ++row) {
      tabs += file_[row].text.starts_with('\t') ? 1 : file_[row].text.starts_with("  ") ? -1 : 0;
    }
    return tabs > 0;
  }

  [[nodiscard]] std::string indent_for(const Step& step) const {
    const std::string_view own = indent_of(block_[step.row].text);
    const int columns = std::max(0, block_[step.row].indent + step.shift);
    const auto has_it = [&](const Step& other) {
      return other.kind <= Step::Kind::Revise && indent_of(file_[other.file_row].text) == own;
    };
    const auto is_like = [&](const Step& other) {
      return other.kind <= Step::Kind::Revise && file_[other.file_row].indent == columns;
    };
    if (step.kind == Step::Kind::Match && is_like(step)) return std::string(indent_of(file_[step.file_row].text));
    // The first line of a tool's argument often loses its indent.
    if (step.kind == Step::Kind::Match && step.row == 0 && own.empty())
      return std::string(indent_of(file_[step.file_row].text));
    const bool is_unmoved = static_cast<int>(depth_of(own)) == columns;
    // Spaces amid tabs are a part of a string, or an alignment.
    const auto has_a_tab = [&](const Step& other) {
      return other.takes_row() && block_[other.row].text.starts_with('\t');
    };
    if (is_unmoved &&
        (std::ranges::any_of(steps_, has_it) || (std::ranges::any_of(steps_, has_a_tab) && file_has_tabs())))
      return std::string(own);
    if (const auto like = std::ranges::find_if(steps_, is_like); like != steps_.end())
      return std::string(indent_of(file_[like->file_row].text));
    const bool has_tabs = !file_.language().is_prose() && file_has_tabs();
    if (is_unmoved &&
        (own.starts_with('\t') ? has_tabs || file_.usual_step() == 0 || file_.language().is_prose() : !has_tabs))
      return std::string(own);
    const auto width = static_cast<std::size_t>(columns);
    return has_tabs ? std::string(width / 4, '\t') + std::string(width % 4, ' ') : std::string(width, ' ');
  }

  /// A member that is shown alone often lacks the comma that its neighbour needs.
  [[nodiscard]] std::string line_of(const Step& step, bool is_last) const {
    std::string code(trim_start(block_[step.row].text));
    if (is_last && file_.language().traits.is_json && !is_opener(code) && !block_.tree().nature(step.row).leads()) {
      const bool had_comma = end_ > 0 && trim_end(file_[end_ - 1].text).ends_with(',');
      const bool needs_comma = end_ < file_.size() && (!file_[end_].closes || had_comma);
      if (needs_comma != trim_end(code).ends_with(','))
        code = needs_comma ? std::string(trim_end(code)) + "," : code.substr(0, code.rfind(','));
    } else if (is_last && step.kind == Step::Kind::Revise && trim(file_[step.file_row].text) == code + "," &&
               is_closer(code)) {
      code += ",";
    }
    return indent_for(step) + code;
  }

  /// The blank lines that the file has above its definitions of this depth.
  [[nodiscard]] std::string usual_gap(int wanted) const {
    constexpr std::size_t kSample = 400;
    std::size_t lines = 1;
    for (std::size_t row = begin_ - std::min(begin_, kSample); row < std::min(file_.size(), begin_ + kSample); ++row) {
      if (row == 0 || file_[row].depth != wanted || !file_.nature(row).is_definition()) continue;
      lines = std::max(lines, split_lines(file_.blanks_above(file_.lead_of(row)).in(file_.text())).size());
    }
    std::string gap(std::min<std::size_t>(lines, 2), '\n');
    return gap;
  }

  [[nodiscard]] std::string gap_above(const Step& first) const {
    std::size_t head = first.row;
    while (head + 1 < block_.size() && block_.tree().nature(head).leads())
      head = std::min(block_[head].end, block_.size() - 1);
    if (begin_ == 0 || (file_.opens(begin_ - 1) && !file_.language().is_prose())) return "";
    if (block_.tree().nature(head).is_definition())
      return file_.nature(begin_ - 1).leads() ? "" : usual_gap(depth(first));
    return block_.gap(first.row).has_blank_below &&
                   (begin_ == end_ || !block_.tree().blanks_above(steps_.back().row).empty())
               ? "\n"
               : "";
  }

  [[nodiscard]] std::string gap_below(const Step& last) const {
    if (end_ == file_.size() || file_[end_].closes) return "";
    for (std::size_t head = last.row; head != kNoRow && head >= steps_.front().row; head = block_[head].head) {
      const bool is_peer = block_[head].depth + last.shift >= file_[end_].depth;
      if (block_.tree().nature(head).is_definition() && is_peer && block_.is_whole(head))
        return usual_gap(file_[end_].depth);
    }
    return block_.gap(last.row + 1).has_blank_above && block_.tree().nature(last.row).kind != Nature::Kind::Import
               ? "\n"
               : "";
  }

  const LineTree& file_;
  const Block& block_;
  std::span<const Step> steps_;
  std::size_t begin_;  ///< The rows of the file that the piece replaces.
  std::size_t end_;
};

}  // namespace

ChangeSet removal_of_matches(const LineTree& file, const Script& script) {
  ChangeSet change;
  const auto is_match = [](const Step& step) { return step.kind == Step::Kind::Match; };
  for (auto first = script.steps.begin();
       (first = std::find_if(first, script.steps.end(), is_match)) != script.steps.end();) {
    const auto after = std::find_if_not(first, script.steps.end(), is_match);
    const std::size_t end = std::prev(after)->file_end;
    Span span = file.span(first->file_row, end);
    // Of the gaps on its two sides, one is enough.
    const Span above = file.blanks_above(first->file_row);
    if (!file.blanks_above(end).empty() || end == file.size() || file[end].closes) span.begin = above.begin;
    change.append({span, ""});
    first = after;
  }
  return change;
}

ChangeSet change_of(const LineTree& file, const Block& block, const Script& script) {
  ChangeSet change;
  const std::span steps(script.steps);
  for (std::size_t begin = 0, end = 0; begin < steps.size(); begin = end) {
    end = begin + 1;
    if (steps[begin].kind == Step::Kind::Skip) continue;
    const auto starts_piece = [&](const Step& step) {
      return step.kind == Step::Kind::Skip || (step.takes_row() && block.gap(step.row).is_marked());
    };
    while (end < steps.size() && !starts_piece(steps[end])) ++end;
    const ChangeSet piece = PieceWriter(file, block, steps.subspan(begin, end - begin)).write();
    for (Splice splice : piece.splices()) {
      // Two pieces may both reach for the blank lines between them.
      const std::size_t floor = change.empty() ? 0 : change.splices().back().span.end;
      splice.span = {std::max(splice.span.begin, floor), std::max(splice.span.end, floor)};
      change.append(std::move(splice));
    }
  }
  return change;
}

}  // namespace stet::patch
