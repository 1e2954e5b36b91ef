// The changes that Stet wrote, with undo and redo.
#pragma once
#include <string>
#include <vector>

#include "frontends/operations/fields.h"
#include "jobs/landing/landing.h"

namespace stet::operations {

struct HistoryEntry {
  std::string id;
  std::string time;
  std::string summary;
  std::vector<std::string> files;
  bool undone = false;
};
BOOST_DESCRIBE_STRUCT(HistoryEntry, (), (id, time, summary, files, undone))

struct ReversedEntry : HistoryEntry {
  std::vector<std::string> warnings;
  static constexpr auto kFields =
      std::to_array<FieldNote>({{"warnings", "What came later and seems to need what is now gone"}});
};
BOOST_DESCRIBE_STRUCT(ReversedEntry, (HistoryEntry), (warnings))

struct History {
  std::vector<HistoryEntry> changes;
};
BOOST_DESCRIBE_STRUCT(History, (), (changes))

struct Reverted {
  std::string change_id;
  std::string summary;
  std::vector<std::string> files;
  bool undone = false;
  std::string diff;
  std::vector<std::string> warnings;

  [[nodiscard]] std::string as_text() const;
};
BOOST_DESCRIBE_STRUCT(Reverted, (), (change_id, summary, files, undone, diff, warnings))

[[nodiscard]] History history_of(const std::vector<landing::HistoryEntry>& entries);
[[nodiscard]] Reverted reverted_of(const landing::Reverted& reverted);

/// A diff in a code fence, cut to what an agent can take.
[[nodiscard]] std::string fenced_diff(std::string_view diff);

}  // namespace stet::operations
