// What a request may use that some server will reject, and how to ask without it.
#pragma once
#include <cstdint>
#include <optional>
#include <string_view>

#include "infra/model/model.h"
#include "infra/model/wire/failure.h"

namespace stet::model {

enum class Feature {
  ResponsesRoute,
  StreamUsage,
  Caching,
  EncryptedReasoning,
  Temperature,
  Effort,
  UsualLimitName,  ///< Chat Completions has two names for the output limit.
  StrictTools,
  SchemaWithTools,  ///< Some servers have each, and not both at once.
  Schema,
  Tools,
  Stream,
};
[[nodiscard]] std::string_view log_name(Feature feature);

class Features {
 public:
  [[nodiscard]] bool has(Feature feature) const { return (bits_ & bit(feature)) != 0; }
  void add(Feature feature) { bits_ |= bit(feature); }

 private:
  static std::uint32_t bit(Feature feature) { return 1U << static_cast<unsigned>(feature); }
  std::uint32_t bits_ = 0;
};

/// The one of `used` that the server complains of, if any.
[[nodiscard]] std::optional<Feature> rejected_feature(const Failure& failure, Features used);

/// For a rejection that names nothing: the tools or the schema, if they were used.
[[nodiscard]] std::optional<Feature> suspected_feature(const Failure& failure, Features used);

/// Moves a turn's calls and results into its text, where they need no tools.
void write_calls_as_text(Message& message);

/// `request` with its tools or its schema, if they are among `dropped`, put into words.
[[nodiscard]] Request in_plain_words(Request request, Features dropped);

}  // namespace stet::model
