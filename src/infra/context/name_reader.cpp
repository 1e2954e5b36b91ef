#include "infra/context/name_reader.h"

#include <algorithm>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/literals.h"
#include "core/outline/words.h"
#include "core/text/fold.h"
#include "infra/context/searched.h"
#include "infra/context/words.h"

namespace stet::context {
namespace {

using Kind = Reference::Kind;

/// The word's line, or of a long one the part around the word.
std::string line_with(std::string_view text, Span word) {
  constexpr std::size_t kBytesEachWay = 120;
  const Span line = span_of(trim(line_around(text, word.begin).in(text)), text);
  const Span shown = whole_clusters(text, {word.begin - std::min(kBytesEachWay, word.begin - line.begin),
                                           std::min(line.end, word.end + kBytesEachWay)});
  return (shown.begin > line.begin ? "…" : "") + std::string(shown.in(text)) + (shown.end < line.end ? "…" : "");
}

/// From a type's name to where its body opens. Rust's `impl Trait for Type` has the trait first, so all of it counts.
std::string_view head_of_type(const NameReader& file, const outline::Block& type) {
  const std::string_view rest = Span{type.head.begin, type.span.end}.in(file.text());
  int depth = 0;
  for (std::size_t at = 0; at < rest.size(); ++at) {
    depth += static_cast<int>(rest[at] == '(') - static_cast<int>(rest[at] == ')');
    const bool ends_head = rest[at] == '\n' && depth == 0 && !trim_end(rest).ends_with('}');
    if (rest[at] == '{' || ends_head) return rest.substr(0, at);
  }
  return rest;
}

std::string_view listed_name_on(const outline::Outline& outline, std::string_view text, Span line) {
  const std::string_view code = trim(line.in(text));
  const outline::Block* list = outline.named_around(span_of(code, text));
  if (list != nullptr && list->kind != outline::BlockKind::Type) return {};
  if (list == nullptr) list = outline.innermost_around(span_of(code, text));
  while (list != nullptr && list->name.empty() && list->parent) list = outline.parent_of(*list);
  if (list == nullptr || list->kind == outline::BlockKind::Import || line.begin < list->head.end) return {};

  const std::string_view name = outline::leading_identifier(code);
  const std::string_view rest = trim_start(code.substr(name.size()));
  if (list->header.ends_with(':')) return rest.starts_with("= ") ? name : "";
  const bool is_list = list->kind == outline::BlockKind::Type || list->header.ends_with(" (");
  const bool is_item = indent_of(line.in(text)) == indent_of(text.substr(list->head.end));
  return is_list && is_item ? name : "";
}

std::string_view field_set_by(std::string_view code) {
  static const Regex assignment(R"(^(?:self\.|this\.|\$this->|@)(\w+)\s*(?::[^=]+)?=(?!=))");
  const auto match = assignment.search(code);
  return match ? (*match)[1] : "";
}

}  // namespace

outline::Language without_grammar(outline::Language language) {
  if (language.structure != outline::Structure::Grammar) return language;
  language.structure = outline::Structure::Indented;
  language.traits.grammar = nullptr;
  return language;
}

NameReader::NameReader(Snapshot file, bool uses_grammar)
    : name_(std::move(file.name)),
      text_(std::move(file.text)),
      starred_(text_),
      language_(&outline::language_of(name_, text_)),
      outline_(uses_grammar ? outline::Outline(*language_, text_)
                            : outline::Outline(without_grammar(*language_), text_)),
      lines_(text_),
      likely_strings_(language_->is_prose() ? std::vector<Span>() : outline::guess_strings(*language_, text_)) {
  hide_secrets(starred_);
}

const outline::Block* NameReader::defined_at(Span word) const {
  const std::string_view name = word.in(text_);
  for (const auto* block = outline_.innermost_around(word); block != nullptr; block = outline_.parent_of(*block)) {
    if (!block->is_scope() || block->kind == outline::BlockKind::Import || word.begin < block->head.begin) continue;
    const bool is_named_so = block->title == name || block->name.ends_with("." + std::string(name));
    if (is_named_so && find_word(text_, name, block->head.begin) == word.begin) return block;
  }
  return nullptr;
}

bool NameReader::is_in_comment(Span word) const {
  const outline::Block* block = outline_.innermost_around(word);
  if (block != nullptr && (block->kind == outline::BlockKind::Comment || word.begin < block->own_begin)) return true;
  const std::size_t line = line_around(text_, word.begin).begin;
  for (std::size_t at = line; at < word.begin; ++at) {
    const std::string_view rest = Span{at, word.begin}.in(text_);
    if ((at > line && !is_space(text_[at - 1])) || !outline::opens_comment(*language_, rest)) continue;
    const bool has_ended = rest.starts_with(language_->comment_open) && !language_->comment_close.empty() &&
                           rest.contains(language_->comment_close);
    if (!has_ended && !likely_strings_.contain(at)) return true;
  }
  return false;
}

bool NameReader::is_in_string(Span word) {
  if (!likely_strings_.contain(word.begin)) return false;
  // Between braces it may well be code: f"{total}".
  const std::string_view before = Span{line_around(text_, word.begin).begin, word.begin}.in(text_);
  const std::size_t brace = before.find_last_of("{}");
  if (brace != std::string_view::npos && before[brace] == '{' &&
      likely_strings_.contain(word.begin - before.size() + brace)) {
    return false;
  }
  if (!strings_) strings_.emplace(*language_, text_);
  return strings_->contain(word.begin);
}

Reference NameReader::reference_at(Span word) {
  Reference found{.file = name_, .line = lines_.line_of(word.begin)};
  const Span line = line_around(text_, word.begin);
  const outline::Block* defined = language_->is_prose() ? nullptr : defined_at(word);
  const outline::Block* inner = outline_.innermost_around(word);
  const bool is_remark = defined == nullptr && (language_->is_prose() || is_in_comment(word));
  if (defined == nullptr && !is_remark) {
    Declared own = declared_on(outline_, text_, line);
    if (!own.word.empty() && span_of(own.word, text_) == word) {
      return {Kind::Definition, name_, found.line, "", std::move(own.name), {found.line, found.line}};
    }
  }
  const bool is_in_import = inner != nullptr && inner->kind == outline::BlockKind::Import;
  if (defined != nullptr) {
    found.kind = Kind::Definition;
  } else if (is_remark || (!is_in_import && is_in_string(word))) {
    found.kind = Kind::Mention;
  } else if (is_in_import || outline::is_import_line(*language_, line.in(text_))) {
    found.kind = Kind::Import;
  }
  const outline::Block* named = defined != nullptr ? defined : outline_.named_around(word);
  if (named != nullptr) found.block = named->name;
  const outline::Block* around = named != nullptr ? named : inner;
  found.block_lines = around != nullptr ? around->lines : LineRange{found.line, found.line};
  return found;
}

std::vector<Reference> NameReader::references_to(std::string_view word) {
  std::vector<Reference> all;
  for (std::size_t at = find_word(starred_, word); at != std::string::npos; at = find_word(starred_, word, at + 1)) {
    const Span place{at, at + word.size()};
    const bool is_on_same_line = !all.empty() && all.back().line == lines_.line_of(at);
    // A minified line may have it thousands of times.
    if (is_on_same_line && (all.back().kind != Kind::Mention || all.back().text.ends_with("…"))) continue;
    if (is_on_same_line) all.pop_back();
    all.push_back(reference_at(place));
    all.back().text = line_with(starred_, place);
  }
  return all;
}

Glance glance_at(const Snapshot& file, std::string_view word) {
  const outline::Language& language = outline::language_of(file.name, file.text);
  Glance glance{file.name};
  for (std::size_t at = find_word(file.text, word); at != std::string::npos; ++glance.lines) {
    const Span span = line_around(file.text, at);
    const std::string_view line = trim_end(span.in(file.text));
    const bool is_no_code = language.is_prose() || outline::is_import_line(language, line) ||
                            outline::opens_comment(language, trim_start(line));
    glance.rank = std::min(glance.rank, {is_no_code, at > 0 && file.text[at - 1] == '.',
                                         !line.ends_with('{') && !line.ends_with(':'), indent_of(line).size()});
    at = find_word(file.text, word, span.end);
  }
  return glance;
}

bool is_constructor_name(std::string_view word) {
  return is_among(word, "__init__ constructor initialize __construct");
}

Declared declared_on(const outline::Outline& outline, std::string_view text, Span line) {
  const std::string_view code = trim(line.in(text));
  const outline::Block* named = outline.named_around(span_of(code, text));
  const bool is_in_constructor = named != nullptr && is_constructor_name(named->title) && named->name.contains('.');
  const std::string_view word = is_in_constructor ? field_set_by(code) : listed_name_on(outline, text, line);
  if (named == nullptr) return {word, std::string(word)};
  return {word,
          (is_in_constructor ? named->name.substr(0, named->name.rfind('.')) : named->name) + '.' + std::string(word)};
}

std::string_view owner_in(std::string_view qualified) {
  const std::size_t dot = qualified.rfind('.');
  if (dot == std::string_view::npos) return {};
  qualified = qualified.substr(0, dot);
  return qualified.substr(qualified.rfind('.') + 1);
}

void Ancestry::add_types_of(const NameReader& file) {
  for (const outline::Block& type : file.outline().blocks()) {
    if (type.kind != outline::BlockKind::Class) continue;
    const std::string_view head = head_of_type(file, type);
    // Only Go puts that word after the name.
    if (trim_end(head).ends_with(" interface")) implicit_.insert(type.title);
    for (std::size_t at = 0; at < head.size(); ++at) {
      const std::string_view word = outline::leading_identifier(head.substr(at));
      if (!word.empty() && word != type.title) supertypes_.emplace(type.title, word);
      at += word.size();
    }
  }
}

bool Ancestry::inherits(std::string_view type, std::string_view ancestor) const {
  if (type == ancestor || type.empty()) return false;
  if (implicit_.contains(ancestor)) return !implicit_.contains(type);
  std::set<std::string_view> seen{type};
  for (std::vector<std::string_view> pending{type}; !pending.empty();) {
    const auto [first, last] = supertypes_.equal_range(pending.back());
    pending.pop_back();
    for (auto entry = first; entry != last; ++entry) {
      if (entry->second == ancestor) return true;
      if (seen.insert(entry->second).second) pending.emplace_back(entry->second);
    }
  }
  return false;
}

void Ancestry::mark_overrides(std::vector<Reference>& found) const {
  std::set<std::string_view> owners;
  for (const Reference& each : found) {
    if (each.kind == Kind::Definition && each.block.contains('.')) owners.insert(owner_in(each.block));
  }
  for (Reference& each : found) {
    if (each.kind != Kind::Definition || !each.block.contains('.')) continue;
    const auto is_its_ancestor = [&](std::string_view other) { return inherits(owner_in(each.block), other); };
    const bool says_so = has_word(each.text, "override") && !each.block.ends_with(".override");
    if (says_so || std::ranges::any_of(owners, is_its_ancestor)) each.kind = Kind::Override;
  }
}

}  // namespace stet::context
