// The kinds of change that `context.docMapping` names, and the words in a path that suggest each.
#pragma once
#include <array>
#include <string_view>

namespace stet::config {

struct ChangeType {
  std::string_view name;
  std::string_view words;  ///< Extensions count as words.
  std::string_view docs;   ///< The default of `docMapping`.
};

inline constexpr std::array<ChangeType, 8> kChangeTypes{{
    {"auth",
     "auth authn authz authenticate authentication authorization authorize oauth oidc saml sso jwt login logout signin "
     "session sessions password passwords permission permissions rbac",
     "docs/SECURITY.md docs/AUTHENTICATION.md"},
    {"database",
     "db database databases sql sqlite postgres mysql migration migrations migrate schema schemas store orm prisma",
     "docs/DATABASE.md docs/STORE_INTEGRATION_DESIGN.md"},
    {"api",
     "api apis endpoint endpoints route routes router handler handlers controller controllers http rest grpc graphql "
     "openapi proto",
     "docs/API.md docs/HTTP_CLIENT_DESIGN.md"},
    {"security",
     "security secure crypto encrypt encryption secret secrets tls ssl cert certs csrf xss cors sanitize sanitizer",
     ""},
    {"config", "config configs configuration settings conf cfg env ini toml yaml yml dockerfile", ""},
    {"testing", "test tests testing testdata spec specs fixture fixtures conftest e2e", ""},
    {"docs", "doc docs documentation readme changelog md mdx rst adoc", ""},
    {"frontend", "frontend ui component components jsx tsx vue svelte css scss html", ""},
}};

}  // namespace stet::config
