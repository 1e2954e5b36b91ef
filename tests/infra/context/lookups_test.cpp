#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/base/strings.h"
#include "infra/context/lookup_loop.h"
#include "infra/git/repository.h"
#include "infra/model/asking.h"
#include "infra/model/wire/features.h"
#include "infra/system/files.h"
#include "infra/system/process.h"
#include "support/scratch_services.h"

namespace stet::context {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Lookups : public testing::Test, public ScratchServices {
 protected:
  void write(const std::string& name, std::string_view text) { ASSERT_TRUE(replace_file(root.path / name, text)); }
  void git(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"git", "-C", root.path, "-c", "user.name=t", "-c", "user.email=t@example.org"});
    ASSERT_EQ(run_process({.arguments = arguments})->exit_code, 0);
  }
  std::string answer(const Tree& tree, const std::string& tool, const json::object& arguments) {
    const model::ToolResult result = look_up(tree, {"1", tool, arguments}, mask, 2000, {}).result;
    return (result.is_error ? "failed: " : "") + result.content;
  }

  Corpus corpus{config, workspace, store, models};
  SecretMask mask;
};

TEST_F(Lookups, SeeTheJobsSnapshotsInPlaceOfTheFiles) {
  write("a.py", "def saved(): pass\n");
  write("b.py", "saved()\n");
  write("gone.py", "saved()\n");
  const Tree tree = Tree::of_work_tree(corpus, {{"a.py", "def typed(): pass\n"}, {.name = "gone.py", .exists = false}});
  EXPECT_EQ(answer(tree, "read", {{"path", "./a.py"}, {"block", ""}, {"endLine", 0}}),
            "a.py, lines 1-1 of 1\ndef typed(): pass\n");
  EXPECT_EQ(answer(tree, "outline", {{"path", "a.py"}}), "a.py\n1-1 function:typed | def typed(): pass\n");
  EXPECT_EQ(answer(tree, "references", {{"name", "saved"}}), "b.py:1 use: saved()\n");
  EXPECT_EQ(answer(tree, "search", {{"query", "saved"}}), "b.py:1-1 \nsaved()\n\n");
  EXPECT_THAT(answer(tree, "search", {{"query", "typed"}}), HasSubstr("def typed"));
  EXPECT_THAT(answer(Tree::of_snapshots({{"doc.md", "Text.\n"}}), "read", {{"path", "b.py"}}), HasSubstr("failed"));
}

TEST_F(Lookups, SeeARevisionOrTheIndexWhateverIsOnDisk) {
  write("a.py", "charge('committed')\n");
  write("b.py", "charge('deleted')\n");
  write("same.py", "charge('same')\n");
  write(".env", "charge=1\n");
  git({"init"});
  git({"add", "."});
  git({"commit", "-m", "Start"});
  write("a.py", "charge('staged')\n");
  git({"add", "."});
  write("a.py", "nothing()\n");
  write("untracked.py", "charge('untracked')\n");
  fs::remove(root.path / "b.py");
  const auto repository = git::Repository::open(root.path).value();
  for (const auto& [commit, word] : {std::pair{repository.head().value(), "committed"}, {"", "staged"}}) {
    const Tree tree = Tree::of_revision(corpus, repository, commit);
    const std::string line = "charge('" + std::string(word) + "')\n";
    EXPECT_EQ(answer(tree, "references", {{"name", "charge"}}),
              "a.py:1 use: " + line + "b.py:1 use: charge('deleted')\nsame.py:1 use: charge('same')\n");
    EXPECT_THAT(answer(tree, "read", {{"path", "a.py"}}), HasSubstr(line));
    EXPECT_THAT(answer(tree, "search", {{"query", "charge nothing"}}),
                AllOf(HasSubstr(line), HasSubstr("same"), Not(HasSubstr("untracked")), Not(HasSubstr("nothing"))));
    EXPECT_THAT(answer(tree, "read", {{"path", ".env"}}), HasSubstr("failed"));
  }
}

TEST_F(Lookups, StayAmongTheSearchedFilesAndShowNoSecret) {
  write(".gitignore", "build/\n");
  for (const char* name : {".env", "build/a.py", "a.min.js"}) write(name, "private\n");
  ASSERT_TRUE(replace_file(home.path / "outside", "private\n"));
  fs::create_symlink(home.path / "outside", root.path / "out.py");
  fs::create_symlink(".env", root.path / "in.py");
  write("pay.py", "connect(password='hunter2hunter2')\n");
  const Tree tree = Tree::of_work_tree(corpus);
  for (const std::string& path :
       std::vector<std::string>{".env", "build/a.py", "a.min.js", "out.py", "in.py", "../x", home.path / "outside"}) {
    EXPECT_THAT(answer(tree, "read", {{"path", path}}), AllOf(HasSubstr("failed"), Not(HasSubstr("private"))));
  }
  EXPECT_THAT(answer(tree, "read", {{"path", "pai.py"}}), HasSubstr("Did you mean pay.py?"));
  EXPECT_THAT(mask.unmask(answer(tree, "read", {{"path", "pay.py"}})), HasSubstr("hunter2hunter2"));
  for (const model::Tool& tool : lookup_tools()) {
    const json::object arguments{{"path", "pay.py"}, {"query", "connect"}, {"name", "connect"}};
    EXPECT_THAT(answer(tree, tool.name, arguments), AllOf(HasSubstr("pay.py"), Not(HasSubstr("hunter2"))));
    EXPECT_THAT(answer(tree, tool.name, {}), HasSubstr("is missing"));
  }
}

