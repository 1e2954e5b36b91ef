#include "core/reply/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/text/code_fence.h"
#include "core/text/lines.h"

namespace stet::reply {

Scanner::Scanner(std::string_view reply, std::string_view default_name, const IsFile& file_test)
    : text(reply), lines(split_lines(reply)), default_file(default_name), is_file(file_test), file(default_name) {
  for (std::string_view& each : lines) each = without_ending(each);
}

bool Scanner::closes_fence(std::size_t index) const {
  const auto found = fence ? fence_line(line(index)) : std::nullopt;
  return found && found->indent.empty() && found->closes(*fence);
}

std::string Scanner::joined(std::size_t first, std::size_t last) const {
  std::string all;
  for (std::size_t index = first; index < last; ++index) all.append(lines[index]).push_back('\n');
  return all;
}

void Scanner::move_to(std::size_t offset) {
  while (at < lines.size() && span_of(lines[at], text).end <= offset) ++at;
  if (at < lines.size() && this->offset() < offset) lines[at].remove_prefix(offset - this->offset());
}

void Scanner::put_under(std::string_view folder, std::size_t first) {
  if (folder.empty()) return;
  // The folder may be the root itself, under the name that it has on the model's machine.
  const bool is_absolute = folder.find_first_of("/~$") == 0 || folder.contains(':');
  const auto below = [&](const std::string& name) {
    return name.starts_with('/') ? name : fmt::format("{}/{}", folder, name);
  };
  const auto edits = std::span(parsed.edits).subspan(first);
  const bool is_there = std::ranges::any_of(edits, [&](const Edit& edit) { return is_file(below(edit.file)); });
  if (!is_there && (is_absolute || std::ranges::any_of(edits, [&](const Edit& edit) { return is_file(edit.file); }))) {
    return;
  }
  for (Edit& edit : edits) {
    edit.file = below(edit.file);
    if (auto* rename = std::get_if<RenameEdit>(&edit.action)) rename->new_name = below(rename->new_name);
  }
}

bool Scanner::refuse(RefusalCode code, std::string message, std::string hint) {
  if (!parsed.fault) {
    parsed.fault = {parsed.edits.size() + 1, file, code, std::move(message), std::move(hint), {}};
  }
  return true;
}

bool Scanner::cut_off(std::string_view missing) {
  return refuse(RefusalCode::Truncated,
                fmt::format("the reply stops at its line {}, without {}", lines.size(), missing),
                "It seems to be cut off. If it ran into a limit, quote less or send fewer edits at a time.");
}

bool Scanner::malformed(std::size_t index, std::string_view problem, std::string hint) {
  return refuse(RefusalCode::Malformed, fmt::format("at line {} of the reply, {}", index + 1, problem),
                std::move(hint));
}

}  // namespace stet::reply
