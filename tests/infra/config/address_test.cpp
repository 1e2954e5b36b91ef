#include "infra/config/address.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "infra/config/providers.h"

namespace stet::config {
namespace {

/// "API BASE?QUERY MODEL HEADER", for a provider of which only the name, the URL and the key are written.
std::string understood(const std::string& name, const std::string& url, const std::string& key = "key") {
  Config config{.providers = {{.name = name, .base_url = url, .api_key = key}}};
  EXPECT_TRUE(resolve_providers(config, "", ""));
  const Provider& read = config.providers.front();
  return fmt::format("{} {}?{} {} {}", name_of(*read.api), read.base_url, read.url_query, read.model, read.key_header);
}

TEST(Address, OfAzure) {
  EXPECT_EQ(understood("work", "https://r.openai.azure.com/openai/deployments/d/chat/completions?api-version=1"),
            "openai-chat https://r.openai.azure.com/openai/deployments/d?api-version=1 d api-key");
  EXPECT_EQ(understood("work", "https://r.cognitiveservices.azure.com/openai/responses?api-version=1"),
            "openai-responses https://r.cognitiveservices.azure.com/openai?api-version=1  api-key");
  for (const char* path : {"", "/", "/openai", "/openai/v1/"}) {
    EXPECT_EQ(understood("work", std::string("https://r.openai.azure.com") + path),
              "openai-chat https://r.openai.azure.com/openai/v1?  api-key");
  }
  EXPECT_EQ(understood("azure", "r.openai.azure.com", "eyJa.b.c"),
            "openai-chat https://r.openai.azure.com/openai/v1?  authorization");
  EXPECT_EQ(understood("azure", "https://r.services.ai.azure.com/anthropic/v1/messages"),
            "anthropic https://r.services.ai.azure.com/anthropic?  x-api-key");
}

TEST(Address, OfVertex) {
  const std::string location = "https://aiplatform.googleapis.com/v1/projects/p/locations/global";
  const std::string models = location + "/publishers/google";
  EXPECT_EQ(understood("v", models + "/models/m:streamGenerateContent?alt=sse"),
            "gemini " + models + "? m authorization");
  EXPECT_EQ(understood("v", location), "gemini " + models + "?  authorization");
  EXPECT_EQ(understood("v", models, "AIza1"), "gemini " + models + "?  x-goog-api-key");
  EXPECT_EQ(understood("v", "https://aiplatform.googleapis.com/?key=1", ""),
            "gemini https://aiplatform.googleapis.com/v1/publishers/google?  x-goog-api-key");
  EXPECT_EQ(understood("v", location + "/endpoints/openapi/chat/completions"),
            "openai-chat " + location + "/endpoints/openapi?  authorization");
}

TEST(Address, OfBedrock) {
  EXPECT_EQ(understood("aws", "https://bedrock-runtime.us-east-1.amazonaws.com/model/m-1%3A0/converse"),
            "openai-chat https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1? m-1:0 authorization");
  EXPECT_EQ(understood("aws", "https://bedrock-runtime.us-east-1.amazonaws.com"),
            "openai-chat https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1?  authorization");
  EXPECT_EQ(understood("aws", "https://bedrock-mantle.us-east-1.api.aws/v1"),
            "openai-chat https://bedrock-mantle.us-east-1.api.aws/v1?  authorization");
  EXPECT_EQ(understood("aws", "https://bedrock-mantle.us-east-1.api.aws/anthropic"),
            "anthropic https://bedrock-mantle.us-east-1.api.aws/anthropic?  authorization");
}

TEST(Address, OfAWellKnownHost) {
  for (const char* url : {"", "api.groq.com", "https://api.groq.com/openai/v1/chat/completions"}) {
    EXPECT_EQ(understood("groq", url), "openai-chat https://api.groq.com/openai/v1?  authorization");
  }
  EXPECT_EQ(understood("deepseek", ""), "openai-chat https://api.deepseek.com/v1?  authorization");
  EXPECT_EQ(understood("mistral", ""), "openai-chat https://api.mistral.ai/v1?  authorization");
  EXPECT_EQ(understood("mine", "http://models/v1"), "openai-chat http://models/v1?  authorization");
  EXPECT_EQ(understood("gemini", "http://models/v1beta/models/"), "gemini http://models?  x-goog-api-key");
}

}  // namespace
}  // namespace stet::config
