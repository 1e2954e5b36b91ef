#include "core/patch/sketch/block.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <ranges>
#include <utility>

#include "core/anchor/scan.h"
#include "core/base/strings.h"
#include "core/outline/words.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/costs.h"
#include "core/text/lines.h"

namespace stet::patch {
namespace {

/// A row with more copies than this says nothing about the margin.
constexpr std::size_t kMostCopiesToVote = 8;
/// If no row says anything about it, the likest one is sought, in a file up to this size.
constexpr std::size_t kMostRowsToCompare = 5000;

/// The file's one row that `call(a, ...)` or `class A { ... }` is short for.
std::optional<std::string_view> row_in_full(std::string_view before, std::string_view after, const LineTree& file) {
  std::optional<std::string_view> found;
  for (const Row& row : is_wordy(before) ? std::span(file.rows()) : std::span<const Row>()) {
    const std::string_view code = trim(row.text);
    if (code.size() <= before.size() + after.size() || !code.starts_with(before) || !code.ends_with(after)) continue;
    if (found && found != code) return std::nullopt;
    found = code;
  }
  return found;
}

/// The lines of a block, with each elision that stands inside a line put on one of its own.
std::vector<std::string> unfolded_lines(std::string_view text, const LineTree& file) {
  std::vector<std::string> lines;
  for (std::string_view line : split_lines(text)) {
    line = without_ending(line);
    const std::string indent(indent_of(line));
    auto inside = inline_elision(line);
    const std::size_t dots = line.find("...");
    if (!inside && dots != std::string_view::npos && dots > 0 && !comment_text(line)) {
      const std::string_view after = trim(line.substr(dots + 3));
      const bool is_stub = line.substr(0, dots).ends_with(": ") && (after.empty() || after.starts_with('#')) &&
                           !declared_name(line).empty() && file.has(line.substr(0, dots));
      if (is_stub) inside = InlineElision{trim_end(line.substr(0, dots))};
      const auto full = is_closer(after) ? row_in_full(trim(line.substr(0, dots)), after, file) : std::nullopt;
      if (full && !file.has(line)) {
        lines.push_back(indent + std::string(*full));
        continue;
      }
    }
    if (!inside || file.has(line) || (file.language().is_prose() && !line.contains("<!--"))) {
      lines.emplace_back(line);
    } else if (const auto full = row_in_full(trim(inside->before), inside->after, file);
               full && !inside->after.empty()) {
      lines.push_back(indent + std::string(*full));
    } else {
      lines.emplace_back(inside->before);
      lines.push_back(indent + (is_opener(inside->before) ? "  " : "") + "... unchanged ...");
      if (!inside->after.empty()) lines.push_back(indent + std::string(inside->after));
    }
  }
  return lines;
}

/// For a line that may be an elision and may be text: what it costs to write it.
std::optional<float> cost_as_text(std::span<const std::string> lines, const LineTree& file, bool marks_with_html) {
  const std::string_view line = lines.front();
  const outline::Language& language = file.language();
  if (const Elision kind = elision_of(line); kind != Elision::None) {
    if (file.has(line)) return 0;
    if (marks_with_html && !line.contains("<!--")) return 0;
    const bool may_be_text =
        kind == Elision::Bare && (language.is_prose() ? !line.contains("<!--") : !comment_text(line));
    return may_be_text ? std::optional(cost::kWrittenDots) : std::nullopt;
  }
  const bool is_comment = comment_text(line) && !language.is_prose() && trim(line).starts_with(language.line_comment);
  const bool ends_block = is_comment && std::ranges::all_of(lines.subspan(1), is_blank);
  if ((!ends_block && !may_be_elision(line, language.is_prose())) || file.has(line)) return std::nullopt;
  // A comment right above new code is about that code.
  const bool heads_new_code = lines.size() > 1 && !is_blank(lines[1]) && depth_of(lines[1]) >= depth_of(line) &&
                              !is_closer(lines[1]) && !file.has(lines[1]) && !trim_end(line).ends_with("...");
  const bool goes_on = lines.size() > 1 && comment_text(lines[1]) && elision_of(lines[1]) == Elision::None &&
                       !hints_at_elision(line, false);
  return heads_new_code || goes_on ? std::nullopt : std::optional(cost::kWrittenHint);
}

}  // namespace

Block::Block(std::string_view text, const LineTree& file, Hints hints)
    : file_(&file), tree_(take_gaps(text, hints), file.language()) {
  for (std::size_t row = 0; row < size(); ++row) pieces_.push_back(gaps_[row].ends_piece() ? row : pieces_.back());
  find_relatives();
  find_shifts();
  find_seams();
}

std::string_view Block::take_gaps(std::string_view text, Hints hints) {
  const std::vector<std::string> lines = unfolded_lines(text, *file_);
  const auto is_html_elision = [](std::string_view line) { return line.contains("<!--") && find_elision(line); };
  const bool marks_with_html = file_->language().is_prose() && std::ranges::any_of(lines, is_html_elision);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string& line = lines[at];
    const bool is_lock = line.contains("KEEP AS-IS") && file_->has(line);
    const auto as_text =
        is_blank(line) || is_lock ? std::nullopt : cost_as_text(std::span(lines).subspan(at), *file_, marks_with_html);
    has_hints_ |= as_text.has_value();
    if (as_text ? hints == Hints::AsText : is_lock || elision_of(line) == Elision::None) {
      cost_of_hints_ += as_text.value_or(0);
      text_->append(line).push_back('\n');
      if (!is_blank(line)) gaps_.emplace_back();
      continue;
    }
    Gap& gap = gaps_.back();
    if (!gap.is_marked()) gap.has_blank_above = at > 0 && is_blank(lines[at - 1]);
    gap.has_blank_below = at + 1 < lines.size() && is_blank(lines[at + 1]);
    gap.kind = std::max(gap.kind, as_text ? Gap::Kind::Hint : Gap::Kind::Elision);
    gap.indent = std::max(gap.indent, static_cast<int>(depth_of(line)));
    if (!is_removal_note(gap.note)) gap.note = trim(line);
    is_marked_ = true;
  }
  gaps_.back().kind = std::max(gaps_.back().kind, Gap::Kind::Edge);
  return *text_;
}

