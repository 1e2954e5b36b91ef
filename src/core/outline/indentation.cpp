// The outline of a language without a grammar: a line owns the deeper lines below it.
#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/builder.h"
#include "core/outline/words.h"

namespace stet::outline {
namespace {

constexpr std::size_t kLongestKey = 200;

struct Declared {
  BlockKind kind = BlockKind::Statement;
  std::string_view name;
};

std::string_view unquoted(std::string_view key) {
  const bool quoted = key.size() >= 2 && (key.front() == '"' || key.front() == '\'') && key.back() == key.front();
  return quoted ? key.substr(1, key.size() - 2) : key;
}

/// The key of `key: value` or `key = value`.
Declared key_before(std::string_view line, char separator) {
  line = line.substr(0, kLongestKey);
  const bool quoted = line.starts_with('"') || line.starts_with('\'');
  std::size_t end = line.find(separator, quoted ? line.find(line.front(), 1) : 0);
  while (separator == ':' && !quoted && end < line.size() - 1 && !is_space(line[end + 1])) {
    end = line.find(':', end + 1);
  }
  if (end == std::string_view::npos || line.starts_with('{') || line.starts_with('[')) return {};
  return {BlockKind::Key, unquoted(trim(line.substr(0, end)))};
}

BlockKind kind_of_keyword(std::string_view word) {
  if (is_among(word, "def defp defmacro defn defun fn fun func function sub proc")) return BlockKind::Function;
  if (is_among(word, "class struct interface trait object protocol record message service")) return BlockKind::Class;
  if (is_among(word, "module defmodule namespace")) return BlockKind::Module;
  return word == "enum" ? BlockKind::Type : BlockKind::Statement;
}

/// `public class Cache`, `def self.get(key)` and, inside a class, `public int Get(string key)`.
Declared declaration_in(std::string_view line, bool in_class) {
  if (line.starts_with('(')) line.remove_prefix(1);
  for (std::size_t words = 0; !leading_identifier(line).empty(); ++words) {
    const std::string_view word = leading_identifier(line);
    std::string_view rest = line.substr(word.size());
    if (rest.starts_with('(')) return in_class && words > 0 ? Declared{BlockKind::Method, word} : Declared{};
    if (rest.starts_with('<')) rest.remove_prefix(rest.substr(0, rest.find('(')).rfind('>') + 1);
    line = rest.substr(std::min(rest.find_first_not_of(" \t[]?"), rest.size()));
    const BlockKind kind = kind_of_keyword(word);
    if (kind == BlockKind::Statement || kind_of_keyword(leading_identifier(line)) != BlockKind::Statement) continue;
    if (line.starts_with("self.")) line.remove_prefix(std::string_view("self.").size());
    const std::string_view name = line.substr(0, std::min(line.find_first_of(" \t(<{;,["), kLongestKey));
    if (leading_identifier(name).empty()) return {};
    return {kind == BlockKind::Function && in_class ? BlockKind::Method : kind,
            name.substr(0, name.find_last_not_of(':') + 1)};
  }
  return {};
}

/// Such a line, as deep as a block's head, goes on with that block.
bool continues_a_block(std::string_view line) {
  return std::string_view("})]").contains(line.front()) || line == "{" || line.starts_with("</") ||
         is_among(leading_identifier(line),
                  "end fi done esac else elif elsif elseif catch finally rescue ensure when endif endforeach "
                  "endfunction endmacro endef");
}

class IndentationOutliner {
 public:
  IndentationOutliner(Builder& builder, const Language& language)
      : builder_(builder),
        language_(language),
        literals_(language, builder.text()),
        is_yaml_(language.traits.is_yaml),
        has_tables_(language.traits.has_tables) {}

  void run() {
    for (number_ = 1; number_ <= builder_.index().count(); ++number_) {
      const std::string_view line = builder_.line(number_);
      if (!is_blank(line)) {
        scan(trim(line), column_of(line));
      } else if (!in_comment_) {
        flush_comments();
      }
    }
    flush_comments();
  }

 private:
  struct Open {
    std::size_t rank;  ///< A line of a higher rank belongs inside.
    Place place;
  };

  static std::size_t column_of(std::string_view line) {
    constexpr std::size_t kTab = 8;
    std::size_t column = 0;
    for (const char c : indent_of(line)) column += c == '\t' ? kTab - column % kTab : 1;
    return column;
  }
  /// Rank 0 is for tables. A YAML item may stand in the column of the key that owns it, so it ranks a half deeper.
  static std::size_t rank_at(std::size_t column, bool is_item = false) { return 2 * column + (is_item ? 2 : 1); }
  [[nodiscard]] Place innermost() const { return open_.empty() ? Place() : open_.back().place; }

