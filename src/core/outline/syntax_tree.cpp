#include "core/outline/syntax_tree.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// Hands the text to the parser in pieces, and counts its work. Some lexers read ahead to the end of the text again
/// and again, so bytes read count as well as steps taken. And one step of recovery or of an ambiguous parse can copy
/// all that came before it, which shows only in the memory that it asks for.
class Feed {
 public:
  /// `size` bytes of the text are to be parsed.
  Feed(std::string_view text, std::size_t size, const ParseMemory& memory)
      : text_(text), memory_(memory), size_(size), allowance_(kSpare + size * kPerByte) {}

  static const char* read(void* payload, std::uint32_t at, TSPoint /*point*/, std::uint32_t* size) {
    auto& feed = *static_cast<Feed*>(payload);
    std::string_view piece = feed.text_.substr(std::min<std::size_t>(at, feed.text_.size()), kPiece);
    // Kotlin's scanner never returns from an annotation that no line break follows, so a text cut short gets one.
    if (!feed.spend(piece.size() / 4)) piece = std::exchange(feed.gave_break_, true) ? "" : "\n";
    *size = static_cast<std::uint32_t>(piece.size());
    return piece.data();
  }
  static bool should_stop(TSParseState* state) {
    auto& feed = *static_cast<Feed*>(state->payload);
    // Each step of recovery costs more than the last, so their number has a bound of its own.
    if (state->has_error) ++feed.rounds_in_error_;
    feed.reached_ = std::clamp<std::size_t>(state->current_byte_offset, feed.reached_, feed.size_);
    if (feed.memory_.bytes_asked() > kSpareMemory + feed.reached_ * kMemoryPerByte) feed.allowance_ = 0;
    return feed.garbled() || !feed.spend(kRound);
  }
  [[nodiscard]] bool exhausted() const { return allowance_ == 0; }
  [[nodiscard]] bool garbled() const { return rounds_in_error_ > kMostRoundsInError; }

 private:
  static constexpr std::size_t kPiece = 1024;
  static constexpr std::size_t kRound = 400;  ///< The parser asks whether to stop after each hundred steps.
  static constexpr std::size_t kMostRoundsInError = 200;
  static constexpr std::size_t kPerByte = 14;
  static constexpr std::size_t kSpare = 2'000'000;
  /// Code asks for 5 to 65. It is earned as the text is parsed, so that what is no code stops early, however long.
  static constexpr std::size_t kMemoryPerByte = 100;
  static constexpr std::size_t kSpareMemory = 16 * limits::kMiB;

  bool spend(std::size_t amount) {
    allowance_ -= std::min(amount, allowance_);
    return !exhausted();
  }

  std::string_view text_;
  const ParseMemory& memory_;
  std::size_t size_;
  std::size_t allowance_;
  std::size_t reached_ = 0;
  std::size_t rounds_in_error_ = 0;
  bool gave_break_ = false;
};

}  // namespace

std::string with_lone_cr_as_lf(std::string_view text) {
  std::string converted;
  for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1)) {
    if (text.substr(at).starts_with("\r\n")) continue;
    if (converted.empty()) converted = text;
    converted[at] = '\n';
  }
  return converted;
}

std::string as_parsed(std::string_view text) {
  std::string converted = with_lone_cr_as_lf(text);
  if (!ending_of(text).empty()) return converted;
  if (converted.empty()) {
    converted.reserve(text.size() + 1);
    converted = text;
  }
  converted += '\n';
  return converted;
}

bool can_parse(const Grammar& grammar, std::string_view text) {
  return text.size() <= kLargestParsed && (grammar.can_read == nullptr || grammar.can_read(text));
}

std::expected<SyntaxTree, NoTree> SyntaxTree::parse(const Language& language, std::string_view text) {
  const Grammar* grammar = language.traits.grammar;
  if (grammar == nullptr) return std::unexpected(NoTree::NoGrammar);
  if (!can_parse(*grammar, text)) return std::unexpected(NoTree::TooCostly);
  const std::string converted = as_parsed(text);
  if (!converted.empty()) text = converted;
  return parse(*grammar, text, std::array{Span{0, text.size()}});
}

std::expected<SyntaxTree, NoTree> SyntaxTree::parse(const Grammar& grammar, std::string_view text,
                                                    std::span<const Span> ranges) {
  auto memory = std::make_unique<ParseMemory>();
  const ParseMemory::Use use(*memory);
  const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), grammar.load());
  std::vector<TSRange> included;
  std::size_t size = 0;
  for (const Span range : ranges) {
    const auto begin = static_cast<std::uint32_t>(range.begin);
    const auto end = static_cast<std::uint32_t>(range.end);
    // Rows are never asked for, and only have to grow.
    included.push_back({{begin, 0}, {end, 0}, begin, end});
    size += range.size();
  }
  if (size < text.size()) {
    ts_parser_set_included_ranges(parser.get(), included.data(), static_cast<std::uint32_t>(included.size()));
  }
  Feed feed(text, size, *memory);
  TSTree* parsed = ts_parser_parse_with_options(
      parser.get(), nullptr, {&feed, Feed::read, TSInputEncodingUTF8, nullptr}, {&feed, Feed::should_stop});
  if (parsed == nullptr) return std::unexpected(feed.garbled() ? NoTree::Garbled : NoTree::TooCostly);
  if (feed.exhausted()) return std::unexpected(NoTree::TooCostly);
  return SyntaxTree(std::move(memory), parsed);
}

TSNode field_of(TSNode node, std::string_view name) {
  if (ts_node_is_null(node)) return node;
  return ts_node_child_by_field_name(node, name.data(), static_cast<std::uint32_t>(name.size()));
}

std::vector<TSNode> named_children(TSNode node) {
  std::vector<TSNode> children;
  if (ts_node_is_null(node) || ts_node_named_child_count(node) == 0) return children;
  bool at_root = true;
  walk(node, [&](TSNode visited) {
    if (std::exchange(at_root, false)) return true;
    if (ts_node_is_named(visited)) children.push_back(visited);
    return false;
  });
  return children;
}

bool is_comment_node(TSNode node) { return type_of(node).ends_with("comment"); }

bool is_string_node(const Grammar& grammar, TSNode node) {
  return ts_node_is_named(node) && is_among(type_of(node), grammar.nodes.strings);
}

bool is_badly_damaged(TSNode root, std::string_view text) {
  bool is_bad = false;
  walk(root, [&](TSNode node) {
    if (ts_node_is_missing(node)) is_bad |= is_among(type_of(node), "} end \"");
    if (!ts_node_is_error(node)) return !is_bad && ts_node_has_error(node);
    is_bad |= trim(source_in(node, text)).find_first_of("{}\r\n") != std::string_view::npos;
    return false;
  });
  return is_bad;
}

}  // namespace stet::outline
