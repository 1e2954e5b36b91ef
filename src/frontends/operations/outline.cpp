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
  std::size_t skip = 0;
  static constexpr auto kFields = notes_after<FilePath>({{"all", "Unnamed blocks too"}});
};
BOOST_DESCRIBE_STRUCT(OutlineFileRequest, (FilePath), (all, skip))

struct FileOutline : Outline {
  std::string path;  ///< Only for the text.
  std::string revision;
  std::optional<std::size_t> next_line;
  std::string more;
  static constexpr auto kFields = std::to_array({omitted_if_empty("next_line"), omitted_if_empty("more")});

  [[nodiscard]] std::string as_text() const {
    std::string text = fmt::format("{}, revision {}\n", path, revision);
    for (const Block& block : blocks) {
      text += fmt::format("{}-{} {} | {}\n", block.start_line, block.end_line, block.id, block.header);
    }
    return more.empty() ? text : text + more + '\n';
  }
};
BOOST_DESCRIBE_STRUCT(FileOutline, (Outline), (next_line, revision, more))

Outcome<FileOutline> outline_file(const OutlineFileRequest& request, const Call& call) {
  const Snapshot file = STET_TRY(call.services.workspace.read(request.path));
  FileOutline shown{outline_of_snapshot(file), file.name, file.revision()};
  const auto is_unnamed = [](const Block& block) { return block.name.empty(); };
  if (!request.all && !std::ranges::all_of(shown.blocks, is_unnamed)) std::erase_if(shown.blocks, is_unnamed);
  const std::size_t total = shown.blocks.size();
  const std::size_t first = std::min(request.skip, total);
  std::size_t end = first;
  for (std::size_t bytes = 0; end < total; ++end) {
    bytes += write_json(to_json(shown.blocks[end])).size() + 1;
    if (bytes > kMostTextBytes && end > first) break;
  }
  if (end < total) {
    shown.next_line = shown.blocks[end].start_line;
    shown.more = fmt::format("{} more blocks follow, from line {}. For them, call again with skip: {}.", total - end,
                             *shown.next_line, end);
  }
  shown.blocks.resize(end);
  shown.blocks.erase(shown.blocks.begin(), shown.blocks.begin() + static_cast<std::ptrdiff_t>(first));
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
