#include "core/patch/sketch/damage.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/patch/placing/likeness.h"
#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::patch {

std::string without_padding(std::string_view block, const LineTree& file) {
  const auto lines = split_lines(block);
  const auto is_padded = [](std::string_view line) { return without_ending(line).ends_with(' '); };
  const auto is_plain = [&](std::string_view line) { return !is_blank(line) && !is_padded(line); };
  const auto lacks_it_in_file = [&](std::string_view line) {
    const auto row = std::ranges::find(file.rows(), row_key(line, file.language()), &Row::key);
    return row != file.rows().end() && is_plain(row->text);
  };
  if (std::ranges::any_of(lines, is_plain) || std::ranges::count_if(lines, lacks_it_in_file) < 2) {
    return std::string(block);
  }
  std::string plain;
  for (const std::string_view line : lines) plain.append(trim_end(line)).push_back('\n');
  return plain;
}

std::optional<HunkEdit> as_signed_hunk(std::string_view block, const LineTree& file) {
  using enum EditLine::Role;
  const auto is_in_file = [&](std::string_view line) { return file.has(line); };
  HunkEdit hunk;
  bool removes = false;
  bool adds = false;
  for (std::string_view line : split_lines(block)) {
    line = without_ending(line);
    const bool is_signed = line.starts_with('+') || line.starts_with('-');
    // The file holds a diff, or a list.
    if (line.starts_with("@@") || is_backtick_fence(line) || (is_signed && is_wordy(line) && is_in_file(line))) {
      return std::nullopt;
    }
    const auto role = !is_signed ? Context : line.starts_with('+') ? Added : Removed;
    if (role == Removed && !is_blank(line.substr(1)) && !is_in_file(line.substr(1))) return std::nullopt;
    removes |= role == Removed && is_wordy(line);
    adds |= role == Added && line.size() > 1 && is_space(line[1]);
    hunk.lines.push_back({role, std::string(line.substr(is_signed ? 1 : 0))});
  }
  const bool has_lists = file.language().is_prose() || file.language().traits.is_yaml;
  const bool is_diff = has_lists ? removes && std::ranges::any_of(hunk.lines, &EditLine::is_added) : removes || adds;
  return is_diff ? std::optional(std::move(hunk)) : std::nullopt;
}

}  // namespace stet::patch
