// Every setting, typed, with its default. keys.cpp names each one's YAML key and who may set it.
#pragma once
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "core/base/enums.h"

namespace stet::config {

using Duration = std::chrono::milliseconds;
using Strings = std::vector<std::string>;
using Headers = std::map<std::string, std::string>;  ///< By name, in lower case.

/// The provider name that stands for no model: each job's own rules.
inline constexpr std::string_view kBuiltin = "builtin";

enum class Api { Anthropic, OpenAiResponses, OpenAiChat, Gemini, Ollama };
constexpr auto spellings_of(Api /*tag*/) {
  return std::to_array<std::string_view>({"anthropic", "openai-responses", "openai-chat", "gemini", "ollama"});
}

/// The header in which a key goes as "Bearer KEY".
inline constexpr std::string_view kBearerHeader = "authorization";

struct Provider {
  std::string name;
  std::optional<Api> api;  ///< Always set once loaded, as is `base_url`.
  bool enabled = true;     ///< Whether it reviews, and may be chosen when `provider` names none.
  std::string base_url;
  std::string url_query;  ///< From the URL as written. It follows each route.
  std::string api_key;
  std::string key_header;  ///< Where the key goes.
  Headers headers;         ///< The user's own, which replace Stet's. As secret as the key.
  std::string problem;     ///< Why it cannot be called, such as an unset variable. Reported only if it is called.
  std::string model;       ///< Empty for the maker's default, or else the first that the server lists.
  std::string small_model;
  std::size_t max_retries = 4;
  Duration timeout = std::chrono::minutes(10);       ///< For one call, with its retries.
  Duration stall_timeout = std::chrono::minutes(3);  ///< The longest silence in a reply.
  std::optional<std::size_t> max_tokens;
  std::optional<std::size_t> context_window;
  std::optional<double> temperature;
  std::string effort;
  bool tools = true;
  bool structured_output = true;
  bool stream = true;
};

/// Overrides an entry of data/models.json. Prices are in dollars per million tokens.
struct ModelFacts {
  std::optional<std::size_t> context_window;
  std::optional<std::size_t> max_output;
  std::optional<double> input;
  std::optional<double> output;
  std::optional<double> cache_read;
  std::optional<double> cache_write;
};

/// Either part may be empty: the main provider, and that provider's small model.
struct ModelChoice {
  std::string provider;
  std::string model;
};

/// A template written in a config file, with where it starts, for errors.
struct TemplateText {
  std::string text;
  std::string file;
  std::size_t first_line = 1;
};

struct ContextDocument {
  bool enabled = true;
  std::string path;  ///< Relative to the root; a glob for design docs. Empty to look in the usual places.
};

struct Context {
  ContextDocument architecture;
  ContextDocument readme;
  ContextDocument design_docs;
  bool auto_detect_relevant_docs = true;
  bool auto_detect_related_tests = true;
  bool search = true;                          ///< Whether search hits join the context.
  std::map<std::string, Strings> doc_mapping;  ///< By change type. Only what was set: an entry replaces the default.
  std::size_t max_context_tokens = 50'000;
  Strings truncation_order = {"customFiles",  "relatedTests", "designDocs",        "relevantDocs",
                              "architecture", "readme",       "customInstructions"};
  bool intelligent_pruning = false;
  ModelChoice model;
};

struct Planning {
  std::optional<bool> enabled;  ///< Unset: `--interactive` alone decides.
  ModelChoice model;
  std::size_t max_questions = 5;
  Duration timeout = std::chrono::seconds(30);
};

struct MergeWeights {
  double agreement = 0.4;
  double severity = 0.3;
  double precision = 0.2;
  double evidence = 0.1;
};

struct Merge {
  bool enabled = true;
  std::string strategy = "intelligent";  ///< Or "simple" or "consensus".
  MergeWeights weights;
  double similarity_threshold = 0.7;
  bool synthesize_summary = true;
  bool use_llm = true;
  ModelChoice model;
};

struct Review {
  std::string output_folder = "reviews";
  std::string instructions;
  std::string fail_on;  ///< A severity, or empty.
  std::size_t max_comments = 20;
  std::map<std::string, TemplateText> templates;  ///< `providers.NAME.promptTemplate`, by NAME.
};

struct Annotation {
  bool enabled = true;
  ModelChoice model;
  std::optional<std::size_t> max_tokens;
  std::optional<double> temperature;
  double confidence_threshold = 0.7;
  std::map<std::string, double> thresholds;  ///< By request type, in capitals: "MODIFY".
  Strings ensemble;                          ///< Voters, each "provider" or "provider/model": see Models::named.
  double sample = 0;                         ///< The share of edits that run without marks.
  Duration timeout = std::chrono::seconds(60);
};

struct Edit {
  std::size_t max_context_tokens = 24'000;
  std::size_t max_repairs = 2;
  bool require_fence = false;
  std::string test;  ///< A shell command that is run after each write.
  Duration test_timeout = std::chrono::minutes(10);
};

/// Checked before a Markdown file is written.
struct DocumentRule {
  Strings files;  ///< Globs. Empty for every document.
  Strings required_sections;
  bool no_skipped_levels = false;
  bool no_broken_links = false;
};

/// A user's own entry in Gadfly's catalogue.
struct GadflyRule {
  std::string id;
  std::string category = "clarity";
  std::string severity = "medium";
  std::string rule;
  std::string explanation;
  Strings questions;
  std::string pattern;  ///< A regular expression for the built-in critic. Without it or phrases, only a model uses it.
  Strings phrases;
};

struct Gadfly {
  std::size_t density = 5;  ///< The most flags shown in one paragraph.
  bool strict = false;
  Strings disable;                    ///< Rule ids or categories.
  std::map<std::string, bool> tools;  ///< By namespace: "research". An absent one is on.
  std::vector<GadflyRule> rules;
  std::size_t max_turns = 4;
  std::string genre;
  std::string audience;
  std::string purpose;
};

/// Where a Config comes from.
struct Sources {
  std::filesystem::path root;         ///< The workspace, whose stet.yaml is untrusted.
  std::filesystem::path config_file;  ///< `--config`; may be empty.
  /// Read in place of the workspace's stet.yaml, and as little trusted: its text at a base commit, or "" for none.
  std::optional<std::string> workspace_text;
  std::string provider;  ///< `--provider`: a name, or several with commas, of which the first is the main one.
  std::string model;     ///< `--model`, for the main provider.
  std::string max_cost;  ///< `--max-cost`, as typed.
  std::string encoding;  ///< `--encoding`, as typed.
};

struct Config {
  /// The main provider's name. Empty when there is none; kBuiltin when that was asked for.
  std::string provider;
  /// In the order written, then those found by their variables. After `--provider`, only those named are enabled.
  std::vector<Provider> providers;
  std::map<std::string, ModelFacts> models;  ///< By model id.
  ModelChoice embeddings;                    ///< With neither part, search uses keywords alone.
  std::optional<double> max_cost;            ///< In dollars, for one command or request.
  std::string store;                         ///< A PostgreSQL URL, or empty for SQLite.

  Strings ignore;     ///< Globs that review and search skip.
  Strings knowledge;  ///< Globs to index besides the workspace's own files. Only a trusted file's may leave the root.
  std::map<std::string, TemplateText> templates;  ///< Override prompts by name: see infra/model/prompts.h.
  std::filesystem::path prompt_folder;            ///< The user's own prompt files.
  std::vector<DocumentRule> documents;

  Context context;
  Planning planning;
  Merge merge;
  Review review;
  Annotation annotation;
  Edit edit;
  Gadfly gadfly;

  Sources sources;

  /// Null if there is none of that name.
  [[nodiscard]] const Provider* find_provider(std::string_view name) const;
};

}  // namespace stet::config
