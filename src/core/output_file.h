#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace welkin {

/// A file that appears whole or not at all: bytes go to a temporary file beside it, which `commit`
/// renames. Devices and pipes are written directly. Every failure throws `Error`.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  [[nodiscard]] uint64_t position() const { return position_; }
  void seek(uint64_t position);

  /// Ends writing. A full disk shows here at the latest, so close every output, then commit them.
  void close();
  void commit();

  /// Until `commit`, a lock tells other runs that the temporary file is no leftover. It takes a
  /// descriptor, so whoever stages thousands of files gives it up.
  void unlock();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Where the bytes are until `commit`. Empty for a device or a pipe.
  [[nodiscard]] const std::string& temporary() const { return temporary_; }

 private:
  [[noreturn]] void fail(int error_number);

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< `path_` with its links followed.
  std::string temporary_;
  int descriptor_ = -1;
  int lock_ = -1;
  int first_error_ = 0;
  uint64_t position_ = 0;
};

/// The temporary files of runs that were killed. Each folder is listed once.
class Leftovers {
 public:
  /// Those that are locked stay. So do those of other files, since a lock may not be seen from
  /// another machine.
  void remove_those_of(const std::filesystem::path& path);

 private:
  std::map<std::filesystem::path, std::set<std::string>> by_folder_;
};

/// Those of every `OutputFile` of the process.
void remove_temporary_files();

/// Throws now what opening `path` as an `OutputFile` would throw later, and leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Puts the number in place of each `####` or `%04d` in the file's name.
std::string number_frame(const std::string& pattern, int frame);

/// With the dot: ".png" for "Sky.PNG".
std::string lower_case_extension(const std::filesystem::path& path);

}  // namespace welkin
