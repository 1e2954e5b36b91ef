#include "jobs/admin/init.h"

#include <initializer_list>

#include "core/base/embedded.h"
#include "core/base/template.h"
#include "infra/config/load.h"
#include "infra/config/providers.h"
#include "infra/model/catalog.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"

namespace stet::admin {
namespace {

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

std::string first_present(const fs::path& root, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (is_taken(root / name)) return name;
  }
  return {};
}

json::object provider_for_template(const config::Provider& provider) {
  return {{"Name", provider.name},
          {"Variable", config::variable_that_finds(provider.name)},
          {"Model", model::model_id_for(provider, model::Part::Main)},
          {"SmallModel", model::model_id_for(provider, model::Part::Small)}};
}

json::object workspace_for_template(const fs::path& root) {
  std::vector<std::string> ignored;
  for (const std::string folder : {"vendor", "third_party", "external", "generated"}) {
    if (is_taken(root / folder)) ignored.push_back(folder + "/");
  }
  return {{"Ignore", json_array(ignored)},
          {"Readme", first_present(root, {"README.md", "README.rst", "README.txt", "README", "readme.md"})},
          {"Architecture",
           first_present(root, {"docs/ARCHITECTURE.md", "ARCHITECTURE.md", "docs/architecture.md", "DESIGN.md"})}};
}

Result<InitialFile> write_unless_present(const fs::path& path, std::string_view template_name,
                                         const json::value& data) {
  if (is_taken(path)) return InitialFile{path, false};
  STET_TRY(replace_file(path, STET_TRY(render_template({embedded_file(template_name).value(), template_name}, data))));
  return InitialFile{path, true};
}

}  // namespace

Result<Initialised> initialise(const fs::path& root) {
  config::Config found;
  STET_TRY(config::resolve_providers(found, "", ""));
  const json::object user{{"Main", found.provider}, {"Providers", json_array(found.providers, provider_for_template)}};

  Initialised done;
  for (const config::Provider& provider : found.providers) done.providers.push_back(provider.name);
  done.files.push_back(
      STET_TRY(write_unless_present(config_folder() / config::kUserFile, "data/init/config.yaml.tmpl", user)));
  done.files.push_back(STET_TRY(
      write_unless_present(root / config::kWorkspaceFile, "data/init/stet.yaml.tmpl", workspace_for_template(root))));
  return done;
}

}  // namespace stet::admin
