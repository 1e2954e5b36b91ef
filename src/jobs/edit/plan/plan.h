// The first step of an edit: triage and marks by the small model, with search beside it.
#pragma once
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "core/fence/mark.h"
#include "infra/system/run.h"
#include "jobs/edit/request.h"
#include "jobs/services.h"

namespace stet::edit {

/// One way to read a request that has several.
struct Reading {
  std::string label;
  std::vector<fence::Mark> marks;
};
BOOST_DESCRIBE_STRUCT(Reading, (), (label, marks))

/// Read-only lines that search found.
struct Excerpt {
  std::string file;
  std::size_t first = 0;
  std::size_t last = 0;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Excerpt, (), (file, first, last, text))

struct Plan {
  std::string id;   ///< Of this edit's record in `stet stats`; empty if it has none.
  Request request;  ///< With the files that were found for it.
  RequestType type = RequestType::Modify;
  std::vector<std::string> questions;  ///< With any, ask them, and plan again with the answers.
  std::vector<fence::Mark> marks;      ///< The whole fence: the user's, the typed and the model's.
  std::vector<Reading> options;        ///< None, or several. `marks` holds the first one's.
  std::optional<int> confidence;       ///< In tenths. Nothing if no model was asked for marks.
  std::string fallback;                ///< Why the model's marks are not used, if they were asked for.
  std::vector<Excerpt> excerpts;
  bool builtin = false;                ///< No model is set.
  std::vector<std::string> replies;    ///< The annotators' own words. Not in the stored form.
  bool found_files = false;            ///< Not all of the files were given as arguments.
  std::vector<std::string> looked_at;  ///< By the planner: "read pay.py:10-24".
  /// Why the request may reach past the marks, if it may. Text that the main model is not shown then counts as undone.
  std::string doubt;
  std::size_t unread_files = 0;  ///< That the request may cover, and no model has read or searched.

  [[nodiscard]] bool actionable() const { return questions.empty(); }
  [[nodiscard]] bool used_fallback() const { return !fallback.empty(); }
  /// For people.
  [[nodiscard]] std::string list_of_files() const;
};
BOOST_DESCRIBE_STRUCT(Plan, (),
                      (id, request, type, questions, marks, options, confidence, fallback, excerpts, builtin, looked_at,
                       doubt, unread_files))

/// A small model that fails never fails this: rules stand in, and a notice says so.
[[nodiscard]] Result<Plan> plan(const Services& services, Request request, const Run& run);

/// A mark as a user draws it.
struct MarkChoice {
  fence::Directive directive = fence::Directive::Modify;
  std::string file;   ///< May be empty when the Plan has one file.
  std::string block;  ///< As `--only` names it, such as "Redis Cache" or "10-24".
  std::string reason;
};

// What the user may do between plan and generate. Each is remembered as a verdict on the model's marks.
void accept_marks(const Services& services, const Plan& plan);
/// Fails (Usage) past the last of Plan::options.
[[nodiscard]] Result<> choose_option(const Services& services, Plan& plan, std::size_t index);
/// Replaces every mark but the typed ones; with no choices, drops them. A choice that equals a mark keeps that mark.
[[nodiscard]] Result<> replace_marks(const Services& services, Plan& plan, const std::vector<MarkChoice>& choices);

}  // namespace stet::edit
