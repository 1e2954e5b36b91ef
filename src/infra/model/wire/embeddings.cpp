#include "infra/model/wire/embeddings.h"

#include <algorithm>
#include <cmath>

#include "infra/model/wire/wire.h"

namespace stet::model {
namespace {

/// Empty if `numbers` is not a list of finite numbers.
Embedding unit_vector(const json::value& numbers) {
  if (!numbers.is_array() || !std::ranges::all_of(numbers.get_array(), &json::value::is_number)) return {};
  double squares = 0;
  for (const json::value& number : numbers.get_array()) squares += std::pow(number.to_number<double>(), 2);
  if (!std::isfinite(squares)) return {};
  const double scale = squares > 0 ? 1 / std::sqrt(squares) : 0;
  Embedding vector;
  for (const json::value& number : numbers.get_array()) {
    vector.push_back(static_cast<float>(number.to_number<double>() * scale));
  }
  return vector;
}

}  // namespace

EmbeddingRequest write_embedding_request(const config::Provider& provider, const std::string& model,
                                         std::span<const std::string> texts) {
  if (provider.api == config::Api::Gemini) {
    const std::string name = gemini_model_name(model);
    json::object body;
    body["requests"] = json_array(texts, [&](const std::string& text) {
      json::object request{{"model", name}};
      request["content"].emplace_object()["parts"].emplace_array().emplace_back(json::object{{"text", text}});
      return request;
    });
    return {gemini_version(provider) + "/" + name + ":batchEmbedContents", std::move(body)};
  }
  json::object body{{"model", model},
                    {"input", json_array(texts, [](const std::string& text) { return json::string(text); })}};
  return {provider.api == config::Api::Ollama ? "/api/embed" : "/embeddings", std::move(body)};
}

Result<std::vector<Embedding>> read_embeddings(const json::value& body, std::size_t count) {
  std::vector<Embedding> vectors(count);
  const json::array& entries = array_field(body, field(body, "data").is_array() ? "data" : "embeddings");
  for (std::size_t i = 0; i < entries.size() && entries.size() == count; ++i) {
    const json::value& entry = entries[i];
    const auto index = static_cast<std::size_t>(integer_field(entry, "index").value_or(static_cast<std::int64_t>(i)));
    const std::string_view key = field(entry, "values").is_array() ? "values" : "embedding";
    if (index < count) vectors[index] = unit_vector(entry.is_array() ? entry : field(entry, key));
  }
  const auto is_odd = [&](const Embedding& vector) {
    return vector.empty() || vector.size() != vectors.front().size();
  };
  if (std::ranges::any_of(vectors, is_odd)) {
    return fail(ErrorKind::Reply, "the server did not give one vector for each text", "Check embeddings.model.");
  }
  return vectors;
}

std::int64_t read_embedding_tokens(const json::value& body) {
  return token_count(field(body, "usage"), "prompt_tokens") + token_count(body, "prompt_eval_count");
}

}  // namespace stet::model
