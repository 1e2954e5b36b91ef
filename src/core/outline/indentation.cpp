// The outline without a syntax tree: a line owns the deeper lines below it, and those of an Extent that begins on it.
#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/annotations.h"
#include "core/outline/builder.h"
#include "core/outline/declarations.h"
#include "core/outline/survey.h"
#include "core/outline/words.h"
#include "core/outline/yaml.h"

namespace stet::outline {
namespace {

/// Such a line, as deep as a block's head, goes on with that block.
bool continues_a_block(const Language& language, std::string_view line) {
  if (std::string_view("})]").contains(line.front()) || line == "{" || line.starts_with("</")) return true;
  if (line.starts_with("{/") || line.starts_with("{:") || line.starts_with("{{/")) return !line.starts_with("{/*");
  for (const std::string_view tag : {"{%", "{{", "<%", "<?php"}) {
    if (!line.starts_with(tag)) continue;
    line.remove_prefix(std::min(line.find_first_not_of("- ", tag.size()), line.size()));
    const bool is_a_value = tag == "{{" && !is_among(leading_identifier(line), "end else");
    return !is_a_value && (line.starts_with("end") || line.starts_with("el") || line.starts_with('}'));
  }
  const std::string_view word = leading_identifier(line);
  if (language.traits.is_sql) return is_among(to_lower(word), "end else elsif elseif exception until");
  return is_among(word,
                  "end fi done esac else elif elsif elseif catch finally rescue ensure when endif endforeach "
                  "endfunction endmacro endef");
}

bool leaves_a_bracket_open(std::string_view line) {
  return std::ranges::count(line, '(') + std::ranges::count(line, '[') >
         std::ranges::count(line, ')') + std::ranges::count(line, ']');
}

class IndentationOutliner {
 public:
  IndentationOutliner(Builder& builder, const Language& language, const Part& part)
      : builder_(builder),
        language_(language),
        part_(part),
        survey_(survey_of(language, part.span.in(builder.text()))),
        literals_(std::move(survey_.literals)),
        is_yaml_(language.traits.is_yaml),
        has_tables_(language.traits.has_tables) {}

  void run() {
    // A line that the part shares with the tags around it stays theirs.
    const LineIndex& index = builder_.index();
    const std::size_t first = index.line_of(part_.span.begin);
    last_ = part_.span.end == builder_.text().size() ? index.count() : index.line_of(part_.span.end) - 1;
    number_ = std::max(index.start_of(first) == part_.span.begin ? first : first + 1, part_.taken + 1);
    for (; number_ <= last_; ++number_) {
      const std::string_view line = builder_.line(number_);
      if (!is_blank(line)) {
        scan(trim(line), std::max(column_of(line), least_column_));
        join_extents();
      } else if (!in_comment_ && annotated_ == 0) {
        flush_comments();
      }
      note_continuation(line);
    }
    flush_comments();
  }

 private:
  struct Open {
    std::size_t rank;  ///< A line of a higher rank belongs inside.
    Place place;
    bool is_scalar = false;  ///< The deeper lines are only more of its value.
  };
  /// An open block that an Extent holds open, whatever the ranks say.
  struct Held {
    std::size_t open;  ///< An index into `open_`.
    std::size_t until;
    bool is_closed;
  };
  static constexpr std::size_t kMostHeld = 64;

  static std::size_t column_of(std::string_view line) {
    constexpr std::size_t kTab = 8;
    std::size_t column = 0;
    for (const char c : indent_of(line)) column += c == '\t' ? kTab - column % kTab : 1;
    return column;
  }
  /// Rank 0 is for tables. A YAML item may stand in the column of the key that owns it, so it ranks a half deeper.
  static std::size_t rank_at(std::size_t column, bool is_item = false) { return 2 * column + (is_item ? 2 : 1); }
  [[nodiscard]] Place innermost() const { return open_.empty() ? part_.parent : open_.back().place; }
  /// For an offset in the part.
  [[nodiscard]] std::size_t line_at(std::size_t offset) const {
    return builder_.index().line_of(part_.span.begin + offset);
  }
  [[nodiscard]] std::size_t last_line_of(const Extent& extent) const {
    return std::min(line_at(extent.span.end - 1), last_);
  }
  /// The next that begins on this line.
  [[nodiscard]] const Extent* extent_here() const {
    const auto& extents = survey_.extents;
    return extent_ < extents.size() && line_at(extents[extent_].span.begin) <= number_ ? &extents[extent_] : nullptr;
  }

