#include "core/outline/documents/latex_syntax.h"

#include <algorithm>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/documents/surveyor.h"
#include "core/text/lines.h"

namespace stet::outline::latex {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t at) {
  return std::min(text.find_first_of("\r\n", at), text.size());
}

std::size_t past_spaces(std::string_view text, std::size_t at) { return at + indent_of(text.substr(at)).size(); }

/// The start of the line below the one that ends at `at`.
std::size_t past_break(std::string_view text, std::size_t at) {
  return std::min(at + (text.substr(at).starts_with("\r\n") ? 2 : 1), text.size());
}

bool ends_line(std::string_view text, std::size_t at) {
  return at == text.size() || text[at] == '\r' || text[at] == '\n';
}

std::size_t past_labels(std::string_view text, std::size_t at) {
  for (;;) {
    at = past_spaces(text, at);
    constexpr std::string_view kLabel = "\\label";
    const auto name = text.substr(at).starts_with(kLabel) ? argument_at(text, at + kLabel.size()) : std::nullopt;
    if (!name) return text.substr(at).starts_with('%') ? end_of_line(text, at) : at;
    at = name->end + 1;
  }
}

std::optional<Heading> first_heading_in(std::string_view text) {
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 2)) {
    if (const auto heading = heading_at(text, at)) return heading;
  }
  return std::nullopt;
}

std::string labels_in(std::string_view text) {
  static const Regex kLabel(R"(\\label\{[^{}]*+\})");
  std::string labels;
  for (const RegexMatch& label : kLabel.search_all(text)) labels += label[0];
  return labels;
}

/// A title without a command or a formula was written as plain words.
std::string escaped(std::string_view title) {
  if (title.find_first_of("\\$") != std::string_view::npos) return std::string(title);
  std::string safe;
  for (const char c : title) safe.append(std::string_view("&%#_").contains(c) ? "\\" : "") += c;
  return safe;
}

}  // namespace

std::string_view command_at(std::string_view text, std::size_t at) {
  std::size_t end = at + 1;
  while (end < text.size() && (is_alpha(text[end]) || text[end] == '@')) ++end;
  return text.substr(at + 1, end - at - 1);
}

std::size_t past_gap(std::string_view text, std::size_t at) {
  for (at = past_spaces(text, at); at < text.size() && (text[at] == '%' || ends_line(text, at));) {
    const std::size_t next = past_spaces(text, past_break(text, end_of_line(text, at)));
    if (ends_line(text, next)) break;
    at = next;
  }
  return at;
}

std::optional<Span> argument_at(std::string_view text, std::size_t at, char opener) {
  // Both bounds keep a text full of openers from being read over and over.
  constexpr std::size_t kLongest = 2000;
  constexpr std::size_t kDeepest = 8;
  if (at >= text.size() || text[at] != opener) return std::nullopt;
  const std::size_t begin = at + 1;
  text = text.substr(0, begin + kLongest);
  std::size_t depth = 0;
  for (at = begin; at < text.size(); ++at) {
    const char c = text[at];
    if (depth == 0 && c == (opener == '{' ? '}' : ']')) return Span{begin, at};
    if (c == '\\') {
      ++at;
    } else if (c == '%' || ends_line(text, at)) {
      const std::size_t next = past_gap(text, at);
      if (next == text.size() || text[next] == '%' || ends_line(text, next)) break;
      at = next - 1;
    } else if (c == '{') {
      if (++depth > kDeepest) break;
    } else if (c == '}') {
      if (depth-- == 0) break;
    } else if (c == opener && depth == 0) {
      break;
    }
  }
  return std::nullopt;
}

