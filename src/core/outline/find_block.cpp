#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/declarations.h"
#include "core/outline/headers.h"
#include "core/outline/outline.h"
#include "core/outline/words.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

using Blocks = std::vector<const Block*>;
constexpr std::size_t kMostListed = 8;

template <class Fits>
Blocks blocks_where(const Outline& outline, Fits fits) {
  Blocks found;
  for (const Block& block : outline.blocks()) {
    if (fits(block)) found.push_back(&block);
  }
  return found;
}

/// "10-24", "10", "L10-L24", "10:24", "10..24", "lines 10-24".
std::optional<LineRange> read_line_range(std::string_view argument) {
  std::string text = to_lower(argument);
  for (const std::string_view filler : {"lines:", "lines", "line", "l", " "}) text = replace_all(text, filler, "");
  for (const std::string_view dash : {"–", "..", ":"}) text = replace_all(text, dash, "-");
  const auto ends = split(text, '-');
  if (ends.empty() || ends.size() > 2) return std::nullopt;
  const auto first = parse_count(ends.front());
  const auto last = parse_count(ends.back());
  return first && last ? std::optional(LineRange{*first, *last}) : std::nullopt;
}

Result<Block> block_of_lines(std::string_view text, LineRange lines) {
  const LineIndex index(text);
  if (lines.first == 0 || lines.first > lines.last || lines.first > index.count()) {
    return fail(ErrorKind::Usage, fmt::format("there are no lines {}-{}", lines.first, lines.last),
                fmt::format("The text has {}, counted from 1.", counted(index.count(), "line")));
  }
  lines.last = std::min(lines.last, index.count());
  const std::string range = fmt::format("{}-{}", lines.first, lines.last);
  return Block{.id = "lines:" + range,
               .kind = BlockKind::Statement,
               .title = "lines " + range,
               .header = "lines " + range,
               .level = 1,
               .span = index.span_of(lines),
               .lines = lines,
               .head = index.span_of({lines.first, lines.first}),
               .head_line = lines.first};
}

/// "Cache::get", "Cache#get()", "def get" and "Cache > get" as the outline spells them.
std::string as_symbol(std::string_view argument) {
  const std::string_view keyword = leading_identifier(argument);
  if (is_among(keyword, "def fn func function class struct method export") &&
      argument.substr(keyword.size()).starts_with(' ')) {
    argument = trim_start(argument.substr(keyword.size()));
  }
  if (argument.ends_with("()")) argument.remove_suffix(2);
  if (argument.ends_with(':')) argument.remove_suffix(1);
  std::string symbol(argument);
  for (const std::string_view step : {"::", " > ", ".prototype."}) symbol = replace_all(symbol, step, ".");
  return symbol;
}

/// Of namesakes, a definition goes before a list item, a statement about it, and its own constructor.
Blocks foremost_of(const Outline& outline, Blocks found) {
  Blocks kept = found;
  std::erase_if(kept, [&](const Block* block) {
    const Block* parent = outline.parent_of(*block);
    const bool constructs =
        block->kind == BlockKind::Method && std::ranges::binary_search(found, parent) && parent->title == block->title;
    return constructs || block->kind == BlockKind::Item || block->kind == BlockKind::Statement;
  });
  return kept.empty() ? found : kept;
}

Blocks match_symbols(const Outline& outline, std::string_view argument) {
  const std::string symbol = as_symbol(argument);
  const auto symbols_where = [&](auto fits) {
    return foremost_of(outline, blocks_where(outline, [&](const Block& block) {
                         return block.kind != BlockKind::Section && !block.name.empty() && fits(block);
                       }));
  };
  // `Cache#get` is a method, and `#cart` an element.
  const std::string unhashed = symbol.starts_with('#') ? symbol.substr(1) : replace_all(symbol, "#", ".");
  for (const std::string& name : {std::string(argument), symbol, unhashed}) {
    const std::string tail = "." + name;
    Blocks found = symbols_where([&](const Block& b) { return b.name == name && b.kind != BlockKind::Item; });
    if (found.empty()) {
      found =
          symbols_where([&](const Block& b) { return b.name == name || b.name.ends_with(tail) || b.title == name; });
    }
    if (!found.empty()) return found;
  }
  // PHP's properties are known without their `$` too.
  const std::string tail = "." + to_lower(symbol);
  return symbols_where([&](const Block& b) {
    return ("." + replace_all(to_lower(b.name), "$", "")).ends_with(tail) || ("." + to_lower(b.name)).ends_with(tail) ||
           equals_ignoring_case(b.title, symbol);
  });
}

/// An item that has both is named by its `name`, and found by its `id` too.
Blocks match_item_ids(const Outline& outline, std::string_view argument) {
  Blocks items;
  for (const Block& key : outline.blocks()) {
    const Block* item = key.kind == BlockKind::Key && key.title == "id" ? outline.parent_of(key) : nullptr;
    if (item != nullptr && item->kind == BlockKind::Item && yaml_value(key.header) == argument) items.push_back(item);
  }
  return items;
}

