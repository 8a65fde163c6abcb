#include "core/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <mutex>
#include <random>
#include <system_error>
#include <utility>

#include "core/interrupt.h"
#include "core/random.h"
#include "welkin/error.h"

namespace welkin {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kTemporaryMark = ".welkin-";

/// How the names of a file's temporary files start.
std::string temporary_prefix(const fs::path& target) {
  return fmt::format("{}{:016x}-", kTemporaryMark, digest_of(target.filename().string()));
}

/// So that a process that exits without unwinding can still clean up.
struct OpenTemporaries {
  std::mutex mutex;
  std::set<std::string> paths;
};

OpenTemporaries& open_temporaries() {
  static auto& all = *new OpenTemporaries;  // Other threads may outlive static objects.
  return all;
}

void forget_temporary(const std::string& path) {
  const std::lock_guard lock(open_temporaries().mutex);
  open_temporaries().paths.erase(path);
}

bool is_locked(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return locked;
}

}  // namespace

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail(errno);
    return;
  }
  // A rename would replace a file that its owner has made read-only.
  if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) fail(errno);
  target_ = fs::weakly_canonical(path_, error);
  if (error) fail(error.value());
  const fs::path temporary =
      target_.parent_path() /
      fmt::format("{}{}-{:08x}", temporary_prefix(target_), getpid(), std::random_device()());
  const std::lock_guard lock(open_temporaries().mutex);
  throw_if_interrupted();
  descriptor_ = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(errno);
  temporary_ = temporary;
  open_temporaries().paths.insert(temporary_);
  lock_ = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  flock(lock_, LOCK_EX | LOCK_NB);
  if (fs::exists(status)) fs::permissions(temporary, status.permissions(), error);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  unlock();
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  forget_temporary(temporary_);
}

void OutputFile::unlock() {
  if (lock_ >= 0) ::close(std::exchange(lock_, -1));
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    // Failing, and not just throwing, since OpenEXR swallows what its last writes throw.
    if (interrupted) fail(EINTR);
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail(errno);
    bytes.remove_prefix(written);
    position_ += written;
  }
}

void OutputFile::seek(uint64_t position) {
  if (lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) fail(errno);
  position_ = position;
}

void OutputFile::close() {
  // Libraries that finish a file in a destructor swallow the exception of a failed write.
  if (first_error_ != 0) fail(first_error_);
  if (descriptor_ < 0) return;
  if (!temporary_.empty() && fsync(descriptor_) != 0) fail(errno);
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void OutputFile::commit() {
  close();
  if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  unlock();
  forget_temporary(std::exchange(temporary_, {}));
}

void OutputFile::fail(int error_number) {
  if (first_error_ == 0) first_error_ = error_number;
  throw_if_interrupted();
  throw Error(fmt::format("{}: cannot write: {}", path_.string(),
                          std::generic_category().message(first_error_)));
}

void Leftovers::remove_those_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  const auto [known, is_new] = by_folder_.try_emplace(target.parent_path());
  std::set<std::string>& names = known->second;
  if (is_new) {
    for (const auto& entry : fs::directory_iterator(target.parent_path(), error)) {
      std::string name = entry.path().filename();
      if (name.starts_with(kTemporaryMark)) names.insert(std::move(name));
    }
  }
  const std::string prefix = temporary_prefix(target);
  for (auto name = names.lower_bound(prefix); name != names.end() && name->starts_with(prefix);
       ++name) {
    const fs::path leftover = target.parent_path() / *name;
    if (!is_locked(leftover)) fs::remove(leftover, error);
  }
}

void remove_temporary_files() {
  const std::lock_guard lock(open_temporaries().mutex);
  for (const std::string& path : open_temporaries().paths) unlink(path.c_str());
}

void check_writable(const fs::path& path) {
  // Opening and closing a pipe would end its reader.
  std::error_code ignored;
  if (!fs::is_fifo(path, ignored)) OutputFile{path};
}

std::string number_frame(const std::string& pattern, int frame) {
  std::string result = pattern.substr(0, pattern.rfind('/') + 1);
  for (std::string_view rest = std::string_view(pattern).substr(result.size()); !rest.empty();) {
    const size_t hashes = std::min(rest.find_first_not_of('#'), rest.size());
    const bool printf_style = rest.size() >= 4 && rest.starts_with("%0") && rest[2] >= '1' &&
                              rest[2] <= '9' && rest[3] == 'd';
    // A lone # is more likely part of a name, as in "take #2.png".
    if (hashes >= 2) {
      result += fmt::format("{:0{}}", frame, hashes);
      rest.remove_prefix(hashes);
    } else if (printf_style) {
      result += fmt::format("{:0{}}", frame, rest[2] - '0');
      rest.remove_prefix(4);
    } else {
      result += rest.front();
      rest.remove_prefix(1);
    }
  }
  return result;
}

std::string lower_case_extension(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace welkin
