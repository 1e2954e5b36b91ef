#include "core/patch/sketch/whole_file.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/text/diff.h"
#include "core/text/fold.h"

namespace stet::patch {
namespace {

using Names = std::vector<std::string_view>;

constexpr std::size_t kContextLines = 6;

bool are_versions(std::string_view a, std::string_view b) {
  return likeness(a, b) >= 0.5 || (!subject_of(a).empty() && subject_of(a) == subject_of(b));
}

/// Whether these rows at the top of the file are imports, and bring in no name that the block uses.
bool are_unused_imports(const LineTree& file, std::size_t end, const Block& block) {
  std::unordered_set<std::string_view> used;
  for (const Row& row : block.tree().rows()) {
    for (const std::string_view name : is_comment_line(row.text) ? Names() : names_in(row.text)) used.insert(name);
  }
  const auto is_used = [&](std::string_view name) {
    return used.contains(name) && !is_among(name, "import from as type const let var require use using include");
  };
  for (std::size_t row = 0; row < end; ++row) {
    std::string_view line = file[row].text;
    if (line.starts_with("from ")) line.remove_prefix(std::min(line.find(" import"), line.size()));
    line = line.substr(0, std::min(line.find(" from "), line.find('=')));
    const Names names = names_in(line.substr(line.find_last_of(".:") + 1));
    if (file.nature(row).kind != Nature::Kind::Import || std::ranges::any_of(names, is_used)) return false;
  }
  return true;
}

/// Whether a block that has the rest of the file plainly just leaves out these rows at one end.
bool goes_without_saying(const LineTree& file, const Block& block, const Step& beyond) {
  const auto is_preamble = [&](std::size_t row) {
    while (file[row].head != kNoRow) row = file[row].head;
    return file.nature(row).kind == Nature::Kind::Import || file.nature(row).kind == Nature::Kind::Comment;
  };
  const auto rows = std::views::iota(beyond.file_row, beyond.file_end);
  std::size_t head = 0;
  while (head + 1 < block.size() && block.tree().nature(head).leads()) ++head;
  if (block.tree().nature(head).is_definition() && block[head].end == block.size() && block[head].depth >= 0)
    return true;
  if (beyond.file_row > 0) return std::ranges::all_of(rows, [&](std::size_t row) { return file[row].closes; });
  return block.tree().nature(head).kind != Nature::Kind::Import && std::ranges::all_of(rows, is_preamble);
}

bool is_sentence(std::string_view line) {
  return is_upper(line.front()) && line.contains(' ') && std::string_view(".:!?").contains(line.back());
}

/// Spaces added to the end of a line are a line break in Markdown, except in the context around a change.
bool is_slip(std::string_view real, std::string_view written, bool is_outer) {
  if (trim_end(real) == written || (is_outer && real == trim_end(written))) return true;
  const bool is_plain = std::ranges::all_of(real, is_ascii) && std::ranges::all_of(written, is_ascii);
  return !is_plain && indent_of(real) == indent_of(written) && fold(real) == fold(written) &&
         std::ranges::count(trim(real), ' ') <= std::ranges::count(trim(written), ' ');
}

}  // namespace

Extent extent_of(const LineTree& file, const Block& block, const Script& script, const SketchEdit& sketch) {
  if (block.is_marked()) return Extent::Part;
  std::vector<Step> skips;
  std::size_t kept = 0;
  bool changes = false;
  for (const Step& step : script.steps) {
    if (step.kind == Step::Kind::Skip) skips.push_back(step);
    kept += step.kind == Step::Kind::Skip ? step.file_end - step.file_row : 0;
    changes |= step.kind != Step::Kind::Skip && step.kind != Step::Kind::Match;
  }
  if (skips.empty()) return Extent::Whole;
  const Step& skip = skips.front();
  const bool starts_among_imports = skip.file_row == 0 && block.tree().nature(0).kind == Nature::Kind::Import;
  if (skips.size() == 1 && starts_among_imports && are_unused_imports(file, skip.file_end, block)) return Extent::Whole;
  if (sketch.claim == SketchEdit::Claim::Described && 3 * block.size() >= file.size()) return Extent::MayBeWhole;
  if (2 * kept > file.size() || block[0].indent > file[0].indent) return Extent::Part;
  const bool has_top = skip.file_row > 0;
  const bool has_bottom = skips.back().file_end < file.size();
  if (has_top && has_bottom) return Extent::MayBeWhole;
  if (skips.size() > 1) return Extent::Most;
  if (has_top && block.repeats_functions() && !goes_without_saying(file, block, skip)) return Extent::MayBeWhole;
  // New rows at that end may be what the block has in their place.
  const auto is_new = [&](const Step& step) {
    return step.kind == Step::Kind::Insert && step.file_row == (has_top ? skip.file_row : skip.file_end);
  };
  const auto new_rows = static_cast<std::size_t>(std::ranges::count_if(script.steps, is_new));
  const bool is_little = 4 * kept <= std::max<std::size_t>(file.size(), 4);
  const bool may_go = sketch.is_said_to_replace || (is_little && (!changes || !goes_without_saying(file, block, skip)));
  return (may_go && (is_little || block.size() > 2 * kept)) ||
                 (new_rows > 0 && kept <= 2 * new_rows + 2 && !goes_without_saying(file, block, skip))
             ? Extent::MayBeWhole
             : Extent::Most;
}

bool is_bare_text(const Draft& draft, std::string_view reply) {
  const auto before = wordy_lines(draft.text());
  const auto after = wordy_lines(reply);
  if (before.empty() || after.empty() || (reply.contains("```") && !draft.text().contains("```"))) return false;
  const auto belongs = [&](std::string_view line, std::string_view edge) {
    return are_versions(line, edge) || elision_of(line) != Elision::None || std::ranges::count(before, line) > 0 ||
           !is_sentence(line);
  };
  if (!belongs(after.front(), before.front()) || !belongs(after.back(), before.back())) return false;
  const bool opens_alike = are_versions(after.front(), before.front()) || !reply.contains("```");
  std::size_t lost = 0;
  for (const DiffRun& run : diff_items(before, after)) lost += run.old_end - run.old_begin;
  const bool has_both_ends = are_versions(after.front(), before.front()) && are_versions(after.back(), before.back());
  return opens_alike && (2 * lost <= before.size() || has_both_ends || find_elision(reply, draft.text()));
}

ChangeSet replace_lines(std::string_view text, Span span, std::string_view block, Slips slips) {
  const auto real = split_lines(span.in(text));
  std::vector<std::string_view> before = real;
  std::vector<std::string_view> after = split_lines(block);
  for (auto* lines : {&before, &after}) std::ranges::transform(*lines, lines->begin(), without_ending);
  const auto offset = [&](std::size_t index) {
    return index < real.size() ? span_of(real[index], text).begin : span.end;
  };
  ChangeSet change;
  const auto add = [&](const DiffRun& run) {
    Splice splice{{offset(run.old_begin), offset(run.old_end)}, {}};
    const std::size_t near = splice.span.begin - (splice.span.empty() && splice.span.begin > 0 ? 1 : 0);
    const std::string_view ending = ending_near(text, near);
    for (std::size_t index = run.new_begin; index < run.new_end; ++index) {
      splice.text.append(after[index]).append(ending);
    }
    change.append(std::move(splice));
  };
  for (DiffRun run : diff_items(before, after)) {
    if (slips == Slips::Forgiven) {
      const auto slipped = [&](std::size_t old_at, std::size_t new_at) {
        const bool is_outer = new_at < kContextLines || new_at + kContextLines >= after.size();
        return run.old_begin < run.old_end && run.new_begin < run.new_end &&
               is_slip(before[old_at], after[new_at], is_outer);
      };
      const DiffRun all = run;
      for (; slipped(run.old_begin, run.new_begin); ++run.old_begin) ++run.new_begin;
      for (; slipped(run.old_end - 1, run.new_end - 1); --run.old_end) --run.new_end;
      // A blank line next to a real change is a part of it.
      if (run.old_begin < run.old_end || run.new_begin < run.new_end) {
        for (; run.old_begin > all.old_begin && is_blank(before[run.old_begin - 1]); --run.old_begin) --run.new_begin;
        for (; run.old_end < all.old_end && is_blank(before[run.old_end]); ++run.old_end) ++run.new_end;
      }
    }
    add(run);
  }
  return change;
}

}  // namespace stet::patch