std::span<const std::size_t> Block::copies(std::size_t row) const { return copies_.at(tree_[row].key); }

void Block::find_relatives() {
  constexpr std::size_t kSieveBits = 4096;
  constexpr std::size_t kMostSearches = 256;
  constexpr std::size_t kMostMentions = 2000;
  std::bitset<kSieveBits> sieve;
  for (const Row& row : tree_.rows()) {
    copies_[row.key];
    sieve.set(row.key % kSieveBits);
  }
  for (std::size_t row = 0; row < file_->size(); ++row) {
    const std::uint64_t key = (*file_)[row].key;
    if (const auto same = sieve[key % kSieveBits] ? copies_.find(key) : copies_.end(); same != copies_.end()) {
      same->second.push_back(row);
    }
  }
  namesakes_.resize(size());
  std::size_t searches = 0;
  for (std::size_t row = 0; row < size(); ++row) {
    const Nature& nature = tree_.nature(row);
    if (nature.is_definition()) namesakes_[row].assign(copies(row).begin(), copies(row).end());
    if (nature.label.empty() || nature.label == "return" || !(copies(row).empty() || file_->holds_settings()) ||
        ++searches > kMostSearches)
      continue;
    const auto start = [&](const Row& each) { return span_of(each.text, file_->text()).begin; };
    for (std::size_t from = 0, mentions = 0; from < file_->text().size() && mentions < kMostMentions; ++mentions) {
      const std::size_t at = anchor::find_bytes(file_->text().substr(from), nature.label);
      if (at == std::string_view::npos) break;
      const auto next = std::ranges::upper_bound(file_->rows(), from + at, {}, start);
      const auto found = static_cast<std::size_t>(next - file_->rows().begin()) - 1;
      const Nature& other = file_->nature(found);
      if (other.label == nature.label && other.is_definition() == nature.is_definition())
        namesakes_[row].push_back(found);
      from = file_->start_of(found + 1);
    }
  }
  for (std::size_t row = 0; row < size(); ++row) {
    if (tree_.nature(row).kind == Nature::Kind::Function && is_whole(row)) drop_false_namesakes(row);
  }
}

