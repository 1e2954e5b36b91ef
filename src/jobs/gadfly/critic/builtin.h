// The critic that needs no model.
#pragma once
#include <string_view>
#include <vector>

#include "core/outline/prose.h"
#include "core/text/snapshot.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

/// Views the catalogue and the text, which must outlive it. Belongs to one thread.
class BuiltinCritic {
 public:
  /// Judges the text's language by its opening blocks.
  BuiltinCritic(const Catalogue& catalogue, const Snapshot& note, const std::vector<outline::ProseBlock>& blocks,
                Genre genre);

  /// Unless this holds, only English blocks and the user's own rules give faults.
  [[nodiscard]] bool reads_english() const { return english_; }

  /// Those of the `wanted` blocks, and those that only the whole draft shows. Unranked, and they may overlap.
  [[nodiscard]] std::vector<Fault> faults(const std::vector<bool>& wanted);

 private:
  void check_block(const outline::ProseBlock& block);
  [[nodiscard]] bool tokens_are_english() const;
  [[nodiscard]] bool applies(const Rule& rule) const;
  void flag(const Rule& rule, Sentence words);
  void follow(const Catalogue::Lead& lead, Sentence sentence, std::size_t at);
  [[nodiscard]] bool is_cited(Sentence sentence) const;
  void match_regex(const Rule& rule, const outline::ProseBlock& block);
  void check_doubled_words(const Rule& rule);
  void check_sentence_length(const Rule& rule, Sentence sentence);
  void check_openers(const Rule& rule);
  void check_paragraph_length(const Rule& rule);

  const Catalogue& catalogue_;
  const Snapshot& note_;
  std::string_view text_;
  const std::vector<outline::ProseBlock>& blocks_;
  Genre genre_;
  Tokenizer tokenizer_;
  bool english_ = true;

  // Of the block in hand.
  bool block_is_english_ = true;
  bool block_is_running_text_ = true;
  std::vector<Fault> faults_;
};

}  // namespace stet::gadfly
