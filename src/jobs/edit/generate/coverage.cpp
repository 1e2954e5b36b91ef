#include "jobs/edit/generate/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/base/utf8.h"
#include "core/outline/named_blocks.h"
#include "core/text/lines.h"
#include "jobs/edit/builtin/occurrences.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/uses.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

using context::Reference;

constexpr std::size_t kMostNamesChecked = 20;
constexpr std::size_t kMostUsesListed = 50;

std::vector<Span> shown_of(const Shown& shown, const Source& source) {
  const auto found = shown.find(source.name);
  return found == shown.end() ? std::vector<Span>() : merged_spans(source.text, found->second);
}

bool was_shown(const Shown& shown, const Source& source, Span span) {
  return std::ranges::any_of(shown_of(shown, source), [&](Span seen) { return seen.overlaps(span); });
}

std::string listing(std::string_view heading, std::vector<Reference> uses) {
  std::ranges::sort(uses, {}, [](const Reference& use) { return std::tie(use.file, use.line); });
  std::string text = fmt::format("{} on {}:", heading, counted(uses.size(), "line"));
  for (const Reference& use : uses) {
    if (&use == uses.data() + kMostUsesListed) return text + "\n  …";
    text += fmt::format("\n  {}:{}  {}", use.file, use.line, use.text);
  }
  return text;
}

/// "Change X to Y" covers each X, unless the user has drawn the fence. One that the model was free to change, and
/// has not, is only worth a notice.
void check_replaced(const Plan& plan, const Sources& sources, landing::Proposal& proposal,
                    std::vector<std::string>& undone) {
  const auto literal = replaced_everywhere(plan.request.message);
  if (!literal || std::ranges::any_of(plan.marks, opens_by_hand)) return;
  std::optional<Work> work;  // It takes an outline, which is not needed if nothing is left.
  const std::vector<landing::FileChange> changes = landing::file_changes(proposal, proposal.all());
  std::vector<Reference> closed;
  std::vector<Reference> passed_over;
  for (const Source& source : sources) {
    const LineIndex index(source.text);
    const auto changed = std::ranges::find(changes, source.name, [](const auto& file) { return file.before->name; });
    Reference place{.file = std::string(source.name)};
    for (const Span span : occurrences_in(source, source.all(), *literal)) {
      const auto opens_it = [&](const Task& task) {
        return task.mark.file == source.name && task.mark.span.contains(span);
      };
      if (changed != changes.end() && changed->changes.alters(span)) continue;
      if (const std::size_t line = index.line_of(span.begin); std::exchange(place.line, line) != line) {
        place.text = shortened(redact(trim(index.span_of({line, line}).in(source.text))), 100);
      }
      if (!work) work = work_of(plan, sources);
      (std::ranges::any_of(*work, opens_it) ? passed_over : closed).push_back(place);
    }
  }
  const std::string quoted = fmt::format("\"{}\"", redact(literal->find));
  if (!closed.empty()) undone.push_back(listing(quoted + " was not marked", closed));
  if (!passed_over.empty()) proposal.notices.push_back(listing("the model has left " + quoted, passed_over));
}

/// A new file that a model has marked, or that is all the request is about.
void check_created(const Plan& plan, const landing::Proposal& proposal, std::vector<std::string>& undone) {
  for (const Snapshot& file : plan.request.files) {
    const auto marks_it = [&](const fence::Mark& mark) { return mark.file == file.name && mark.target != kAnywhere; };
    const auto makes_it = [&](const landing::Change& change) {
      return proposal.bases[change.file].name == file.name || change.new_name == file.name;
    };
    const bool is_wanted = !file.exists && (std::ranges::none_of(plan.request.files, &Snapshot::exists) ||
                                            std::ranges::any_of(plan.marks, marks_it));
    if (is_wanted && std::ranges::none_of(proposal.changes, makes_it)) undone.push_back(file.name + " was not created");
  }
}