/// A method of another class is none, and nor is an overload that this function calls.
void Block::drop_false_namesakes(std::size_t row) {
  const std::string call = std::string(tree_.nature(row).label) + "(";
  const auto calls_namesake = [&](const LineTree& tree, std::size_t head) {
    return tree[head].end > head + 1 && tree.span(head + 1, tree[head].end).in(tree.text()).contains(call);
  };
  const bool may_overload =
      file_->language().traits.overloads == outline::Overloads::Definitions && copies(row).empty();
  const std::size_t head = tree_[row].head;
  const bool is_in_class = head != kNoRow && tree_.nature(head).kind == Nature::Kind::Class && is_on_path(head);
  std::erase_if(namesakes_[row], [&](std::size_t other) {
    const std::size_t owner = (*file_)[other].head;
    return (is_in_class && is_known(head) && std::ranges::count(namesakes(head), owner) == 0) ||
           (is_in_class && !is_known(head) && is_marked_ && is_whole(head)) ||
           (may_overload && calls_namesake(tree_, row) && !calls_namesake(*file_, other));
  });
}

void Block::find_shifts() {
  constexpr std::size_t kMostShifts = 3;
  const auto votes_with_step = [&](int from, int to) {
    std::map<int, float> votes;
    for (std::size_t row = 0; row < size(); ++row) {
      const auto relatives = this->relatives(row);
      if (relatives.size() > kMostCopiesToVote || !is_wordy(tree_[row].text)) continue;
      const int indent = tree_[row].indent + tree_[row].indent / from * (to - from);
      for (const std::size_t other : relatives)
        votes[(*file_)[other].indent - indent] += 1.F / static_cast<float>(relatives.size());
    }
    return votes;
  };
  const auto support = [](const std::map<int, float>& votes) {
    float most = 0;
    for (const auto& [shift, count] : votes) most = std::max(most, count + (shift == 0 ? 0.1F : 0));
    return most;
  };
  auto votes = votes_with_step(1, 1);
  // A tab is a tab, whatever else the file is indented with.
  const auto has_tabs = [](const LineTree& tree) { return tree.text().contains("\n\t"); };
  const int own_step = file_->language().is_prose() || (has_tabs(tree_) && has_tabs(*file_)) ? 0 : tree_.usual_step();
  if (const int step = own_step > 0 ? file_->usual_step() : 0; step > 0 && step != own_step) {
    auto rescaled = votes_with_step(own_step, step);
    // If no row tells, the block keeps a step that the file has too.
    const bool is_foreign = 10 * file_->count_steps(own_step) < file_->count_steps(step);
    is_rescaled_ = is_foreign ? support(rescaled) >= support(votes) : support(rescaled) > support(votes);
    if (is_rescaled_) {
      votes = std::move(rescaled);
      tree_.rescale(own_step, step);
      for (Gap& gap : gaps_) gap.indent += gap.indent / own_step * (step - own_step);
    }
  }
  // The first row that the file has may have been wrapped in something new, which then stands where it stood.
  for (std::size_t row = 0; row < size(); ++row) {
    if (relatives(row).size() != 1) continue;
    const std::size_t other = relatives(row)[0];
    votes[(*file_)[other].indent - tree_[row].indent] += static_cast<float>(size());
    if (row > 0 && tree_[row].head != kNoRow) votes[(*file_)[other].indent - tree_[0].indent] += 1;
    break;
  }
  if (votes.empty() && size() > 0 && file_->size() <= kMostRowsToCompare) {
    const auto likest =
        std::ranges::max_element(file_->rows(), {}, [&](const Row& row) { return likeness(row.text, tree_[0].text); });
    if (likest != file_->rows().end()) votes[likest->indent - tree_[0].indent] = 1;
  }
  votes.erase(0);
  for (shifts_ = {0}; shifts_.size() <= kMostShifts && !votes.empty();) {
    const auto best = std::ranges::max_element(votes, {}, &std::pair<const int, float>::second);
    shifts_.push_back(best->first);
    votes.erase(best);
  }
}