  /// Where lines are the shell's, or like them, a backslash joins the next to this one, however it is indented. A
  /// Dockerfile does that across comments and blank lines.
  void note_continuation(std::string_view line) {
    if (!language_.traits.has_targets && !language_.traits.has_here_documents) return;
    if (opens_comment(language_, trim(line)) || (is_blank(line) && !language_.traits.has_targets)) return;
    if (!trim_end(line).ends_with('\\')) {
      least_column_ = 0;
    } else if (least_column_ == 0) {
      least_column_ = column_of(line) + 1;
    }
  }

  void scan(std::string_view line, std::size_t column) {
    const std::size_t start = builder_.index().start_of(number_) - part_.span.begin;
    // One string may begin where another ends, as a quoted key does below a block of text.
    const bool opens_one = std::ranges::binary_search(literals_.spans(), start, {}, &Span::begin);
    const bool in_string = literals_.contain(start) && !opens_one;
    if (annotated_ > 0 && may_go_on_ &&
        (in_string || rank_at(column) > leading_rank_ ||
         (rank_at(column) == leading_rank_ && closes_annotation(line)))) {
      leading_.last = number_;
      return;
    }
    if (in_string && !open_.empty()) return builder_.extend(innermost(), number_);
    release_before(number_);
    const Extent* extent = extent_here();
    const bool is_comment = continues_comments(line) && extent == nullptr;
    const bool is_preface = !is_comment && prefaces_a_block(line);
    may_go_on_ = is_preface && (is_preamble(language_, line) || leaves_a_bracket_open(line));
    if (is_comment || is_preface) {
      if (leading_.first == 0) leading_rank_ = rank_at(column);
      leading_ = {leading_.first > 0 ? leading_.first : number_, number_};
      if (is_preface && annotated_ == 0) annotated_ = number_;
      return;
    }
    const bool extent_opens_it =
        extent != nullptr && begins_line(builder_.text(), part_.span.begin + extent->span.begin);
    if (!extent_opens_it && !held_.empty() && held_.back().until == number_) {
      flush_comments();
      open_.resize(held_.back().open + 1);
      builder_.extend(innermost(), number_);
    } else if (is_table(line, column)) {
      const std::string_view name = line.substr(0, line.find(']'));
      open(0, {BlockKind::Key, shortened(trim(name.substr(run_of('[', name))), kLongestSelector)});
    } else if (is_yaml_) {
      scan_yaml(line, column);
    } else if (!extent_opens_it && !open_.empty() && continues_a_block(language_, line) &&
               !(has_tables_ && line.contains('='))) {
      flush_comments();
      close_from(rank_at(column) + 1);
      builder_.extend(innermost(), number_);
    } else if (extent != nullptr) {
      const bool is_its_own = extent_opens_it || !has_tables_;
      open(rank_at(column), is_its_own ? Declared{extent->kind, extent->name, extent->title} : Declared{});
      hold(*extent, extent_opens_it && extent->is_closed);
    } else {
      close_from(rank_at(column));
      open(rank_at(column), describe(line));
    }
  }

  void hold(const Extent& extent, bool is_closed) {
    if (held_.size() < kMostHeld) held_.push_back({open_.size() - 1, last_line_of(extent), is_closed});
  }

  void release_before(std::size_t line) {
    for (; !held_.empty() && held_.back().until < line; held_.pop_back()) {
      if (held_.back().is_closed) open_.resize(held_.back().open);
    }
  }

  /// Siblings never share a line, so all that begins on this one is part of the block that has it.
  void join_extents() {
    if (open_.empty() && extent_here() != nullptr) open(rank_at(0), {});
    for (std::size_t taken = 0; !open_.empty(); builder_.extend(innermost(), number_)) {
      for (; const Extent* extent = extent_here(); ++extent_) {
        if (held_.empty() || held_.back().open + 1 < open_.size()) hold(*extent, false);
        for (Held& held : held_) held.until = std::max(held.until, last_line_of(*extent));
      }
      if (embedded_ == survey_.embedded.size() || survey_.embedded[embedded_].extent >= extent_) return;
      const auto& [span, inner, holder] = survey_.embedded[embedded_++];
      const std::size_t last = std::min(line_at(span.end), last_);
      if (last > number_) outline_code(builder_, *inner, {span, innermost(), taken});
      number_ = std::max(number_, last);
      taken = number_;
    }
  }

