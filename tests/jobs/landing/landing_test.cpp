#include "jobs/landing/landing.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/codec.h"
#include "core/base/strings.h"
#include "support/scratch_services.h"

namespace stet::landing {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kDesign =
    "# Design\n\n## Cache\n\nRedis holds sessions.\n\n## Queue\n\nKafka holds events.\n";

std::string search_replace(const std::string& file, const std::string& old_line, const std::string& new_line) {
  return file + "\n<<<<<<< SEARCH\n" + old_line + "\n=======\n" + new_line + "\n>>>>>>> REPLACE\n";
}

/// Two changes: 0 is in Cache, and 1 in Queue.
std::string both_edits() {
  return search_replace("d.md", "Redis holds sessions.", "Valkey holds sessions.") +
         search_replace("d.md", "Kafka holds events.", "NATS holds events.");
}

std::string cache_edited(std::string_view text = kDesign) { return replace_all(text, "Redis", "Valkey"); }
std::string queue_edited(std::string_view text = kDesign) { return replace_all(text, "Kafka", "NATS"); }
std::string both_edited(std::string_view text = kDesign) { return cache_edited(queue_edited(text)); }
std::string queue_locked() { return replace_all(kDesign, "## Queue", "<!-- KEEP AS-IS -->\n## Queue"); }

std::string text_after(const Proposal& proposal, const Accepted& accepted) {
  return outcomes_of(proposal, accepted).at(0).after.text;
}

auto refused_as(patch::RefusalCode code) { return ElementsAre(Field(&patch::Refusal::code, code)); }

template <class T>
std::optional<ErrorKind> error_kind_of(const Result<T>& result) {
  return result ? std::nullopt : std::optional(result.error().kind);
}

/// One text in memory, as an editor's buffer is.
class InMemory : public testing::Test, protected ScratchServices {
 protected:
  Proposal proposed(Intent intent = {.reply = both_edits()}) {
    return propose(services, std::move(intent), snapshot_reader({buffer})).value();
  }

  Result<Landed> land_in_buffer(const Proposal& proposal, const Accepted& accepted, const Reconsider& reconsider = {}) {
    const auto write = [this](const Proposal& now, const Accepted& chosen) -> Result<std::string> {
      buffer.text = text_after(now, chosen);
      return "write " + std::to_string(++writes);
    };
    const auto open = [&](const Proposal&) -> Result<Destination> { return Destination{{buffer}, write}; };
    return land(services, proposal, accepted, open, reconsider);
  }

