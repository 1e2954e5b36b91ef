#pragma once
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "infra/system/descriptor.h"

namespace stet {

/// Bytes to and from another program, over two descriptors that stay the caller's. One thread may read, and any may
/// write or close.
class PeerChannel {
 public:
  /// If `output` is standard output, it is taken over: whatever else is printed goes to standard error.
  PeerChannel(int input, int output);

  /// Waits for some bytes, which last until the next call. None once the input has ended or the channel is closed.
  [[nodiscard]] Result<std::string_view> receive();
  /// All of them, unmixed with another thread's. Closes the channel if the peer has stopped listening.
  void send(std::string_view bytes);
  /// Ends the waits of receive() and send().
  void close();
  [[nodiscard]] std::stop_token closed() const { return closed_.get_token(); }

 private:
  /// False if the channel was closed first.
  [[nodiscard]] bool wait_for(int descriptor, short event) const;

  int input_;
  Descriptor output_;
  WakeUp wake_;
  std::stop_source closed_;
  std::mutex output_mutex_;
  std::string received_ = std::string(std::size_t{64} << 10, '\0');
};

}  // namespace stet
