#include "jobs/review/input/passages.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/base/strings.h"
#include "infra/context/budget.h"

namespace stet::review {
namespace {

/// All of a short block, and of a long one the lines around the name. More follow it, where a result is used.
LineRange lines_to_show(const context::Reference& place, std::size_t file_lines) {
  constexpr std::size_t kShortBlock = 20;
  const bool is_defined = place.kind <= context::Reference::Kind::Override;
  const std::size_t above = is_defined ? 10 : 4;
  const std::size_t below = is_defined ? 30 : 7;
  const LineRange block = place.block_lines;
  if (block.last - block.first < kShortBlock) return block;
  return {std::max(block.first, place.line - std::min(place.line, above)),
          std::min({block.last, place.line + below, file_lines})};
}

std::string reason_for(const context::Reference& place, std::string_view word) {
  if (place.kind <= context::Reference::Kind::Override) return "defines " + place.block;
  return fmt::format("{}{}has {}", place.block, place.block.empty() ? "" : " ", word);
}

}  // namespace

bool PassageList::add(context::Role role, const Place& place, std::string_view word, std::size_t most_tokens) {
  const context::NameReader& file = *place.file;
  const LineRange lines = lines_to_show(place.reference, file.lines().count());
  const std::string why = reason_for(place.reference, word);
  const auto tokens_of = [&](LineRange range) {
    return context::tokens_in(file.lines().span_of(range).in(file.text()));
  };
  const auto meets = [&](const Passage& other) {
    return other.file == &file && other.lines.first <= lines.last + 1 && lines.first <= other.lines.last + 1;
  };
  Passage joined{role, &file, lines, {}};
  std::size_t tokens = tokens_;
  for (const Passage& other : passages_) {
    if (!meets(other)) continue;
    joined.lines = {std::min(joined.lines.first, other.lines.first), std::max(joined.lines.last, other.lines.last)};
    joined.reasons.insert(joined.reasons.end(), other.reasons.begin(), other.reasons.end());
    tokens -= tokens_of(other.lines);
  }
  tokens += tokens_of(joined.lines);
  if (tokens > std::max(tokens_, most_tokens)) return false;
  tokens_ = tokens;
  if (std::ranges::count(joined.reasons, why) == 0) joined.reasons.push_back(why);
  const auto position = std::ranges::find_if(passages_, meets) - passages_.begin();
  std::erase_if(passages_, meets);
  passages_.insert(passages_.begin() + position, std::move(joined));
  return true;
}

bool PassageList::shows(const context::Reference& line) const {
  return std::ranges::any_of(passages_, [&](const Passage& each) {
    return each.file->name() == line.file && each.lines.first <= line.line && line.line <= each.lines.last;
  });
}

std::vector<context::Document> PassageList::documents() const {
  std::vector<context::Document> documents;
  documents.reserve(passages_.size());
  for (const auto& [role, file, lines, reasons] : passages_) {
    documents.push_back({role, fmt::format("{}:{}-{}", file->name(), lines.first, lines.last),
                         std::string(file->lines().span_of(lines).in(file->text())), join(reasons, "; ")});
  }
  return documents;
}

}  // namespace stet::review