bool Block::is_firm_end(std::size_t row) const {
  const std::size_t inner = gaps_[row].ends_piece() ? row + 1 : row - 1;
  return is_outermost(row) && inner < size() && pieces_[inner] == pieces_[row] && copies(row).size() == 1 &&
         copies(inner).size() == 1 && copies(inner)[0] - copies(row)[0] == inner - row;
}

bool Block::is_anchor(std::size_t row) const {
  const auto is_known_up_to_edge = [&](int direction) {
    std::size_t other = row;
    while (!is_outermost(other) && !copies(other).empty()) other += static_cast<std::size_t>(direction);
    return !copies(other).empty();
  };
  return is_outermost(row) || (copies(row).size() == 1 && (is_known_up_to_edge(-1) || is_known_up_to_edge(1)));
}

bool Block::is_whole(std::size_t row) const {
  const std::size_t end = tree_[row].end;
  if (pieces_[end - 1] > row) return false;
  if (tree_[end - 1].closes && tree_[end - 1].head == row) return !is_opener(tree_[end - 1].text);
  if (tree_[row].depth < 0) return true;
  const bool awaits_closer = !file_->language().traits.indents_blocks && is_opener(tree_[row].text) &&
                             !trim_end(tree_[row].text).ends_with(':');
  return !awaits_closer && !tree_.opens(end - 1) && (!gaps_[end].is_marked() || gaps_[end].indent <= tree_[row].indent);
}

bool Block::is_on_path(std::size_t row) const {
  std::size_t heads = 0;
  for (std::size_t above = row; above-- > pieces_[row];) {
    const bool leads_there = tree_[above].end > row || tree_.nature(above).leads() || trim(tree_[above].text) == "{" ||
                             trim(tree_[above].text).starts_with('<');
    if (!leads_there || ++heads > 16) return false;
  }
  return true;
}

bool Block::is_unchanged(std::size_t row) const {
  const auto own = std::span(tree_.rows()).subspan(row, tree_[row].end - row);
  return std::ranges::any_of(copies(row), [&](std::size_t other) {
    return std::ranges::equal(own, std::span(file_->rows()).subspan(other, (*file_)[other].end - other), {}, &Row::key,
                              &Row::key);
  });
}

bool Block::repeats_functions() const {
  const auto is_repeated = [&](std::size_t row) {
    return tree_.nature(row).kind == Nature::Kind::Function && tree_[row].end > row + 1 && is_unchanged(row);
  };
  return std::ranges::count_if(std::views::iota(std::size_t{0}, size()), is_repeated) >= 2;
}