std::size_t times_in(std::string_view text, std::string_view word) {
  std::size_t times = 0;
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    times += is_inside_word(text, at) || is_inside_word(text, at + word.size()) ? 0 : 1;
  }
  return times;
}

/// The title and the full name of each definition that other code could use.
std::multimap<std::string, std::string> definitions_in(const Snapshot& file) {
  using enum outline::BlockKind;
  std::multimap<std::string, std::string> names;
  const outline::Language& language = outline::language_of(file.name, file.text);
  if (language.traits.is_json) return names;
  const std::vector<outline::Block> blocks = outline::named_blocks(language, file.text);
  for (const outline::Block& block : blocks) {
    const outline::Block* parent = block.parent ? &blocks[*block.parent] : nullptr;
    const bool is_local = parent != nullptr && (parent->kind == Function || parent->kind == Method);
    const bool defines = block.kind == Function || block.kind == Method || block.kind == Class || block.kind == Type ||
                         block.kind == Variable;
    if (defines && !is_local && !block.name.empty()) names.emplace(block.title, block.name);
  }
  return names;
}

/// The files as the allowed changes leave them, in which to look for what still uses a name that is gone.
class Leftovers {
 public:
  Leftovers(const Services& services, const Plan& plan, const Sources& sources, const Shown& shown,
            const landing::Proposal& proposal)
      : request_(plan.request),
        sources_(sources),
        shown_(shown),
        outcomes_(landing::outcomes_of(proposal, proposal.allowed())),
        tree_(tree_after(services, plan.request, outcomes_)) {
    std::set<std::string> remaining;
    for (const landing::FileOutcome& outcome : outcomes_) {
      for (const auto& [title, name] : definitions_in(outcome.after)) remaining.insert(name);
    }
    for (const landing::FileOutcome& outcome : outcomes_) {
      for (const auto& [title, name] : definitions_in(*outcome.before)) {
        if (remaining.contains(name)) continue;
        // A name that stands more often than before has a new meaning, as when a constant becomes a parameter.
        if (times_in(outcome.after.text, title) > times_in(outcome.before->text, title)) continue;
        gone_.try_emplace(title, name, outcome.after.name);
      }
    }
  }

  /// The one that the request renames, then those of the definitions that go.
  [[nodiscard]] std::vector<std::string> names(const std::optional<std::string>& renamed) const {
    std::vector<std::string> names;
    if (renamed) names.push_back(*renamed);
    for (const auto& [title, definition] : gone_) {
      if (names.size() < kMostNamesChecked && (!renamed || title != last_word_of(*renamed))) names.push_back(title);
    }
    return names;
  }

  [[nodiscard]] bool has_lost(std::string_view name) const { return gone_.contains(std::string(last_word_of(name))); }

  struct Uses {
    std::vector<Reference> left;
    std::vector<Reference> passed_over;  ///< The model saw them, and they may well be right as they are.
  };

  [[nodiscard]] Result<Uses> uses(const std::string& name, bool is_renamed, const Run& run) const {
    const auto gone = gone_.find(std::string(last_word_of(name)));
    const auto all = STET_TRY(lines_with(tree_, name, request_, run));
    // A word that no code ever had is a document's, and no name.
    if (gone == gone_.end() && std::ranges::all_of(all, is_mention)) return Uses();
    Uses uses;
    for (const Reference& use : all) {
      if (is_mention(use) && (!is_renamed || is_plain_word(name))) continue;
      const bool has_other_meaning =
          is_mention(use) || std::ranges::any_of(all, [&](const Reference& other) {
            const bool is_namesake =
                gone != gone_.end() && (other.file == use.file || other.block != gone->second.name);
            return other.kind == Reference::Kind::Definition && is_namesake;
          });
      if (is_renamed) {
        (has_other_meaning && saw(use) ? uses.passed_over : uses.left).push_back(use);
      } else if (!has_other_meaning && (!is_plain_word(name) || could_mean(use, gone->second, all))) {
        uses.left.push_back(use);
      }
    }
    return uses;
  }

 private:
  struct Definition {
    std::string name;
    std::string file;
  };

