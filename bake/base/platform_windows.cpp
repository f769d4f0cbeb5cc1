#include "bake/base/platform_windows.hpp"

#include <shellapi.h>
#include <winsock2.h>
#include <winternl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <streambuf>
#include <thread>
#include <utility>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"
#include "bake/base/stopwatch.hpp"
#include "bake/base/wording.hpp"

#ifdef __MINGW32__
extern "C" {
int _dowildcard = 0;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming): we expand them ourselves
}
#endif

namespace flowbake {
namespace {

namespace fs = std::filesystem;

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr DWORD kPauseMilliseconds = 10;

Handle open_existing(const fs::path& file, DWORD access) {
  return own(CreateFileW(file.c_str(), access, kShareAll, nullptr, OPEN_EXISTING, 0, nullptr));
}

int64_t nanoseconds(LARGE_INTEGER time) {
  constexpr int64_t kTicksBefore1970 = 116'444'736'000'000'000;
  return std::max<int64_t>(0, time.QuadPart - kTicksBefore1970) * 100;
}

/// It stays open when the C library closes its own.
HANDLE copy_of_stream(DWORD stream) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), GetStdHandle(stream), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return copy;
}

HANDLE real_errors() {
  static HANDLE errors = copy_of_stream(STD_ERROR_HANDLE);
  return errors;
}

class RealOutput : public std::streambuf {
 protected:
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    return write_all(real_output(), {text, static_cast<size_t>(count)}) ? count : 0;
  }
  int_type overflow(int_type letter) override {
    const char text = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&text, 1) == 1 ? traits_type::not_eof(letter) : traits_type::eof();
  }
};

/// Lasts as long as the process, since its thread may be stuck.
struct PipeWriter {
  HANDLE idle = CreateEventW(nullptr, TRUE, TRUE, nullptr);
  HANDLE filled = CreateEventW(nullptr, FALSE, FALSE, nullptr);
  std::string piece;
  std::thread thread{[this] {
    while (WaitForSingleObject(filled, INFINITE) == WAIT_OBJECT_0) {
      write_all(real_errors(), piece);
      SetEvent(idle);
    }
  }};
};

/// The manifest asks for long paths, but Windows grants them only if an administrator has set LongPathsEnabled. This
/// is the flag that it would then set for the process, and so it serves every library too.
void allow_long_paths() {
  constexpr BYTE kIsLongPathAware = 0x80;
  NtCurrentTeb()->ProcessEnvironmentBlock->Reserved2[0] |= kIsLongPathAware;
}

fs::path local_data_folder() {
  const wchar_t* folder = _wgetenv(L"LOCALAPPDATA");
  return folder != nullptr ? folder : L"";
}

}  // namespace

HANDLE real_output() {
  static HANDLE output = copy_of_stream(STD_OUTPUT_HANDLE);
  return output;
}

bool write_all(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr)) return false;
  }
  return true;
}

std::optional<FileStamp> stamp_of(const fs::path& file) {
  const Handle handle = open_existing(file, FILE_READ_ATTRIBUTES);
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (!handle || GetFileType(handle.get()) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle.get(), &facts) ||
      !GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &times, sizeof times)) {
    return {};
  }
  return FileStamp{uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
                   uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow, nanoseconds(times.LastWriteTime),
                   nanoseconds(times.ChangeTime)};
}

