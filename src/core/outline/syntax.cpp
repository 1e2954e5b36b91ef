#include "core/outline/syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/brackets.h"
#include "core/outline/documents/document_check.h"
#include "core/outline/faults.h"
#include "core/outline/markup_check.h"
#include "core/outline/problem_at.h"
#include "core/outline/shell_pairs.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

bool looks_top_level(std::string_view line) {
  if (line.empty() || !(is_identifier_byte(line.front()) || line.front() == '@' || line.starts_with("#["))) {
    return false;
  }
  return !is_among(leading_identifier(line),
                   "else elif except finally catch where then do done fi esac end public private protected");
}

/// Whether the line at `at` can only belong to the one before it, as a decorated function does.
bool is_tied_above(std::string_view text, std::size_t at) {
  if (at == 0) return false;
  const std::string_view above = trim(line_around(text, at - 1).in(text));
  return above.starts_with('@') || above.starts_with("#[") || above.starts_with("template") || above.ends_with('\\');
}

bool opens_block(std::string_view text, std::size_t at) {
  return looks_top_level(text.substr(at)) && !is_tied_above(text, at);
}

/// The top-level blocks around a splice, guessed from the margin alone. A wrong guess costs time, not truth: a window
/// that does not parse sends the check to the whole file.
Span window_around(std::string_view text, const Splice& splice) {
  constexpr std::size_t kGlimpse = 32;
  Span window{line_around(text, splice.span.begin).begin, splice.span.end};
  const std::string changed_line = std::string(Span{window.begin, splice.span.begin}.in(text).substr(0, kGlimpse)) +
                                   splice.text.substr(0, kGlimpse) +
                                   std::string(text.substr(splice.span.end, kGlimpse));
  bool starts_here = looks_top_level(changed_line) && opens_block(text, window.begin);
  while (window.begin > 0 && !starts_here) {
    window.begin = line_around(text, window.begin - 1).begin;
    starts_here = opens_block(text, window.begin);
  }
  const bool ends_a_line = splice.text.empty() ? line_around(text, splice.span.begin).begin == splice.span.begin
                                               : !ending_of(splice.text).empty();
  const Span last = line_around(text, window.end);
  if (!ends_a_line || last.begin != window.end) window.end = last.end;
  while (window.end < text.size() && !opens_block(text, window.end)) window.end = line_around(text, window.end).end;
  return window;
}

struct Window {
  Span before;
  Span after;
};

std::vector<Window> windows_of(std::string_view text, const ChangeSet& change) {
  std::vector<Span> spans;
  for (const Splice& splice : change.splices()) {
    if (!spans.empty() && splice.span.end < spans.back().end) continue;
    Span span = window_around(text, splice);
    for (; !spans.empty() && span.begin <= spans.back().end; spans.pop_back()) {
      span = {std::min(span.begin, spans.back().begin), std::max(span.end, spans.back().end)};
    }
    spans.push_back(span);
  }
  std::vector<Window> windows;
  windows.reserve(spans.size());
  for (const Span span : spans) {
    windows.push_back({span, {change.map(span.begin, Side::Before), change.map(span.end, Side::After)}});
  }
  return windows;
}

std::string text_after(std::string_view before, const ChangeSet& change, Span window) {
  const auto& splices = change.splices();
  std::string after;
  std::size_t at = window.begin;
  auto splice = std::ranges::lower_bound(splices, window.begin, {}, [](const Splice& s) { return s.span.begin; });
  for (; splice != splices.end() && splice->span.end <= window.end; ++splice) {
    after.append(Span{at, splice->span.begin}.in(before)).append(splice->text);
    at = splice->span.end;
  }
  return after.append(Span{at, window.end}.in(before));
}

/// The old window must parse too: if it does not, it may have held the half of a pair that the change removed.
bool stays_clean(const Language& language, std::string_view before, const ChangeSet& change, Span window) {
  const auto now = faults_in(language, text_after(before, change, window));
  if (!now || (!now->empty() && !language.traits.has_macros)) return false;
  if (window.size() == before.size() && now->empty()) return true;
  const auto then = faults_in(language, window.in(before));
  return then && then->size() == now->size();
}

const Fault* first_fault_in(const std::vector<Fault>& faults, Span window) {
  const auto found = std::ranges::find_if(faults, [&](const Fault& fault) {
    return fault.span.overlaps(window) || (fault.span.empty() && window.contains(fault.span));
  });
  return found == faults.end() ? nullptr : &*found;
}

/// A fault that `change` brought, when a block that it touched was clean.
const Fault* new_fault(const std::vector<Fault>& then, const std::vector<Fault>& now,
                       const std::vector<Window>& windows) {
  for (const Window& window : windows) {
    if (first_fault_in(then, window.before) != nullptr) continue;
    if (const Fault* fault = first_fault_in(now, window.after)) return fault;
  }
  return then.empty() ? &now.front() : nullptr;
}

