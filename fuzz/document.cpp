// A file's name, a quote with its context, and a text. Blocks must nest, and a quote be found on whole characters.
#include "core/anchor/locator.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/outline.h"
#include "core/outline/prose.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  if (!is_valid_utf8(input.rest())) return 0;
  const std::string_view name = input.part();
  const anchor::Anchor wanted{std::string(input.part()), std::string(input.part()), std::string(input.part())};
  const std::string_view text = input.rest();
  const auto is_whole = [&](Span span) {
    return span.begin <= span.end && span.end <= text.size() && is_valid_utf8(span.in(text));
  };

  const outline::Outline blocks(name, text);
  for (const outline::Block& block : blocks.blocks()) {
    const outline::Block* parent = blocks.parent_of(block);
    fuzz::require(is_whole(block.span) && (parent == nullptr || parent->span.contains(block.span)));
  }
  for (const outline::ProseBlock& block : outline::find_prose(text).blocks) {
    for (const outline::ProseRun& run : block.runs) fuzz::require(is_whole(run.span));
  }
  const anchor::Location location = anchor::locate(text, wanted);
  fuzz::require(!location.found() || is_whole(location.span));
  fuzz::require(location.status != anchor::Status::Exact || wanted.quote.contains(location.span.in(text)));
  return 0;
}
