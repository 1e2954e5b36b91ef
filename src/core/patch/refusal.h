#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/text/span.h"

namespace stet::patch {

/// docs/edit-formats.md explains them.
enum class RefusalCode {
  NoMatch,
  Ambiguous,
  AlreadyApplied,
  NoContext,
  NoAnchor,
  Fragment,
  Elision,
  Indentation,
  NoSection,
  SectionExists,
  NoFile,
  MissingFile,
  FileExists,
  BadPath,
  NoEdits,
  Truncated,
  Malformed,
  Unsupported,
  Limit,
  TooLarge,
  Encoding,
  Symlink,
  Stale,
  SyntaxError,
  RequiredSection,
  SkippedLevel,
  BrokenLink,
  DirectiveUndone,
  MaskedSecret
};
BOOST_DESCRIBE_ENUM(RefusalCode, NoMatch, Ambiguous, AlreadyApplied, NoContext, NoAnchor, Fragment, Elision,
                    Indentation, NoSection, SectionExists, NoFile, MissingFile, FileExists, BadPath, NoEdits, Truncated,
                    Malformed, Unsupported, Limit, TooLarge, Encoding, Symlink, Stale, SyntaxError, RequiredSection,
                    SkippedLevel, BrokenLink, DirectiveUndone, MaskedSecret)

/// A place that an edit fits, or nearly fits. Lines are numbered as they are on disk.
struct Candidate {
  LineRange lines;
  std::string text;   ///< The real lines, so that they can be copied.
  std::string above;  ///< The lines around them, where those tell one place from another.
  std::string below;
};

/// One of the ways in which a plain block can be read. Its number counts through the reply.
struct Reading {
  std::size_t number = 0;
  std::string diff;  ///< The hunks of a unified diff.
};
BOOST_DESCRIBE_STRUCT(Reading, (), (number, diff))

/// Why one edit cannot be made. A model must be able to fix its edit from this alone.
struct Refusal {
  std::size_t index = 0;  ///< The edit's number in the reply, from 1; 0 if it concerns the whole reply.
  std::string file;
  RefusalCode code = RefusalCode::Malformed;
  std::string message;
  std::string hint;
  std::vector<Candidate> candidates;
  std::vector<Reading> readings;  ///< To choose one settles it.
};
BOOST_DESCRIBE_STRUCT(Refusal, (), (index, file, code, message, hint))

/// A deletion that the reply may not have meant. It is refused, unless a fence holds it back or a mark asks for it.
struct Doubt {
  Span span;  ///< In the file on disk.
  Refusal refusal;
};

/// Whether the edit was understood, and only its place in its file is in doubt.
[[nodiscard]] bool is_about_placing(RefusalCode code);

/// Who reads a refusal.
enum class Audience {
  Author,     ///< The model that wrote the reply, or a script that will show it to that model.
  Carrier,    ///< A person who brought the reply, and can correct it or ask its model again.
  Requester,  ///< A person who asked for a change, and never saw a reply.
};
/// What this reader can do about the refusal. May be empty.
[[nodiscard]] std::string way_out(const Refusal& refusal, Audience audience);
/// Its subject, code and message, and the lines that it shows.
[[nodiscard]] std::string describe(const Refusal& refusal);
/// Every refusal in full, and the fact that nothing was written.
[[nodiscard]] std::string explain(const std::vector<Refusal>& refusals, Audience audience = Audience::Author);

}  // namespace stet::patch