std::optional<Heading> heading_at(std::string_view text, std::size_t at) {
  const std::string_view command = command_at(text, at);
  const auto* rank = std::ranges::find(kSectionCommands, command);
  if (rank == kSectionCommands.end()) return std::nullopt;
  at = past_gap(text, span_of(command, text).end);
  if (text.substr(at).starts_with('*')) at = past_gap(text, at + 1);
  if (const auto short_title = argument_at(text, at, '[')) at = past_gap(text, short_title->end + 1);
  const auto title = argument_at(text, at);
  if (!title) return std::nullopt;
  return Heading{static_cast<std::size_t>(rank - kSectionCommands.begin()), span_of(command, text), *title,
                 past_labels(text, title->end + 1)};
}

std::string title_of(const Heading& heading, std::string_view text) {
  static const Regex kUnseen(R"((?<!\\)%[^\r\n]*+\s*+|\\label\{[^{}]*+\}|(\s++))");
  const std::string_view raw = heading.title.in(text);
  std::string title;
  std::size_t done = 0;
  for (const RegexMatch& unseen : kUnseen.search_all(raw)) {
    title += Span{done, span_of(unseen[0], raw).begin}.in(raw);
    if (!unseen[1].empty() && !title.ends_with(' ')) title += ' ';
    done = span_of(unseen[0], raw).end;
  }
  return std::string(trim(title.append(raw.substr(done))));
}

std::optional<Header> read_heading(std::string_view text, const Ranks& ranks) {
  const auto heading = text.starts_with('\\') ? heading_at(text, 0) : std::nullopt;
  if (!heading) return std::nullopt;
  const std::string_view rest = trim_start(text.substr(heading->end));
  if (past_labels(rest, 0) < rest.size()) return std::nullopt;
  const auto rank = std::ranges::find(ranks, heading->command.in(text));
  const auto level = rank == ranks.end() ? 1 : static_cast<std::size_t>(rank - ranks.begin()) + 1;
  return Header{level, title_of(*heading, text), std::string(text)};
}

std::string write_heading(const Header& header, const Ranks& ranks, std::string_view old) {
  const auto spelled = first_heading_in(header.spelling);
  const auto was = first_heading_in(old);
  const std::string command =
      spelled ? std::string(spelled->command.in(header.spelling)) : ranks[std::min(header.level, ranks.size()) - 1];
  if (!was) return spelled ? header.spelling : "\\" + command + "{" + escaped(header.title) + "}";
  // A star or a short title that the new header spells out replaces the old one. Old labels stay.
  const auto options_of = [](const Heading& heading, std::string_view text) {
    return Span{heading.command.end, heading.title.begin}.in(text);
  };
  const bool has_options = spelled && trim(options_of(*spelled, header.spelling)) != "{";
  std::string labels = labels_in(header.spelling);
  if (old.contains(labels)) labels.clear();
  const bool keeps_title = title_of(*was, old) == header.title;
  return std::string(old.substr(0, was->command.begin))
      .append(command)
      .append(has_options ? options_of(*spelled, header.spelling) : options_of(*was, old))
      .append(keeps_title ? std::string(was->title.in(old))
                          : (spelled ? header.title : escaped(header.title)) + labels_in(was->title.in(old)))
      .append("}")
      .append(labels)
      .append(old.substr(was->title.end + 1));
}

std::string visible_title(std::string_view title) {
  static const Regex kMarkup(
      R"(\\(?:footnote|thanks|index)\{[^{}]*+\}|\\[a-zA-Z]++(?=\{[^}])|\\([a-zA-Z]++)|(\\.)|[{}$]|``|'')");
  return replace_all(replace_all(unmarked(title, kMarkup), "~", " "), "\\ ", " ");
}

std::size_t attached_size(std::size_t /*level*/, std::string_view below) {
  std::size_t size = 0;
  for (const std::string_view line : split_lines(below)) {
    const std::string_view words = trim(line);
    const bool is_label = words.starts_with("\\label") && past_labels(words, 0) == words.size();
    if (!is_label && !words.starts_with("\\addcontentsline")) break;
    size += line.size();
  }
  return size;
}

}  // namespace stet::outline::latex
