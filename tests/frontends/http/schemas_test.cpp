// One declaration reaches every front end.
#include <gmock/gmock.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "frontends/http/openapi.h"
#include "frontends/http/typescript.h"
#include "frontends/mcp/tool.h"
#include "frontends/shared/project.h"

namespace stet::http {
namespace {

using operations::Outcome;
using testing::HasSubstr;

struct GreetRequest {
  std::string name;
  std::size_t how_often = 1;
  static constexpr auto kFields = std::to_array<FieldNote>({operations::required("name"), {"how_often", "Times"}});
};
BOOST_DESCRIBE_STRUCT(GreetRequest, (), (name, how_often))

struct Greeting {
  std::vector<std::string> lines;
  std::optional<std::string> sender;
  std::optional<std::vector<std::string>> gifts;
  static constexpr auto kFields = std::to_array({operations::omitted_if_empty("gifts")});
};
BOOST_DESCRIBE_STRUCT(Greeting, (), (lines, sender, gifts))

Outcome<Greeting> greet(const GreetRequest& request, const operations::Call& /*call*/) {
  Greeting greeting{.lines = std::vector(request.how_often, request.name)};
  if (request.how_often > 1) greeting.gifts.emplace();
  return greeting;
}

constexpr auto kGreet = operations::declare<greet>("greet", operations::Effect::Reads, "Say hello");
constexpr std::array kGreetRoutes{Route{"POST", "/api/greet", &kGreet}};

class DeclaredOperation : public testing::Test {
 protected:
  /// The JSON of the answer, or the error's message.
  std::string over_http(const std::string& body) const {
    const auto answer = kGreetRoutes[0].answer({"POST", "/api/greet", {}, body}, project_.services(), {}, {});
    return answer ? write_json(*answer) : answer.error().error.message;
  }

  std::string over_mcp(const std::string& arguments) const {
    operations::Agent agent;
    const auto answer = mcp::call_tool(kGreet, parse_json(arguments).value(), project_.services(), {}, agent);
    return answer ? write_json(answer->data) : answer.error().error.message;
  }

 private:
  // The store opens nothing until it is used.
  frontend::Project project_{{},
                             workspace::Workspace::open(testing::TempDir(), {}).value(),
                             std::make_unique<store::Store>(testing::TempDir(), "", [](const std::string&) {})};
};

TEST_F(DeclaredOperation, IsCalledAlikeOverHttpAndMcp) {
  for (const auto& [request, answer] : std::to_array<std::pair<std::string, std::string>>({
           {R"({"name":"Al"})", R"({"lines":["Al"],"sender":null})"},
           {R"({"name":"Al","howOften":2})", R"({"lines":["Al","Al"],"sender":null,"gifts":[]})"},
           {R"({"name":"Al","howOften":-1})", "the field `howOften` must be a whole number, 0 or more"},
       })) {
    EXPECT_EQ(over_http(request), answer);
    EXPECT_EQ(over_mcp(request), answer);
  }
}

TEST_F(DeclaredOperation, RefusesAnUnknownFieldOnlyOverMcp) {
  EXPECT_THAT(over_http(R"({"name":"Al","loud":true})"), HasSubstr("lines"));
  EXPECT_EQ(over_mcp(R"({"name":"Al","loud":true})"), "there is no argument `loud`");
}

TEST_F(DeclaredOperation, IsListedAsATool) {
  EXPECT_EQ(write_json(mcp::listing_of(kGreet).at("inputSchema")),
            R"({"type":"object","properties":{"name":{"type":"string"},)"
            R"("howOften":{"type":"integer","description":"Times"}},"required":["name"]})");
}

TEST_F(DeclaredOperation, IsDescribedInOpenApi) {
  const json::value document = openapi_document(kGreetRoutes);
  EXPECT_EQ(document.at_pointer("/paths/~1api~1greet/post/requestBody/content/application~1json/schema/$ref"),
            "#/components/schemas/GreetRequest");
  EXPECT_EQ(write_json(document.at_pointer("/components/schemas/GreetRequest/properties/howOften")),
            R"({"type":"integer","minimum":0,"description":"Times"})");
  EXPECT_EQ(write_json(document.at_pointer("/components/schemas/Greeting/required")), R"(["lines","sender"])");
}

TEST_F(DeclaredOperation, HasTypeScriptTypes) {
  const std::string types = typescript_of(openapi_document(kGreetRoutes));
  EXPECT_THAT(types, HasSubstr("interface GreetRequest {\n  name: string;\n  /** Times */\n  howOften?: number;\n}"));
  EXPECT_THAT(types,
              HasSubstr("interface Greeting {\n  lines: string[];\n  sender: string | null;\n  gifts?: string[];\n}"));
}

TEST(WebTypes, AreUpToDate) {
  const std::string generated = typescript_of(openapi_document(all_routes()));
  if (std::getenv("STET_REWRITE") != nullptr) std::ofstream(STET_API_TYPES) << generated;
  std::ostringstream committed;
  committed << std::ifstream(STET_API_TYPES).rdbuf();
  EXPECT_TRUE(committed.str() == generated) << STET_API_TYPES << " is out of date. Run: " << kRewriteTypes;
}

}  // namespace
}  // namespace stet::http