  Snapshot buffer{.name = "d.md", .text = std::string(kDesign)};
  int writes = 0;
};

using Propose = InMemory;

TEST_F(Propose, AllowsEverythingWithoutAFence) {
  const Proposal proposal = proposed();
  EXPECT_EQ(proposal.edit_count, 2U);
  EXPECT_THAT(proposal.allowed(), ElementsAre(0, 1));
  EXPECT_THAT(proposal.held_back(), IsEmpty());
}

TEST_F(Propose, OnlyHoldsBackTheRest) {
  const Proposal proposal = proposed({.reply = both_edits(), .only = {"Cache"}});
  EXPECT_THAT(proposal.allowed(), ElementsAre(0));
  EXPECT_THAT(proposal.held_back(), ElementsAre(1));
  EXPECT_THAT(proposal.held_back({1}), IsEmpty());
  EXPECT_THAT(proposal.all(), ElementsAre(0, 1));
  EXPECT_EQ(proposal.changes.at(1).reason, "outside the fence");
}

TEST_F(Propose, KeepHoldsBackItsBlock) {
  const Proposal proposal = proposed({.reply = both_edits(), .keep = {"Cache"}});
  EXPECT_EQ(text_after(proposal, proposal.allowed()), queue_edited());
  EXPECT_EQ(proposal.changes.at(0).reason, "Cache is marked KEEP AS-IS");
}

TEST_F(Propose, TurnsOnlyAndKeepIntoMarks) {
  const Intent intent = proposed({.reply = both_edits(), .only = {"Design"}, .keep = {"Queue"}}).intent;
  EXPECT_THAT(intent.only, IsEmpty());
  EXPECT_THAT(intent.keep, IsEmpty());
  EXPECT_THAT(intent.marks, ElementsAre(Field(&fence::Mark::directive, fence::Directive::Modify),
                                        Field(&fence::Mark::directive, fence::Directive::Keep)));
}

TEST_F(Propose, HoldsBackALockedFile) {
  EXPECT_THAT(proposed({.reply = both_edits(), .locked = {"*.md"}}).held_back(), ElementsAre(0, 1));
}

TEST_F(Propose, TakesTypedEditsInPlaceOfAReply) {
  const patch::PairEdit pair{.old_text = "Redis", .new_text = "Valkey", .substring = true};
  const Proposal proposal = proposed({.edits = {{"d.md", pair}}, .explanation = "A fork."});
  EXPECT_EQ(text_after(proposal, proposal.allowed()), cache_edited());
  EXPECT_EQ(proposal.explanation, "A fork.");
}

TEST_F(Propose, TakesPlacedEditsThatLieInTheText) {
  const std::size_t at = kDesign.find("Redis");
  const Proposal proposal = proposed({.placed = {{"d.md", {{at, at + 5}, "Valkey"}}}});
  EXPECT_EQ(text_after(proposal, proposal.allowed()), cache_edited());
  const Intent outside{.placed = {{"d.md", {{at, kDesign.size() + 1}, ""}}}};
  EXPECT_EQ(error_kind_of(propose(services, outside, snapshot_reader({buffer}))), ErrorKind::Usage);
}

TEST_F(Propose, RefusesAFileThatTheReaderLacks) {
  EXPECT_THAT(proposed({.reply = search_replace("e.md", "a", "b")}).refusals, refused_as(patch::RefusalCode::BadPath));
}

TEST_F(Propose, GivesTheTextAndTheDiffOfAnySubset) {
  const Proposal proposal = proposed();
  EXPECT_THAT(outcomes_of(proposal, {}), IsEmpty());
  EXPECT_EQ(text_after(proposal, {0}), cache_edited());
  EXPECT_EQ(text_after(proposal, {1}), queue_edited());
  EXPECT_EQ(text_after(proposal, {0, 1}), both_edited());
  EXPECT_THAT(diff_of(proposal, {1}), testing::AllOf(HasSubstr("+NATS"), testing::Not(HasSubstr("Valkey"))));
}

TEST_F(Propose, SurvivesTheCodec) {
  const Proposal proposal = proposed({.reply = both_edits(), .only = {"Cache"}, .check = false});
  const auto read = from_json<Proposal>(parse_json(write_json(to_json(proposal))).value(), Strictness::Closed);
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ(write_json(to_json(*read)), write_json(to_json(proposal)));
  EXPECT_EQ(read->bases, proposal.bases);
  EXPECT_EQ(read->intent.marks, proposal.intent.marks);
  EXPECT_FALSE(read->intent.check);
  EXPECT_EQ(read->edit_count, 2U);
  EXPECT_THAT(read->held_back(), ElementsAre(1));
  EXPECT_EQ(land_in_buffer(*read, read->all())->change_id, "write 1");
  EXPECT_EQ(buffer.text, both_edited());
}

TEST_F(Propose, KeepsItsRefusalsThroughTheCodec) {
  const Proposal proposal = proposed({.reply = search_replace("d.md", "Nothing like it", "x")});
  const auto read = from_json_leniently<Proposal>(to_json(proposal));
  ASSERT_THAT(read.refusals, refused_as(patch::RefusalCode::NoMatch));
  EXPECT_EQ(read.refusals[0].index, 1U);
  EXPECT_EQ(read.refusals[0].message, proposal.refusals.at(0).message);
}

using Land = InMemory;

TEST_F(Land, WritesOnceToTextThatHasNotChanged) {
  const Landed landed = land_in_buffer(proposed(), {0, 1}).value();
  EXPECT_FALSE(landed.needs_approval);
  EXPECT_EQ(landed.change_id, "write 1");
  EXPECT_EQ(buffer.text, both_edited());
}

TEST_F(Land, WritesOnlyWhatIsAcceptedWhereverTheFenceIs) {
  EXPECT_THAT(land_in_buffer(proposed({.reply = both_edits(), .only = {"Cache"}}), {1})->accepted, ElementsAre(1));
  EXPECT_EQ(buffer.text, queue_edited());
}

TEST_F(Land, WritesNothingIfNothingIsAccepted) {
  EXPECT_FALSE(land_in_buffer(proposed(), {})->needs_approval);
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, WritesNothingOfARefusedProposal) {
  buffer = {.name = "a.py", .text = "x = 1\n"};
  const Proposal proposal = proposed({.reply = search_replace("a.py", "x = 1", "x = (1")});
  EXPECT_THAT(land_in_buffer(proposal, proposal.all())->proposal.refusals, refused_as(patch::RefusalCode::SyntaxError));
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, ChecksASubsetOnItsOwn) {
  buffer = {.name = "a.py", .text = "x = [\n    1,\n    2,\n    3,\n]\n"};
  const Proposal proposal =
      proposed({.reply = search_replace("a.py", "x = [", "x = (") + search_replace("a.py", "]", ")")});
  ASSERT_FALSE(proposal.refused());
  ASSERT_THAT(proposal.allowed(), ElementsAre(0, 1));
  EXPECT_THAT(land_in_buffer(proposal, {0})->proposal.refusals, refused_as(patch::RefusalCode::SyntaxError));
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, KeepsTypingElsewhere) {
  const Proposal proposal = proposed();
  const std::string typed = buffer.text = "Typed.\n\n" + buffer.text;
  const Landed landed = land_in_buffer(proposal, {0, 1}).value();
  EXPECT_FALSE(landed.needs_approval);
  EXPECT_EQ(landed.proposal.bases.at(0).text, typed);
  EXPECT_EQ(buffer.text, both_edited(typed));
}

TEST_F(Land, IsStaleAfterTypingOnTheSameLines) {
  const Proposal proposal = proposed();
  buffer.text = replace_all(kDesign, "sessions", "tokens");
  const Reconsider never = [](const Proposal&) {
    ADD_FAILURE() << "a refusal leaves nothing to choose";
    return std::optional<Accepted>();
  };
  const Landed landed = land_in_buffer(proposal, {0, 1}, never).value();
  EXPECT_TRUE(landed.needs_approval);
  ASSERT_THAT(landed.proposal.refusals, refused_as(patch::RefusalCode::Stale));
  EXPECT_THAT(landed.proposal.refusals[0].message, HasSubstr("edited near line 5"));
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, IsNotStoppedByTypingOnARejectedChange) {
  const Proposal proposal = proposed();
  const std::string typed = buffer.text = replace_all(kDesign, "sessions", "tokens");
  EXPECT_FALSE(land_in_buffer(proposal, {1})->needs_approval);
  EXPECT_EQ(buffer.text, queue_edited(typed));
}

TEST_F(Land, HoldsBackWhatWasMarkedKeepMeanwhile) {
  const Proposal proposal = proposed();
  buffer.text = queue_locked();
  const Landed landed = land_in_buffer(proposal, {0, 1}).value();
  EXPECT_TRUE(landed.needs_approval);
  EXPECT_FALSE(landed.proposal.refused());
  EXPECT_THAT(landed.accepted, ElementsAre(0));
  EXPECT_THAT(landed.proposal.held_back(), ElementsAre(1));
  EXPECT_THAT(landed.proposal.changes.at(1).reason, HasSubstr("KEEP AS-IS"));
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, WritesWhatIsChosenOnReconsidering) {
  const Proposal proposal = proposed();
  buffer.text = queue_locked();
  int asked = 0;
  const Reconsider take_allowed = [&](const Proposal& now) {
    ++asked;
    return std::optional(now.allowed());
  };
  EXPECT_FALSE(land_in_buffer(proposal, {0, 1}, take_allowed)->needs_approval);
  EXPECT_EQ(asked, 1);
  EXPECT_EQ(buffer.text, cache_edited(queue_locked()));
}

TEST_F(Land, KeepsWhatIsTypedWhileReconsidering) {
  const Proposal proposal = proposed();
  buffer.text = queue_locked();
  const Reconsider type_first = [&](const Proposal& now) {
    buffer.text.insert(0, "Typed.\n\n");
    return std::optional(now.allowed());
  };
  EXPECT_FALSE(land_in_buffer(proposal, {0, 1}, type_first)->needs_approval);
  EXPECT_EQ(buffer.text, "Typed.\n\n" + cache_edited(queue_locked()));
}

TEST_F(Land, WritesNothingIfReconsideringDeclinesOrFails) {
  const Proposal proposal = proposed();
  buffer.text = queue_locked();
  const Reconsider decline = [](const Proposal&) { return std::optional<Accepted>(); };
  const Reconsider cancel = [](const Proposal&) { return fail(ErrorKind::Cancelled, "cancelled"); };
  EXPECT_TRUE(land_in_buffer(proposal, {0, 1}, decline)->needs_approval);
  EXPECT_EQ(error_kind_of(land_in_buffer(proposal, {0, 1}, cancel)), ErrorKind::Cancelled);
  EXPECT_EQ(writes, 0);
}

TEST_F(Land, PassesOnAFailedWrite) {
  const auto open = [&](const Proposal&) -> Result<Destination> {
    return Destination{{buffer}, [](const Proposal&, const Accepted&) { return fail(ErrorKind::Io, "it is full"); }};
  };
  EXPECT_EQ(error_kind_of(land(services, proposed(), {0}, open)), ErrorKind::Io);
}

class OnDisk : public testing::Test, protected ScratchServices {
 protected:
  OnDisk() { write("d.md", kDesign); }

