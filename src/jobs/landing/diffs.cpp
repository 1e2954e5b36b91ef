#include "jobs/landing/diffs.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/outline/outline.h"

namespace stet::landing {
namespace {

/// Quoted as git quotes it, if it holds anything that would break the header.
std::string diff_name(std::string_view prefix, std::string_view name) {
  const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\' || c == 0x7F; };
  if (std::ranges::none_of(name, is_special)) return fmt::format("{}{}", prefix, name);
  std::string escaped;
  for (const unsigned char c : name) {
    escaped += is_special(c) ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
  }
  return fmt::format("\"{}{}\"", prefix, escaped);
}

std::string unified_diff(const FileChange& file, const LineIndex& index) {
  const Snapshot& before = *file.before;
  const std::string old_name = diff_name("a/", before.name);
  const std::string new_name = diff_name("b/", file.name);
  std::string diff = fmt::format("diff --git {} {}\n", old_name, new_name);
  if (!before.exists) diff += "new file mode 100644\n";
  if (!file.exists) diff += "deleted file mode 100644\n";
  if (file.name != before.name) {
    diff += fmt::format("rename from {}\nrename to {}\n", diff_name("", before.name), diff_name("", file.name));
  }
  const std::string hunks = unified_form(hunks_of(before.text, index, file.changes));
  if (hunks.empty()) return diff;
  return fmt::format("{}--- {}\n+++ {}\n{}", diff, before.exists ? old_name : "/dev/null",
                     file.exists ? new_name : "/dev/null", hunks);
}

std::string section_of(const Change& change, std::string_view text, const outline::Outline& blocks) {
  if (change.splices.empty()) return {};
  Span at = change.splices.splices().front().span;
  // Inserted lines belong to what they follow.
  const std::size_t last_word = text.substr(0, at.begin).find_last_not_of(" \t\r\n");
  if (at.empty() && last_word != std::string_view::npos) at.begin = last_word;
  const outline::Block* block = blocks.named_around({at.begin, at.begin});
  return block == nullptr ? "" : blocks.path_of(*block);
}

}  // namespace

std::string diff_of(const FileChange& file) { return unified_diff(file, LineIndex(file.before->text)); }

std::string diff_of(const Proposal& proposal, const Accepted& accepted) {
  std::string diff;
  for (const FileChange& file : file_changes(proposal, accepted)) diff += diff_of(file);
  return diff;
}

std::vector<std::string> sections_of(const Proposal& proposal) {
  std::vector<outline::Outline> outlines;
  outlines.reserve(proposal.bases.size());
  for (const Snapshot& base : proposal.bases) outlines.emplace_back(base.name, base.text);
  std::vector<std::string> sections(proposal.changes.size());
  std::ranges::transform(proposal.changes, sections.begin(), [&](const Change& change) {
    return section_of(change, proposal.bases[change.file].text, outlines[change.file]);
  });
  return sections;
}

ChangeViews::ChangeViews(const Proposal& proposal) : proposal_(proposal) {
  for (const Snapshot& base : proposal.bases) indexes_.emplace_back(base.text);
}

LineRange ChangeViews::lines(std::size_t index) const {
  const Change& change = proposal_.changes[index];
  const auto& splices = change.splices.splices();
  return indexes_[change.file].lines_of(splices.empty() ? Span{}
                                                        : Span{splices.front().span.begin, splices.back().span.end});
}

std::vector<Hunk> ChangeViews::hunks(std::size_t index, std::size_t context) const {
  const Change& change = proposal_.changes[index];
  return hunks_of(proposal_.bases[change.file].text, indexes_[change.file], change.splices, context);
}

std::string ChangeViews::diff(std::size_t index) const {
  return unified_diff(file_changes(proposal_, {index}).front(), indexes_[proposal_.changes[index].file]);
}

}  // namespace stet::landing
