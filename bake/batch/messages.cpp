#include "bake/batch/messages.hpp"

#include <cstring>

namespace flowbake {

// Each names every member, so that it stops compiling when one is added.
static void transfer(Archive& archive, Order& order) {
  auto& [file, sub_folder, guarded, known, force] = order;
  archive(file, sub_folder, guarded, known, force);
}

static void transfer(Archive& archive, JobResult::Change& change) {
  auto& [water, before, after] = change;
  archive(water, before, after);
}

static void transfer(Archive& archive, JobResult& result) {
  auto& [name, path, status, seconds, stages, outputs, warnings, error, peak_memory, cpu_seconds, leftovers, pruned,
         change, named, seen] = result;
  archive(status, seconds, stages, outputs, warnings, error, peak_memory, cpu_seconds, leftovers, change, seen);
}

static void transfer(Archive& archive, Instruction& instruction) { archive(instruction.threads, instruction.order); }

static void transfer(Archive& archive, Reply& reply) {
  auto& [result, by_wrong_flag, out_of_memory, cache] = reply.outcome;
  archive(reply.kind, reply.words, reply.number, result, by_wrong_flag, out_of_memory, cache.written, cache.trouble);
}

namespace {

template <typename Message>
std::string pack(Message& message) {
  std::string bytes(sizeof(MessageLength), '\0');
  Archive([&](void* first, size_t count) { bytes.append(static_cast<const char*>(first), count); }, false)(message);
  const MessageLength length = bytes.size() - sizeof length;
  std::memcpy(bytes.data(), &length, sizeof length);
  return bytes;
}

template <typename Message>
bool take(std::string_view& bytes, Message& message) {
  MessageLength length = 0;
  if (bytes.size() < sizeof length) return false;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return false;
  std::string_view body = bytes.substr(sizeof length, length);
  bytes.remove_prefix(sizeof length + length);
  message = {};
  Archive([&](void* first, size_t count) { body.remove_prefix(body.copy(static_cast<char*>(first), count)); },
          true)(message);
  return true;
}

}  // namespace

std::string packed(Instruction instruction) { return pack(instruction); }
std::string packed(Reply reply) { return pack(reply); }
bool unpack(std::string_view& bytes, Instruction& instruction) { return take(bytes, instruction); }
bool unpack(std::string_view& bytes, Reply& reply) { return take(bytes, reply); }

}  // namespace flowbake