/// Gives its replies in turn, and the last one from then on.
class Replaying : public model::Model {
 public:
  explicit Replaying(std::vector<model::Reply> replies) : replies_(std::move(replies)) {}
  [[nodiscard]] const model::ModelInfo& info() const override { return known; }
  [[nodiscard]] std::optional<double> estimate_cost(std::size_t, std::size_t) const override { return 1; }
  Result<model::Reply> send(const model::Request& request, const Run& run) override {
    model::Reply reply = replies_[std::min(requests.size(), replies_.size() - 1)];
    requests.push_back(request);
    reply.usage.output_tokens = 10;
    run.budget->settle(0, {.dollars = 1});
    for (const char& c : reply.text) {
      if (request.on_text) request.on_text({&c, 1});
    }
    return reply;
  }

  model::ModelInfo known;
  std::vector<model::Request> requests;

 private:
  std::vector<model::Reply> replies_;
};

class LookupLoop : public testing::Test {
 protected:
  Tree tree = Tree::of_snapshots({{"a.py", "def f():\n" + join(std::vector<std::string>(200, "    g()\n"), "")}});
  SecretMask mask;
  model::Request request{.messages = {model::user_message("Go.")}};
  model::ToolCall read{"1", "read", json::object{{"path", "a.py"}}};
};

TEST_F(LookupLoop, AnswersLookupsUntilOneOfTheCallersToolsIsCalled) {
  Replaying model({{.tool_calls = {read}}, {.tool_calls = {read, {"2", "edit", json::object()}}}});
  request.tools = {{"edit"}};
  std::vector<std::string> events;
  LookingModel looking(model, tree, mask, "stage");
  const auto reply = looking.ask(request, {.sink = [&](const Event& event) { events.push_back(event.text); }}).value();
  EXPECT_THAT(reply.tool_calls, ElementsAre(testing::Field(&model::ToolCall::name, "edit")));
  EXPECT_EQ(reply.usage.output_tokens, 20);
  EXPECT_EQ(model.requests[0].tools.size(), 5U);
  EXPECT_THAT(looking.history().at(2).tool_results.at(0).content, HasSubstr("def f():"));
  EXPECT_THAT(events, ElementsAre("read a.py"));
  EXPECT_THAT(looking.lookups().at(0).files, ElementsAre("a.py"));
}

TEST_F(LookupLoop, ReadsCallsInPlainTextAndStreamsNoneOfThem) {
  Replaying model({{.text = "```json\n{\"name\": \"references\", \"arguments\": {\"name\": \"f\"}}\n```"},
                   {.text = "So: {\"done\": true}"}});
  std::string streamed;
  request.on_text = [&](std::string_view piece) { streamed += piece; };
  LookingModel looking(model, tree, mask, "stage");
  EXPECT_EQ(write_json(model::ask_json(looking, request, {}).value()), R"({"done":true})");
  EXPECT_THAT(model.requests.at(1).messages.at(2).text, HasSubstr("a.py:1 definition f (1-201)"));
  EXPECT_EQ(trim(streamed), "So: {\"done\": true}");
}

TEST_F(LookupLoop, AsksForAnAnswerAtEachLimit) {
  const auto rounds_with = [&](LookupLimits limits, std::optional<double> dollars, std::optional<std::size_t> window) {
    Replaying model({{.tool_calls = {read}}});
    model.known.context_window = window;
    LookingModel looking(model, tree, mask, "stage", limits);
    EXPECT_TRUE(looking.ask(request, {.budget = std::make_shared<Budget>(dollars)})->tool_calls.empty());
    const model::Request& last = model.requests.back();
    EXPECT_TRUE(last.tools.empty() && last.messages.back().tool_results.empty());
    EXPECT_EQ(last.messages.back().text.contains("Give your answer now"), model.requests.size() > 1);
    return model.requests.size() - 1;
  };
  EXPECT_EQ(rounds_with({}, {}, {}), 6U);
  EXPECT_EQ(rounds_with({.rounds = 0}, {}, {}), 0U);
  EXPECT_EQ(rounds_with({.tokens = 900}, {}, {}), 2U);
  EXPECT_EQ(rounds_with({}, 4, {}), 3U);
  EXPECT_EQ(rounds_with({}, {}, 600), 1U);
}

TEST(PlainWords, EnforceNoSchemaThatWouldBarAWrittenCall) {
  model::Features dropped;
  dropped.add(model::Feature::Tools);
  model::Request request{.schema = json::object{{"type", "object"}}};
  EXPECT_FALSE(model::in_plain_words(request, dropped).schema.is_null());
  request.tools = lookup_tools();
  const model::Request plain = model::in_plain_words(request, dropped);
  EXPECT_TRUE(plain.schema.is_null());
  EXPECT_THAT(plain.system, AllOf(HasSubstr("references"), HasSubstr("must fit this schema")));
}

}  // namespace
}  // namespace stet::context
