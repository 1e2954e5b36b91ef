#include "jobs/review/input/names.h"

#include <algorithm>

#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/regex.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/base/word_list.h"
#include "infra/context/gather.h"
#include "infra/context/name_reader.h"
#include "jobs/review/input/enclosing.h"

namespace stet::review {
namespace {

using Harm = ChangedSymbol::Harm;
using Status = git::FileDiff::Status;

constexpr std::size_t kKeyWords = 12;
constexpr std::size_t kMostCalledNames = 24;

struct Touched {
  Definition definition;
  bool in_head = false;
  bool has_name_line = false;
};

/// What a line of an import brings in: its words, less the keywords and where they come from.
std::vector<std::string_view> imported_by(std::string_view line) {
  static const Regex word(R"((?:\bfrom\s+\S+|"[^"]*"|'[^']*'|(?:#|//).*|\w+(?:\.|::|\s+as\b))(*SKIP)(*F)|\w+)");
  std::vector<std::string_view> words;
  for (const RegexMatch& match : word.search_all(line)) {
    if (!is_among(match[0], "import export type static use using pub const let var require")) words.push_back(match[0]);
  }
  return words;
}

/// By name, the definitions around the lines that one side alone has.
std::map<std::string, Touched> touched_on(HunkLine::Kind side, const git::FileDiff& diff, std::string_view text) {
  const outline::Language& language = outline::language_of(diff.path, text);
  EnclosingBlocks blocks(diff.path, text);
  std::map<std::string, Touched> touched;
  for (const Hunk& hunk : diff.hunks) {
    std::size_t next = side == HunkLine::Kind::Added ? hunk.new_start : hunk.old_start;
    for (const HunkLine& line : hunk.lines) {
      if (line.kind != side && line.kind != HunkLine::Kind::Context) continue;
      const std::size_t number = next++;
      if (line.kind != side || is_blank(line.text) || outline::opens_comment(language, trim_start(line.text))) continue;
      const auto definition = blocks.definition_at(number);
      if (!definition || definition->kind == outline::BlockKind::Module) continue;
      if (definition->kind == outline::BlockKind::Import) {
        for (const std::string_view word : imported_by(line.text))
          touched.try_emplace(std::string(word), *definition, true, true);
        continue;
      }
      Touched& entry = touched.try_emplace(definition->name, *definition).first->second;
      entry.in_head |= number <= definition->head_end;
      entry.has_name_line |= number == definition->name_line;
    }
  }
  return touched;
}

void add_symbol(const std::string& name, const std::string& file, Harm harm, LineRange lines,
                std::vector<ChangedSymbol>& symbols) {
  const std::string word = name.substr(name.rfind('.') + 1);
  const std::string owner(context::owner_in(name));
  const bool is_special = !owner.empty() && (word == owner || (word.starts_with("__") && word.ends_with("__")) ||
                                             context::is_constructor_name(word));
  if (word != owner) symbols.push_back({{word, owner, file}, harm, lines, is_special});
  if (is_special) symbols.push_back({{owner, "", file}, std::max(harm, Harm::Head), lines});
}

/// Whether each removed line lay deep inside a function that is touched anyway, so that the old text has no more to
/// say.
bool removes_only_inside(const git::FileDiff& diff, const std::map<std::string, Touched>& touched) {
  for (const Hunk& hunk : diff.hunks) {
    std::size_t next = hunk.new_start;
    for (const HunkLine& line : hunk.lines) {
      const auto holds_it = [&](const auto& entry) {
        const Definition& around = entry.second.definition;
        return around.kind == outline::BlockKind::Function && next > around.head_end && next <= around.lines.last &&
               indent_of(line.text).size() > around.indent;
      };
      if (line.kind == HunkLine::Kind::Removed && std::ranges::none_of(touched, holds_it)) return false;
      if (line.kind != HunkLine::Kind::Removed) ++next;
    }
  }
  return true;
}

void add_changed(const ChangedFile& file, std::vector<ChangedSymbol>& symbols) {
  using outline::BlockKind;
  const git::FileDiff& diff = file.diff;
  const std::string_view old_stem = context::file_stem(diff.old_path);
  if (diff.status == Status::Deleted || diff.status == Status::Renamed) {
    symbols.push_back({{std::string(old_stem), "", diff.old_path}, Harm::Moved});
  }
  const auto before = diff.status == Status::Deleted ? git::text_before(diff, "") : file.before;
  if (!before || before->empty()) return;
  auto new_ones = touched_on(HunkLine::Kind::Added, diff, file.after ? std::string_view(*file.after) : "");
  std::map<std::string, Touched> old_ones;
  if (!removes_only_inside(diff, new_ones)) old_ones = touched_on(HunkLine::Kind::Removed, diff, *before);
  for (const auto& [name, old_one] : old_ones) {
    if (!new_ones.contains(name) && old_one.has_name_line) {
      add_symbol(name, diff.path, Harm::Gone, {}, symbols);
      symbols.back().is_imported = old_one.definition.kind == BlockKind::Import;
    } else {
      new_ones.try_emplace(name, Touched{{.kind = old_one.definition.kind}}).first->second.in_head |= old_one.in_head;
    }
  }
  for (const auto& [name, touched] : new_ones) {
    const BlockKind kind = touched.definition.kind;
    // A key's new value harms no line that names it.
    if (kind == BlockKind::Key || kind == BlockKind::Import) continue;
    if (touched.has_name_line && !old_ones.contains(name)) {
      // The diff has the uses of what is new. But code that lists a type's members now lacks one.
      const bool is_member = kind == BlockKind::Variable && name.contains('.');
      if (is_member) add_symbol(name.substr(0, name.rfind('.')), diff.path, Harm::Inside, {}, symbols);
      continue;
    }
    const bool is_all_head = kind == BlockKind::Variable || kind == BlockKind::Type;
    const Harm harm = touched.in_head || is_all_head ? Harm::Head : Harm::Inside;
    add_symbol(name, diff.path, harm, touched.definition.lines, symbols);
  }
}

/// On the new lines, and on a line above them that opens a call.
void add_called(const ChangedFile& file, std::vector<CalledName>& called) {
  static const Regex name(R"((?<![\w$])(?:[\p{L}_$][\w$]{2,60}+(?=!?\()|[\p{Lu}_][\w$]{2,60}+))");
  const outline::Language& language = outline::language_of(file.diff.path);
  for (const Hunk& hunk : file.diff.hunks) {
    for (const HunkLine& line : hunk.lines) {
      if (called.size() >= kMostCalledNames) return;
      const bool opens_call = line.kind == HunkLine::Kind::Context && trim_end(line.text).ends_with('(');
      if ((line.kind != HunkLine::Kind::Added && !opens_call) ||
          outline::opens_comment(language, trim_start(line.text)))
        continue;
      for (const RegexMatch& match : name.search_all(line.text)) {
        if (called.size() < kMostCalledNames && std::ranges::count(called, match[0], &CalledName::word) == 0) {
          called.push_back({std::string(match[0]), &file, line.text});
        }
      }
    }
  }
}

/// The names that the changed lines use most: called, or written as only identifiers are.
std::vector<std::string> commonest_names(const Change& change) {
  std::string changed;
  for (const ChangedFile& file : change.files) {
    for (const Hunk& hunk : file.diff.hunks) {
      for (const HunkLine& line : hunk.lines) {
        if (!file.withheld && line.kind != HunkLine::Kind::Context && changed.size() < 100'000) changed += line.text;
      }
    }
  }
  changed = redact(changed);
  static const Regex name(R"(\b(?:\w{4,40}+(?=\()|(?:[\p{L}\d]*+_|\p{L}\p{Ll}++\p{Lu})\w{2,40}+\b))");
  std::map<std::string_view, std::size_t> counts;
  for (const RegexMatch& match : name.search_all(changed)) ++counts[match[0]];
  std::vector<std::pair<std::string_view, std::size_t>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.second; });
  std::vector<std::string> words(std::min(ranked.size(), kKeyWords));
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = ranked[i].first;
  return words;
}

}  // namespace

ChangedNames names_in(const Change& change) {
  ChangedNames names;
  for (const ChangedFile& file : change.files) {
    if (file.withheld || file.diff.is_symlink() ||
        outline::language_of(file.diff.path, file.after.value_or("")).is_prose())
      continue;
    add_changed(file, names.changed);
    if (file.after) add_called(file, names.called);
  }
  std::ranges::stable_sort(names.changed, {}, &ChangedSymbol::harm);
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  std::erase_if(names.changed, [&](const ChangedSymbol& symbol) {
    const bool is_a_name = symbol.word.size() > 1 && std::ranges::none_of(symbol.word, is_space);
    return !is_a_name || !seen.emplace(symbol.word, symbol.owner, symbol.file).second;
  });

  const auto add_key_word = [&](const std::string& word) {
    if (std::ranges::count(names.key_words, word) == 0) names.key_words.push_back(word);
  };
  for (std::size_t i = 0; i < std::min(names.changed.size(), kKeyWords); ++i) add_key_word(names.changed[i].word);
  std::ranges::for_each(commonest_names(change), add_key_word);
  return names;
}

}  // namespace stet::review
