#include "infra/config/layer.h"

#include <gtest/gtest.h>

#include "core/base/strings.h"
#include "infra/config/providers.h"

namespace stet::config {
namespace {

using namespace std::chrono_literals;

Loaded layered(std::string_view text, Origin origin = Origin::User) {
  Loaded loaded;
  const auto done = apply_layer(loaded, text, "c.yaml", origin);
  EXPECT_TRUE(done) << done.error().message;
  return loaded;
}

std::string mistake_in(std::string_view text) {
  Loaded loaded;
  const auto done = apply_layer(loaded, text, "c.yaml", Origin::User);
  return done ? "none" : done.error().message + "|" + done.error().hint;
}

TEST(ConfigLayer, ReadsLooseTypingAsItWasMeant) {
  for (const char* text : {
           "context:\n  maxContextTokens: 20000\n  readme: {enabled: false, path: docs/a.md}\n"
           "merge: {strategy: simple, similarityThreshold: 0.75}\nplanning: {timeout: 90s}\nignore: [dist]\n",
           "Context:\r\n\tmax_context_tokens:20,000 \r\n\treadme:\r\n\t\tenabled: No\r\n\t\tpath: docs\\a.md\r\n"
           "merge:\r\n  strategy: “Simple”\r\n  similarity-threshold: 0,75\r\nplanning:\r\n  timeout: 1m 30s\r\n"
           "ignore: dist\r\n```",
           "---\ncontext:\n\u00A0\u00A0maxContextTokens:\u00A020k\n  readme: {enabled: 'off', path: ' docs/a.md '}\n"
           "merge: {strategy: SIMPLE, similarityThreshold: 75%}\nplanning: {timeout: 90}\nignore: [‘dist’, ]\n---\n",
       }) {
    SCOPED_TRACE(text);
    const Config config = layered(text).config;
    EXPECT_EQ(config.context.max_context_tokens, 20'000U);
    EXPECT_FALSE(config.context.readme.enabled);
    EXPECT_EQ(config.context.readme.path, "docs/a.md");
    EXPECT_EQ(config.merge.strategy, "simple");
    EXPECT_EQ(config.merge.similarity_threshold, 0.75);
    EXPECT_EQ(config.planning.timeout, 90s);
    EXPECT_EQ(config.ignore, Strings{"dist"});
  }
}

TEST(ConfigLayer, LeavesATemplatesTextAlone) {
  const Config config = layered("templates:\r\n  a: |\r\n    note:“x”\r\n    \t${HOME}  \r\nignore:dist\r\n").config;
  EXPECT_EQ(config.templates.at("a").text, "note:“x”\n\t${HOME}  \n");
  EXPECT_EQ(config.templates.at("a").first_line, 3U);
  EXPECT_EQ(config.ignore, Strings{"dist"});
}

TEST(ConfigLayer, ReadsTabsAmongSpacesAtTheWidthThatFits) {
  for (const char* text : {
           "context:\n\treadme:\n    path: a.md\n  search: no\nignore:\n  - a\n\t- b\n",
           "context:\n  readme:\n  \tpath: a.md\n\tsearch: no\nignore:\n\t- a\n  - b\n",
           "context:\n    readme:\n\t\tpath: a.md\n\tsearch: no\nignore:\n    - a\n\t- b\n",
           "context:\n    readme:\n\tpath: a.md\n    search: no\nignore:\n        - a\n\t- b\n",
           "context: {readme: {path: a.md}, search: no}\nignore:\n  - a\n\t- b\n",
       }) {
    for (const Origin origin : {Origin::User, Origin::Workspace}) {
      SCOPED_TRACE(text);
      const Loaded loaded = layered(text, origin);
      EXPECT_EQ(loaded.config.context.readme.path, "a.md");
      EXPECT_FALSE(loaded.config.context.search);
      EXPECT_EQ(loaded.config.ignore, (Strings{"a", "b"}));
      EXPECT_EQ(loaded.warnings, Strings());
    }
  }
}

TEST(ConfigLayer, ATabInsideABlockOfTextIsPartOfTheText) {
  EXPECT_EQ(layered("templates:\n\ta: |\n\t\tx\n\t\t\ty\n").config.templates.at("a").text, "x\n\ty\n");
  const Config config = layered("review:\n  instructions: |\n    x\n    \ty\n\tfailOn: high\n").config;
  EXPECT_EQ(config.review.instructions, "x\n\ty");
  EXPECT_EQ(config.review.fail_on, "high");
}

TEST(ConfigLayer, RefusesAZeroThatWouldSilenceAJob) {
  EXPECT_EQ(mistake_in("gadfly: {density: 0}"), "c.yaml:1: gadfly.density must be 1 or more, not \"0\"|");
  EXPECT_EQ(mistake_in("providers: {a: {maxTokens: 0}}"),
            "c.yaml:1: providers.a.maxTokens must be 1 or more, not \"0\"|");
  EXPECT_EQ(mistake_in("providers: {a: {maxRetries: 0}}\ncontext: {maxContextTokens: 0}"), "none");
}

TEST(ConfigLayer, MendingOneUnsetVariableLeavesTheOtherStanding) {
  Loaded loaded = layered("providers: {openai: {baseUrl: '${STET_UNSET_URL}', apiKey: '${STET_UNSET_KEY}'}}");
  ASSERT_TRUE(apply_layer(loaded, "providers: {openai: {apiKey: k}}", "d.yaml", Origin::User));
  EXPECT_EQ(loaded.config.providers[0].problem, "providers.openai.baseUrl uses STET_UNSET_URL, which is not set");
  ASSERT_TRUE(apply_layer(loaded, "providers: {openai: {baseUrl: u}}", "e.yaml", Origin::User));
  EXPECT_EQ(loaded.config.providers[0].problem, "");
}

TEST(ConfigLayer, ReadsListsOfMapsAndMergeKeys) {
  const Config config = layered("documents:\n- &a {files: a.md, noBrokenLinks: yes}\n- {files: b.md, <<: *a}\n").config;
  ASSERT_EQ(config.documents.size(), 2U);
  EXPECT_EQ(config.documents[1].files, Strings{"b.md"});
  EXPECT_TRUE(config.documents[1].no_broken_links);
}

TEST(ConfigLayer, NamesTheLineAndTheFix) {
  EXPECT_EQ(mistake_in("providers:\n  a:\n    modle: x"),
            "c.yaml:3: unknown key providers.a.modle|Did you mean model?");
  EXPECT_EQ(mistake_in("\nsmallModel: x"),
            "c.yaml:2: unknown key smallModel|Did you mean providers.NAME.smallModel? Check its indentation.");
  EXPECT_EQ(mistake_in("merge:\n  useLLM: no\n  use_llm: yes"),
            "c.yaml:3: duplicate key merge.useLLM, first set on line 2|Keep one of the two.");
  EXPECT_EQ(mistake_in("merge: {strategy: best}"),
            "c.yaml:1: merge.strategy must be one of simple, intelligent, consensus, not \"best\"|");
  EXPECT_EQ(mistake_in("annotation: {sample: 7}"),
            "c.yaml:1: annotation.sample must be a number from 0 to 1, not \"7\"|");
  EXPECT_EQ(mistake_in("ignore: a/, b/"), "c.yaml:1: ignore needs brackets around several globs|Write [a/, b/].");
  EXPECT_EQ(mistake_in("maxCost: 1,000"), "c.yaml:1: maxCost must be a number, 0 or more, not \"1,000\"|");
  EXPECT_EQ(mistake_in("templates:\n  a: |\n    fine\n    {{if .X}}\n"), "c.yaml:4: template: {{if}} has no {{end}}|");
  EXPECT_EQ(mistake_in("providers: {a: {apiKey=secret}}").find("secret"), std::string::npos);
  EXPECT_TRUE(mistake_in("a: 1\n b: [").starts_with("c.yaml:2: invalid YAML"));
}

TEST(ConfigLayer, RefusesWhatWouldNeverEnd) {
  EXPECT_TRUE(mistake_in("a: " + std::string(5000, '[')).contains("YAML"));
  EXPECT_TRUE(mistake_in("a: " + std::string(200, '[') + std::string(200, ']')).contains("128"));
  std::string doubling = "- &n0 x\n";
  for (int i = 0; i < 60; ++i) {
    doubling += replace_all("- &n" + std::to_string(i + 1) + " [*n#, *n#]\n", "#", std::to_string(i));
  }
  EXPECT_TRUE(mistake_in(doubling).contains("too much"));
  EXPECT_NE(mistake_in("&a [*a]"), "none");
  EXPECT_NE(mistake_in(","), "none");
}

TEST(ConfigLayer, AWorkspaceMayLowerACostButNotRaiseIt) {
  const Loaded loaded = layered(
      "context: {maxContextTokens: 900000, intelligentPruning: true}\nedit: {maxContextTokens: 10}\nmerge: {useLLM: "
      "no}",
      Origin::Workspace);
  EXPECT_EQ(loaded.config.context.max_context_tokens, 50'000U);
  EXPECT_FALSE(loaded.config.context.intelligent_pruning);
  EXPECT_EQ(loaded.config.edit.max_context_tokens, 10U);
  EXPECT_FALSE(loaded.config.merge.use_llm);
}

TEST(ConfigLayer, AWorkspaceMayTurnASafeguardOnButNotOff) {
  Loaded loaded = layered("edit: {requireFence: true}\ngadfly: {strict: true}", Origin::Workspace);
  EXPECT_TRUE(loaded.warnings.empty());
  ASSERT_TRUE(apply_layer(loaded, "edit: {requireFence: off}\ngadfly: {strict: no}", "stet.yaml", Origin::Workspace));
  EXPECT_TRUE(loaded.config.edit.require_fence);
  EXPECT_TRUE(loaded.config.gadfly.strict);
  EXPECT_EQ(loaded.warnings.size(), 2U);
}

TEST(ConfigLayer, AWorkspacesPathsStayInside) {
  for (const std::string path : {"/etc/x", "~/x", "a/../../x", "..\\x", "{a,..}/x", ".git/config", "a/.env.local"}) {
    const Loaded loaded = layered("knowledge: [ok, '" + path + "']", Origin::Workspace);
    EXPECT_TRUE(loaded.config.knowledge.empty()) << path;
    EXPECT_EQ(loaded.warnings.size(), 1U);
  }
}

TEST(ConfigProviders, ReadsABaseUrlAsPeoplePasteIt) {
  const auto url = [](Api api, const std::string& written) {
    Config config{.providers = {{.name = "x", .api = api, .base_url = written}}};
    EXPECT_TRUE(resolve_providers(config, "", ""));
    return config.providers[0].base_url;
  };
  EXPECT_EQ(url(Api::Ollama, "0.0.0.0"), "http://127.0.0.1:11434");
  EXPECT_EQ(url(Api::Ollama, ":9"), "http://127.0.0.1:9");
  EXPECT_EQ(url(Api::Ollama, "[::1]/v1/"), "http://[::1]:11434");
  EXPECT_EQ(url(Api::OpenAiChat, "localhost:8080/v1/chat/completions"), "http://localhost:8080/v1");
  EXPECT_EQ(url(Api::Anthropic, "gateway.test/v1/"), "https://gateway.test");
  EXPECT_EQ(url(Api::Anthropic, "http://v1"), "http://v1");
  EXPECT_EQ(url(Api::Ollama, "http://api/"), "http://api");
}

}  // namespace
}  // namespace stet::config
