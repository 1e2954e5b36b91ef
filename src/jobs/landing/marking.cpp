#include "jobs/landing/marking.h"

#include <algorithm>
#include <optional>

#include "core/fence/directives.h"
#include "core/outline/outline.h"

namespace stet::landing {
namespace {

using fence::Directive;
using fence::Mark;

Mark user_mark(Directive directive, const Snapshot& file, const outline::Block& block) {
  return {.directive = directive, .file = file.name, .span = block.span, .target = block.label()};
}

Result<> add_named(std::vector<Mark>& marks, Directive directive, std::string_view argument,
                   std::span<const Snapshot> files, std::span<const outline::Outline> outlines) {
  const auto names_file = [&](const Snapshot& file) { return argument.starts_with(file.name + ':'); };
  const bool qualified = std::ranges::any_of(files, names_file);
  const std::size_t before = marks.size();
  std::optional<Error> first_error;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!files[i].exists || (qualified && !names_file(files[i]))) continue;
    auto block =
        outline::find_block(outlines[i], files[i].text, argument.substr(qualified ? files[i].name.size() + 1 : 0));
    if (block) {
      marks.push_back(user_mark(directive, files[i], *block));
      continue;
    }
    Error error = about(files[i].name + ':', std::move(block.error()));
    // Twins in one file must not pass unnoticed because another file has the block once.
    if (!outline::blocks_named(outlines[i], argument).empty()) return std::unexpected(std::move(error));
    if (!first_error) first_error = std::move(error);
  }
  if (marks.size() > before) return {};
  return std::unexpected(first_error.value_or(
      Error{ErrorKind::Usage, "the reply changes no existing file that has the block " + std::string(argument),
            "Name the file with --file, or leave the block out."}));
}

}  // namespace

Result<std::vector<Mark>> named_marks(const Intent& intent, std::span<const Snapshot> files) {
  std::vector<Mark> marks;
  if (intent.only.empty() && intent.keep.empty()) return marks;
  std::vector<outline::Outline> outlines;
  for (const Snapshot& file : files) outlines.emplace_back(file.name, file.text);
  for (const std::string& block : intent.only) STET_TRY(add_named(marks, Directive::Modify, block, files, outlines));
  for (const std::string& block : intent.keep) STET_TRY(add_named(marks, Directive::Keep, block, files, outlines));
  return marks;
}

std::vector<Mark> standing_locks(const Intent& intent, const Snapshot& file) {
  std::vector<Mark> locks = fence::typed_marks(file);
  std::erase_if(locks, [](const Mark& mark) { return mark.directive != Directive::Keep; });
  if (intent.keep_anywhere.empty()) return locks;
  const outline::Outline blocks(file.name, file.text);
  for (const std::string& name : intent.keep_anywhere) {
    for (const outline::Block* block : outline::blocks_named(blocks, name)) {
      locks.push_back(user_mark(Directive::Keep, file, *block));
    }
  }
  return locks;
}

}  // namespace stet::landing
