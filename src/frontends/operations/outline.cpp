#include "frontends/operations/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontends/operations/operations.h"
#include "frontends/operations/texts.h"
#include "infra/workspace/workspace.h"

namespace stet::operations {
namespace {

Outline outline_of_snapshot(const Snapshot& file) {
  const outline::Language& language = outline::language_of(file.name, file.text);
  return outline_of(language, outline::Outline(language, file.text));
}

Outcome<Outline> outline_text(const SentText& request, const Call& /*call*/) {
  return outline_of_snapshot(request.snapshot());
}

struct OutlineFileRequest : FilePath {
  bool all = false;
  static constexpr auto kFields = notes_after<FilePath>({{"all", "Unnamed blocks too"}});
};
BOOST_DESCRIBE_STRUCT(OutlineFileRequest, (FilePath), (all))

struct FileOutline : Outline {
  std::string path;  ///< Only for the text.
  std::string revision;
  std::optional<std::size_t> next_line;
  static constexpr auto kFields = std::to_array({omitted_if_empty("next_line")});

  [[nodiscard]] std::string as_text() const {
    std::string text = fmt::format("{}, revision {}\n", path, revision);
    for (const Block& block : blocks) {
      text += fmt::format("{}-{} {} | {}\n", block.start_line, block.end_line, block.id, block.header);
    }
    if (next_line) text += fmt::format("The outline stops here; the file goes on from line {}.\n", *next_line);
    return text;
  }
};
BOOST_DESCRIBE_STRUCT(FileOutline, (Outline), (next_line, revision))

Outcome<FileOutline> outline_file(const OutlineFileRequest& request, const Call& call) {
  constexpr std::size_t kMostBlocks = 2000;
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  FileOutline shown{outline_of_snapshot(file), file.name, file.revision()};
  const auto is_unnamed = [](const Block& block) { return block.name.empty(); };
  if (!request.all && !std::ranges::all_of(shown.blocks, is_unnamed)) std::erase_if(shown.blocks, is_unnamed);
  if (shown.blocks.size() > kMostBlocks) {
    shown.next_line = shown.blocks[kMostBlocks].start_line;
    shown.blocks.resize(kMostBlocks);
  }
  return shown;
}

}  // namespace

const Operation kOutline = declare<outline_text>("outline", Effect::Reads, "The blocks of a text");
const Operation kOutlineFile = declare<outline_file>(
    "outline", Effect::Reads, "List a file's blocks (sections, classes, functions) with their lines.");

Outline outline_of(const outline::Language& language, const outline::Outline& outline) {
  const auto block_of = [&](const outline::Block& block) {
    const outline::Block* parent = outline.parent_of(block);
    return Block{.id = block.id,
                 .kind = std::string(name_of(block.kind)),
                 .name = block.name,
                 .header = block.header,
                 .level = block.level,
                 .title = block.title,
                 .parent = parent != nullptr ? std::optional(parent->id) : std::nullopt,
                 .start_line = block.lines.first,
                 .end_line = block.lines.last};
  };
  return {std::string(language.name), list_of(outline.blocks(), block_of)};
}

}  // namespace stet::operations
