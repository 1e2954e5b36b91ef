#include "infra/system/dynamic_loading.h"

#include <dlfcn.h>
#include <fmt/format.h>

namespace stet {
namespace {

struct LibrarySource {
  const char* file;
  const char* debian_package;
  const char* fedora_package;
  int binding;
};

LibrarySource source_of(LoadedLibrary::Name name) {
  if (name == LoadedLibrary::Name::Curl) return {"libcurl.so.4", "libcurl4", "libcurl", RTLD_LAZY};
  return {"libpq.so.5", "libpq5", "libpq", RTLD_NOW};
}

}  // namespace

LoadedLibrary::LoadedLibrary(Name name) : name_(name), handle_(dlopen(file(), source_of(name).binding | RTLD_LOCAL)) {}

void* LoadedLibrary::function(const char* name) const { return handle_ != nullptr ? dlsym(handle_, name) : nullptr; }

const char* LoadedLibrary::file() const { return source_of(name_).file; }

std::string LoadedLibrary::how_to_install() const {
  const LibrarySource source = source_of(name_);
  return fmt::format("Install the package {} on Debian or Ubuntu, or {} on Fedora or RHEL.", source.debian_package,
                     source.fedora_package);
}

}  // namespace stet