  void write(const std::string& name, std::string_view text) { std::ofstream(root.path / name) << text; }
  std::string read(const std::string& name) { return workspace.read(name).value().text; }
  bool exists(const std::string& name) { return std::filesystem::exists(root.path / name); }

  Proposal proposed(Intent intent = {.reply = both_edits()}) {
    return propose(services, std::move(intent), workspace_reader(services)).value();
  }

  std::string committed(const std::string& reply, std::string_view summary = "An edit") {
    const Proposal proposal = proposed({.reply = reply});
    return commit(services, proposal, proposal.allowed(), summary).value().change_id;
  }
};

using Commit = OnDisk;

TEST_F(Commit, IsUndoneAndRedone) {
  const std::string id = committed(both_edits(), "Change both\n\nAt length.");
  EXPECT_EQ(read("d.md"), both_edited());

  const Reverted undone = undo(services).value();
  EXPECT_EQ(read("d.md"), kDesign);
  EXPECT_EQ(undone.entry.id, id);
  EXPECT_THAT(undone.diff, HasSubstr("+Redis"));
  EXPECT_TRUE(history(services, 9).value().at(0).undone);
  EXPECT_EQ(error_kind_of(undo(services)), ErrorKind::Refused);

  EXPECT_EQ(redo(services).value().entry.id, id);
  EXPECT_EQ(read("d.md"), both_edited());
  EXPECT_EQ(error_kind_of(redo(services)), ErrorKind::Refused);

  const auto entries = history(services, 9).value();
  ASSERT_EQ(entries.size(), 1U);
  EXPECT_EQ(entries[0].summary, "Change both");
  EXPECT_THAT(entries[0].files, ElementsAre("d.md"));
  EXPECT_FALSE(entries[0].undone);
}

TEST_F(Commit, CreatesDeletesAndRenamesAsOneChange) {
  write("gone.txt", "bye\n");
  committed(
      "*** Begin Patch\n*** Add File: a/new.txt\n+hello\n*** Delete File: gone.txt\n*** Update File: d.md\n"
      "*** Move to: e.md\n-Redis holds sessions.\n+Valkey holds sessions.\n*** End Patch\n");
  EXPECT_EQ(read("a/new.txt"), "hello\n");
  EXPECT_EQ(read("e.md"), cache_edited());
  EXPECT_FALSE(exists("gone.txt") || exists("d.md"));

  ASSERT_TRUE(undo(services));
  EXPECT_EQ(read("gone.txt"), "bye\n");
  EXPECT_EQ(read("d.md"), kDesign);
  EXPECT_FALSE(exists("a/new.txt") || exists("e.md"));
}

TEST_F(Commit, WritesNoFileIfOneIsStale) {
  write("a.txt", "old\n");
  const Proposal proposal = proposed({.reply = both_edits() + search_replace("a.txt", "old", "new")});
  write("a.txt", "typed\n");
  const Landed landed = commit(services, proposal, proposal.allowed(), "An edit").value();
  EXPECT_THAT(landed.proposal.refusals, refused_as(patch::RefusalCode::Stale));
  EXPECT_EQ(landed.change_id, "");
  EXPECT_EQ(read("d.md"), kDesign);
  EXPECT_EQ(read("a.txt"), "typed\n");
  EXPECT_THAT(history(services, 9).value(), IsEmpty());
}

TEST_F(Commit, IsUndoneByIdBeneathALaterChange) {
  const std::string first = committed(search_replace("d.md", "Redis holds sessions.", "Valkey holds sessions."));
  committed(search_replace("d.md", "Kafka holds events.", "NATS holds events."));
  ASSERT_TRUE(undo(services, first));
  EXPECT_EQ(read("d.md"), queue_edited());
  EXPECT_EQ(error_kind_of(undo(services, "unknown")), ErrorKind::NotFound);
}

TEST_F(Commit, IsNotUndoneOverTypingInTheSamePlace) {
  committed(both_edits());
  const std::string typed = replace_all(both_edited(), "Valkey", "Memcached");
  write("d.md", typed);
  EXPECT_EQ(error_kind_of(undo(services)), ErrorKind::Refused);
  EXPECT_EQ(read("d.md"), typed);
}

TEST_F(Commit, SavesOutsideTheHistoryAndOnlyOverItsBase) {
  const Snapshot base = workspace.read("d.md").value();
  ASSERT_TRUE(save(services, base, "first\n"));
  EXPECT_EQ(error_kind_of(save(services, base, "second\n")), ErrorKind::Stale);
  EXPECT_EQ(read("d.md"), "first\n");
  EXPECT_THAT(history(services, 9).value(), IsEmpty());
}

using KeepForLater = OnDisk;

TEST_F(KeepForLater, KeepsAPreviewWithItsFence) {
  EXPECT_EQ(error_kind_of(kept_proposal(services)), ErrorKind::NotFound);
  ASSERT_TRUE(keep_for_later(services, proposed({.reply = both_edits(), .only = {"Cache"}}), {}, "A preview"));
  const KeptProposal kept = kept_proposal(services).value();
  EXPECT_EQ(kept.summary, "A preview");
  EXPECT_THAT(kept.proposal.held_back(), ElementsAre(1));
  EXPECT_EQ(text_after(kept.proposal, kept.proposal.allowed()), cache_edited());
  EXPECT_EQ(read("d.md"), kDesign);
}

TEST_F(KeepForLater, CarriesTheRestOverWhatWasWritten) {
  const Landed landed = commit(services, proposed({.reply = both_edits(), .only = {"Cache"}}), {0}, "Half").value();
  ASSERT_TRUE(keep_for_later(services, landed.proposal, landed.accepted, "The rest"));
  const Proposal rest = kept_proposal(services).value().proposal;
  EXPECT_EQ(rest.changes.size(), 1U);
  EXPECT_EQ(rest.bases.at(0).text, cache_edited());
  ASSERT_TRUE(commit(services, rest, rest.all(), "The rest"));
  EXPECT_EQ(read("d.md"), both_edited());
}

TEST_F(KeepForLater, ForgetsTheLastOnceEverythingIsWritten) {
  const Proposal proposal = proposed();
  ASSERT_TRUE(keep_for_later(services, proposal, {}, "A preview"));
  ASSERT_TRUE(keep_for_later(services, proposal, proposal.all(), "All of it"));
  EXPECT_EQ(error_kind_of(kept_proposal(services)), ErrorKind::NotFound);
}

}  // namespace
}  // namespace stet::landing
