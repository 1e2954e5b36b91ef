// A prompt with the usual keys of a shell and a history, by libedit.
#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stet::cli {

class LineEditor {
 public:
  /// `earlier` lines, oldest first, are what the Up key recalls.
  explicit LineEditor(const std::vector<std::string>& earlier);
  ~LineEditor();

  /// Pasted text keeps its line breaks, and Ctrl-C empties the line. Nothing on Ctrl-D, or on Ctrl-C with nothing
  /// typed.
  [[nodiscard]] std::optional<std::string> read(const std::string& prompt);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stet::cli
