#include "infra/context/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/strings.h"
#include "core/outline/outline.h"
#include "core/text/lines.h"
#include "infra/model/model.h"

namespace stet::context {
namespace {

/// How much of `text` the tokens pay for.
std::size_t affordable_bytes(std::string_view text, std::size_t tokens) {
  std::size_t low = 0;
  for (std::size_t high = text.size(); low < high;) {
    const std::size_t middle = high - (high - low) / 2;
    if (tokens_in(text.substr(0, middle)) <= tokens) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

/// Ends after the largest block that wastes no more than half of the room; failing that, after a line.
std::string_view cut_to(const Part& part, std::size_t tokens) {
  const std::string_view text = part.text;
  const std::size_t room = affordable_bytes(text, tokens);
  std::size_t end = line_around(text, room).begin;
  if (end == 0) return {};
  const outline::Outline blocks(part.name, text);
  for (const auto* split = blocks.innermost_around({room, room}); split != nullptr; split = blocks.parent_of(*split)) {
    const bool is_only_a_heading_left = split->kind == outline::BlockKind::Section &&
                                        (end <= split->head.end || is_blank(Span{split->head.end, end}.in(text)));
    const bool is_worth_it = split->kind != outline::BlockKind::Section && split->span.begin >= room / 2;
    if (is_only_a_heading_left || is_worth_it) end = split->span.begin;
  }
  const std::size_t content = trim_end(text.substr(0, end)).size();
  return content == 0 ? std::string_view() : text.substr(0, line_around(text, content - 1).end);
}

}  // namespace

std::size_t tokens_in(std::string_view text) { return model::estimate_tokens(text); }

Fitted fit_to_budget(std::vector<Part> parts, std::size_t most_tokens) {
  std::vector<std::size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    return std::pair(parts[i].fit == Part::Fit::Required, parts[i].priority);
  });
  Fitted fitted;
  for (const std::size_t i : order) {
    Part& part = parts[i];
    const std::size_t wanted = tokens_in(part.text);
    const std::size_t room = most_tokens - std::min(fitted.tokens, most_tokens);
    if (wanted > room && part.fit != Part::Fit::Required) {
      part.text.resize(part.fit == Part::Fit::Cut ? cut_to(part, room).size() : 0);
      fitted.cuts.push_back({part.name, wanted, tokens_in(part.text)});
    }
    fitted.tokens += tokens_in(part.text);
  }
  fitted.parts = std::move(parts);
  return fitted;
}

std::string_view Fitted::text_of(std::string_view name) const {
  const auto found = std::ranges::find(parts, name, &Part::name);
  return found == parts.end() ? std::string_view() : found->text;
}

std::string Fitted::report() const {
  std::vector<std::string> clauses;
  clauses.reserve(cuts.size());
  for (const Cut& cut : cuts) {
    clauses.push_back(cut.tokens_kept == 0
                          ? fmt::format("left out {}", cut.name)
                          : fmt::format("cut {} to {} of {} tokens", cut.name, cut.tokens_kept, cut.tokens_before));
  }
  return join(clauses, "; ");
}

}  // namespace stet::context