// The lock is the file's only handle.
FileLock::FileLock(fs::path file, bool wait) : file_(std::move(file)) {
  constexpr int kMostDenials = 10;  // which is also what a file answers while it is being removed
  for (int denials = 0; denials < kMostDenials; Sleep(kPauseMilliseconds)) {
    descriptor_ = reinterpret_cast<intptr_t>(
        CreateFileW(file_.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    if (held()) return;
    const bool busy = GetLastError() == ERROR_SHARING_VIOLATION;
    contested_ = contested_ || busy;
    if (busy ? !wait : GetLastError() != ERROR_ACCESS_DENIED) return;
    denials = busy ? 0 : denials + 1;
  }
}

FileLock::~FileLock() {
  if (held()) CloseHandle(reinterpret_cast<HANDLE>(descriptor_));  // NOLINT(performance-no-int-to-ptr)
}

bool flush_to_disk(const fs::path& file) {
  const Handle handle = open_existing(file, GENERIC_WRITE);
  return handle && FlushFileBuffers(handle.get());
}

std::error_code wait_until_replaceable(const fs::path& file) {
  constexpr double kPatienceSeconds = 5;  // for an engine that imports it, or a virus scanner
  for (const Stopwatch watch; !open_existing(file, DELETE); Sleep(kPauseMilliseconds)) {
    if (GetLastError() == ERROR_FILE_NOT_FOUND) return {};
    const std::error_code error = last_error();
    if (error.value() != ERROR_SHARING_VIOLATION || watch.seconds() > kPatienceSeconds) return error;
  }
  const DWORD attributes = GetFileAttributesW(file.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_READONLY) == 0) return {};
  return {ERROR_FILE_READ_ONLY, std::system_category()};
}

std::error_code replace_file(const fs::path& with, const fs::path& file) {
  if (MoveFileExW(with.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING)) return {};
  // Only this call replaces a file that another has open.
  for (const fs::path& each : {with, file}) {
    if (const std::error_code error = wait_until_replaceable(each)) return error;
  }
  const bool done =
      ReplaceFileW(file.c_str(), with.c_str(), nullptr, REPLACEFILE_IGNORE_MERGE_ERRORS, nullptr, nullptr) ||
      MoveFileExW(with.c_str(), file.c_str(), MOVEFILE_REPLACE_EXISTING);
  return done ? std::error_code() : last_error();
}

std::string folded_name(const std::string& name) {
  std::wstring letters = to_path(name).wstring();
  CharLowerBuffW(letters.data(), static_cast<DWORD>(letters.size()));
  return to_utf8(letters);
}

std::string reserved_part(const fs::path& path) {
  for (const fs::path& part : path.relative_path()) {
    const std::string name = to_utf8(part);
    if (name.empty() || name == "." || name == "..") continue;
    std::string stem = lower_case(name.substr(0, name.find('.')));
    stem.erase(stem.find_last_not_of(' ') + 1);
    const bool is_port = stem.size() == 4 && is_among(stem.substr(0, 3), "com lpt") && stem[3] >= '1' && stem[3] <= '9';
    const bool is_device = is_port || (!stem.empty() && is_among(stem, "con prn aux nul conin$ conout$"));
    if (is_device || name.find_first_of("<>:\"|?*") != std::string::npos || name.back() == '.' || name.back() == ' ') {
      return name;
    }
  }
  return {};
}

fs::path program_file() {
  std::wstring name(UNICODE_STRING_MAX_CHARS, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

fs::path program_folder() { return program_file().parent_path(); }

fs::path state_folder() { return local_data_folder(); }

fs::path cache_folder() { return local_data_folder().empty() ? "" : local_data_folder() / "flowbake" / "cache"; }

bool open_in_browser(const std::string& address) {
  constexpr intptr_t kLastFailure = 32;
  return reinterpret_cast<intptr_t>(ShellExecuteA(nullptr, "open", address.c_str(), nullptr, nullptr, SW_SHOWNORMAL)) >
         kLastFailure;
}

// Windows allows that anyway, and its SO_REUSEADDR would let another take the port.
void allow_quick_rebinding(uintptr_t socket) {
  const BOOL yes = TRUE;
  setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes), sizeof yes);
}

bool errors_go_to_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(real_errors(), &mode) != 0;
}

// A pipe cannot be asked whether it has room, so another thread writes to it, a piece at a time.
size_t write_errors(std::string_view text, int patience_seconds) {
  constexpr size_t kPieceBytes = 4096;
  if (GetFileType(real_errors()) != FILE_TYPE_PIPE) {
    write_all(real_errors(), text);
    return text.size();
  }
  static auto* const writer = new PipeWriter;
  size_t written = 0;
  DWORD patience = patience_seconds * 1000;
  while (WaitForSingleObject(writer->idle, patience) == WAIT_OBJECT_0 && written < text.size()) {
    writer->piece = text.substr(written, kPieceBytes);
    written += writer->piece.size();
    ResetEvent(writer->idle);
    SetEvent(writer->filled);
    patience = std::max(patience, 10 * kPauseMilliseconds);
  }
  return written;
}

void start_program() {
  allow_long_paths();
  static const UINT usual_letters = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { SetConsoleOutputCP(usual_letters); });
}

std::streambuf* silence_c_streams() {
  real_output();
  real_errors();
  for (FILE* stream : {stdout, stderr}) std::ignore = std::freopen("NUL", "w", stream);
  static RealOutput output;
  return &output;
}

bool takes_dropped_files() { return true; }

void keep_window_open() {
  std::array<DWORD, 2> sharers{};
  DWORD mode = 0;
  HANDLE keys = GetStdHandle(STD_INPUT_HANDLE);
  if (GetConsoleProcessList(sharers.data(), 2) != 1 || !errors_go_to_terminal() || !GetConsoleMode(keys, &mode)) return;
  write_all(real_errors(), "Press Enter to close this window.\n");
  char key = 0;
  ReadFile(keys, &key, 1, &mode, nullptr);
}

int termination_signal() { return SIGBREAK; }

void survive_failed_writes() {}

}  // namespace flowbake