/// A fault may reach far above its cause, so the first change inside it is the better place to look.
std::size_t likely_cause(const Fault& fault, const ChangeSet& change) {
  for (std::size_t i = 0; i < change.splices().size(); ++i) {
    if (change.span_after(i).touches(fault.span)) return std::max(change.span_after(i).begin, fault.span.begin);
  }
  return fault.span.begin;
}

Problem problem_of(const Language& language, const Fault& fault, std::string_view after, const ChangeSet& change) {
  const LineIndex index(after);
  const std::size_t line =
      std::min(index.line_of(likely_cause(fault, change)), std::max<std::size_t>(index.count(), 1));
  Problem problem = problem_at(ProblemKind::SyntaxError, fault.message, after, index, line);
  problem.warning_only =
      language.traits.grammar->trust == Trust::None || (language.traits.may_be_template && has_template_tags(after));
  return problem;
}

Problem check_skipped(const Language& language) {
  return {.kind = ProblemKind::SyntaxUnchecked,
          .message = fmt::format("the syntax check was skipped, as the text is too large or too unlike usual {}",
                                 language.name),
          .warning_only = true};
}

/// Whether it brings too little text to be the reason why a parse runs out of work, unless it brings an error.
bool is_slight(const ChangeSet& change) {
  constexpr std::size_t kSlightBytes = 8192;
  std::size_t added = 0;
  for (const Splice& splice : change.splices()) added += splice.text.size();
  return added <= kSlightBytes;
}

std::optional<Problem> check_by_grammar(const Language& language, std::string_view before, const ChangeSet& change) {
  const auto windows = language.traits.is_json
                           ? std::vector<Window>{{{0, before.size()}, {0, change.map(before.size(), Side::After)}}}
                           : windows_of(before, change);
  const Grammar& grammar = *language.traits.grammar;
  const auto is_clean = [&](const Window& window) { return stays_clean(language, before, change, window.before); };
  if (!grammar.needs_whole_text && std::ranges::all_of(windows, is_clean)) return std::nullopt;
  const std::string after = change.apply(before);
  auto now = faults_in(language, after);
  if (now && now->empty()) return std::nullopt;
  const auto then = faults_in(language, before);
  if (!then) return check_skipped(language);
  if (!now) {
    const bool is_broken = now.error() == NoTree::Garbled || (is_slight(change) && can_parse(grammar, after));
    if (!is_broken) return check_skipped(language);
    now = std::vector<Fault>{{{0, after.size()}, std::string(kGarbled)}};
  }
  const Fault* fault = new_fault(*then, *now, windows);
  if (fault == nullptr) return std::nullopt;
  return problem_of(language, *fault, after, change);
}

std::optional<Problem> check_shell(const Language& language, std::string_view before, const ChangeSet& change) {
  auto problem = check_by_grammar(language, before, change);
  const std::string after = change.apply(before);
  if (shell_pairs_match(after)) {
    if (problem) problem->warning_only = true;
  } else if ((!problem || problem->warning_only) && shell_pairs_match(before)) {
    const Fault unpaired{{0, after.size()}, "a quote, a bracket or a keyword lacks its other half, or a body is empty"};
    return problem_of(language, unpaired, after, change);
  }
  return problem;
}

std::optional<Problem> check_brackets(const Language& language, std::string_view before, const ChangeSet& change) {
  auto problem = check_by_grammar(language, before, change);
  const bool is_broken = unpairs_a_bracket(language, before, change);
  if (is_broken && (!problem || problem->warning_only)) {
    const std::string after = change.apply(before);
    return problem_of(language, {{0, after.size()}, "a bracket lacks its other half"}, after, change);
  }
  if (problem) problem->warning_only = !is_broken;
  return problem;
}

Trust trust_in(const Language& language, std::string_view before, const ChangeSet& change) {
  const auto has_condition = [](const Splice& splice) { return splice.text.contains("#if"); };
  // An `#if` may split any construct, which no grammar allows for.
  const bool is_conditional = language.traits.has_conditions &&
                              (before.contains("#if") || std::ranges::any_of(change.splices(), has_condition));
  return is_conditional ? Trust::Brackets : language.traits.grammar->trust;
}

}  // namespace

std::optional<Problem> check_syntax(const Language& language, std::string_view before, const ChangeSet& change) {
  if (const DocumentFormat* format = language.traits.document) return check_soundness(*format, before, change);
  if (language.traits.grammar == nullptr || change.empty()) return std::nullopt;
  if (language.traits.is_markup) return check_markup(language, before, change);
  const Trust trust = trust_in(language, before, change);
  if (trust == Trust::ShellPairs) return check_shell(language, before, change);
  if (trust == Trust::Brackets) return check_brackets(language, before, change);
  return check_by_grammar(language, before, change);
}

}  // namespace stet::outline
