// A file's conversation in the web editor: what was asked, what came of it, and what the user decided. It is kept in
// Records, so every tab and every server shows the same.
#pragma once
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/anchor/anchor.h"
#include "core/base/shape.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/stats/tally.h"
#include "jobs/edit/suggest/suggest.h"
#include "jobs/landing/landing.h"

namespace stet::edit {

enum class Standing { Open, Accepted, Rejected, Refined };
BOOST_DESCRIBE_ENUM(Standing, Open, Accepted, Rejected, Refined)

/// What is remembered of a change once its Proposal is gone.
struct OfferedChange {
  std::string section;
  std::string removed;  ///< The words that differ, cut short.
  std::string added;
  Standing fate = Standing::Open;
  std::string change_id;  ///< Once it is accepted.
};
BOOST_DESCRIBE_STRUCT(OfferedChange, (), (section, removed, added, fate, change_id))

/// Why a request came to nothing, for the person who made it.
struct Setback {
  std::string kind;
  std::string message;
  std::string hint;
  std::string reply;  ///< The model's own words, if they could not be used.
};
BOOST_DESCRIBE_STRUCT(Setback, (), (kind, message, hint, reply))

struct Exchange {
  /// In Marks and Wordings it waits for the user to choose.
  enum class Stage { Working, Marks, Wordings, Done };
  BOOST_DESCRIBE_NESTED_ENUM(Stage, Working, Marks, Wordings, Done)
  std::string id;
  std::string message;
  std::optional<anchor::Anchor> selection;
  bool for_wordings = false;
  Stage stage = Stage::Working;
  std::string answer;
  std::vector<std::string> questions;
  std::vector<std::string> notices;
  std::vector<std::string> unfinished;
  std::optional<Setback> setback;
  SpendNote spend{.cost = 0};
  std::vector<Suggestion> wordings;
  std::vector<OfferedChange> changes;  ///< One for each of the Proposal's.
  std::string step_id;                 ///< Of the Plan or the Proposal that waits. Only the latest Proposal does.
  /// By the id of a write, the Proposal as it was before it.
  std::map<std::string, std::string> earlier_steps;
};
BOOST_DESCRIBE_STRUCT(Exchange, (),
                      (id, message, selection, for_wordings, stage, answer, questions, notices, setback, spend,
                       wordings, changes, step_id, unfinished, earlier_steps))

/// Oldest first. `file` is a canonical name, here and below.
[[nodiscard]] Result<std::vector<Exchange>> read_thread(const Services& services, std::string_view file);
[[nodiscard]] Result<> clear_thread(const Services& services, std::string_view file);

/// Over the files and under the locks as they are now. NotFound once it has expired, as is the Plan.
[[nodiscard]] Result<landing::PendingProposal> waiting_proposal(const Services& services, const Exchange& exchange);
[[nodiscard]] Result<Plan> waiting_plan(const Services& services, const Exchange& exchange);

struct Asking {
  std::string id;  ///< Made by the client. It replaces an exchange that has the same.
  std::string message;
  std::optional<Span> selection;  ///< The fence.
  bool for_wordings = false;      ///< Of the selection.
  bool shows_marks = false;       ///< Wait for the user's word on the marks, even if there is only one reading.
};

/// Plans and generates, on top of the changes that are still open. A failure of those steps becomes the Setback.
[[nodiscard]] Result<> ask(const Services& services, const Snapshot& file, const Asking& asking, const Run& run);
/// Generates for an exchange that waits in Marks, once `settle` has had its say on them.
[[nodiscard]] Result<> go_on(const Services& services, std::string_view file, std::string_view id,
                             const std::function<Result<>(Plan&)>& settle, const Run& run);

struct Decision {
  landing::Accepted changes;           ///< Or one of the wordings. With none, the marks or wordings are dismissed.
  Standing fate = Standing::Accepted;  ///< Open takes back a rejection, or the last acceptance.
  bool waives = false;                 ///< The user saw that they are held back.
};

/// Gives the id of the change that it wrote, if any.
[[nodiscard]] Result<std::string> decide(const Services& services, std::string_view file, std::string_view id,
                                         const Decision& decision);

}  // namespace stet::edit
