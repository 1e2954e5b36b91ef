#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "core/base/enums.h"
#include "core/text/span.h"

namespace stet::fence {

enum class Directive { Modify, Delete, Add, Keep, Rewrite };
constexpr auto spellings_of(Directive /*tag*/) {
  return std::to_array<std::string_view>(
      {"MODIFY THIS", "DELETE THIS", "ADD NEW CODE BELOW", "KEEP AS-IS", "REWRITE ENTIRE PATTERN"});
}

enum class MarkSource {
  User,   ///< `--only`, `--keep`, or a choice in a front end.
  Typed,  ///< A directive comment in the file.
  Model,  ///< These also allow adding an import, and never widen a fence that the user drew.
  Lock,   ///< A line of `.stetlocks`, which `reason` names.
};
BOOST_DESCRIBE_ENUM(MarkSource, User, Typed, Model, Lock)

/// A directive on a block.
struct Mark {
  Directive directive = Directive::Modify;
  MarkSource source = MarkSource::User;
  std::string file;
  Span span;           ///< Whole lines of the base. For Add: where text may be inserted, often a single point.
  std::string target;  ///< The block's name or first line, for people.
  std::string reason;
  Span comment;  ///< Of a Typed mark: the line of its directive.
  bool operator==(const Mark&) const = default;
};
BOOST_DESCRIBE_STRUCT(Mark, (), (directive, source, file, span, target, reason, comment))

/// For a Keep mark: "charge is marked KEEP AS-IS", "charge is locked by .stetlocks:3".
[[nodiscard]] std::string why_kept(const Mark& mark);
/// Reads the full name or its first word, in any case.
[[nodiscard]] std::optional<Directive> directive_named(std::string_view name);

}  // namespace stet::fence
