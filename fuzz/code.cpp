// A file's name, a piece of new text, and code. Blocks must nest, and the outline after a change be that of its result.
#include <algorithm>
#include <string>

#include "core/base/utf8.h"
#include "core/outline/outline.h"
#include "core/outline/syntax.h"
#include "core/text/lines.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  const std::size_t first = input.choice(256);
  const std::size_t count = input.choice(4);
  if (!is_valid_utf8(input.rest()) || input.rest().contains('\0')) return 0;
  const outline::Language& language = outline::language_of(input.part());
  const std::string piece(input.part());
  const std::string_view text = input.rest();
  if (language.is_prose()) return 0;

  const outline::Outline before(language, text);
  for (const outline::Block& block : before.blocks()) {
    const outline::Block* parent = before.parent_of(block);
    fuzz::require(block.span.begin <= block.own_begin && block.own_begin <= block.span.end);
    fuzz::require(block.span.end <= text.size() && (parent == nullptr || parent->span.contains(block.span)));
  }
  const outline::Literals literals(language, text);
  fuzz::require(std::ranges::all_of(literals.spans(), [](Span span) { return span.begin <= span.end; }));

  const LineIndex lines(text);
  const std::size_t line = 1 + first % (lines.count() + 1);
  const ChangeSet change({{lines.start_of(line), lines.start_of(line + count)}, piece});
  const std::string changed = change.apply(text);
  const auto problem = outline::check_syntax(language, text, change);
  fuzz::require(!problem || !problem->message.empty());
  const auto is_same = [](const outline::Block& a, const outline::Block& b) { return a.span == b.span; };
  fuzz::require(std::ranges::equal(before.after(language, change, changed).blocks(),
                                   outline::Outline(language, changed).blocks(), is_same));
  return 0;
}
