// The models that the config names, by the part that they play.
#pragma once
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/shape.h"
#include "infra/model/model.h"

namespace stet::config {
struct Config;
struct ModelChoice;
}  // namespace stet::config
namespace stet::store {
class Store;
}

namespace stet::model {

/// Null means that there is no such model, so the job's `builtin` rules apply. A pointer lives as long as this
/// object, and getting one touches neither disk nor network: a missing key is an error of the first call.
/// Safe to share between threads.
class Models {
 public:
  /// Both must outlive it.
  Models(const config::Config& config, store::Store& store);
  Models(const Models&) = delete;
  Models& operator=(const Models&) = delete;
  ~Models();

  [[nodiscard]] Model* main();
  /// The main provider's `smallModel`, or else its main one.
  [[nodiscard]] Model* small();
  /// A small model as a section of the config chooses it: `small(config.planning.model)`.
  [[nodiscard]] Model* small(const config::ModelChoice& choice);
  [[nodiscard]] Model* annotator();
  /// A voter of `annotation.ensemble`: "provider" for its small model, or "provider/model".
  [[nodiscard]] Model* named(std::string_view name);
  /// That provider's main model.
  [[nodiscard]] Model* provider(std::string_view name);
  /// The main model of each enabled provider: the reviewers.
  [[nodiscard]] std::vector<Model*> enabled();
  [[nodiscard]] Embedder* embedder();

  /// Whether the user chose `builtin`, as opposed to having set no model.
  [[nodiscard]] bool builtin_was_asked_for() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// A hint for when `builtin` is not enough.
inline constexpr std::string_view kHowToSetAModel =
    "To use a model, set ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or OLLAMA_HOST, or run `stet init`.";

/// What each call leaves in Records.
struct UsageRecord {
  std::string provider;
  std::string model;
  std::string purpose;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t cache_read_tokens = 0;
  std::int64_t cache_write_tokens = 0;
  std::optional<double> cost;  ///< Nothing for an unpriced model.
  std::int64_t latency_ms = 0;
  std::string outcome;  ///< The name of a Stop or of an ErrorKind.
};
BOOST_DESCRIBE_STRUCT(UsageRecord, (),
                      (provider, model, purpose, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
                       cost, latency_ms, outcome))
inline constexpr std::string_view kUsageRecord = "usage";

}  // namespace stet::model
