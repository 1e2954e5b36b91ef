// A proposal, either reported as a whole or offered change by change.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontends/operations/hunks.h"
#include "jobs/landing/landing.h"

namespace stet::operations {

struct ChangedFile {
  enum class Action { Create, Delete, Rename, Modify };
  BOOST_DESCRIBE_NESTED_ENUM(Action, Create, Delete, Rename, Modify)
  std::string path;
  Action action = Action::Modify;
  std::string from;
  static constexpr auto kFields = std::to_array({omitted_if_empty("from", "Its name before a rename.")});
};
BOOST_DESCRIBE_STRUCT(ChangedFile, (), (path, action, from))

struct HeldBackChange {
  std::string file;
  std::size_t start_line = 0;
  std::size_t end_line = 0;
  std::string reason;
  std::string diff;
};
BOOST_DESCRIBE_STRUCT(HeldBackChange, (), (file, start_line, end_line, reason, diff))

struct ProposalSummary {
  std::optional<std::string> change_id;
  std::vector<ChangedFile> files;
  std::size_t edits = 0;
  std::vector<HeldBackChange> held_back;  ///< Those that are not accepted.
  std::vector<std::string> notices;
};
BOOST_DESCRIBE_STRUCT(ProposalSummary, (), (change_id, files, edits, held_back, notices))

struct ProposalReport : ProposalSummary {
  std::string diff;  ///< Of the accepted changes.
};
BOOST_DESCRIBE_STRUCT(ProposalReport, (ProposalSummary), (diff))

[[nodiscard]] ProposalReport report_of(const landing::Proposal& proposal, const landing::Accepted& accepted,
                                       std::string_view change_id = {});

struct Change {
  landing::Change::Kind kind = landing::Change::Kind::Text;
  std::string file;
  std::string new_file;
  std::string section;
  bool held_back = false;
  std::string reason;
  std::vector<DiffHunk> hunks;
};
BOOST_DESCRIBE_STRUCT(Change, (), (kind, file, new_file, section, held_back, reason, hunks))

[[nodiscard]] std::vector<Change> changes_of(const landing::Proposal& proposal);

struct Proposal {
  std::string id;
  std::vector<std::string> notices;
  std::vector<Change> changes;
};
BOOST_DESCRIBE_STRUCT(Proposal, (), (id, notices, changes))

/// Keeps it, so that it can be committed by its id.
[[nodiscard]] Result<Proposal> offer_proposal(const Services& services, landing::PendingProposal pending);

}  // namespace stet::operations