  void scan(std::string_view line, std::size_t column) {
    const std::size_t start = builder_.index().start_of(number_);
    const bool in_string = start > 0 && literals_.contain(start) && (is_yaml_ || literals_.contain(start - 1));
    if (in_string && !open_.empty()) return builder_.extend(innermost(), number_);
    if (const bool is_comment = continues_comments(line); is_comment || is_annotation(line)) {
      if (leading_.first == 0) leading_rank_ = rank_at(column);
      leading_ = {leading_.first > 0 ? leading_.first : number_, number_};
      if (!is_comment && annotated_ == 0) annotated_ = number_;
    } else if (has_tables_ && column == 0 && line.starts_with('[')) {
      const std::string_view name = line.substr(0, line.find(']'));
      open(0, {BlockKind::Key, trim(name.substr(run_of('[', name))).substr(0, kLongestKey)});
    } else if (is_yaml_) {
      scan_yaml(line, column);
    } else if (!open_.empty() && continues_a_block(line) && !(has_tables_ && line.contains('='))) {
      flush_comments();
      close_from(rank_at(column) + 1);
      builder_.extend(innermost(), number_);
    } else {
      close_from(rank_at(column));
      open(rank_at(column), describe(line));
    }
  }

  void scan_yaml(std::string_view line, std::size_t column) {
    if (line.starts_with(']') || line.starts_with('}')) {
      flush_comments();
      close_from(rank_at(column) + 1);
      if (!open_.empty()) return builder_.extend(innermost(), number_);
    }
    if (line == "-" || line.starts_with("- ")) {
      open(rank_at(column, true), {BlockKind::Item, {}});
      const std::string_view content = trim_start(line.substr(1));
      const Declared key = content.empty() ? Declared{} : key_before(content, ':');
      if (!key.name.empty()) open(rank_at(column + line.size() - content.size()), key);
    } else {
      open(rank_at(column), key_before(line, ':'));
    }
  }

  [[nodiscard]] bool is_annotation(std::string_view line) const {
    const std::string_view opener = language_.traits.annotation;
    if (opener.empty() || !line.starts_with(opener)) return false;
    return opener.ends_with('[')
               ? line.ends_with(']')
               : !line.substr(0, line.find('(')).contains(' ') && (!line.contains('(') || line.ends_with(')'));
  }

  bool continues_comments(std::string_view line) {
    const auto opens = [&](std::string_view mark) { return !mark.empty() && line.starts_with(mark); };
    if (in_comment_ || opens(language_.comment_open)) {
      in_comment_ = !line.contains(language_.comment_close);
      return in_comment_ || line.ends_with(language_.comment_close);
    }
    return opens(language_.line_comment) || (language_.traits.has_semicolon_comments && opens(";"));
  }

  [[nodiscard]] Declared describe(std::string_view line) const {
    if (has_tables_) return key_before(line, '=');
    if (is_import_line(language_, line)) return {BlockKind::Import, {}};
    if (language_.traits.has_quoted_keys) return key_before(line, ':');
    if (language_.traits.has_targets) return open_.empty() && !line.contains('=') ? key_before(line, ':') : Declared{};
    if (language_.traits.is_style_sheet && line.contains('{')) {
      return {BlockKind::Key, trim(line.substr(0, std::min(line.find('{'), kLongestKey)))};
    }
    if (language_.traits.declares_nothing) return {};
    return declaration_in(line, innermost() && builder_.at(*innermost()).kind == BlockKind::Class);
  }

  void close_from(std::size_t rank) {
    while (!open_.empty() && open_.back().rank >= rank) open_.pop_back();
  }

  void open(std::size_t rank, Declared declared) {
    close_from(rank);
    const std::size_t first = leading_.first > 0 ? std::exchange(leading_, {}).first : number_;
    Draft draft{declared.kind, {first, number_}, {number_, number_}, std::string(declared.name)};
    draft.first_own_line = std::exchange(annotated_, 0);
    draft.is_listed = language_.traits.has_quoted_keys;
    open_.push_back({rank, builder_.add(std::move(draft), innermost())});
  }

  /// A comment that stands apart closes nothing, since commented-out code often sits at the margin.
  void flush_comments() {
    if (leading_.first == 0) return;
    annotated_ = 0;
    std::size_t next = leading_.last + 1;
    while (next <= builder_.index().count() && is_blank(builder_.line(next))) ++next;
    const std::string_view following = builder_.line(next);
    const bool table_follows = has_tables_ && following.starts_with('[');
    const bool is_item = is_yaml_ && trim_start(following).starts_with('-');
    const bool goes_on = !is_blank(following) && !is_yaml_ && continues_a_block(trim(following));
    close_from(table_follows ? 0 : std::max(leading_rank_, rank_at(column_of(following), is_item || goes_on)));
    builder_.add({.kind = BlockKind::Comment, .lines = std::exchange(leading_, {})}, innermost());
  }

  Builder& builder_;
  const Language& language_;
  Literals literals_;
  bool is_yaml_;
  bool has_tables_;
  std::size_t number_ = 0;
  std::vector<Open> open_;
  LineRange leading_;
  std::size_t leading_rank_ = 0;
  std::size_t annotated_ = 0;  ///< The line of the first annotation among `leading_`, if there is one.
  bool in_comment_ = false;
};

}  // namespace

void outline_by_indentation(Builder& builder, const Language& language) {
  IndentationOutliner(builder, language).run();
}

}  // namespace stet::outline
