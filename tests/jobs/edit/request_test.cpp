#include "jobs/edit/request.h"

#include <gtest/gtest.h>

#include "core/base/codec.h"
#include "core/outline/language.h"
#include "jobs/edit/plan/plan.h"

namespace stet::edit {
namespace {

void check_type(std::string_view expected, std::initializer_list<std::string_view> messages) {
  for (const auto message : messages) EXPECT_EQ(name_of(classify(message, false)), expected) << message;
}

TEST(Classify, Additions) {
  check_type("ADD",
             {"make a bassline", "add a dropdown", "Also, please add a clear button", "can you add a snare?",
              "add salt and pepper", "how about adding a pad?", "add \"remove me, then delete it\" to the list"});
}

TEST(Classify, Deletions) {
  check_type("DELETE",
             {"remove the hi-hats", "Get rid of the make target", "take the clap out", "too busy: drop the hats"});
}

TEST(Classify, ModificationsAndWhatIsUnclear) {
  check_type("MODIFY",
             {"however, lower the kick", "make the kick quieter", "whatever you do, keep it short", "jazzier",
              "address the TODO", "clear up the wording", "remove the melody, simplify the drums",
              "add a snare and lower the kick", "why is it so loud? Lower it.", "when it fails, retry", "更安静"});
}

TEST(Classify, Questions) {
  check_type("QUESTION", {"how do I add a snare?", "What does this do", "can you explain the bass?",
                          "is it in C minor?", "when does it expire?"});
}

TEST(Classify, NewNeedsAnEmptyTextOrPlainWords) {
  EXPECT_EQ(classify("a techno beat", true), RequestType::New);
  EXPECT_EQ(classify("what is a cycle?", true), RequestType::Question);
  check_type("NEW", {"start over, and write a waltz"});
}

TEST(IsBroad, GoesByTheRequestsOwnWords) {
  EXPECT_TRUE(is_broad("Lower every drum"));
  EXPECT_FALSE(is_broad("make the call smaller"));
  EXPECT_FALSE(is_broad("change \"all\" to \"some\""));
}

TEST(AsksToCutMost, OnlyInPlainWords) {
  for (const auto* message :
       {"Delete everything.", "clear the file", "keep only the summary", "start over with a waltz",
        "remove all sections except Usage", "shorten it to one line", "please summarise",
        "replace the whole document with a stub", "remove everything in this file"}) {
    EXPECT_TRUE(asks_to_cut_most(message)) << message;
  }
  for (const auto* message : {"remove the quiet option", "remove all mentions of quiet", "remove it", "tidy up",
                              "remove everything about logging", "remove everything in the Usage section",
                              "delete the file argument", "change \"delete everything\" to \"reset\""}) {
    EXPECT_FALSE(asks_to_cut_most(message)) << message;
  }
}

TEST(AsksToCut, WhatItNamesAndNotAPartOfThat) {
  for (const auto* message : {"Remove the Cache (v2) section.", "drop \"cache (v2)\" from the design",
                              "delete Usage and Cache (v2)", "rewrite section Cache (v2) as one line"}) {
    EXPECT_TRUE(asks_to_cut(message, "Cache (v2)")) << message;
  }
  for (const auto* message : {"remove the cache option", "remove the timeout from Cache", "remove cache.size",
                              "remove the flag from Usage and Cache", "fix Cache", "remove Cache's timeout"}) {
    EXPECT_FALSE(asks_to_cut(message, "Cache")) << message;
  }
}

TEST(CoversWhole, ATextAndNotAPartOfIt) {
  for (const auto* message : {"Translate this page into German", "please proofread", "Proofread the whole readme",
                              "translate docs/intro.rst to French", "use British spelling in the entire document"}) {
    EXPECT_TRUE(covers_whole(message)) << message;
  }
  for (const auto* message : {"translate the second paragraph", "fix the typos in Usage", "proofread this section",
                              "delete the whole table", "translate the page's title", "add a translate function"}) {
    EXPECT_FALSE(covers_whole(message)) << message;
  }
}

TEST(RenamedIn, ANameUnlessTheRequestConfinesIt) {
  EXPECT_EQ(renamed_in("rename isReady to canRun"), "isReady");
  EXPECT_EQ(renamed_in("Could you rename the private helper `_load()` to `_read()` and fix the docs"), "_load");
  EXPECT_EQ(renamed_in("Rename Cache.get to fetch in the whole project"), "Cache.get");
  for (const auto* message : {"rename parcel to number in status_key", "rename the Storage section to Disks",
                              "rename the size parameter of put to count", "add a rename button to the page"}) {
    EXPECT_EQ(renamed_in(message), std::nullopt) << message;
  }
}

TEST(NameForLanguage, LeadsBackToTheLanguage) {
  EXPECT_EQ(outline::language_of(name_for_language("")).name, "strudel");
  for (const auto* language : {"python", "markdown", "cpp", "typescript", "text"}) {
    EXPECT_EQ(outline::language_of(name_for_language(language)).name, language);
  }
}

TEST(StoredPlan, ComesBackAsItWas) {
  const fence::Mark mark{fence::Directive::Delete, fence::MarkSource::Model, "a.md", {2, 5}, "A", "It goes"};
  const Plan plan{.id = "p",
                  .request = {.message = "drop it",
                              .files = {{"a.md", "é\r\n# A", {*encoding_named("cp1251", Encoding::Basis::Named)}}},
                              .history = {{false, "Hi"}}},
                  .type = RequestType::Delete,
                  .marks = {mark},
                  .options = {{"first", {mark}}},
                  .confidence = 7,
                  .excerpts = {{"b.md", 1, 2, "B"}}};
  const Plan read = from_json_leniently<Plan>(*parse_json(write_json(to_json(plan))));
  EXPECT_EQ(read.request.files, plan.request.files);
  EXPECT_EQ(read.marks, plan.marks);
  EXPECT_EQ(read.confidence, 7);
  EXPECT_EQ(write_json(to_json(read)), write_json(to_json(plan)));
}

}  // namespace
}  // namespace stet::edit
