// Findings and annotations in the formats that other tools read: SARIF 2.1.0 and reviewdog's rdjsonl.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "core/text/lines.h"
#include "infra/workspace/workspace.h"

namespace stet::frontend {

/// Counts from 1. SARIF wants UTF-16 columns and rdjsonl wants bytes. Columns of 0 mean the whole line.
struct Position {
  std::size_t line = 1;
  std::size_t byte_column = 0;
  std::size_t utf16_column = 0;
};

/// `lines` is the index of `text`.
[[nodiscard]] Position position_of(std::string_view text, const LineIndex& lines, std::size_t offset);

struct Diagnostic {
  enum class Level { Note, Warning, Error };
  std::string file;  ///< From the repository's root.
  Position start;    ///< Line 0 for one that has no place in the file.
  Position end;      ///< With columns it is exclusive; without, its line is included.
  Level level = Level::Warning;
  std::string rule;       ///< Stable between runs.
  std::string rule_help;  ///< What the rule is about. The first diagnostic of a rule gives it.
  std::string message;
  std::string fingerprint;                 ///< Stable when lines move.
  std::optional<std::string> replacement;  ///< For exactly start to end; used only with columns.
};

struct DiagnosticReport {
  std::string tool;  ///< "stet review".
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> failures;  ///< What went wrong in the run itself, so that it never reads as clean.
  std::vector<std::string> notes;     ///< For SARIF's notifications, where they raise no alert.
  bool complete = true;               ///< False if some input was not checked at all.
};

/// Reads the files again, as GitHub will, to hash their lines.
[[nodiscard]] json::value sarif_of(const DiagnosticReport& report, const workspace::Workspace& workspace);
/// One object a line. A failure is a diagnostic without a location.
[[nodiscard]] std::string rdjsonl_of(const DiagnosticReport& report);

}  // namespace stet::frontend
