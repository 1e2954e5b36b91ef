#include "infra/config/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/strings.h"
#include "core/text/encoding.h"
#include "infra/config/layer.h"
#include "infra/config/providers.h"
#include "infra/config/values.h"
#include "infra/system/environment.h"
#include "infra/system/files.h"

namespace stet::config {
namespace {

constexpr std::size_t kLargestConfig = limits::kMiB;
constexpr std::string_view kPromptFolder = "prompts";

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kVariables{{
    {"ENABLE_CODE_ANNOTATION", "annotation.enabled"},
    {"CODE_ANNOTATOR_PROVIDER", "annotation.provider"},
    {"CODE_ANNOTATOR_MODEL", "annotation.model"},
    {"CODE_ANNOTATOR_MAX_TOKENS", "annotation.maxTokens"},
    {"CODE_ANNOTATOR_TEMPERATURE", "annotation.temperature"},
    {"ANNOTATION_CONFIDENCE_THRESHOLD", "annotation.confidenceThreshold"},
    {"STET_MAX_COST", "maxCost"},
    {"STET_STORE", "store"},
}};

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

/// Whether the file is there. If only its twin with the other usual ending is, says so.
bool look_for(Loaded& loaded, const fs::path& path) {
  if (is_present(path)) return true;
  const fs::path twin = fs::path(path).replace_extension(".yml");
  if (std::error_code ignored; is_present(twin) && !fs::equivalent(twin, loaded.config.sources.config_file, ignored)) {
    loaded.warnings.push_back(fmt::format("{} is not read. Rename it to {}.", twin.string(), path.filename().string()));
  }
  return false;
}

Result<> apply_file(Loaded& loaded, const fs::path& path, const std::string& shown, Origin origin) {
  const std::string text = STET_TRY(read_text(path, kLargestConfig));
  loaded.files.push_back(path);
  return apply_layer(loaded, text, shown, origin);
}

bool is_file_inside(const fs::path& path, const fs::path& root) {
  std::error_code ignored;
  const fs::path relative = fs::relative(path, root, ignored);
  return fs::is_regular_file(path, ignored) && !relative.empty() && *relative.begin() != "..";
}

Result<> apply_workspace(Loaded& loaded, const Sources& sources) {
  const std::string name(kWorkspaceFile);
  if (sources.workspace_text) {
    const auto decoded = decode(*sources.workspace_text);
    if (!decoded || decoded->text.size() > kLargestConfig) {
      return fail(ErrorKind::Config, name + " is not a text file of at most 1 MiB");
    }
    return apply_layer(loaded, decoded->text, name, Origin::Workspace);
  }
  const fs::path path = sources.root / name;
  if (sources.root.empty() || !look_for(loaded, path)) return {};
  std::error_code ignored;
  if (fs::equivalent(path, sources.config_file, ignored)) return {};
  if (!is_file_inside(path, sources.root)) {
    loaded.warnings.push_back(name + " is ignored, since it is not a file inside the workspace.");
    return {};
  }
  return apply_file(loaded, path, name, Origin::Workspace);
}

Result<> set_from_text(Config& config, std::string_view path, std::string_view given_as, std::string text) {
  const Key& key = *std::ranges::find(all_keys(), path, &Key::path);
  const auto done = assign(key, key.slot(config, ""), {.kind = Node::Kind::Scalar, .text = std::move(text)}, "");
  if (!done) return fail(ErrorKind::Config, fmt::format("{} {}", given_as, done.error().message));
  return {};
}

std::string flag_or_variable(const std::string& flag, const std::string& variable) {
  return flag.empty() ? environment_variable(variable).value_or("") : flag;
}

}  // namespace

Result<Loaded> load(const Sources& sources) {
  Loaded loaded;
  Config& config = loaded.config;
  config.sources = sources;
  const fs::path folder = config_folder();
  config.prompt_folder = folder / kPromptFolder;

  if (const fs::path user = folder / kUserFile; look_for(loaded, user)) {
    STET_TRY(apply_file(loaded, user, user.string(), Origin::User));
  }
  STET_TRY(apply_workspace(loaded, sources));
  if (!sources.config_file.empty()) {
    STET_TRY(apply_file(loaded, sources.config_file, sources.config_file.string(), Origin::User));
  }
  for (const auto& [variable, path] : kVariables) {
    if (auto text = environment_variable(std::string(variable))) STET_TRY(set_from_text(config, path, variable, *text));
  }
  if (!sources.max_cost.empty()) STET_TRY(set_from_text(config, "maxCost", "--max-cost", sources.max_cost));
  STET_TRY(resolve_providers(config, flag_or_variable(sources.provider, "STET_PROVIDER"),
                             flag_or_variable(sources.model, "STET_MODEL")));
  return loaded;
}

std::vector<fs::path> own_paths(const Sources& sources) {
  // The file and the prompts are named too, since either may be a link into a repository of dotfiles.
  const fs::path folder = config_folder();
  std::vector<fs::path> paths{folder, folder / kUserFile, folder / kPromptFolder, sources.root / kWorkspaceFile};
  if (!sources.config_file.empty()) paths.push_back(real_path(sources.config_file));
  return paths;
}

Result<Loaded> reload_with_workspace_text(const Config& config, std::string workspace_text) {
  Sources sources = config.sources;
  sources.workspace_text = std::move(workspace_text);
  return load(sources);
}

}  // namespace stet::config
