// The critic that needs no model.
#pragma once
#include <string_view>
#include <vector>

#include "core/outline/prose.h"
#include "jobs/gadfly/critic/catalogue.h"
#include "jobs/gadfly/critic/tokens.h"

namespace stet::gadfly {

struct Fault {
  const Rule* rule = nullptr;
  Span span;
};

/// Views the catalogue and the text, which must outlive it. Belongs to one thread.
class BuiltinCritic {
 public:
  /// Judges the text's language and register by its opening blocks.
  BuiltinCritic(const Catalogue& catalogue, std::string_view text, const std::vector<outline::ProseBlock>& blocks);

  /// Unless this holds, only English blocks and the user's own rules give faults.
  [[nodiscard]] bool reads_english() const { return english_; }

  /// Unranked, and they may overlap.
  [[nodiscard]] std::vector<Fault> faults_in(const outline::ProseBlock& block);

 private:
  [[nodiscard]] bool tokens_are_english() const;
  [[nodiscard]] bool applies(const Rule& rule) const;
  void flag(const Rule& rule, Sentence words);
  void follow(const Catalogue::Lead& lead, Sentence sentence, std::size_t at);
  void match_regex(const Rule& rule, const outline::ProseBlock& block);
  void check_doubled_words(const Rule& rule);
  void check_sentence_length(const Rule& rule, Sentence sentence);
  void check_openers(const Rule& rule);
  void check_paragraph_length(const Rule& rule);

  const Catalogue& catalogue_;
  std::string_view text_;
  Tokenizer tokenizer_;
  bool english_ = true;
  bool formal_ = false;

  // Of the block in hand.
  bool block_is_english_ = true;
  bool block_is_running_text_ = true;
  std::vector<Fault> faults_;
};

}  // namespace stet::gadfly
