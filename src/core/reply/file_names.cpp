#include "core/reply/file_names.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/language.h"
#include "core/patch/elision.h"
#include "core/patch/placing/likeness.h"
#include "core/reply/lead_in.h"
#include "core/text/code_fence.h"

namespace stet::reply {
namespace {

constexpr std::size_t kLongestName = 1024;
constexpr std::size_t kMostLinesAbove = 12;

bool has_extension(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return false;
  const std::string_view extension = name.substr(dot + 1);
  const auto fits = [](char c) { return is_alnum(c) || c == '_' || c == '-' || c == '+'; };
  return std::ranges::all_of(extension, fits) && std::ranges::any_of(extension, is_alpha);
}

/// For a file that may not exist yet.
bool looks_like_path(std::string_view name) {
  if (name.find_first_of(" \t<>|*?\"`=;,{") != std::string_view::npos || name.contains("://")) return false;
  if (name.ends_with('/') || name.ends_with('.') || name.ends_with(')') || name.starts_with("...")) return false;
  return has_extension(name) || name.contains('/') || (name.ends_with("file") && is_upper(name.front())) ||
         name == "LICENSE";
}

bool is_name(const Scanner& scanner, std::string_view name) {
  const bool is_product = is_among(name, "Node.js Express.js Next.js Nuxt.js Vue.js React.js Three.js D3.js");
  return !name.empty() && name.size() <= kLongestName &&
         ((looks_like_path(name) && !is_product) || scanner.is_file(name));
}

/// `_conf.py_` is in italics, but `__init__.py` is not.
std::string_view without_emphasis(std::string_view text) {
  while (text.size() > 2 && text.starts_with('_') && text.ends_with('_') &&
         (text.contains('.') || text.contains("file_"))) {
    text = text.substr(1, text.size() - 2);
  }
  return text;
}

/// A path with spaces or punctuation, such as `My Notes/a,b.md`. A sentence that ends in a path looks the same, so it
/// must have no sign of one.
bool is_unusual_path(const Scanner& scanner, std::string_view line) {
  constexpr std::size_t kMostWordsInAFolder = 2;
  if (!line.contains('/') || !has_extension(line) || line.size() > kLongestName || line.contains(", ") ||
      line.find_first_of("<>|*?\"`:;#\t") != std::string_view::npos || line.contains(" /") || line.contains("/ ")) {
    return false;
  }
  const auto words = split(line, ' ');
  const auto top = split(line.substr(0, line.find('/')), ' ');
  const bool is_sentence =
      top.size() > kMostWordsInAFolder ||
      (top.size() > 1 &&
       (top[0].ends_with("ing") || top[0].ends_with("ed") || top[0].ends_with("ly") || !patch::is_wordy(top[0]) ||
        top[0].ends_with('.') ||
        is_among(to_lower(top[0]),
                 "add make write save edit update change modify fix replace implement create new file open see "
                 "use put in into to for and also then now next first second last the here's")));
  return !is_sentence && std::ranges::none_of(std::span(words).first(words.size() - 1), has_extension) &&
         !scanner.is_file(words.back());
}

/// Takes off one layer of markup or wording. Gives the same text when none is left.
std::string_view peeled(std::string_view text) {
  for (const std::string_view mark : {"**", "`", "*", "\"", "'"}) {
    if (text.size() > 2 * mark.size() && text.starts_with(mark) && text.ends_with(mark)) {
      return text.substr(mark.size(), text.size() - 2 * mark.size());
    }
  }
  if (const std::string_view plain = without_emphasis(text); plain != text) return plain;
  if (text.ends_with(':')) return text.substr(0, text.size() - 1);
  const std::size_t space = text.find(' ');
  if (space == std::string_view::npos) return text;
  const std::string_view first = text.substr(0, space);
  const bool is_numbering =
      first.size() > 1 && is_digit(first.front()) && (first.ends_with('.') || first.ends_with(')'));
  if (is_numbering || first.find_first_not_of("#-=*>") == std::string_view::npos) return text.substr(space);
  const std::string label = to_lower(replace_all(first, "*", ""));
  for (const std::string_view word : {"file:", "filename:", "filepath:", "path:", "file", "new", "create", "updated"}) {
    if (label == word) return text.substr(space);
  }
  const std::size_t remark = text.rfind(" (");
  return text.ends_with(')') && remark != std::string_view::npos ? text.substr(0, remark) : text;
}

/// The words of a sentence. An existing file's name in quotes or in bold is one word, spaces and all.
std::vector<std::string_view> words_of(const Scanner& scanner, std::string_view line) {
  std::vector<std::string_view> words;
  for (line = trim(line); !line.empty(); line = trim_start(line.substr(words.back().size()))) {
    const std::size_t begin = line.find_first_not_of("`*\"'");
    const std::size_t end = begin > 0 ? line.find(line.front(), begin) : std::string_view::npos;
    const std::string_view quoted = end == std::string_view::npos ? "" : line.substr(begin, end - begin);
    const bool is_spaced = quoted.contains(' ') && has_extension(quoted) && scanner.is_file(quoted);
    words.push_back(line.substr(0, line.find(' ', is_spaced ? end : 0)));
  }
  return words;
}

/// The path in a word, without markup, a link's target, a line number or an "'s". Empty if it holds none.
std::string_view path_in(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of("`*\"'(["), word.size()));
  if (word.contains("://")) return {};
  for (const std::string_view tail : {"](", ":", "#L", "'s", "’s"}) word = word.substr(0, word.find(tail));
  word = without_emphasis(word.substr(0, word.find_last_not_of("`*\"')].,;!") + 1));
  return looks_like_path(replace_all(word, " ", "_")) ? word : "";
}

