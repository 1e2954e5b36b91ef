#include "core/patch/sketch/pairing.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "core/base/strings.h"
#include "core/outline/words.h"
#include "core/patch/placing/likeness.h"
#include "core/patch/sketch/costs.h"
#include "core/text/code_fence.h"

namespace stet::patch {
namespace {

/// The parts of its names, as in `get`, `user` and `id`, and its signs. A sign's hash is odd, and a word's even.
std::vector<std::size_t> hashed_words(std::string_view line) {
  constexpr std::size_t kMostWords = 200;
  std::vector<std::size_t> words;
  const auto is_letter = [](char c) { return c != '_' && outline::is_identifier_byte(c); };
  for (std::size_t at = 0, end = 1; at < line.size() && words.size() < kMostWords; at = end++) {
    if (is_space(line[at]) || line[at] == '_') continue;
    const bool is_word = is_letter(line[at]);
    // Scripts without spaces are compared a character at a time.
    const bool is_ideograph = static_cast<unsigned char>(line[at]) >= 0xE3;
    if (is_ideograph) end = std::min(line.size(), at + 3);
    while (is_word && !is_ideograph && end < line.size() && is_letter(line[end]) &&
           !(is_upper(line[end]) && is_lower(line[end - 1]))) {
      ++end;
    }
    words.push_back(2 * std::hash<std::string>()(to_lower(line.substr(at, end - at))) + (is_word ? 0 : 1));
  }
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

/// `db.put` from `db.put(cart);`.
std::string_view callee_of(std::string_view code) {
  const std::size_t open = code.find_first_of("( ");
  return open != std::string_view::npos && code[open] == '(' ? code.substr(0, open) : std::string_view();
}

}  // namespace

Pairing::Pairing(const LineTree& file, const Block& block, std::span<const std::size_t> nearby, Evidence evidence)
    : file_(file), block_(block), evidence_(evidence) {
  std::vector<std::vector<std::size_t>> file_words;
  std::unordered_map<std::size_t, float> rows_with_word;
  for (const std::size_t row : nearby) {
    for (const std::size_t word : file_words.emplace_back(hashed_words(file[row].text))) ++rows_with_word[word];
  }
  const auto looks_of = [&](const LineTree& tree, std::size_t row, const std::vector<std::size_t>& words) {
    Looks looks{.nature = &tree.nature(row), .is_closer = is_closer(tree[row].text)};
    for (const std::size_t word : words) {
      const float weight = (word % 2 == 1 ? 0.35F : 1) / (1 + 0.4F * std::log(std::max(1.F, rows_with_word[word])));
      looks.words.push_back({word, weight});
      looks.weight += weight;
    }
    return looks;
  };
  for (std::size_t at = 0; at < nearby.size(); ++at)
    file_looks_[nearby[at]] = looks_of(file, nearby[at], file_words[at]);
  for (std::size_t row = 0; row < block.size(); ++row)
    looks_.push_back(looks_of(block.tree(), row, hashed_words(block[row].text)));
  for (std::size_t row = 0; row < block.size() && evidence == Evidence::EndsOfPieces; ++row)
    is_anchor_.push_back(block.is_anchor(row));
  find_owners();
}

void Pairing::find_owners() {
  const LineTree& tree = block_.tree();
  owners_.assign(block_.size(), kNoRow);
  shares_.assign(block_.size(), 1);
  for (std::size_t head = 0; head < block_.size(); ++head) {
    const Nature& nature = tree.nature(head);
    const bool is_new = !block_.is_known(head);
    const bool is_record = trim(tree[head].text) == "{" && !tree[head].closes && tree[head].head != kNoRow;
    const bool may_be_copy = (is_new || is_record) && tree[head].end > head + 1 && block_.is_whole(head);
    if (!may_be_copy && (is_new || nature.kind != Nature::Kind::Function)) continue;
    if (owners_[head] != kNoRow && !block_.is_known(owners_[head])) continue;
    // Inside a function that is given whole, any row may have been wrapped in a new one.
    if (may_be_copy && owners_[head] != kNoRow && block_.is_whole(owners_[head])) continue;
    const std::size_t begin = may_be_copy ? tree.lead_of(head) : head + 1;
    float worth = 0;
    std::size_t new_rows = 0;
    std::size_t end = begin;
    for (; end < tree[head].end && block_.piece_of(end) <= head; ++end) {
      worth += is_wordy(tree[end].text) && end != head ? cost::kUniqueRow : 0;
      new_rows += block_.copies(end).empty() && end > head ? 1 : 0;
    }
    // Under a new head, the very same body has been renamed or wrapped.
    if (may_be_copy && new_rows == 0 && (worth < cost::kUniqueRow || !nature.is_definition())) continue;
    shares_[head] = may_be_copy ? cost::kNewDefinition / std::min(worth, 2 * cost::kUniqueRow) : cost::kCopiedShare;
    if (may_be_copy && !nature.is_definition() && !is_record) shares_[head] = std::max(shares_[head], 0.5F);
    for (std::size_t row = begin; row < end; ++row) owners_[row] = head;
  }
}

float Pairing::cost_of_loose_end(std::size_t row) const {
  const bool is_first = block_.gap(row).ends_piece();
  if (block_.copies(row).empty() || (!is_first && !block_.gap(row + 1).ends_piece())) return 0;
  if (worth_of(row) == cost::kOwnCloser || (owners_[row] != kNoRow && block_.is_whole(owners_[row]))) return 0;
  // A new definition or paragraph may well open as others do.
  if (!block_.gap(is_first ? row : row + 1).is_marked() && block_.copies(row).size() > 1) return 0;
  if (block_.copies(row).size() > 1 || !is_wordy(block_[row].text)) return cost::kLooseEnd;
  return block_.is_firm_end(row) ? cost::kLooseFirmEnd : cost::kLooseUniqueEnd;
}

float Pairing::share_of(std::size_t row, std::size_t file_row) const {
  const std::size_t owner = owners_[row];
  if (owner == kNoRow) return 1;
  const auto holds_it = [&](std::size_t head) { return head <= file_row && file_row < file_[head].end; };
  return std::ranges::any_of(block_.namesakes(owner), holds_it) ? 1 : shares_[owner];
}

bool Pairing::is_its_definition(std::size_t row, std::size_t file_row) const {
  return looks_[row].nature->is_definition() && std::ranges::binary_search(block_.namesakes(row), file_row);
}

float Pairing::worth_of(std::size_t row) const {
  constexpr float kTellingLength = 16;
  const Row& own = block_[row];
  if (own.closes && own.head >= block_.piece_of(row) && !is_wordy(own.text)) return cost::kOwnCloser;
  if (trim(own.text) == "{" || is_backtick_fence(trim(own.text))) return cost::kOwnCloser;
  if (!is_wordy(own.text)) {
    const auto has_words = [&](int direction) {
      std::size_t other = row;
      while (other < block_.size() && !is_wordy(block_[other].text)) other += static_cast<std::size_t>(direction);
      return other < block_.size() && block_.piece_of(other) == block_.piece_of(row);
    };
    return has_words(-1) && has_words(1) ? cost::kInnerSign
           : looks_[row].is_closer       ? cost::kForeignCloser
                                         : cost::kCommonRow;
  }
  const float length = std::min(1.F, static_cast<float>(trim(own.text).size()) / kTellingLength);
  const float worth = cost::kCommonRow + (cost::kUniqueRow - cost::kCommonRow) * length;
  return std::min(cost::kCommonRow, worth + std::log(static_cast<float>(block_.copies(row).size())));
}

float Pairing::similarity(const Looks& ours, const Looks& theirs) {
  float shared = 0;
  const Word* other = theirs.words.data();
  const Word* const end = other + theirs.words.size();
  for (const Word& word : ours.words) {
    while (other != end && other->hash < word.hash) ++other;
    if (other != end && other->hash == word.hash) shared += word.weight;
  }
  if (shared == 0) return 0;
  // A revision often only adds words, or only drops some.
  return shared / (0.7F * std::min(ours.weight, theirs.weight) + 0.3F * std::max(ours.weight, theirs.weight));
}

/// The most that the row resembles a peer of the file's row.
float Pairing::similarity_nearby(std::size_t row, std::size_t file_row, Peers peers) const {
  constexpr std::size_t kReach = 8;
  float most = 0;
  for (std::size_t other = file_row - std::min(file_row, kReach); other <= file_row + kReach; ++other) {
    const auto looks = file_looks_.find(other);
    if (looks == file_looks_.end() || file_[other].indent != file_[file_row].indent ||
        file_[other].key == file_[file_row].key)
      continue;
    if (peers == Peers::NamesakesInItsBlock && file_[other].head != file_[file_row].head) continue;
    if (peers == Peers::All || looks->second.nature->label == looks_[row].nature->label)
      most = std::max(most, similarity(looks_[row], looks->second));
  }
  return most;
}

Pair Pairing::revision_by_words(std::size_t row, std::size_t file_row, bool is_namesake) const {
  const auto cost_at = [](float share) {
    return std::max(cost::kBestRevision, cost::kUnlike + (cost::kAlike - cost::kUnlike) * share);
  };
  constexpr float kChance = 0.4F;
  const float shared = similarity(looks_[row], file_looks_.at(file_row));
  if (shared <= kChance) return {cost_at(shared)};
  // In a list of like rows, a new one resembles them all.
  const float rival = std::min(shared, similarity_nearby(row, file_row, is_namesake ? Peers::Namesakes : Peers::All));
  const float price = cost_at(shared - std::max(0.F, rival - kChance) / 2);
  return {price < 0 ? price * std::min(1.F, (shared - rival) / cost::kDistinct) : price};
}

/// A label ties two rows together as far as no other row has it. A key that each record has tells little.
Pair Pairing::revision_of_namesake(std::size_t row, std::size_t file_row, Pair by_words) const {
  const Nature& own = *looks_[row].nature;
  const outline::Traits& traits = file_.language().traits;
  if (own.is_definition()) return {std::min(by_words.cost, cost::kSameLabel) + cost::kSameDefinition, false, true};
  const auto ours = names_in(block_[row].text);
  const auto theirs = names_in(file_[file_row].text);
  // A file may import from one module on several lines.
  if (own.kind == Nature::Kind::Import && !std::ranges::includes(ours, theirs) &&
      !std::ranges::includes(theirs, ours)) {
    return {std::clamp(by_words.cost, -1.F, 1.F)};
  }
  const float shared = similarity(looks_[row], file_looks_.at(file_row));
  if (similarity_nearby(row, file_row, Peers::NamesakesInItsBlock) > shared + cost::kDistinct) {
    return {std::min(by_words.cost, 0.F) + cost::kKnownElsewhere};
  }
  // `total = round(total)` needs the row that set it.
  const auto reads_itself = [&](std::string_view text) {
    text = text.substr(0, text.find_first_of("\"'"));
    const std::size_t sign = text.find(" = ");
    return sign != std::string_view::npos && std::ranges::count(names_in(text.substr(sign)), own.label) > 0;
  };
  if (reads_itself(block_[row].text) && !reads_itself(file_[file_row].text)) return {std::max(by_words.cost, 0.F)};
  const std::size_t head = block_[row].head;
  const bool is_in_new_block = head != kNoRow && head >= block_.piece_of(row) && !block_.is_known(head);
  if (is_in_new_block && file_.holds_settings()) return by_words;
  const auto heads = head == kNoRow ? std::span<const std::size_t>() : block_.relatives(head);
  const bool is_in_its_block = heads.size() == 1 && heads[0] == file_[file_row].head &&
                               (traits.is_style_sheet || file_.nature(heads[0]).is_container());
  const float rivals =
      is_in_its_block ? 1 : static_cast<float>(std::max<std::size_t>(block_.namesakes(row).size(), 2)) / 2;
  const bool places = head != kNoRow || file_[file_row].indent == 0 || (!block_.is_marked() && own.label != "return");
  return {std::min(by_words.cost, cost::kSameLabel + 1.5F * std::log(rivals)), false, places};
}

std::optional<Pair> Pairing::revision(std::size_t row, std::size_t file_row) const {
  using enum Nature::Kind;
  const Looks& file_looks = file_looks_.at(file_row);
  if (looks_[row].is_closer != file_looks.is_closer || (block_[row].depth < 0) != (file_[file_row].depth < 0)) {
    return std::nullopt;
  }
  const std::string_view ours = trim(block_[row].text);
  const std::string_view theirs = trim(file_[file_row].text);
  const Nature& own = *looks_[row].nature;
  const Nature& other = *file_looks.nature;
  if (file_looks.is_closer && !is_wordy(ours) && !is_wordy(theirs)) {
    return Pair{worth_of(row) / 2 + 0.5F, false, block_[row].closes && block_.is_known(block_[row].head)};
  }
  if ((own.kind == Comment) != (other.kind == Comment) && !ours.ends_with(theirs) && !theirs.ends_with(ours)) {
    return std::nullopt;
  }
  const bool is_namesake = own.is_definition()
                               ? is_its_definition(row, file_row)
                               : !own.label.empty() && own.label == other.label && !other.is_definition();
  Pair pair = revision_by_words(row, file_row, is_namesake);
  if (!block_.copies(row).empty() && !(is_namesake && own.is_definition())) {
    pair.cost = std::min(pair.cost, is_namesake ? cost::kSameLabel : cost::kUnlike) + cost::kKnownElsewhere;
  } else if (is_namesake) {
    pair = revision_of_namesake(row, file_row, pair);
  } else if (!own.label.empty() && !other.label.empty()) {
    pair.cost =
        (own.is_definition() ? std::max(pair.cost, 0.F) : pair.cost) +
        cost::kOtherLabel * (own.is_definition() ? 1 : std::min(1.F, 3 * (1 - similarity(looks_[row], file_looks))));
  } else if (pair.cost < 0 && !callee_of(ours).empty() && !callee_of(theirs).empty() &&
             callee_of(ours) != callee_of(theirs)) {
    pair.cost = std::min(pair.cost + cost::kOtherLabel, 0.F);
  } else if (own.leads() && own.kind == other.kind && row + 1 < block_.size() &&
             block_.tree().lead_of(row + 1) == block_.piece_of(row) && !block_.tree().nature(row + 1).leads()) {
    // At the top of a piece, nothing tells whether a comment or a decorator joins the file's or replaces it.
    pair.cost = std::min(pair.cost, 0.F);
  }
  // A head without its body cannot be new.
  const bool is_bare_head = file_[file_row].end > file_row + 1 && file_[file_row].depth >= 0 &&
                            block_.gap(row + 1).ends_piece() && !ours.ends_with(';') && !ours.ends_with("/>") &&
                            !ours.contains("</") && is_opener(ours) == is_opener(theirs) && other.kind == Plain &&
                            !file_.language().is_prose();
  pair.places |= pair.cost <= -cost::kMargin && (is_bare_head || block_[row].head < block_.piece_of(row));
  return pair;
}

std::optional<Pair> Pairing::of(std::size_t row, std::size_t file_row) const {
  std::optional<Pair> pair;
  if (block_[row].key == file_[file_row].key) {
    const float worth = worth_of(row);
    const std::size_t head = block_[row].head;
    const bool places = worth != cost::kOwnCloser || head == kNoRow || (block_[row].closes && block_.is_known(head));
    pair = Pair{worth + (is_its_definition(row, file_row) ? cost::kSameDefinition : 0), true,
                places && !is_backtick_fence(trim(block_[row].text))};
  } else {
    pair = revision(row, file_row);
  }
  if (const float share = pair && pair->cost < 0 ? share_of(row, file_row) : 1; share < 1) {
    pair->cost *= share;
    pair->places = false;
  }
  if (pair && evidence_ == Evidence::EndsOfPieces && !is_its_definition(row, file_row)) {
    if (pair->cost < 0 && !(pair->is_same && is_anchor_[row])) pair->cost *= cost::kInnerShare;
    if (!pair->is_same) pair->cost += cost::kAnyRevision;
  }
  return pair;
}

}  // namespace stet::patch