/// "Run tests > run", where the one is not the scope of the other.
Blocks match_inside(const Outline& outline, std::string_view argument) {
  const std::size_t step = argument.rfind(" > ");
  if (step == std::string_view::npos) return {};
  const Blocks holders = blocks_named(outline, argument.substr(0, step));
  const std::string_view name = trim(argument.substr(step + 3));
  const std::string tail = "." + std::string(name);
  return blocks_where(outline, [&](const Block& block) {
    if (block.kind == BlockKind::Section || (block.name != name && !block.name.ends_with(tail))) return false;
    const Block* above = outline.parent_of(block);
    while (above != nullptr && !std::ranges::binary_search(holders, above)) above = outline.parent_of(*above);
    return above != nullptr;
  });
}

/// A block without a name, by the word that opens it: `\begin{abstract}`, `.. note::`, Gradle's `dependencies {`.
Blocks match_by_opening(const Outline& outline, std::string_view argument) {
  const auto openings = {fmt::format("\\begin{{{}}}", argument), fmt::format(".. {}::", argument),
                         fmt::format("{} {{", argument)};
  return blocks_where(outline, [&](const Block& block) {
    return block.name.empty() && block.kind != BlockKind::Paragraph &&
           std::ranges::any_of(openings, [&](const std::string& each) { return block.header.starts_with(each); });
  });
}

std::string listed(const Outline& outline, const Blocks& blocks) {
  std::vector<std::string> entries;
  for (const Block* block : blocks) {
    if (entries.size() == kMostListed) {
      entries.push_back(fmt::format("and {} more", blocks.size() - kMostListed));
      break;
    }
    entries.push_back(fmt::format("\"{}\" ({}, lines {}-{})", outline.path_of(*block), block->id, block->lines.first,
                                  block->lines.last));
  }
  return join(entries, ", ");
}

Blocks nearest_blocks(const Outline& outline, std::string_view argument) {
  constexpr std::size_t kMostNear = 3;
  Blocks nearest = nearest_sections(outline, argument, kMostNear);
  if (!nearest.empty()) return nearest;
  const std::string symbol = as_symbol(argument);
  const auto spelling = [&](const Block& block) { return symbol.contains('.') ? block.name : block.title; };
  const Blocks named = blocks_where(outline, [](const Block& block) { return !block.name.empty(); });
  std::vector<std::string> names;
  for (const Block* block : named) names.push_back(spelling(*block));
  const auto near = nearest_names(symbol, names, kMostNear);
  for (const Block* block : named) {
    if (std::ranges::find(near, spelling(*block)) != near.end()) nearest.push_back(block);
  }
  return nearest;
}

}  // namespace

std::vector<const Block*> blocks_named(const Outline& outline, std::string_view argument) {
  argument = trim(argument);
  Blocks found = blocks_where(outline, [&](const Block& block) { return block.id == argument; });
  if (found.empty() && read_line_range(argument)) {
    // A changelog may have a heading "2024", and a table of codes a key "404".
    return blocks_where(outline, [&](const Block& block) { return block.is_scope() && block.title == argument; });
  }
  // In a notebook, `fit` is the function and `Fit` the heading above it.
  const auto is_titled = [&](const Block& block) { return !block.name.empty() && block.title == argument; };
  const auto is_section = [](const Block* block) { return block->kind == BlockKind::Section; };
  if (found.empty() && outline.format() != nullptr) {
    if (Blocks exact = blocks_where(outline, is_titled); std::ranges::none_of(exact, is_section))
      found = std::move(exact);
  }
  if (found.empty()) found = match_sections(outline, std::array{std::string(argument)});
  if (found.empty() && !argument.empty()) found = match_symbols(outline, argument);
  if (found.empty()) found = blocks_where(outline, [&](const Block& block) { return block.header == argument; });
  if (found.empty() && !argument.empty()) found = match_item_ids(outline, argument);
  if (found.empty()) found = match_inside(outline, argument);
  if (found.empty()) found = match_by_opening(outline, argument);
  return found;
}

Result<Block> find_block(const Outline& outline, std::string_view text, std::string_view argument) {
  argument = trim(argument);
  const Blocks found = blocks_named(outline, argument);
  if (const auto lines = read_line_range(argument); found.empty() && lines) return block_of_lines(text, *lines);
  // A list and its first item open with the same line, which means the item.
  if (found.size() == 2 && found[0]->kind == BlockKind::List && found[0]->head == found[1]->head) return *found[1];
  if (found.size() == 1) return *found.front();
  if (!found.empty()) {
    return fail(ErrorKind::Usage, fmt::format("\"{}\" names {} blocks", argument, found.size()),
                fmt::format("Pick one by its path, id or lines: {}.", listed(outline, found)));
  }
  const Blocks nearest = nearest_blocks(outline, argument);
  return fail(ErrorKind::Usage, fmt::format("no block is named \"{}\"", argument),
              nearest.empty() ? "`stet outline FILE` lists the blocks. Lines such as 10-24 work too."
                              : fmt::format("Nearest: {}.", listed(outline, nearest)));
}

}  // namespace stet::outline
