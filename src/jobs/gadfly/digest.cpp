#include "jobs/gadfly/digest.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "core/text/fold.h"
#include "core/text/stem.h"
#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

Digest::Digest(std::string_view text, const Blocks& blocks, const std::vector<std::size_t>& included,
               const Catalogue& catalogue)
    : text_(text) {
  Tokenizer tokenizer(catalogue.vocabulary(), catalogue.lists().abbreviation);
  for (const std::size_t block : included) {
    if (blocks[block].kind == outline::ProseBlock::Kind::Heading) {
      outline_ += on_one_line(blocks[block].span.in(text)) + '\n';
      continue;
    }
    tokenizer.read(text, blocks[block]);
    for (const Sentence sentence : tokenizer.sentences()) {
      std::set<std::string> stems;
      for (const Token& token : sentence) {
        if (token.is(shape::kWord | shape::kNumber)) stems.insert(stem_of(fold_case(token.text)));
      }
      for (const std::string& stem : stems) uses_[stem].push_back(sentences_.size());
      sentences_.push_back({block, span_of_words(sentence, text), {stems.begin(), stems.end()}});
    }
  }
}

Digest::Choice Digest::most_related(const std::vector<std::size_t>& passage) const {
  constexpr std::size_t kMostUsesOfARareWord = 100;
  std::set<std::string> stems;
  for (const std::size_t block : passage) {
    for (const Entry& own : std::ranges::equal_range(sentences_, block, {}, &Entry::block)) {
      stems.insert(own.stems.begin(), own.stems.end());
    }
  }
  std::map<std::size_t, double> scores;
  for (const std::string& stem : stems) {
    const Choice& uses = uses_.at(stem);
    if (uses.size() > kMostUsesOfARareWord) continue;
    for (const std::size_t use : uses) {
      if (!std::ranges::binary_search(passage, sentences_[use].block))
        scores[use] += 1.0 / static_cast<double>(uses.size());
    }
  }
  Choice ranked;
  for (const auto& [sentence, score] : scores) ranked.push_back(sentence);
  std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t sentence) { return scores[sentence]; });
  return ranked;
}

std::size_t Digest::take(const Choice& wanted, std::size_t room, Choice& chosen) const {
  for (const std::size_t sentence : wanted) {
    const std::size_t size = sentences_[sentence].span.size() + 1;
    if (size > room || std::ranges::count(chosen, sentence) > 0) continue;
    chosen.push_back(sentence);
    room -= size;
  }
  return room;
}

std::string Digest::written(Choice chosen) const {
  std::ranges::sort(chosen);
  std::string lines;
  for (const std::size_t sentence : chosen) lines += on_one_line(sentences_[sentence].span.in(text_)) + '\n';
  return lines;
}

std::string Digest::related(const std::vector<std::size_t>& passage, std::size_t most_bytes) const {
  Choice chosen;
  take(most_related(passage), most_bytes, chosen);
  return written(std::move(chosen));
}

std::string Digest::running(const std::vector<std::size_t>& passage, const std::vector<Span>& windows,
                            std::size_t most_bytes) const {
  Choice asked;
  Choice openings;
  for (std::size_t i = 0; i < sentences_.size(); ++i) {
    const Entry& sentence = sentences_[i];
    if (std::ranges::binary_search(passage, sentence.block)) continue;
    if (std::ranges::any_of(windows, [&](Span window) { return window.overlaps(sentence.span); })) asked.push_back(i);
    if (sentence.block < passage.front() && (i == 0 || sentences_[i - 1].block != sentence.block))
      openings.push_back(i);
  }
  // The first, then every eighth, every fourth and so on, so that however few fit they are spread over all.
  std::ranges::stable_sort(openings, std::greater(),
                           [&](std::size_t i) { return std::countr_zero(sentences_[i].block); });
  Choice chosen;
  const std::size_t third = most_bytes / 3;
  const std::size_t left = take(most_related(passage), third + take(asked, third, chosen), chosen);
  take(openings, third + left, chosen);
  return written(std::move(chosen));
}

}  // namespace stet::gadfly
