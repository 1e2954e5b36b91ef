#include "core/patch/sketch/whole_file.h"

#include <algorithm>
#include <span>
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

using Lines = std::span<const std::string_view>;

constexpr std::size_t kContextLines = 6;

bool are_versions(std::string_view a, std::string_view b) {
  return likeness(a, b) >= 0.5 || (!subject_of(a).empty() && subject_of(a) == subject_of(b));
}

/// Whether `ours`, at one end of the block, is a new version of `theirs`, which the file has at that end.
bool stands_for(Lines ours, Lines theirs) {
  if (theirs.empty()) return true;
  if (ours.empty() || theirs.size() > 2 * ours.size() + 2) return false;
  return std::ranges::all_of(theirs, [&](std::string_view line) {
    const std::string_view name = line.starts_with('#') ? line : declared_name(line);
    return name.empty() ||
           std::ranges::any_of(ours.first(std::min<std::size_t>(ours.size(), 200)), [&](std::string_view own) {
             return line.starts_with('#') ? own.starts_with('#') && (ours.size() <= 2 || are_versions(own, line))
                                          : own.contains(name);
           });
  });
}

/// Whether the block starts a few lines into the list of imports that the file starts with.
bool starts_among_imports(const outline::Language& language, Lines before, const DiffRun& run) {
  constexpr std::size_t kMostDropped = 4;
  const auto is_import = [&](std::string_view line) { return outline::is_import_line(language, line); };
  return run.new_end == 0 && run.old_end <= kMostDropped && run.old_end < before.size() &&
         std::ranges::all_of(before.first(run.old_end + 1), is_import);
}

/// Whether the block still uses a name that only the dropped imports bring in.
bool needs_imports(Lines dropped, Lines after) {
  std::unordered_set<std::string_view> used;
  for (const std::string_view line : after) {
    for (const std::string_view name : is_comment_line(line) ? std::vector<std::string_view>() : names_in(line)) {
      used.insert(name);
    }
  }
  const auto is_used = [&](std::string_view name) {
    return used.contains(name) && !is_among(name, "import from as type const let var require use using include");
  };
  return std::ranges::any_of(dropped, [&](std::string_view line) {
    if (line.starts_with("from ")) line.remove_prefix(std::min(line.find(" import"), line.size()));
    line = line.substr(0, std::min(line.find(" from "), line.find('=')));
    return std::ranges::any_of(names_in(line.substr(line.find_last_of(".:") + 1)), is_used);
  });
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

bool lines_up(const Draft& draft, std::string_view block) {
  const std::string_view text = draft.text();
  const auto before = wordy_lines(text);
  const auto after = wordy_lines(block);
  if (before.empty() || after.empty()) return before.empty();
  const auto runs = diff_items(before, after);
  std::size_t kept = before.size();
  for (const DiffRun& run : runs) {
    kept -= run.old_end - run.old_begin;
    const Lines theirs = Lines(before).subspan(run.old_begin, run.old_end - run.old_begin);
    const Lines ours = Lines(after).subspan(run.new_begin, run.new_end - run.new_begin);
    if (starts_among_imports(draft.language(), before, run) && !needs_imports(theirs, after)) continue;
    if ((run.old_begin == 0 || run.old_end == before.size()) && !stands_for(ours, theirs)) return false;
  }
  if (2 * kept >= before.size()) return true;
  return 3 * after.size() >= 2 * before.size() && are_versions(before.front(), after.front()) &&
         (are_versions(before.back(), after.back()) || (kept > 0 && trim(text).back() == trim(block).back()));
}

bool is_plainly_a_fragment(std::string_view text, std::string_view block) {
  const auto before = wordy_lines(text);
  const auto after = wordy_lines(block);
  if (after.empty()) return true;
  if (3 * after.size() >= 2 * before.size() || after.size() + 1 == before.size()) return false;
  const auto is_inside = [&](std::string_view line, std::string_view edge) {
    return line != edge && std::ranges::count(before, line) > 0;
  };
  return 4 * after.size() < before.size() || is_inside(after.front(), before.front()) ||
         is_inside(after.back(), before.back());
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
  return opens_alike && (lines_up(draft, reply) || find_elision(reply, draft.text()));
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