/// The one existing file that a sentence names; else a new one, if the sentence says to make it.
std::optional<FoundName> mention_in(const Scanner& scanner, std::string_view line) {
  if (line.size() > kLongestName) return std::nullopt;
  const std::string lower = to_lower(line);
  const bool creates =
      lower.contains("create") || lower.contains("new file") || (lower.starts_with("save ") && lower.contains(" as `"));
  std::optional<FoundName> found;
  for (const std::string_view word : words_of(scanner, line)) {
    const std::string_view quoted = word.starts_with('`') ? word.substr(1, word.find('`', 1) - 1) : "";
    const std::string_view name = has_extension(quoted) && scanner.is_file(quoted) ? quoted : path_in(word);
    if (name.empty()) continue;
    const bool exists = scanner.is_file(name);
    if (!exists && !(creates && word.contains('`') && has_extension(name))) continue;
    if (found && found->name != name) return std::nullopt;
    found = FoundName{std::string(name), !exists};
  }
  return found;
}

/// "**Before:**", "Replace this:".
bool introduces_old_text(std::string_view line) {
  std::string words(line);
  std::erase_if(words, [](char c) { return !is_alpha(c); });
  return is_among(to_lower(words), "before find replace replacethis changethis findthis") || LeadIn(line).is("quote");
}

/// Whether the word is the name of a file beside the held one but for its extension, or nearly a well-known name.
bool is_nearly_a_file(const Scanner& scanner, std::string_view word) {
  const std::string_view held = scanner.file;
  const std::string folder(held.substr(0, held.rfind('/') + 1));
  const std::string name = std::string(word).append(has_extension(held) ? held.substr(held.rfind('.')) : "");
  if (name != held && folder + name != held && (scanner.is_file(name) || scanner.is_file(folder + name))) return true;
  const auto known = nearest_names(word, {"Makefile", "Dockerfile", "Jenkinsfile", "Gemfile", "README", "CHANGELOG"});
  return !known.empty() && word.size() + 1 >= known.front().size() && word.size() <= known.front().size() + 1 &&
         word.starts_with(known.front().substr(0, 2));
}

