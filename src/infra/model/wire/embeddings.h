// The embedding routes of OpenAI, Gemini and Ollama.
#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "infra/config/config.h"
#include "infra/model/model.h"

namespace stet::model {

struct EmbeddingRequest {
  std::string path;
  json::object body;
};
[[nodiscard]] EmbeddingRequest write_embedding_request(const config::Provider& provider, const std::string& model,
                                                       std::span<const std::string> texts);

/// Scaled to length 1. Fails (Reply) unless there are `count` of them, all of one size.
[[nodiscard]] Result<std::vector<Embedding>> read_embeddings(const json::value& body, std::size_t count);
/// 0 if the server does not say.
[[nodiscard]] std::int64_t read_embedding_tokens(const json::value& body);

}  // namespace stet::model
