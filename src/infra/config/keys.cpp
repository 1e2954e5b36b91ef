#include "infra/config/keys.h"

#include <algorithm>
#include <array>

#include "infra/config/change_types.h"

namespace stet::config {
namespace {

Provider& provider_entry(Config& config, const std::string& name) {
  const auto found = std::ranges::find(config.providers, name, &Provider::name);
  return found != config.providers.end() ? *found : config.providers.emplace_back(Provider{.name = name});
}

template <class T>
std::monostate add_item(std::vector<T>& items) {
  items.emplace_back();
  return {};
}

constexpr std::string_view kSeverities = "low medium high critical";
constexpr std::string_view kContextParts =
    "customFiles relatedTests designDocs relevantDocs architecture readme customInstructions searchHits";
constexpr auto kRequestTypes = std::to_array<std::string_view>({"NEW", "ADD", "MODIFY", "DELETE", "QUESTION"});
constexpr auto kGadflyTools = std::to_array<std::string_view>({"writing", "research", "counterpoint", "question"});
constexpr auto kChangeTypeNames = [] {
  std::array<std::string_view, kChangeTypes.size()> names;
  std::ranges::transform(kChangeTypes, names.begin(), &ChangeType::name);
  return names;
}();

constexpr Key not_zero(Key key) {
  key.refuses_zero = true;
  return key;
}

constexpr Key globs(Key key) {
  key.holds_globs = true;
  return key;
}

// clang-format off
#define STET_AT(...) []([[maybe_unused]] Config& c, [[maybe_unused]] const std::string& name) -> Slot { return __VA_ARGS__; }
using enum Trust;
constexpr Key kKeys[] = {
  {"provider", Trusted, STET_AT(&c.provider)},
  {"providers.*.api", Trusted, STET_AT(&provider_entry(c, name).api), "anthropic openai-responses openai-chat gemini ollama"},
  {"providers.*.enabled", Trusted, STET_AT(&provider_entry(c, name).enabled)},
  {"providers.*.baseUrl", Trusted, STET_AT(&provider_entry(c, name).base_url)},
  {"providers.*.apiKey", Trusted, STET_AT(&provider_entry(c, name).api_key)},
  {"providers.*.headers", Trusted, STET_AT(&provider_entry(c, name).headers)},
  {"providers.*.model", Trusted, STET_AT(&provider_entry(c, name).model)},
  {"providers.*.smallModel", Trusted, STET_AT(&provider_entry(c, name).small_model)},
  {"providers.*.maxRetries", Trusted, STET_AT(&provider_entry(c, name).max_retries)},
  {"providers.*.timeout", Trusted, STET_AT(&provider_entry(c, name).timeout)},
  {"providers.*.stallTimeout", Trusted, STET_AT(&provider_entry(c, name).stall_timeout)},
  not_zero({"providers.*.maxTokens", Trusted, STET_AT(&provider_entry(c, name).max_tokens)}),
  not_zero({"providers.*.contextWindow", Trusted, STET_AT(&provider_entry(c, name).context_window)}),
  {"providers.*.temperature", Trusted, STET_AT(&provider_entry(c, name).temperature)},
  {"providers.*.effort", Trusted, STET_AT(&provider_entry(c, name).effort)},
  {"providers.*.tools", Trusted, STET_AT(&provider_entry(c, name).tools)},
  {"providers.*.structuredOutput", Trusted, STET_AT(&provider_entry(c, name).structured_output)},
  {"providers.*.stream", Trusted, STET_AT(&provider_entry(c, name).stream)},
  {"providers.*.promptTemplate", Open, STET_AT(&c.review.templates[name])},
  not_zero({"models.*.contextWindow", Trusted, STET_AT(&c.models[name].context_window)}),
  not_zero({"models.*.maxOutput", Trusted, STET_AT(&c.models[name].max_output)}),
  {"models.*.input", Trusted, STET_AT(&c.models[name].input)},
  {"models.*.output", Trusted, STET_AT(&c.models[name].output)},
  {"models.*.cacheRead", Trusted, STET_AT(&c.models[name].cache_read)},
  {"models.*.cacheWrite", Trusted, STET_AT(&c.models[name].cache_write)},
  {"embeddings.provider", Trusted, STET_AT(&c.embeddings.provider)},
  {"embeddings.model", Trusted, STET_AT(&c.embeddings.model)},
  {"maxCost", Trusted, STET_AT(&c.max_cost)},
  {"store", Trusted, STET_AT(&c.store)},

  globs({"ignore", Open, STET_AT(&c.ignore)}),
  globs({"knowledge", Inside, STET_AT(&c.knowledge)}),
  {"templates.*", Open, STET_AT(&c.templates[name])},

  {"documents.[]", Open, STET_AT(add_item(c.documents))},
  globs({"documents.[].files", Open, STET_AT(&c.documents.back().files)}),
  {"documents.[].requiredSections", Open, STET_AT(&c.documents.back().required_sections)},
  {"documents.[].noSkippedLevels", Open, STET_AT(&c.documents.back().no_skipped_levels)},
  {"documents.[].noBrokenLinks", Open, STET_AT(&c.documents.back().no_broken_links)},

  {"context.architecture.enabled", Open, STET_AT(&c.context.architecture.enabled)},
  {"context.architecture.path", Inside, STET_AT(&c.context.architecture.path)},
  {"context.readme.enabled", Open, STET_AT(&c.context.readme.enabled)},
  {"context.readme.path", Inside, STET_AT(&c.context.readme.path)},
  {"context.designDocs.enabled", Open, STET_AT(&c.context.design_docs.enabled)},
  {"context.designDocs.glob", Inside, STET_AT(&c.context.design_docs.path)},
  {"context.autoDetectRelevantDocs", Open, STET_AT(&c.context.auto_detect_relevant_docs)},
  {"context.autoDetectRelatedTests", Open, STET_AT(&c.context.auto_detect_related_tests)},
  {"context.search", Lower, STET_AT(&c.context.search)},
  globs({"context.docMapping.*", Inside, STET_AT(&c.context.doc_mapping[name]), "", kChangeTypeNames}),
  {"context.maxContextTokens", Lower, STET_AT(&c.context.max_context_tokens)},
  {"context.truncationOrder", Open, STET_AT(&c.context.truncation_order), kContextParts},
  {"context.intelligentPruning", Lower, STET_AT(&c.context.intelligent_pruning)},
  {"context.provider", Trusted, STET_AT(&c.context.model.provider)},
  {"context.model", Trusted, STET_AT(&c.context.model.model)},

  {"planning.enabled", Lower, STET_AT(&c.planning.enabled)},
  {"planning.provider", Trusted, STET_AT(&c.planning.model.provider)},
  {"planning.model", Trusted, STET_AT(&c.planning.model.model)},
  {"planning.maxQuestions", Open, STET_AT(&c.planning.max_questions)},
  {"planning.timeout", Open, STET_AT(&c.planning.timeout)},

  {"merge.enabled", Open, STET_AT(&c.merge.enabled)},
  {"merge.strategy", Open, STET_AT(&c.merge.strategy), "simple intelligent consensus"},
  {"merge.weights.agreement", Open, STET_AT(&c.merge.weights.agreement)},
  {"merge.weights.severity", Open, STET_AT(&c.merge.weights.severity)},
  {"merge.weights.precision", Open, STET_AT(&c.merge.weights.precision)},
  {"merge.weights.evidence", Open, STET_AT(&c.merge.weights.evidence)},
  {"merge.similarityThreshold", Open, STET_AT(Fraction{&c.merge.similarity_threshold})},
  {"merge.synthesizeSummary", Lower, STET_AT(&c.merge.synthesize_summary)},
  {"merge.useLLM", Lower, STET_AT(&c.merge.use_llm)},
  {"merge.provider", Trusted, STET_AT(&c.merge.model.provider)},
  {"merge.model", Trusted, STET_AT(&c.merge.model.model)},

  {"review.outputFolder", Trusted, STET_AT(&c.review.output_folder)},
  {"review.instructions", Open, STET_AT(&c.review.instructions)},
  {"review.failOn", Open, STET_AT(&c.review.fail_on), kSeverities},
  {"review.maxComments", Open, STET_AT(&c.review.max_comments)},

  {"annotation.enabled", Lower, STET_AT(&c.annotation.enabled)},
  {"annotation.provider", Trusted, STET_AT(&c.annotation.model.provider)},
  {"annotation.model", Trusted, STET_AT(&c.annotation.model.model)},
  not_zero({"annotation.maxTokens", Trusted, STET_AT(&c.annotation.max_tokens)}),
  {"annotation.temperature", Trusted, STET_AT(&c.annotation.temperature)},
  {"annotation.confidenceThreshold", Open, STET_AT(Fraction{&c.annotation.confidence_threshold})},
  {"annotation.thresholds.*", Open, STET_AT(Fraction{&c.annotation.thresholds[name]}), "", kRequestTypes},
  {"annotation.ensemble", Trusted, STET_AT(&c.annotation.ensemble)},
  {"annotation.sample", Trusted, STET_AT(Fraction{&c.annotation.sample})},
  {"annotation.timeout", Open, STET_AT(&c.annotation.timeout)},

  not_zero({"edit.maxContextTokens", Lower, STET_AT(&c.edit.max_context_tokens)}),
  {"edit.maxRepairs", Lower, STET_AT(&c.edit.max_repairs)},
  {"edit.requireFence", On, STET_AT(&c.edit.require_fence)},
  {"edit.test", Trusted, STET_AT(&c.edit.test)},
  {"edit.testTimeout", Open, STET_AT(&c.edit.test_timeout)},

  not_zero({"gadfly.density", Open, STET_AT(&c.gadfly.density)}),
  {"gadfly.strict", On, STET_AT(&c.gadfly.strict)},
  {"gadfly.genre", Open, STET_AT(&c.gadfly.genre)},
  {"gadfly.audience", Open, STET_AT(&c.gadfly.audience)},
  {"gadfly.purpose", Open, STET_AT(&c.gadfly.purpose)},
  {"gadfly.disable", Open, STET_AT(&c.gadfly.disable)},
  {"gadfly.tools.*", Open, STET_AT(&c.gadfly.tools[name]), "", kGadflyTools},
  not_zero({"gadfly.maxTurns", Lower, STET_AT(&c.gadfly.max_turns)}),
  {"gadfly.rules.[]", Open, STET_AT(add_item(c.gadfly.rules))},
  {"gadfly.rules.[].id", Open, STET_AT(&c.gadfly.rules.back().id)},
  {"gadfly.rules.[].category", Open, STET_AT(&c.gadfly.rules.back().category), "clarity structure evidence tone logic"},
  {"gadfly.rules.[].severity", Open, STET_AT(&c.gadfly.rules.back().severity), "low medium high"},
  {"gadfly.rules.[].rule", Open, STET_AT(&c.gadfly.rules.back().rule)},
  {"gadfly.rules.[].explanation", Open, STET_AT(&c.gadfly.rules.back().explanation)},
  {"gadfly.rules.[].questions", Open, STET_AT(&c.gadfly.rules.back().questions)},
  {"gadfly.rules.[].pattern", Open, STET_AT(&c.gadfly.rules.back().pattern)},
  {"gadfly.rules.[].phrases", Open, STET_AT(&c.gadfly.rules.back().phrases)},
};
#undef STET_AT
// clang-format on

}  // namespace

std::span<const Key> all_keys() { return kKeys; }

}  // namespace stet::config