  /// TOML's may be indented, as its values are known by their extents.
  [[nodiscard]] bool is_table(std::string_view line, std::size_t column) const {
    return has_tables_ && line.starts_with('[') && held_.empty() &&
           (column == 0 || (language_.traits.has_nested_tables && !line.ends_with(',')));
  }

  void scan_yaml(std::string_view line, std::size_t column) {
    if (line.starts_with(']') || line.starts_with('}') || line == ":" || line.starts_with(": ")) {
      flush_comments();
      close_from(rank_at(column) + 1);
      if (!open_.empty()) return builder_.extend(innermost(), number_);
    }
    if (!open_.empty() && open_.back().is_scalar && rank_at(column) > open_.back().rank) {
      leading_ = {};
      return builder_.extend(innermost(), number_);
    }
    if (line == "-" || line.starts_with("- ")) {
      const std::string_view content = trim_start(line.substr(1));
      const std::size_t content_column = column + line.size() - content.size();
      open(rank_at(column, true), {BlockKind::Item, name_of_item(content, column, content_column)});
      if (!content.empty() && !key_before(content, ':').name.empty()) open_yaml_key(content, content_column);
    } else {
      open_yaml_key(line, column);
    }
  }

  void open_yaml_key(std::string_view line, std::size_t column) {
    // `? key` has its `: value` on a line below.
    const std::string key = line.starts_with("? ")
                                ? std::string(without_properties(trim(line.substr(2, line.find(" #") - 2)))) + ":"
                                : std::string(without_properties(line));
    open(rank_at(column), key_before(key, ':'));
    open_.back().is_scalar = !yaml_value(line).empty();
  }

  /// The value of its own `name`, or else of its `id`.
  [[nodiscard]] std::string name_of_item(std::string_view content, std::size_t dash, std::size_t keys) const {
    if (open_.size() > kMostHeld) return {};
    if (content.starts_with('{')) {
      const auto members = split(content.substr(1, content.find_first_of("{[}", 1) - 1), ',');
      for (const std::string_view wanted : {"name", "id"}) {
        for (const std::string_view member : members) {
          if (key_before(trim(member), ':').name == wanted) return yaml_value(trim(member));
        }
      }
    }
    // After a lone dash or an anchor, the keys begin on the next line.
    if (key_before(content, ':').name.empty()) keys = 0;
    std::string id;
    for (std::size_t number = number_; number <= last_; ++number) {
      const std::string_view line = builder_.line(number);
      if (number > number_) {
        content = trim(line);
        if (content.empty() || content.starts_with('#')) continue;
        if (column_of(line) <= dash) break;
        if (keys == 0) keys = column_of(line);
        if (column_of(line) != keys) continue;
      }
      const std::string key = key_before(content, ':').name;
      if (key == "name" && !yaml_value(content).empty()) return yaml_value(content);
      if (key == "id") id = yaml_value(content);
    }
    return id;
  }

  /// An annotation, a preamble, or one of a rule's selectors.
  [[nodiscard]] bool prefaces_a_block(std::string_view line) const {
    if (language_.traits.is_style_sheet) {
      const bool in_value = !open_.empty() && !builder_.at(*innermost()).header.contains('{') &&
                            rank_at(column_of(builder_.line(number_))) > open_.back().rank;
      return line.ends_with(',') && !line.contains(": ") && !line.contains('{') && !line.starts_with('@') && !in_value;
    }
    return is_preamble(language_, line) ||
           (without_annotations(language_, line).empty() && !line.starts_with("@file:"));
  }

  [[nodiscard]] bool closes_annotation(std::string_view line) const {
    return line != "{" && continues_a_block(language_, line);
  }

  bool continues_comments(std::string_view line) {
    const std::string_view opener = language_.comment_open;
    if (in_comment_ || (!opener.empty() && line.starts_with(opener))) {
      in_comment_ = !line.contains(language_.comment_close);
      return in_comment_ || line.ends_with(language_.comment_close);
    }
    return opens_comment(language_, line);
  }