  static std::string_view last_word_of(std::string_view name) { return name.substr(name.find_last_of(".:") + 1); }

  /// Any file may have a `count` of its own, so a plain word counts only where it was defined or is imported.
  static bool could_mean(const Reference& use, const Definition& gone, const std::vector<Reference>& all) {
    return use.file == gone.file || std::ranges::any_of(all, [&](const Reference& other) {
             return other.file == use.file && other.kind == Reference::Kind::Import;
           });
  }

  [[nodiscard]] bool saw(const Reference& use) const {
    const auto source = std::ranges::find(sources_, use.file, &Source::name);
    if (source == sources_.end()) return false;
    const auto outcome = std::ranges::find(outcomes_, use.file, [](const auto& each) { return each.after.name; });
    const bool is_changed = outcome != outcomes_.end();
    const Span line = LineIndex(is_changed ? outcome->after.text : source->text).span_of({use.line, use.line});
    return was_shown(shown_, *source, is_changed ? outcome->changes.invert(source->text).map(line) : line);
  }

  const Request& request_;
  const Sources& sources_;
  const Shown& shown_;
  std::vector<landing::FileOutcome> outcomes_;
  context::Tree tree_;
  std::map<std::string, Definition> gone_;  ///< By title.
};

}  // namespace

context::Tree tree_after(const Services& services, Request request, const std::vector<landing::FileOutcome>& outcomes) {
  for (const auto& [before, after, changes] : outcomes) {
    std::erase_if(request.files, [name = before->name](const Snapshot& file) { return file.name == name; });
    request.files.push_back({after.name, after.text, {}, after.exists});
    if (after.name != before->name) request.files.push_back({.name = before->name, .exists = false});
  }
  return tree_of(services, request);
}

std::string partly_seen(const Sources& sources, const Shown& shown) {
  std::vector<std::string> shares;
  for (const Source& source : sources) {
    const LineIndex index(source.text);
    std::size_t lines = 0;
    for (const Span span : shown_of(shown, source)) {
      const auto [first, last] = index.lines_of(span);
      lines += last - first + 1;
    }
    if (lines < index.count()) shares.push_back(fmt::format("{} of {} lines of {}", lines, index.count(), source.name));
  }
  return join(shares, ", ");
}

Result<std::vector<std::string>> left_undone(const Services& services, const Plan& plan, const Sources& sources,
                                             const Shown& shown, landing::Proposal& proposal, const Run& run) {
  // A fence that the user drew confines a rename, though it cannot keep a definition's callers from breaking.
  const auto renamed = std::ranges::any_of(plan.marks, opens_by_hand) ? std::nullopt : renamed_in(plan.request.message);
  std::vector<std::string> undone;
  if (const std::string seen = partly_seen(sources, shown); !seen.empty() && !plan.doubt.empty()) {
    undone.push_back(fmt::format("the model saw only {}, and {}", seen, plan.doubt));
  }
  if (plan.unread_files > 0) {
    undone.push_back(fmt::format("the request is about many places, and no model has read or searched {}",
                                 counted(plan.unread_files, "other file")));
  }
  const Leftovers leftovers(services, plan, sources, shown, proposal);
  for (const std::string& name : leftovers.names(renamed)) {
    const auto [left, passed_over] = STET_TRY(leftovers.uses(name, name == renamed, run));
    // A typed DELETE THIS asks for that block alone, so its callers are only worth a word.
    auto& told = plan.type == RequestType::Delete && is_blank(plan.request.message) ? proposal.notices : undone;
    if (!left.empty()) told.push_back(listing(name + " is still used", left));
    if (!passed_over.empty())
      proposal.notices.push_back(listing("the model has left " + name + " as it is", passed_over));
  }
  // A name's uses are known better than its occurrences.
  if (undone.empty() && !(renamed && leftovers.has_lost(*renamed))) check_replaced(plan, sources, proposal, undone);
  check_created(plan, proposal, undone);
  return undone;
}

}  // namespace stet::edit
