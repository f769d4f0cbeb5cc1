#include "bake/base/platform_process.hpp"

#include "bake/base/platform_windows.hpp"

#include <psapi.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "bake/base/error.hpp"
#include "bake/base/platform.hpp"
#include "bake/base/stopwatch.hpp"

namespace flowbake {
namespace {

constexpr DWORD kPipeBytes = 1 << 16;
constexpr DWORD kKilled = 0xF10B;  // the status of a child that we end

PROCESS_MEMORY_COUNTERS memory_of(HANDLE process) {
  PROCESS_MEMORY_COUNTERS counters{};
  GetProcessMemoryInfo(process, &counters, sizeof counters);
  return counters;
}

Usage usage_of(HANDLE process) {
  FILETIME unused{};
  FILETIME kernel{};
  FILETIME user{};
  GetProcessTimes(process, &unused, &unused, &kernel, &user);
  const auto seconds = [](FILETIME time) {
    return static_cast<double>(uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) / 1e7;
  };
  return {memory_of(process).PeakWorkingSetSize, seconds(kernel) + seconds(user)};
}

/// The C library splits a command line again by these rules: backslashes count double only before a quote.
std::wstring quoted(const std::string& word) {
  std::wstring letters(word.size(), L'\0');
  letters.resize(MultiByteToWideChar(CP_UTF8, 0, word.data(), static_cast<int>(word.size()), letters.data(),
                                     static_cast<int>(letters.size())));
  std::wstring text = L"\"";
  size_t backslashes = 0;
  for (const wchar_t letter : letters) {
    if (letter == L'"') text.append(backslashes + 1, L'\\');
    backslashes = letter == L'\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, L'\\') + L"\" ";
}

struct Pipe {
  Handle reading = own(nullptr);
  Handle writing = own(nullptr);

  Pipe() {
    SECURITY_ATTRIBUTES inheritable{sizeof inheritable, nullptr, TRUE};
    std::array<HANDLE, 2> ends{};
    if (!CreatePipe(ends.data(), &ends[1], &inheritable, kPipeBytes)) throw std::system_error(last_error());
    reading = own(ends[0]);
    writing = own(ends[1]);
  }
};

/// Children join our job as they are made, and the system ends them with us, even while they are starting.
void tie_children_to_us() {
  HANDLE job = CreateJobObjectW(nullptr, nullptr);  // stays open until we end
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, GetCurrentProcess());
}

/// The child gets these two handles and no other, or it would hold our files and its siblings' pipes open.
Handle start(std::wstring command, std::array<HANDLE, 2> input_and_output) {
  static std::once_flag tied;
  std::call_once(tied, tie_children_to_us);
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{};
  startup.StartupInfo.cb = sizeof startup;
  startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
  startup.StartupInfo.hStdInput = input_and_output[0];
  startup.StartupInfo.hStdOutput = input_and_output[1];
  startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data());
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            static_cast<void*>(input_and_output.data()), sizeof input_and_output, nullptr, nullptr);
  PROCESS_INFORMATION child{};
  const BOOL started =
      CreateProcessW(program_file().c_str(), command.data(), nullptr, nullptr, TRUE,
                     EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS, nullptr, nullptr, &startup.StartupInfo, &child);
  const std::error_code error = last_error();
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  if (!started) throw std::system_error(error);
  CloseHandle(child.hThread);
  return own(child.hProcess);
}

}  // namespace

struct ChildProcess::System {
  Handle process;
  Handle to_child;
  Handle from_child;
};

Usage own_usage() { return usage_of(GetCurrentProcess()); }

void forget_peak_memory() {}

uint64_t own_private_memory() { return memory_of(GetCurrentProcess()).WorkingSetSize; }

uint64_t machine_memory() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

uint64_t out_of_memory_kills() { return 0; }  // Windows refuses memory instead

int fit_threads_in_address_space() { return INT16_MAX; }

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "flowbake");
  std::wstring command;
  for (const std::string& word : arguments) command += quoted(word);
  Pipe down;
  Pipe up;
  system_ = std::make_unique<System>(System{start(std::move(command), {down.reading.get(), up.writing.get()}),
                                            std::move(down.writing), std::move(up.reading)});
}

ChildProcess::~ChildProcess() { end(); }

bool ChildProcess::exchange(std::string& outgoing, std::string& incoming) const {
  if (!system_) return false;
  if (system_->to_child) write_all(system_->to_child.get(), outgoing);  // a thread of the child does nothing but read
  outgoing.clear();
  for (DWORD count = 0; PeekNamedPipe(system_->from_child.get(), nullptr, 0, nullptr, &count, nullptr);) {
    if (count == 0) return true;
    std::string block(count, '\0');
    if (!ReadFile(system_->from_child.get(), block.data(), count, &count, nullptr)) break;
    incoming.append(block, 0, count);
  }
  return false;
}

void ChildProcess::hang_up() const {
  if (system_) system_->to_child.reset();
}

uint64_t ChildProcess::memory() const { return system_ ? memory_of(system_->process.get()).WorkingSetSize : 0; }

const ChildProcess::Ending& ChildProcess::end() {
  if (!system_) return ending_;
  HANDLE process = system_->process.get();
  ending_.usage = usage_of(process);
  TerminateProcess(process, kKilled);  // which leaves the status of one that is ending as it is
  WaitForSingleObject(process, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(process, &status);
  system_.reset();
  ending_.killed = status == kKilled || status == 1;  // the latter by the task manager
  ending_.crashed = !ending_.killed;
  ending_.how = ending_.killed ? "was killed" : fmt::format("crashed (exit status {:#x})", status);
  return ending_;
}

// Such pipes cannot be waited on.
void ChildProcess::wait_for_any(std::span<const ChildProcess* const> children, double seconds) {
  const auto has_news = [](const ChildProcess* child) {
    DWORD count = 0;
    return !child->system_ || !PeekNamedPipe(child->system_->from_child.get(), nullptr, 0, nullptr, &count, nullptr) ||
           count > 0;
  };
  for (const Stopwatch watch; watch.seconds() < seconds && std::ranges::none_of(children, has_news);) Sleep(1);
}

// It has no console, so Ctrl-C does not reach it.
void become_child() { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

bool read_from_parent(std::span<char> bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.subspan(count)) {
    if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr)) {
      return false;
    }
  }
  return true;
}

bool write_to_parent(std::string_view bytes) { return write_all(real_output(), bytes); }

}  // namespace flowbake