  [[nodiscard]] Declared describe(std::string_view line) const {
    // In a .env file, `export KEY=1` sets what `KEY=1` does.
    constexpr std::string_view kExport = "export ";
    if (has_tables_ && line.starts_with(kExport) && !leading_identifier(line.substr(kExport.size())).empty())
      line.remove_prefix(kExport.size());
    if (has_tables_) return held_.empty() ? key_before(line, '=') : Declared{};
    if (language_.traits.declares_nothing) return {};
    if (is_import_line(language_, line)) return {BlockKind::Import};
    if (language_.traits.has_quoted_keys) return key_before(line, ':');
    if (language_.traits.has_targets) return open_.empty() && !line.contains('=') ? key_before(line, ':') : Declared{};
    if (language_.traits.is_style_sheet && line.contains('{')) {
      return {BlockKind::Key,
              shortened(selectors_above() + std::string(trim(line.substr(0, line.find('{')))), kLongestSelector)};
    }
    const BlockKind around = open_.empty() ? BlockKind::Module : builder_.at(*innermost()).kind;
    const bool in_class = around == BlockKind::Class || (around == BlockKind::Type && !line.starts_with("case "));
    return declaration_in(without_annotations(language_, line), in_class, !in_class && around != BlockKind::Module);
  }

  [[nodiscard]] std::string selectors_above() const {
    std::string selectors;
    for (std::size_t number = annotated_; number > 0 && number < number_; ++number) {
      if (const auto line = trim(builder_.line(number)); line.ends_with(',')) selectors.append(line).append(" ");
    }
    return selectors;
  }

  void close_from(std::size_t rank) {
    const std::size_t least = held_.empty() ? 0 : held_.back().open + 1;
    while (open_.size() > least && open_.back().rank >= rank) open_.pop_back();
  }

  void open(std::size_t rank, Declared declared) {
    close_from(rank);
    const std::size_t first = leading_.first > 0 ? std::exchange(leading_, {}).first : number_;
    Draft draft{declared.kind, {first, number_}, {number_, number_}, std::move(declared.name)};
    draft.title = std::move(declared.title);
    draft.first_own_line = std::exchange(annotated_, 0);
    if (language_.traits.is_style_sheet && draft.first_own_line > 0) draft.head.first = draft.first_own_line;
    draft.is_listed = language_.traits.has_quoted_keys;
    open_.push_back({rank, builder_.add(std::move(draft), innermost())});
  }

  /// A comment that stands apart closes nothing, since commented-out code often sits at the margin.
  void flush_comments() {
    if (leading_.first == 0) return;
    const BlockKind kind = std::exchange(annotated_, 0) > 0 ? BlockKind::Statement : BlockKind::Comment;
    std::size_t next = leading_.last + 1;
    while (next <= last_ && is_blank(builder_.line(next))) ++next;
    const std::string_view following = next <= last_ ? builder_.line(next) : "";
    const bool table_follows = is_table(trim(following), column_of(following));
    const bool is_item = is_yaml_ && trim_start(following).starts_with('-');
    const bool goes_on = !is_blank(following) && !is_yaml_ && continues_a_block(language_, trim(following));
    close_from(table_follows ? 0 : std::max(leading_rank_, rank_at(column_of(following), is_item || goes_on)));
    builder_.add({.kind = kind, .lines = std::exchange(leading_, {})}, innermost());
  }

  static constexpr std::size_t kLongestSelector = 200;

  Builder& builder_;
  const Language& language_;
  const Part& part_;
  Survey survey_;
  Literals literals_;
  bool is_yaml_;
  bool has_tables_;
  std::size_t number_ = 0;
  std::size_t last_ = 0;
  std::size_t extent_ = 0;        ///< How many of the survey's extents have been taken.
  std::size_t embedded_ = 0;      ///< And how many of its scripts and styles.
  std::size_t least_column_ = 0;  ///< Of a line that goes on with the one above.
  std::vector<Open> open_;
  std::vector<Held> held_;
  LineRange leading_;
  std::size_t leading_rank_ = 0;
  std::size_t annotated_ = 0;  ///< The line of the first annotation among `leading_`, if there is one.
  bool may_go_on_ = false;     ///< The last of `leading_` is an annotation, which deeper lines continue.
  bool in_comment_ = false;
};

}  // namespace

void outline_by_indentation(Builder& builder, const Language& language, const Part& part) {
  IndentationOutliner(builder, language, part).run();
}

}  // namespace stet::outline
