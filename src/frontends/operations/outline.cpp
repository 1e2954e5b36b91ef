#include "frontends/operations/outline.h"

#include <fmt/format.h>

#include "frontends/operations/operations.h"
#include "frontends/operations/texts.h"
#include "infra/context/answers.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

Block block_of(const outline::Outline& outline, const outline::Block& block) {
  const outline::Block* parent = outline.parent_of(block);
  return {.id = block.id,
          .kind = std::string(name_of(block.kind)),
          .name = block.name,
          .header = block.header,
          .level = block.level,
          .title = block.title,
          .parent = parent != nullptr ? std::optional(parent->id) : std::nullopt,
          .start_line = block.lines.first,
          .end_line = block.lines.last};
}

Outcome<Outline> outline_text(const SentText& request, const Call& /*call*/) {
  const Snapshot sent = request.snapshot();
  const outline::Language& language = outline::language_of(sent.name, sent.text);
  return outline_of(language, outline::Outline(language, sent.text));
}

struct FileOutline : Outline {
  std::string revision;
  std::optional<std::size_t> next_line;
  std::string more;
  std::string text;
  static constexpr auto kFields = std::to_array({omitted_if_empty("next_line"), omitted_if_empty("more")});

  [[nodiscard]] std::string as_text() const { return text; }
};
BOOST_DESCRIBE_STRUCT(FileOutline, (Outline), (next_line, revision, more))

Outcome<FileOutline> outline_file(const context::OutlineRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  const outline::Language& language = outline::language_of(file.name, file.text);
  const outline::Outline whole(language, file.text);
  const context::OutlinePage page = context::page_of(whole, request, kMostTextBytes);
  const auto blocks = list_of(page.blocks, [&](const outline::Block* block) { return block_of(whole, *block); });
  return FileOutline{{std::string(language.name), blocks},
                     file.revision(),
                     page.next_line,
                     page.more,
                     fmt::format("{}, revision {}\n{}", file.name, file.revision(), page.text)};
}

}  // namespace

const Operation kOutline = declare<outline_text>("outline", Effect::Reads, "The blocks of a text");
const Operation kOutlineFile = declare<outline_file>(
    "outline", Effect::Reads, "List a file's blocks (sections, classes, functions) with their lines.");

Outline outline_of(const outline::Language& language, const outline::Outline& outline) {
  return {std::string(language.name),
          list_of(outline.blocks(), [&](const outline::Block& block) { return block_of(outline, block); })};
}

}  // namespace stet::operations
