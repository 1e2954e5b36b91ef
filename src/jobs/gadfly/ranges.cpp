#include "jobs/gadfly/ranges.h"

#include <algorithm>
#include <set>

#include "core/base/strings.h"
#include "core/base/utf8.h"

namespace stet::gadfly {
namespace {

std::size_t first_block_reaching(const Blocks& blocks, std::size_t offset) {
  const auto found = std::partition_point(blocks.begin(), blocks.end(),
                                          [&](const outline::ProseBlock& block) { return block.span.end < offset; });
  return static_cast<std::size_t>(found - blocks.begin());
}

std::size_t block_for_comment(std::string_view text, const Blocks& blocks, Span comment) {
  const std::size_t next = first_block_reaching(blocks, comment.begin);
  if (next == 0 || (next < blocks.size() && blocks[next].span.begin < comment.begin)) return next;
  const std::string_view between = Span{blocks[next - 1].span.end, comment.begin}.in(text);
  return between.find_first_of("\r\n") == std::string_view::npos ? next - 1 : next;
}

/// Whether the white space at `at` parts two sentences.
bool parts_sentences(std::string_view text, std::size_t at) {
  if (at == 0 || !is_space(text[at]) || is_space(text[at - 1])) return false;
  const std::string_view next = trim_start(text.substr(at, 200));
  if (next.empty()) return true;
  const std::string_view before = text.substr(0, text.find_last_not_of("\"')*_", at - 1) + 1);
  const bool stops = before.ends_with('.') || before.ends_with('?') || before.ends_with('!') || before.ends_with(".”");
  return stops && !is_lower(next.front());
}

}  // namespace

std::vector<bool> analyze_candidate_ranges(const Blocks& blocks, const std::optional<std::vector<Span>>& changed) {
  std::vector<bool> wanted(blocks.size(), !changed);
  std::vector<Span> changes = changed.value_or(std::vector<Span>{});
  std::ranges::sort(changes);
  std::size_t done = 0;
  for (const Span change : changes) {
    const std::size_t first = first_block_reaching(blocks, change.begin);
    for (std::size_t i = std::max(done, first - std::min<std::size_t>(first, 1)); i < blocks.size(); done = ++i) {
      if (i > first && blocks[i - 1].span.begin > change.end) break;
      wanted[i] = true;
    }
  }
  for (std::size_t i = 0; i < blocks.size(); ++i) wanted[i] = wanted[i] && !blocks[i].quoted;
  return wanted;
}

std::optional<std::size_t> block_holding(const Blocks& blocks, Span span) {
  const std::size_t index = first_block_reaching(blocks, span.end);
  return index < blocks.size() && blocks[index].span.contains(span) ? std::optional(index) : std::nullopt;
}

bool covers_prose(const outline::ProseBlock& block, Span span) {
  return std::ranges::any_of(block.runs, [&](const outline::ProseRun& run) {
    return run.kind != outline::ProseRun::Kind::Opaque && run.span.overlaps(span);
  });
}

Span sentence_around(std::string_view text, const Blocks& blocks, Span span) {
  constexpr std::size_t kReach = 240;
  const auto is_edge = [&](std::size_t at, std::size_t distance) {
    return parts_sentences(text, at) || (distance > kReach && is_space(text[at])) ||
           (distance > 2 * kReach && !is_continuation_byte(text[at]));
  };
  const auto holder = block_holding(blocks, span);
  const Span block = holder ? blocks[*holder].span : span;
  Span sentence = span;
  while (sentence.begin > block.begin && !is_edge(sentence.begin, span.begin - sentence.begin)) --sentence.begin;
  while (sentence.end < block.end && !is_edge(sentence.end, sentence.end - span.end)) ++sentence.end;
  while (sentence.begin < span.begin && is_space(text[sentence.begin])) ++sentence.begin;
  return sentence;
}

bool is_named(std::string_view rule_id, Category category, const std::vector<std::string>& names) {
  return std::ranges::any_of(names,
                             [&](const std::string& name) { return name == rule_id || name == name_of(category); });
}

Silences::Silences(std::string_view text, const outline::Prose& prose) {
  for (const Span comment : prose.comments) {
    const std::string line = on_one_line(replace_all(comment.in(text), ",", " "));
    const std::vector<std::string_view> words = split(line, ' ');
    const std::string verb = to_lower(words.front().substr(0, words.front().find(':')));
    if (verb != "gadfly-ignore" && verb != "gadfly-ignore-file") continue;
    Silence& silence = verb == "gadfly-ignore" ? blocks_[block_for_comment(text, prose.blocks, comment)] : file_;
    silence.all = silence.all || words.size() == 1;
    silence.names.insert(silence.names.end(), words.begin() + 1, words.end());
  }
}

bool Silences::covers(std::size_t block, const Annotation& annotation) const {
  const auto own = blocks_.find(block);
  return covers_all_rules(block) || is_named(annotation.rule_id, annotation.category, file_.names) ||
         (own != blocks_.end() && is_named(annotation.rule_id, annotation.category, own->second.names));
}

bool Silences::covers_all_rules(std::size_t block) const {
  const auto own = blocks_.find(block);
  return file_.all || (own != blocks_.end() && own->second.all);
}

std::vector<std::string> Silences::names() const {
  std::set<std::string> names(file_.names.begin(), file_.names.end());
  for (const auto& [block, silence] : blocks_) names.insert(silence.names.begin(), silence.names.end());
  return {names.begin(), names.end()};
}

}  // namespace stet::gadfly
