// A provider's response in each wire format, in pieces of any size.
#include <array>

#include "infra/model/wire/reception.h"
#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stet;
  fuzz::Input input(data, size);
  using enum config::Api;
  constexpr std::array kApis = {Anthropic, OpenAiResponses, OpenAiChat, Gemini, Ollama};
  constexpr std::array kContentTypes = {"text/event-stream", "application/json", "application/x-ndjson"};
  const config::Provider provider{.api = kApis[input.choice(kApis.size())]};
  const model::Request request{};
  model::WireCall call{provider, request, "model"};
  const model::WireMessage message = model::write_call(call);
  const std::string_view content_type = kContentTypes[input.choice(kContentTypes.size())];
  model::Reception reception(request, *message.reader);
  for (const std::size_t piece = 1 + input.choice(256); !input.rest().empty();) {
    if (!reception.feed(input.bytes(piece), content_type)) return 0;
  }
  static_cast<void>(reception.finish());
  return 0;
}
