#include "media/grids/converter_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "core/interrupt.h"
#include "media/grids/voxel_stream.h"
#include "welkin/error.h"

namespace welkin {
namespace {

/// It lies in the same place by the library in the build tree and wherever that is installed.
std::filesystem::path converter_path() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&converter_path), &library);
  return std::filesystem::path(library.dli_fname).replace_filename(WELKIN_CONVERTER);
}

}  // namespace

ConverterProcess::ConverterProcess(std::string place, std::vector<std::string> arguments)
    : place_(std::move(place)),
      is_writing_(arguments[0] == "write"),
      messages_(std::tmpfile()),
      buffer_(size_t{1} << 18U) {
  arguments.insert(arguments.begin(), converter_path());
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
  const auto fail_to_start = [&](int error) {
    fail_to_read(place_, fmt::format("cannot start {}: {}", arguments[0],
                                     std::generic_category().message(error)));
  };
  std::array<int, 2> ends{};
  if (!messages_ || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_to_start(errno);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, fileno(messages_.get()), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[0], kVoxelStreamDescriptor);
  // OpenVDB logs there.
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  const int error = posix_spawn(&process_, argv[0], &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(ends[0]);
  if (error != 0) {
    close(ends[1]);
    fail_to_start(error);
  }
  socket_ = ends[1];
  const timeval between_interrupts{0, 100'000};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &between_interrupts, sizeof(between_interrupts));
}

ConverterProcess::~ConverterProcess() {
  close(socket_);
  if (process_ < 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool ConverterProcess::has_more() {
  while (unread_.empty()) {
    throw_if_interrupted();
    const ssize_t count = recv(socket_, buffer_.data(), buffer_.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN)) return false;
    unread_ = std::span(buffer_).first(std::max<ssize_t>(count, 0));
  }
  return true;
}

void ConverterProcess::receive(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (!has_more()) fail();
    const size_t count = std::min(bytes.size(), unread_.size());
    std::ranges::copy(unread_.first(count), bytes.begin());
    bytes = bytes.subspan(count);
    unread_ = unread_.subspan(count);
  }
}

void ConverterProcess::send_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    throw_if_interrupted();
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) fail();
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
}

void ConverterProcess::fail() {
  finish();
  fail_to_read(place_, "the converter stopped early");
}

void ConverterProcess::finish() {
  constexpr size_t kMostMessageBytes = 8192;
  shutdown(socket_, SHUT_WR);
  while (has_more()) unread_ = {};
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) throw_if_interrupted();
  process_ = -1;
  throw_if_interrupted();
  if (status == 0) return;
  if (WIFSIGNALED(status)) {
    const bool is_file_at_fault = !is_writing_ && WTERMSIG(status) != SIGKILL;
    fail_to_read(place_,
                 fmt::format("{}OpenVDB stopped with signal {}",
                             is_file_at_fault ? "the file is damaged: " : "", WTERMSIG(status)));
  }
  std::string said(kMostMessageBytes, '\0');
  said.resize(std::max<ssize_t>(pread(fileno(messages_.get()), said.data(), said.size(), 0), 0));
  fail_to_read(place_,
               WEXITSTATUS(status) == kConverterRefused ? said : "the converter failed: " + said);
}

}  // namespace welkin