void Block::find_seams() {
  between_changes_.resize(size() + 1);
  std::map<std::size_t, std::vector<std::size_t>> members;
  for (std::size_t row = 0; row < size(); ++row) {
    const std::size_t head = tree_[row].head;
    const bool is_listed = head == kNoRow || tree_.nature(head).is_container() || tree_[head].depth < 0;
    if (is_listed && !tree_[row].closes && !tree_.nature(row).leads()) members[head].push_back(row);
  }
  for (const auto& [head, rows] : members) {
    const auto is_unit = [&](std::size_t row) {
      const Nature& nature = tree_.nature(row);
      const bool is_setting = file_->holds_settings() && head != kNoRow && !nature.label.empty();
      return nature.is_definition() || is_setting ||
             (nature.kind == Nature::Kind::Keyed && tree_.function_around(row) == kNoRow);
    };
    const auto is_context = [&](std::size_t row) { return is_unit(row) && is_whole(row) && is_unchanged(row); };
    if (std::ranges::any_of(rows, is_context)) continue;
    const auto has_new_row = [&](std::size_t row) {
      return std::ranges::any_of(std::views::iota(row, tree_[row].end),
                                 [&](std::size_t each) { return copies(each).empty(); });
    };
    const auto mark = [&](std::size_t at, bool is_at_container) {
      between_changes_[at] = true;
      if (gaps_[at].kind == Gap::Kind::None && (!is_marked_ || is_at_container)) gaps_[at].kind = Gap::Kind::Seam;
    };
    for (const std::size_t row : rows | std::views::filter(is_unit)) {
      const bool is_in_container = head != kNoRow && tree_.nature(head).is_container() && is_on_path(head);
      const std::size_t lead = tree_.lead_of(row);
      const std::size_t end = tree_[row].end;
      const bool is_listed = is_whole(row) && tree_.nature(row).is_definition();
      const bool lacks_comment = lead == row && namesakes(row).size() == 1 && namesakes(row)[0] > 0 &&
                                 row != rows.front() &&
                                 file_->nature(namesakes(row)[0] - 1).kind == Nature::Kind::Comment && is_in_container;
      if (row == rows.front() ? is_in_container : is_listed || tree_[row].depth < 0 || lacks_comment)
        mark(lead, row == rows.front() || lacks_comment);
      if (row == rows.back() ? is_in_container && (is_unit(rows.front()) || is_marked_) &&
                                   !is_opener(tree_[end - 1].text) && has_new_row(row)
                             : is_listed)
        mark(end, row == rows.back());
      // Imports above a definition go among the file's own, however far that is.
      if (lead > 0 && gaps_[lead].kind == Gap::Kind::Seam && tree_.nature(lead - 1).kind == Nature::Kind::Import &&
          copies(lead - 1).empty()) {
        gaps_[lead] = {.kind = Gap::Kind::Edge};
      }
    }
  }
  for (std::size_t row = 0; row < size(); ++row) pieces_[row] = gaps_[row].ends_piece() ? row : pieces_[row - 1];
}

std::optional<std::string> Block::in_order_of_file() const {
  struct Part {
    std::size_t begin = 0;
    std::size_t place = kNoRow;
    std::size_t end = 0;
  };
  // The parts are the members of the one class that the block shows, or else its top level.
  const bool is_one_class = size() > 0 && tree_[0].end == size() && tree_.nature(0).is_container();
  const std::size_t scope = is_one_class ? 0 : kNoRow;
  std::vector<Part> parts{{}};
  for (std::size_t row = 0; row < size(); ++row) {
    const bool is_member = tree_[row].head == scope;
    const bool starts_definition = is_member && tree_.nature(row).is_definition();
    const std::size_t begin = starts_definition ? tree_.lead_of(row) : row;
    if ((starts_definition || (is_member && (gaps_[row].is_marked() || tree_[row].closes))) &&
        begin > parts.back().begin) {
      parts.push_back({begin});
    }
    const auto relatives = this->relatives(row);
    if (parts.back().place == kNoRow && relatives.size() == 1) parts.back().place = relatives[0];
    if (is_member && tree_[row].closes) parts.back().place = file_->size();
  }
  for (std::size_t at = 0; at < parts.size(); ++at) {
    parts[at].end = at + 1 < parts.size() ? parts[at + 1].begin : size();
    if (parts[at].place == kNoRow) parts[at].place = at > 0 ? parts[at - 1].place : 0;
  }
  if (std::ranges::is_sorted(parts, {}, &Part::place)) return std::nullopt;
  std::ranges::stable_sort(parts, {}, &Part::place);
  std::string text;
  for (const Part& part : parts) {
    for (std::size_t row = part.begin; row < part.end; ++row) {
      const std::size_t begin = row == part.begin ? tree_.start_of(row) : tree_.blanks_above(row).begin;
      text += Span{begin, tree_.blanks_above(row + 1).begin}.in(*text_);
      const Gap& below = gaps_[row + 1];
      if (below.is_marked()) text.append(static_cast<std::size_t>(below.indent), ' ').append("... unchanged ...\n");
    }
    text += "\n... unchanged ...\n\n";
  }
  return text;
}

}  // namespace stet::patch
