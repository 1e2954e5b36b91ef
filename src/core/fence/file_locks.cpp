#include "core/fence/file_locks.h"

namespace stet::fence {

std::vector<Mark> marks_named(const outline::OutlinedText& file, std::string_view name) {
  std::vector<Mark> marks;
  const auto add = [&](const outline::Block& block) {
    marks.push_back(
        {.directive = Directive::Keep, .file = std::string(file.name()), .span = block.span, .target = block.label()});
  };
  if (const auto only = outline::find_block(file.outline(), file.text(), name)) {
    add(*only);
  } else {
    for (const outline::Block* twin : outline::blocks_named(file.outline(), name)) add(*twin);
  }
  return marks;
}

}  // namespace stet::fence
