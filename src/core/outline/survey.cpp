#include "core/outline/survey.h"

#include <algorithm>

#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "core/outline/literals.h"
#include "core/outline/markup.h"
#include "core/outline/piecewise_parse.h"
#include "core/outline/sql.h"
#include "core/outline/syntax_tree.h"
#include "core/outline/words.h"
#include "core/outline/yaml.h"

namespace stet::outline {

Survey survey_of(const Language& language, std::string_view text) {
  if (language.traits.is_markup) return scan_markup(language, text).survey;
  if (language.traits.is_sql) return survey_sql(text);
  if (language.traits.is_yaml) return survey_yaml(text);
  const Grammar* grammar = language.traits.grammar;
  if (grammar == nullptr) return {.literals = guess_strings(language, text)};
  Survey survey;
  const auto note = [&](TSNode node) {
    if (language.traits.has_tables && is_among(type_of(node), grammar->nodes.keys) && !ts_node_has_error(node)) {
      const std::string_view key = source_in(ts_node_named_child(node, 0), text);
      survey.extents.push_back({span_of(trim_end(source_in(node, text)), text), BlockKind::Key, key_name(key)});
    }
    if (!is_string_node(*grammar, node)) return true;
    survey.literals.push_back(extent_of(node));
    return false;
  };
  if (PiecewiseParse::suits(language, text)) {
    const auto note_all = [&](TSNode item) { walk(item, note); };
    if (PiecewiseParse(language, text).run(note_all, note_all)) {
      std::ranges::sort(survey.literals);
      return survey;
    }
    survey = {};
  }
  const auto tree = SyntaxTree::parse(language, text);
  if (!tree || (grammar->recovers_badly && is_badly_damaged(tree->root(), text))) {
    return {.literals = guess_strings(language, text)};
  }
  walk(tree->root(), note);
  return survey;
}

const Language& language_at(const Language& host, const std::vector<Embedded>& embedded, std::size_t offset) {
  const auto next = std::ranges::partition_point(embedded, [&](const Embedded& e) { return e.span.end <= offset; });
  return next != embedded.end() && next->span.begin <= offset ? *next->language : host;
}

}  // namespace stet::outline
