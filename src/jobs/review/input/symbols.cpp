#include "jobs/review/input/symbols.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>

#include <utility>

#include "infra/context/answers.h"
#include "jobs/review/input/callees.h"
#include "jobs/review/input/doubt.h"
#include "jobs/review/input/passages.h"
#include "jobs/review/input/users.h"

namespace stet::review {
namespace {

using Symbols = std::vector<ChangedSymbol>;

/// About as many passages as the budget holds. Parsing takes most of the time, so it also bounds the files read.
constexpr std::size_t kMostPassages = 24;
/// For grave changes, whose other users are still listed by their lines.
constexpr std::size_t kMostFilesForGrave = 100;
constexpr std::size_t kMostListedBytes = 2500;

/// What is looked for: each changed symbol, then the qualifier of each, then the called names.
std::vector<std::string> words_of(const ChangedNames& names) {
  std::vector<std::string> words;
  words.reserve(2 * names.changed.size() + names.called.size());
  for (const ChangedSymbol& symbol : names.changed) words.push_back(symbol.word);
  for (const ChangedSymbol& symbol : names.changed) words.emplace_back(qualifier_of(symbol));
  for (const CalledName& called : names.called) words.push_back(called.word);
  return words;
}

/// Whether so many symbols have a user that not even one of each can be sent. If any is grave, only those count.
bool has_plenty(const Symbols& symbols, const context::FilesByWord& found) {
  std::size_t used = 0;
  for (std::size_t i = 0; i < symbols.size() && symbols[i].is_grave() == symbols[0].is_grave(); ++i) {
    if (std::ranges::any_of(found[i], [&](const std::string& path) { return path != symbols[i].file; })) ++used;
  }
  return used >= kMostPassages;
}

/// (symbol, turn) for each item of each symbol's list: the symbols take turns, and the grave ones have all theirs
/// first.
template <class List>
std::vector<std::pair<std::size_t, std::size_t>> in_turns(const Symbols& symbols, const std::vector<List>& lists) {
  std::vector<std::pair<std::size_t, std::size_t>> turns;
  for (std::size_t i = 0; i < lists.size(); ++i) {
    for (std::size_t turn = 0; turn < lists[i].size(); ++turn) turns.emplace_back(i, turn);
  }
  std::ranges::stable_sort(turns, {},
                           [&](const auto& each) { return std::pair(!symbols[each.first].is_grave(), each.second); });
  return turns;
}

/// For each symbol, the files to parse.
std::vector<Paths> deal_files(const Symbols& symbols, const context::FilesByWord& found) {
  std::vector<Paths> ranked;
  ranked.reserve(symbols.size());
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    const auto has_qualifier = [&](const std::string& path) {
      return std::ranges::binary_search(found[symbols.size() + i], path);
    };
    Paths paths = found[i];
    if (symbols[i].is_imported)
      std::erase_if(paths, [&](const std::string& path) { return path != symbols[i].file && !has_qualifier(path); });
    ranked.push_back(likeliest(paths, symbols[i].file, kMostFilesForGrave, [&](const std::string& path) {
      const int doubt = doubt_of_file(symbols[i], path, has_qualifier(path));
      return 4 * doubt + (context::is_test(path) ? 2 : 0) + (path == symbols[i].file ? 1 : 0);
    }));
  }
  std::vector<Paths> dealt(symbols.size());
  std::set<std::string_view> taken;
  for (const auto& [i, turn] : in_turns(symbols, ranked)) {
    if (taken.size() < (symbols[i].is_grave() ? kMostFilesForGrave : kMostPassages)) taken.insert(ranked[i][turn]);
    if (taken.contains(ranked[i][turn])) dealt[i].push_back(ranked[i][turn]);
  }
  return dealt;
}

/// Gives the lines that got no passage.
std::vector<context::Reference> add_users(PassageList& passages, context::Role role, const Symbols& symbols,
                                          const std::vector<Places>& users, std::size_t most_tokens) {
  constexpr std::size_t kFew = 3;
  constexpr std::size_t kMany = 10;
  std::vector<context::Reference> left;
  for (const auto& [i, turn] : in_turns(symbols, users)) {
    const Place& place = users[i][turn];
    const bool is_minor = role == context::Role::RelatedTests || place.doubt > doubt::kOwnDefinition;
    if (turn >= (is_minor ? kFew : kMany) || !passages.add(role, place, symbols[i].word, most_tokens))
      left.push_back(place.reference);
  }
  return left;
}

}  // namespace

Passages symbol_context(const context::Tree& tree, const Change& change, const ChangedNames& names, const Paths& unsent,
                        const Run& run) {
  using context::Role;
  const Symbols& symbols = names.changed;
  if (symbols.empty() && names.called.empty()) return {};
  const auto is_enough = [&](const context::FilesByWord& found) { return has_plenty(symbols, found); };
  context::FilesByWord found = STET_TRY(tree.files_with(words_of(names), run, is_enough));
  for (Paths& paths : found) {
    std::erase_if(paths, [&](const std::string& path) { return std::ranges::binary_search(unsent, path); });
  }

  // Of so many changed bodies, each gets one user at most, and the lines around it need no exact outline.
  ParsedFiles files(tree, !is_enough(found) || symbols.front().is_grave());
  const std::vector<Paths> dealt = deal_files(symbols, found);
  STET_TRY(files.add(dealt));
  std::vector<Places> users(symbols.size());
  std::vector<Places> tests(symbols.size());
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    for (Place& place : users_of(symbols[i], dealt[i], files, change)) {
      (context::is_test(place.reference.file) ? tests : users)[i].push_back(std::move(place));
    }
  }

  // Each kind may fill the budget up to its mark, so that there is room for the next.
  const std::size_t budget = change.config.context.max_context_tokens / 5;
  PassageList passages;
  context::References left{add_users(passages, Role::SearchHits, symbols, users, budget * 65 / 100)};
  if (!is_enough(found)) {
    const auto called =
        STET_TRY(definitions_of(names.called, std::span(found).last(names.called.size()), files, change));
    for (std::size_t i = 0; i < called.size(); ++i) {
      for (const Place& place : called[i])
        passages.add(Role::SearchHits, place, names.called[i].word, budget * 85 / 100);
    }
  }
  if (change.config.context.auto_detect_related_tests) {
    std::ranges::move(add_users(passages, Role::RelatedTests, symbols, tests, budget), std::back_inserter(left.found));
  }
  std::erase_if(left.found, [&](const context::Reference& line) { return passages.shows(line); });
  std::vector<context::Document> documents = passages.documents();
  if (!left.found.empty()) {
    documents.push_back(
        {Role::SearchHits, "more lines with the changed names", context::text_of(left, kMostListedBytes)});
  }
  return documents;
}

}  // namespace stet::review
