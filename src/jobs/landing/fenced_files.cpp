#include "jobs/landing/fenced_files.h"

#include <algorithm>
#include <optional>

namespace stet::landing {
namespace {

using fence::Directive;
using fence::Mark;

Result<> add_named(std::vector<Mark>& marks, Directive directive, std::string_view argument,
                   const std::vector<FencedFile>& files) {
  const auto names_file = [&](const FencedFile& file) {
    return argument.starts_with(std::string(file.outlined.name()) + ':');
  };
  const bool qualified = std::ranges::any_of(files, names_file);
  const std::size_t before = marks.size();
  std::optional<Error> first_error;
  for (const FencedFile& file : files) {
    const outline::OutlinedText& text = file.outlined;
    if (text.text().empty() || (qualified && !names_file(file))) continue;
    const std::string name(text.name());
    auto block = outline::find_block(text.outline(), text.text(), argument.substr(qualified ? name.size() + 1 : 0));
    if (block) {
      marks.push_back({.directive = directive, .file = name, .span = block->span, .target = block->label()});
      continue;
    }
    Error error = about(name + ':', std::move(block.error()));
    // Twins in one file must not pass unnoticed because another file has the block once.
    if (!outline::blocks_named(text.outline(), argument).empty()) return std::unexpected(std::move(error));
    if (!first_error) first_error = std::move(error);
  }
  if (marks.size() > before) return {};
  return std::unexpected(first_error.value_or(
      Error{ErrorKind::Usage, "the reply changes no existing file that has the block " + std::string(argument),
            "Name the file with --file, or leave the block out."}));
}

}  // namespace

std::vector<Mark> FencedFile::marks_with(const Intent& intent) const {
  std::vector<Mark> marks = locks.marks;
  marks.insert(marks.end(), intent.marks.begin(), intent.marks.end());
  return marks;
}

Result<std::vector<FencedFile>> fenced_files(const Proposal& proposal, LockBook& book) {
  std::vector<FencedFile> files;
  files.reserve(proposal.bases.size());
  for (const Snapshot& base : proposal.bases) {
    auto& [outlined, locks] = files.emplace_back(FencedFile{{base.name, base.text}});
    locks = STET_TRY(book.locks_in(base, outlined));
    for (const std::string& name : proposal.intent.keep_anywhere) {
      std::vector<Mark> marks = fence::marks_named(outlined, name);
      locks.marks.insert(locks.marks.end(), marks.begin(), marks.end());
      if (!marks.empty()) locks.names.push_back({name, std::move(marks)});
    }
  }
  return files;
}

Result<std::vector<Mark>> named_marks(const Intent& intent, const std::vector<FencedFile>& files) {
  std::vector<Mark> marks;
  for (const std::string& block : intent.only) STET_TRY(add_named(marks, Directive::Modify, block, files));
  for (const std::string& block : intent.keep) STET_TRY(add_named(marks, Directive::Keep, block, files));
  return marks;
}

}  // namespace stet::landing
