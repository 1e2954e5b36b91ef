// The libraries that are loaded on first use, since linking them would slow the start of every command.
#pragma once
#include <string>

namespace stet {

/// Once loaded, it stays.
class LoadedLibrary {
 public:
  enum class Name { Curl, Postgres };
  explicit LoadedLibrary(Name name);

  explicit operator bool() const { return handle_ != nullptr; }
  /// Null if it has no such function, or could not be loaded.
  [[nodiscard]] void* function(const char* name) const;
  [[nodiscard]] const char* file() const;
  /// A hint that names its packages.
  [[nodiscard]] std::string how_to_install() const;

 private:
  Name name_;
  void* handle_;
};

}  // namespace stet
