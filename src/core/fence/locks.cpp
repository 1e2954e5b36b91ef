#include "core/fence/locks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "core/base/glob.h"
#include "core/base/strings.h"
#include "core/text/lines.h"

namespace stet::fence {
namespace {

std::unexpected<Error> unreadable(std::string problem, std::string hint = {}) {
  if (hint.empty()) hint = "A lock is `keep PATH`, `keep PATH:BLOCK` or `add-only PATH`.";
  return fail(ErrorKind::Usage, std::move(problem), std::move(hint));
}

/// As a word processor or a web page leaves a line.
std::string in_plain_signs(std::string_view line) {
  std::string plain(line);
  for (const auto& [fancy, sign] : std::to_array<std::pair<std::string_view, std::string_view>>(
           {{"\u00A0", " "}, {"\u201C", "\""}, {"\u201D", "\""}, {"\uFEFF", ""}, {"\u200B", ""}, {"\x1A", ""}})) {
    plain = replace_all(plain, fancy, sign);
  }
  return plain;
}

/// Takes a quoted text off the front of `rest`, if one is there.
Result<std::optional<std::string_view>> take_quoted(std::string_view& rest) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::nullopt;
  const std::size_t close = rest.find(rest.front(), 1);
  if (close == std::string_view::npos) return unreadable("a quote is never closed");
  const std::string_view quoted = rest.substr(1, close - 1);
  rest = trim_start(rest.substr(close + 1));
  return quoted;
}

/// A `#` after a space starts a comment, unless it is a heading's: "## Licence", "Design > ## Licence".
std::string_view before_comment(std::string_view text) {
  for (std::size_t at = text.find('#', 1); at != std::string_view::npos; at = text.find('#', at + 1)) {
    if (is_space(text[at - 1]) && !trim_end(text.substr(0, at)).ends_with('>')) return trim_end(text.substr(0, at));
  }
  return text;
}

Result<std::string> path_in(std::string_view typed) {
  std::string path = replace_all(replace_all(trim(typed), "\\ ", " "), "\\", "/");
  std::vector<std::string_view> parts = split(path, '/');
  std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
  if (std::ranges::count(parts, "..") > 0)
    return unreadable("the path leads out of the folder", "Give it from the folder that holds .stetlocks.");
  if (path.empty()) return unreadable("the path is missing");
  const bool is_anchored_glob = parts.size() == 1 && path.contains('/') && !path.ends_with('/') && path.contains('*');
  return parts.empty() ? "**" : (is_anchored_glob ? "/" : "") + join(parts, "/");
}

Result<Lock> lock_on(std::string_view path, std::optional<std::string_view> block) {
  // pytest and C++ write two colons.
  if (block && block->starts_with(':')) block->remove_prefix(1);
  if (block && is_blank(*block)) return unreadable("no block follows the colon");
  if (block && path.size() == 1 && (block->starts_with('\\') || block->starts_with('/'))) {
    return unreadable("the path starts with a drive", "Give it from the folder that holds .stetlocks.");
  }
  return Lock{.path = STET_TRY(path_in(path)), .block = std::string(trim(block.value_or("")))};
}

Result<Lock> target_on_line(std::string_view rest) {
  const auto quoted = STET_TRY(take_quoted(rest));
  std::string_view path = quoted.value_or(before_comment(rest.substr(0, rest.find(':'))));
  if (!quoted) {
    if (rest.starts_with('#')) return unreadable("the path is missing");
    rest.remove_prefix(path.size());
    if (std::ranges::any_of(replace_all(trim(path), "\\ ", ""), is_space)) {
      return unreadable(
          "the path has a space",
          "A block is PATH:BLOCK. Put a path with spaces in double quotes, and give each lock a line of its own.");
    }
  }
  std::optional<std::string_view> block;
  if (rest.starts_with(':')) {
    rest = trim_start(rest.substr(1));
    block = STET_TRY(take_quoted(rest));
    if (!block) block = before_comment(std::exchange(rest, {}));
  }
  if (!is_blank(rest) && !trim_start(rest).starts_with('#'))
    return unreadable("there is more text after the closing quote");
  return block ? lock_on(path, block) : read_lock_target(path);
}

Result<Lock> lock_on_line(std::string_view line) {
  const std::string_view keyword = line.substr(0, std::ranges::find_if(line, is_space) - line.begin());
  std::string letters = to_lower(keyword);
  std::erase_if(letters, [](char c) { return !is_alnum(c); });
  if (letters != "keep" && letters != "addonly")
    return unreadable(fmt::format("\"{}\" is no kind of lock", shortened(keyword, 40)));
  Lock lock = STET_TRY(target_on_line(trim_start(line.substr(keyword.size()))));
  lock.kind = letters == "keep" ? LockKind::Keep : LockKind::AddOnly;
  return lock;
}

}  // namespace

bool Lock::covers(std::string_view file) const {
  const bool is_it_or_inside = file.starts_with(path) && (file.size() == path.size() || file[path.size()] == '/');
  return is_it_or_inside || (is_glob() && glob_matches(path, file));
}

std::string Lock::target() const {
  const auto quoted_if = [](bool needed, const std::string& text) {
    const char* quote = !needed ? "" : text.contains('"') ? "'" : "\"";
    return quote + text + quote;
  };
  const auto opens_oddly = [](std::string_view text) { return text.find_first_of("\"'") == 0; };
  const std::string spelled = quoted_if(path.find_first_of(" \t#") != std::string::npos || opens_oddly(path), path);
  return block.empty() ? spelled
                       : spelled + ":" + quoted_if(before_comment(block) != block || opens_oddly(block), block);
}

Result<std::vector<Lock>> read_locks(std::string_view text) {
  std::vector<Lock> locks;
  std::size_t number = 0;
  for (const std::string_view typed : split_lines(text)) {
    ++number;
    const std::string line(trim(in_plain_signs(typed)));
    if (line.empty() || line.starts_with('#')) continue;
    auto lock = lock_on_line(line);
    if (!lock) {
      return fail(ErrorKind::Config,
                  fmt::format("line {} cannot be read, as {}: {}", number, lock.error().message, shortened(line, 120)),
                  lock.error().hint);
    }
    lock->line = number;
    locks.push_back(std::move(*lock));
  }
  return locks;
}

Result<Lock> read_lock_target(std::string_view target) {
  if (target.find_first_of("\r\n") != std::string_view::npos) return unreadable("the target has a line break");
  const std::size_t colon = target.find(':');
  return lock_on(target.substr(0, colon),
                 colon == std::string_view::npos ? std::nullopt : std::optional(target.substr(colon + 1)));
}

std::string line_for(const Lock& lock) { return fmt::format("{:<9} {}", name_of(lock.kind), lock.target()); }

}  // namespace stet::fence