/// Whether the word names something in the held file, or in the block that follows.
bool is_in_the_code(const Scanner& scanner, std::string_view word) {
  constexpr std::size_t kMostLinesBelow = 200;
  for (std::size_t index = scanner.at + 1; index < scanner.at + kMostLinesBelow; ++index) {
    if (scanner.line(index).contains(word)) return true;
    if (is_replace_marker(scanner.line(index)) || fence_line(scanner.line(index))) break;
  }
  return !scanner.file_has || scanner.file_has(scanner.file, word);
}

/// Whether a word of the line stands where a file's name would, although there is no such file: it has a file's
/// extension, or is a label, or is quoted after "in".
bool names_unknown_file(const Scanner& scanner, std::string_view line) {
  while (trim(peeled(line)).size() < line.size() && !line.starts_with('`')) line = trim(peeled(line));
  const auto words = words_of(scanner, line);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const bool is_quoted = words[index].contains('`');
    const std::string_view path = path_in(words[index]);
    std::string_view name = words[index].substr(std::min(words[index].find_first_not_of("`*"), words[index].size()));
    name = path.empty() ? name.substr(0, name.find_last_not_of("`*:,.") + 1) : path;
    const auto is_plain = [](char c) { return is_alnum(c) || std::string_view("_-./").contains(c); };
    if (name.size() < 3 || !is_alpha(name[name.starts_with('.') ? 1 : 0]) || !std::ranges::all_of(name, is_plain))
      continue;
    const bool is_label = words.size() == 1;
    const bool is_placed = index > 0 && is_quoted && is_among(to_lower(words[index - 1]), "in file update edit open");
    if ((is_label || is_placed) && path.empty() && is_nearly_a_file(scanner, name)) return true;
    const bool is_bare_label = is_label && (is_quoted || is_lower(name[0])) &&
                               outline::language_named(name) == nullptr &&
                               !is_among(to_lower(name), "and then also next finally second third plus with too");
    const bool has_known_extension = has_extension(name) && !is_upper(name[0]) && name.rfind('.') > 1 &&
                                     outline::language_named(name.substr(name.rfind('.') + 1)) != nullptr;
    if ((is_bare_label || is_placed || has_known_extension) && !is_in_the_code(scanner, name)) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> name_on_line(const Scanner& scanner, std::string_view line) {
  line = trim(line);
  if (line.size() > kLongestName) return std::nullopt;
  // An editor's link has the path from the root of another machine.
  if (const std::size_t link = line.find("](file:///"); link != std::string_view::npos && line.ends_with(')')) {
    for (std::string_view tail = line.substr(link, line.size() - link - 1); tail.contains('/');) {
      tail.remove_prefix(tail.find('/') + 1);
      if (!tail.starts_with('/') && scanner.is_file(tail)) return std::string(tail);
    }
  }
  const bool is_quoted = line.contains('`');
  while (!line.empty()) {
    const std::string_view inner = trim(peeled(line));
    if (inner.size() == line.size()) break;
    if (line.contains(' ') && scanner.is_file(line)) return std::string(line);
    line = inner;
  }
  if (line.contains("\\_") && scanner.is_file(replace_all(line, "\\_", "_"))) return replace_all(line, "\\_", "_");
  const bool is_spaced_name = is_quoted && has_extension(line) &&
                              (looks_like_path(replace_all(line, " ", "_")) || is_unusual_path(scanner, line));
  if (is_spaced_name || is_name(scanner, line)) return std::string(line);
  return std::nullopt;
}

std::optional<std::string> name_in_info(const Scanner& scanner, std::string_view info) {
  // "12:20:src/a.js" cites lines that are already there.
  if (info.empty() || info.size() > kLongestName || is_digit(info.front())) return std::nullopt;
  for (std::string_view word : split(info, ' ')) {
    word.remove_prefix(word.find_last_of(":=") + 1);
    word = peeled(word);
    if (!word.empty() && word.contains('.') && looks_like_path(word)) return std::string(word);
    if (!word.empty() && word.data() != info.data() && scanner.is_file(word)) return std::string(word);
  }
  return std::nullopt;
}

std::optional<std::string> name_in_comment(const Scanner& scanner, std::string_view line) {
  const auto comment = patch::comment_text(line);
  if (!comment || comment->starts_with('!')) return std::nullopt;
  auto name = name_on_line(scanner, *comment);
  if (!name) return std::nullopt;
  const bool is_plain_path = name->contains('/') && has_extension(*name);
  return is_plain_path || to_lower(*comment).starts_with("file") || scanner.is_file(*name) ? name : std::nullopt;
}

std::optional<FoundName> name_above(const Scanner& scanner, std::size_t index) {
  bool nearest = true;
  bool may_mention = true;
  const std::size_t floor = std::max(scanner.prose_begin, index - std::min(index, kMostLinesAbove));
  while (index-- > floor) {
    const std::string_view line = scanner.line(index);
    if (is_blank(line) || fence_line(line)) continue;
    auto name = name_on_line(scanner, line);
    if (name && nearest) return FoundName{std::move(*name), true};
    if (name && !trim(line).starts_with("- ") && scanner.is_file(*name)) return FoundName{std::move(*name), false};
    if (auto mention = may_mention ? mention_in(scanner, line) : std::nullopt) return mention;
    const bool is_first_step = scanner.file.empty() && trim(line).starts_with("1. ");
    may_mention = nearest && (is_first_step || introduces_old_text(line));
    nearest = false;
  }
  return std::nullopt;
}

std::string held_name(const Scanner& scanner) {
  const std::string_view held = scanner.file;
  if (held.empty() || !scanner.default_file.empty()) return scanner.file;
  const std::string_view extension = has_extension(held) ? held.substr(held.rfind('.')) : held;
  const std::size_t floor = std::max(scanner.prose_begin, scanner.at - std::min(scanner.at, kMostLinesAbove));
  for (std::size_t index = scanner.at; index-- > floor;) {
    const std::string_view line = trim(scanner.line(index));
    if (line.size() > kLongestName || line.starts_with("- ") || fence_line(line)) continue;
    for (const std::string_view word : words_of(scanner, line)) {
      const std::string_view name = path_in(word);
      if (name.empty()) continue;
      if (name == held || held.ends_with("/" + std::string(name))) return scanner.file;
      const bool is_product = is_upper(word.front()) && name.ends_with(".js");  // As Node.js is.
      if ((name.ends_with(extension) && !is_product) || scanner.is_file(name)) return {};
    }
    if (!line.starts_with('<') && !line.starts_with("apply_patch") && names_unknown_file(scanner, line)) return {};
  }
  return scanner.file;
}

void take_name(Scanner& scanner) {
  const bool opens_fence = scanner.fence && scanner.fence_at >= scanner.prose_begin;
  std::optional<std::string> name;
  if (scanner.at > scanner.prose_begin) name = name_in_comment(scanner, scanner.line(scanner.at - 1));
  if (!name && opens_fence) name = name_in_info(scanner, scanner.fence->info);
  // The format has a line for the name, right above the block.
  const std::size_t top = opens_fence && scanner.fence_at + 1 == scanner.at ? scanner.fence_at : scanner.at;
  const std::string_view label = top > scanner.prose_begin ? trim(scanner.line(top - 1)) : "";
  if (!name && is_search_marker(scanner.line()) && !name_on_line(scanner, label) && is_unusual_path(scanner, label)) {
    name = label;
  }
  if (name) {
    scanner.file = std::move(*name);
  } else if (auto above = name_above(scanner, scanner.at); above && (above->is_label || scanner.default_file.empty())) {
    scanner.file = std::move(above->name);
  } else {
    scanner.file = held_name(scanner);
  }
}

}  // namespace stet::reply
