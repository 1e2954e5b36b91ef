#include "frontends/cli/diff_view.h"

#include <algorithm>
#include <span>

#include "core/base/strings.h"
#include "core/text/diff.h"
#include "core/text/lines.h"
#include "core/text/long_lines.h"

namespace stet::cli {
namespace {

using frontend::Style;

/// Prints the lines of `text`, each after `sign`, with `words` in `emphasis`.
void print_side(frontend::Console& console, std::string_view sign, std::string_view text,
                const std::vector<Span>& words, Style style, Style emphasis) {
  auto word = words.begin();
  for (const std::string_view whole : split_lines(text)) {
    const Span line = span_of(without_ending(whole), text);
    console.print(sign, style);
    for (std::size_t at = line.begin; at < line.end;) {
      while (word != words.end() && word->end <= at) ++word;
      const bool inside = word != words.end() && word->begin <= at;
      const std::size_t end = std::min(line.end, word == words.end() ? line.end : inside ? word->end : word->begin);
      console.print(Span{at, end}.in(text), inside ? emphasis : style);
      at = end;
    }
    console.line();
  }
}

void print_replacement(frontend::Console& console, const std::string& removed, const std::string& added) {
  const ChangeSet words = removed.empty() || added.empty() ? ChangeSet() : diff_words(removed, added);
  std::vector<Span> old_words;
  std::vector<Span> new_words;
  for (std::size_t i = 0; i < words.splices().size(); ++i) {
    if (!words.splices()[i].span.empty()) old_words.push_back(words.splices()[i].span);
    if (!words.span_after(i).empty()) new_words.push_back(words.span_after(i));
  }
  print_side(console, "-", removed, old_words, Style::Red, Style::RemovedWord);
  print_side(console, "+", added, new_words, Style::Green, Style::AddedWord);
}

}  // namespace

void print_diff(frontend::Console& console, std::string_view diff) {
  if (!console.on_terminal()) return console.print(diff);
  std::string removed;
  std::string added;
  bool in_header = false;
  const std::string abridged = with_long_lines_abridged(diff);
  for (const std::string_view line : split_lines(abridged)) {
    in_header = line.starts_with("diff --git ") || (in_header && !line.starts_with("@@"));
    if (!in_header && (line.starts_with('-') || line.starts_with('+'))) {
      (line.starts_with('-') ? removed : added) += line.substr(1);
      continue;
    }
    if (line.starts_with('\\')) continue;
    print_replacement(console, std::exchange(removed, {}), std::exchange(added, {}));
    if (line.starts_with("diff --git ") && diff.contains("\n@@")) continue;
    console.line(without_ending(line), in_header ? Style::Bold : line.starts_with("@@") ? Style::Cyan : Style::Plain);
  }
  print_replacement(console, removed, added);
}

}  // namespace stet::cli
