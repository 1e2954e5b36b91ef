// A piece of new text, and a notebook's JSON. The piece is put somewhere in its cells, and a notebook must come out.
#include <string>

#include "core/base/utf8.h"
#include "core/outline/documents/format.h"
#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "core/text/notebook/cell_edits.h"
#include "core/text/offsets.h"
#include "core/text/snapshot.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  const std::size_t first = input.choice(256);
  const std::size_t count = input.choice(8);
  const std::string piece(input.part());
  const auto file = snapshot_of("a.ipynb", std::string(input.rest()));
  if (!file || !file->storage.is_notebook || !is_valid_utf8(piece)) return 0;
  const std::string& text = file->text;
  fuzz::require(is_valid_utf8(text));
  fuzz::require(StoredMap(*file).to_stored(text.size() / 2).value <= input.rest().size());
  if (!text.empty()) fuzz::require(bytes_after(*file, ChangeSet({{0, text.size()}, text})) == input.rest());

  const outline::Outline blocks(file->name, text);
  for (const outline::Block& block : blocks.blocks()) {
    const outline::Block* parent = blocks.parent_of(block);
    fuzz::require(block.span.end <= text.size() && (parent == nullptr || parent->span.contains(block.span)));
  }
  for (const outline::ProseBlock& block : outline::kNotebook.prose(text).blocks)
    fuzz::require(block.span.end <= text.size());

  const LineIndex lines(text);
  const std::size_t line = 1 + first % (lines.count() + 1);
  const ChangeSet change =
      notebook::with_cell_fences(text, ChangeSet({{lines.start_of(line), lines.start_of(line + count)}, piece}));
  (void)notebook::mistake_in(text, change);
  if (const auto bytes = bytes_after(*file, change))
    fuzz::require(snapshot_of("a.ipynb", *bytes).value().storage.is_notebook);
  return 0;
}
