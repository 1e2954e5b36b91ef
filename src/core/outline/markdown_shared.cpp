#include "core/outline/markdown_shared.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/base/regex.h"
#include "core/base/strings.h"
#include "core/outline/markdown_islands.h"
#include "core/outline/markdown_lines.h"
#include "core/text/fold.h"
#include "core/text/lines.h"

namespace stet::outline {
namespace {

/// Labels keep their bracket, so that they differ from the names in a script.
struct NameAt {
  std::string name;
  Span span;
};

std::string label_key(std::string_view label) { return "[" + fold_case(trim(fold(label))); }

void add_labels(std::string_view text, const Block& block, bool is_footnote, std::vector<NameAt>& names) {
  bool is_first = true;
  for (const std::string_view line : split_lines(block.span.in(text))) {
    const std::string_view label = definition_label(without_container_marks(line));
    if (!label.empty() && (is_first || !is_footnote)) {
      names.push_back({label_key(label), span_of(line, text)});
      is_first = false;
    } else if (!is_first) {
      names.back().span.end = span_of(line, text).end;
    }
  }
}

void add_bindings(std::string_view text, const Block& block, std::vector<NameAt>& names) {
  static const Regex kImported(R"(([\w$]+)(?=\s*(?:[,}]|from\b)))");
  static const Regex kExported(R"(^export\s+(?:const|let|var|class|(?:async\s+)?function)\s+([\w$]+))");
  for (const auto& match : (block.kind == BlockKind::Import ? kImported : kExported).search_all(block.span.in(text))) {
    names.push_back({std::string(match[1]), block.span});
  }
}

bool may_define_names(std::string_view text) {
  return text.contains("]:") || text.contains("import ") || text.contains("export ");
}

std::vector<NameAt> names_defined(std::string_view text) {
  std::vector<NameAt> names;
  const Outline outline(*language_named("markdown"), text);
  for (const Block& block : outline.blocks()) {
    if (block.kind == BlockKind::Import || block.kind == BlockKind::Statement) add_bindings(text, block, names);
    if (block.kind != BlockKind::Definition) continue;
    add_labels(text, block, without_container_marks(block.head.in(text)).starts_with("[^"), names);
  }
  return names;
}

/// Errs towards a use, since a definition kept in vain does no harm.
std::vector<NameAt> names_used(std::string_view text, bool with_scripts) {
  static const Regex kLabel(R"(\[([^\[\]]{1,999}+)\](?!\())");
  static const Regex kScriptName(R"([<{(,]\s*+(?:\.\.\.)?([A-Za-z_$][\w$]*))");
  std::vector<NameAt> names;
  const Literals literals(*language_named("markdown"), text);
  for (const auto& match : kLabel.search_all(text)) {
    const Span span = span_of(match[0], text);
    if (!literals.contain(span.begin)) names.push_back({label_key(match[1]), span});
  }
  for (const auto& match : kScriptName.search_all(with_scripts ? text : "")) {
    const Span span = span_of(match[1], text);
    if (!literals.contain(span.begin)) names.push_back({std::string(match[1]), span});
  }
  std::ranges::sort(names, {}, &NameAt::span);
  return names;
}

void add_shared_definitions(std::string_view text, Span part, std::string_view replacement,
                            std::vector<SharedLines>& shared) {
  if (!may_define_names(part.in(text))) return;
  // Of two definitions of a label the first holds, and one that the replacement has is its to change.
  std::set<std::string> settled;
  for (NameAt& defined : names_defined(replacement)) settled.insert(std::move(defined.name));
  std::set<std::string_view> repeated;
  for (const std::string_view line : split_lines(replacement)) repeated.insert(trim(line));
  std::map<std::string, Span> leaving;
  bool has_scripts = false;
  for (const auto& [name, span] : names_defined(text)) {
    if (!settled.insert(name).second || !part.contains(span)) continue;
    if (repeated.contains(trim(line_around(text, span.begin).in(text)))) continue;
    leaving.emplace(name, span);
    has_scripts = has_scripts || !name.starts_with('[');
  }
  if (leaving.empty()) return;

  const std::vector<NameAt> uses = names_used(text, has_scripts);
  std::vector<NameAt> wanted = names_used(replacement, has_scripts);
  std::ranges::copy_if(uses, std::back_inserter(wanted), [&](const NameAt& use) { return !part.contains(use.span); });
  for (std::set<Span> staying; !wanted.empty();) {
    const auto found = leaving.find(wanted.back().name);
    wanted.pop_back();
    if (found == leaving.end() || !staying.insert(found->second).second) continue;
    const Span span = found->second;
    shared.push_back({span, SharedLines::Kind::Definition});
    // A footnote that stays may itself use a link.
    const auto from = [&](std::size_t at) { return std::ranges::lower_bound(uses, Span{at, at}, {}, &NameAt::span); };
    wanted.insert(wanted.end(), from(span.begin), from(span.end));
  }
}

bool defines_a_link(std::string_view lines) {
  const std::string_view line = without_container_marks(line_around(lines, 0).in(lines));
  return line.starts_with('[') && !line.starts_with("[^");
}

void add_shared_tags(std::string_view text, Span part, std::string_view replacement, std::vector<SharedLines>& shared) {
  const LineIndex index(text);
  std::map<LooseTag, std::size_t> supplied;
  for (const LooseTag& tag : find_islands(replacement, LineIndex(replacement)).loose) ++supplied[tag];
  for (const TagPair& pair : find_islands(text, index).pairs) {
    if (part.contains(index.span_of({pair.tags.front().first, pair.tags.back().last}))) continue;
    for (std::size_t i = 0; i < pair.tags.size(); ++i) {
      const Span lines = index.span_of(pair.tags[i]);
      if (!part.contains(lines)) continue;
      const PairPart role =
          i == 0 ? PairPart::Opener : (i + 1 < pair.tags.size() ? PairPart::Middle : PairPart::Closer);
      if (std::size_t& count = supplied[{pair.key, role}]; count > 0) {
        --count;
      } else {
        shared.push_back({lines, role == PairPart::Closer ? SharedLines::Kind::Closer : SharedLines::Kind::Opener});
      }
    }
  }
}

}  // namespace

std::vector<SharedLines> markdown_shared_lines(std::string_view text, Span part, std::string_view replacement) {
  // The line break keeps it from being read as front matter.
  const std::string body = "\n" + std::string(replacement);
  std::vector<SharedLines> found;
  add_shared_definitions(text, part, body, found);
  // Links gathered at the foot are the document's. Those that stand in an earlier section are that section's.
  if (!is_blank(text.substr(part.end)))
    std::erase_if(found, [&](const SharedLines& lines) { return defines_a_link(lines.span.in(text)); });
  add_shared_tags(text, part, body, found);
  std::ranges::sort(found, {}, &SharedLines::span);
  std::vector<SharedLines> shared;
  for (const SharedLines& next : found) {
    SharedLines* last = shared.empty() ? nullptr : &shared.back();
    const bool joins =
        last != nullptr && (next.span.begin < last->span.end ||
                            (next.kind == last->kind && is_blank(Span{last->span.end, next.span.begin}.in(text))));
    if (joins) {
      last->span.end = std::max(last->span.end, next.span.end);
    } else {
      shared.push_back(next);
    }
  }
  return shared;
}

bool markdown_needs_context(std::string_view part, bool takes_text_out) {
  return !find_islands(part, LineIndex(part)).loose.empty() ||
         (takes_text_out && may_define_names(part) && !names_defined(part).empty());
}

std::optional<Span> stranded_markdown_link(std::string_view before, std::string_view after) {
  std::set<std::string> dropped;
  for (NameAt& defined : names_defined(before)) dropped.insert(std::move(defined.name));
  for (const NameAt& defined : names_defined(after)) dropped.erase(defined.name);
  const std::vector<NameAt> uses = names_used(after, false);
  const auto use = std::ranges::find_if(uses, [&](const NameAt& each) { return dropped.contains(each.name); });
  return use == uses.end() ? std::nullopt : std::optional(use->span);
}

std::vector<Span> shadowed_markdown_links(std::string_view text) {
  std::vector<Span> shadowed;
  std::set<std::string> defined;
  for (const auto& [name, span] : names_defined(text)) {
    if (name.starts_with('[') && !defined.insert(name).second) shadowed.push_back(span);
  }
  return shadowed;
}

std::size_t markdown_append_point(std::string_view text, Span part, std::string_view addition) {
  const bool adds_definition = !definition_label(trim_start(addition)).empty();
  const Outline outline(*language_named("markdown"), part.in(text));
  if (outline.blocks().empty()) return part.end;
  const Block& section = outline.blocks().front();
  auto blocks = outline.children_of(&section);
  if (section.span.end < part.size() || blocks.empty()) return part.end;
  while (!blocks.empty() && (blocks.back()->kind == BlockKind::Rule ||
                             (blocks.back()->kind == BlockKind::Definition && !adds_definition))) {
    blocks.pop_back();
  }
  return part.begin + (blocks.empty() ? section.head : blocks.back()->span).end;
}

}  // namespace stet::outline
