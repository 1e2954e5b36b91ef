// Edits by request: of a text in one step, or of a file by plan and generate.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "frontends/operations/fields.h"
#include "frontends/operations/operation.h"
#include "jobs/edit/edit.h"

namespace stet::operations {

struct Message {
  enum class Role { User, Assistant };
  BOOST_DESCRIBE_NESTED_ENUM(Role, User, Assistant)
  Role role = Role::User;
  std::string content;
  static constexpr auto kFields = std::to_array({required("role"), required("content")});
};
BOOST_DESCRIBE_STRUCT(Message, (), (role, content))

struct Mark {
  std::string directive;
  fence::MarkSource source = fence::MarkSource::User;
  std::string file;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::string target;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(Mark, (), (directive, source, file, start_line, end_line, target, reason))

[[nodiscard]] std::vector<Mark> marks_of(const std::vector<fence::Mark>& marks, const std::vector<Snapshot>& files);

struct PlanOption {
  std::string label;
  std::vector<Mark> marks;
};
BOOST_DESCRIBE_STRUCT(PlanOption, (), (label, marks))

struct PlanReport {
  edit::RequestType type = edit::RequestType::Modify;
  bool is_actionable = false;
  std::vector<std::string> questions;
  std::vector<std::string> files;
  std::vector<Mark> marks;
  std::vector<PlanOption> options;
  std::optional<double> confidence;
  bool used_fallback = false;
  std::optional<std::string> fallback_reason;
  std::vector<std::string> looked_at;
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"confidence", "From 0 to 1, or null if no model was asked for marks."}});
};
BOOST_DESCRIBE_STRUCT(PlanReport, (),
                      (type, is_actionable, questions, files, marks, options, confidence, used_fallback,
                       fallback_reason, looked_at))

[[nodiscard]] PlanReport report_of(const edit::Plan& plan);

struct ChosenMark {
  std::string directive;
  std::string block;
  std::string reason;
  std::string file;
  static constexpr auto kFields = std::to_array({required("directive"), required("block")});
};
BOOST_DESCRIBE_STRUCT(ChosenMark, (), (directive, block, reason, file))

struct MarkVerdict {
  std::optional<std::size_t> option;
  std::optional<std::vector<ChosenMark>> marks;
  static constexpr auto kFields = std::to_array<FieldNote>({
      {"option", "An index into the plan's options."},
      {"marks", "Replaces every mark but the typed ones."},
  });
};
BOOST_DESCRIBE_STRUCT(MarkVerdict, (), (option, marks))

[[nodiscard]] Result<> settle_marks(const MarkVerdict& verdict, edit::Plan& plan, const Call& call);

}  // namespace stet::operations
