#include "core/patch/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/patch/placing/misses.h"

namespace stet::patch {
namespace {

/// Whether it ends as `a.py:12` or `a.py#L12` does.
bool points_to_a_line(std::string_view path) {
  const std::size_t mark = std::min(path.find(':'), path.find("#L"));
  return mark != std::string_view::npos && is_digit(path.back()) &&
         path.find_first_not_of("0123456789:#L-", mark) == std::string_view::npos;
}

/// Why no new file of the project is to have this path, if so.
std::string_view flaw_of_path(std::string_view path) {
  const auto is_hidden = [&](std::string_view character) { return path.contains(character); };
  if (std::ranges::any_of(path, [](char c) { return is_ascii(c) && c < ' '; })) return "has a control character";
  if (std::ranges::any_of(std::array{"\u200B", "\u2060", "\uFEFF"}, is_hidden)) return "has an invisible character";
  if (path.ends_with('/')) return "names a folder";
  if (path.find_first_of("<>|*?\"`") != std::string_view::npos) return "has a sign of markup or of a pattern";
  if (points_to_a_line(path)) return "ends in a line number";
  for (const std::string_view part : split(path, '/')) {
    const bool has_dot = part.ends_with('.') && part != "." && part != "..";
    if (has_dot || trim(part) != part) return "has a stray dot or space";
  }
  if (path.size() > 1 && path[1] == ':') return "does not start from the root";
  const std::string_view top = path.substr(0, path.find('/'));
  if (top.size() == path.size()) return {};
  const bool is_variable = top.starts_with("${") || (top.starts_with('%') && top.ends_with('%')) ||
                           (top.starts_with('$') && std::ranges::none_of(top, is_lower));
  // A drive, a URL's scheme, a home folder or a network share.
  const bool is_elsewhere = top.ends_with(':') || top.starts_with('~') || path.starts_with("//");
  return is_variable || is_elsewhere ? "does not start from the root" : "";
}

}  // namespace

std::expected<std::string, Refusal> path_meant_by(std::string_view spelled,
                                                  const std::function<bool(std::string_view)>& is_file) {
  if (is_file(spelled)) return std::string(spelled);
  spelled = trim(spelled);
  std::string slashed = replace_all(spelled, "\\", "/");
  if (is_file(slashed)) return slashed;
  if (std::string spaced = replace_all(slashed, "%20", " "); is_file(spaced)) return spaced;
  if (spelled.starts_with('@') && is_file(slashed.substr(1))) return slashed.substr(1);
  // In `my\_file.py`, Markdown's escape looks like a folder's end.
  std::string plain = replace_all(spelled, "\\_", "_");
  const bool may_be_escaped = plain != spelled && !plain.contains('\\');
  const bool is_escaped = may_be_escaped && (plain.contains('/') || is_file(plain));
  const std::string_view flaw = may_be_escaped && !is_escaped ? "can be read in two ways" : flaw_of_path(slashed);
  if (flaw.empty()) return is_escaped ? plain : slashed;
  return refused(RefusalCode::BadPath, fmt::format("the path {} {}", visible(spelled), flaw),
                 "Name a file of the project, by its path from the root, with / between folders.");
}

std::string_view nearest_by_tail(std::string_view path, std::span<const std::string> names) {
  const std::string slashed = replace_all(path, "\\", "/");
  const auto wanted = split(slashed, '/');
  std::string_view nearest;
  std::ptrdiff_t most = 0;
  for (const std::string& name : names) {
    const auto parts = split(name, '/');
    const auto shared =
        std::mismatch(parts.rbegin(), parts.rend(), wanted.rbegin(), wanted.rend(), equals_ignoring_case).first -
        parts.rbegin();
    if (shared >= most) nearest = shared > most ? std::string_view(name) : std::string_view();
    most = std::max(most, shared);
  }
  return nearest;
}

}  // namespace stet::patch
