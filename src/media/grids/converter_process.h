// The library's end of a voxel stream.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

#include "image/input_file.h"

namespace welkin {

/// A run of src/vdb/converter.cpp. Every failure throws `Error`, with `place` first.
class ConverterProcess {
 public:
  ConverterProcess(std::string place, std::vector<std::string> arguments);
  ConverterProcess(const ConverterProcess&) = delete;
  ConverterProcess& operator=(const ConverterProcess&) = delete;
  ~ConverterProcess();

  template <class T>
  T get() {
    T value;
    receive(std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  [[nodiscard]] bool has_more();

  template <class T>
  void put(const T& value) {
    send_bytes(std::as_bytes(std::span(&value, 1)));
  }

  /// Ends the stream, and waits for the converter to succeed.
  void finish();

 private:
  void receive(std::span<std::byte> bytes);
  void send_bytes(std::span<const std::byte> bytes);
  [[noreturn]] void fail();

  std::string place_;
  bool is_writing_;
  InputFile messages_;
  pid_t process_ = -1;
  int socket_ = -1;
  std::vector<std::byte> buffer_;
  std::span<std::byte> unread_;
};

}  // namespace welkin
