#include "harness/machine/events/record_format.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "harness/drivers/include/pmusim_runtime.h"

namespace pmusim {
namespace {

constexpr std::uint64_t kWordBytes = 8;
constexpr std::uint64_t kTrailerFields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
                                         PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                         PERF_SAMPLE_IDENTIFIER;

bool is_kernel_address(std::uint64_t address) {
  return address >> 63 != 0;
}

// A software event's address can be one of the image, and a task's own can have come that far too.
bool may_be_either(std::uint64_t address) {
  return address >= PMUSIM_IMAGE_BASE && address < PMUSIM_HEAP_BASE;
}

// Goes through the words once, and keeps the first flaw.
class Walk {
 public:
  Walk(std::span<const std::uint64_t> words, const KnownOfEvent& event)
      : words_(words), event_(event), attr_(event.attributes.attr) {}

  void record();
  void read_values();
  const SampleParts& parts() const { return parts_; }
  std::string_view end() {
    require(position_ >= words_.size(), "is longer than its fields");
    return flaw_;
  }

 private:
  void require(bool holds, std::string_view flaw) {
    flaw_ = flaw_.empty() && !holds ? flaw : flaw_;
  }
  void skip(std::uint64_t count) {
    require(count <= words_.size() - position_, "is shorter than its fields");
    position_ += std::min<std::uint64_t>(count, words_.size() - position_);
  }
  SampleParts::Span take(std::uint64_t count) {
    const std::size_t first = position_;
    skip(count);
    return words_.subspan(first, flaw_.empty() ? position_ - first : 0);
  }
  std::uint64_t next() {
    const std::uint64_t word = position_ < words_.size() ? words_[position_] : 0;
    skip(1);
    return word;
  }
  std::optional<std::uint64_t> field(std::uint64_t type) {
    return (attr_.sample_type & type) != 0 ? std::optional(next()) : std::nullopt;
  }
  void id(std::optional<std::uint64_t> word) {
    require(word.value_or(event_.id) == event_.id, "has another id than its event");
  }
  // An inherited event is newer than the one that was opened.
  void stream_id(std::optional<std::uint64_t> word) {
    id(event_.may_have_children && word > event_.id ? std::nullopt : word);
  }

  void task(std::uint32_t pid, std::uint32_t tid) {
    const auto thread = event_.tasks != nullptr ? event_.tasks->task_with(tid) : std::nullopt;
    require(pid == (thread ? Placement::pid((*event_.tasks)[*thread].process) : tid),
            "has a pid and a tid of different tasks");
  }

  void task(std::optional<std::uint64_t> word) { task(word.value_or(0), word.value_or(0) >> 32); }

  // It is padded with zeros to whole words.
  void name() {
    while (next() >> 56 != 0) {
    }
  }

  void side_band(const perf_event_header& header);
  void time(std::optional<std::uint64_t> word) {
    require(!word || (*word >= event_.earliest && *word <= event_.now),
            "has a time before its ring was mapped, or in the future");
  }
  SampleParts::Span registers(std::uint64_t type, std::uint64_t mask);
  void call_chain();
  void branch_stack();
  void user_stack();
  void sample(std::uint16_t misc);
  void trailer();

  std::span<const std::uint64_t> words_;
  const KnownOfEvent& event_;
  const perf_event_attr& attr_;
  std::size_t position_ = 0;
  std::string_view flaw_;
  SampleParts parts_;
};

void Walk::read_values() {
  const std::uint64_t format = attr_.read_format;
  const bool is_group = (format & PERF_FORMAT_GROUP) != 0;
  const std::uint64_t first = next();
  skip(std::popcount(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)));
  std::uint64_t own_ids = 0;
  for (std::uint64_t left = is_group ? first : 1; left > 0 && flaw_.empty(); --left) {
    skip(is_group ? 1 : 0);
    own_ids += (format & PERF_FORMAT_ID) != 0 && next() == event_.id ? 1 : 0;
    skip(std::popcount(format & PERF_FORMAT_LOST));
  }
  require((format & PERF_FORMAT_ID) == 0 || own_ids == 1, "does not give its event's id once");
}

SampleParts::Span Walk::registers(std::uint64_t type, std::uint64_t mask) {
  const std::uint64_t abi = field(type).value_or(PERF_SAMPLE_REGS_ABI_NONE);
  require(abi == PERF_SAMPLE_REGS_ABI_NONE || abi == PERF_SAMPLE_REGS_ABI_64,
          "has the registers of another ABI");
  return take(abi != PERF_SAMPLE_REGS_ABI_NONE ? std::popcount(mask) : 0);
}

void Walk::call_chain() {
  std::uint64_t context = 0;
  parts_.call_chain = take(field(PERF_SAMPLE_CALLCHAIN).value_or(0));
  for (const std::uint64_t entry : parts_.call_chain) {
    if (entry >= PERF_CONTEXT_MAX) {
      context = entry;
      require(entry != PERF_CONTEXT_KERNEL || attr_.exclude_callchain_kernel == 0,
              "has a kernel call chain that was excluded");
      require(entry != PERF_CONTEXT_USER || attr_.exclude_callchain_user == 0,
              "has a user call chain that was excluded");
    } else {
      require(context != 0 && (context != PERF_CONTEXT_USER || !is_kernel_address(entry)),
              "has an address in its call chain under the wrong marker, or none");
    }
  }
}

void Walk::branch_stack() {
  constexpr std::uint64_t kWordsOfABranch = 3;
  if (const std::optional<std::uint64_t> count = field(PERF_SAMPLE_BRANCH_STACK)) {
    const bool has_index = (attr_.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX) != 0;
    skip(has_index ? 1 : 0);
    parts_.branches = take(std::min<std::uint64_t>(*count, words_.size()) * kWordsOfABranch);
  }
}

void Walk::user_stack() {
  const std::optional<std::uint64_t> room = field(PERF_SAMPLE_STACK_USER);
  // The registers of a PEBS record do not point to the made-up stack.
  const bool is_known = event_.has_made_up_stack && attr_.precise_ip == 0;
  require(!is_known || room != 0U || attr_.sample_stack_user == 0,
          "has no room for its user stack");
  if (room.value_or(0) == 0) {
    return;
  }
  const std::size_t first = position_;
  skip(*room / kWordBytes);
  const std::uint64_t filled = next();
  require(filled <= *room, "has more of the user stack than there is room for");
  require(!is_known || filled == std::min(*room, PMUSIM_USER_STACK_BYTES),
          "has another part of the user stack than can be read");
  for (std::uint64_t at = 0; is_known && flaw_.empty() && at < filled; at += kWordBytes) {
    require(words_[first + at / kWordBytes] == PMUSIM_USER_STACK + at, "has a wrong user stack");
  }
}

void Walk::sample(std::uint16_t misc) {
  id(field(PERF_SAMPLE_IDENTIFIER));
  const unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
  parts_.misc = misc;
  parts_.ip = field(PERF_SAMPLE_IP);
  if (const std::uint64_t ip = parts_.ip.value_or(0); ip != 0 && !may_be_either(ip)) {
    const bool is_kernel = is_kernel_address(ip);
    require(mode == (is_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER) ||
                mode == (is_kernel ? PERF_RECORD_MISC_GUEST_KERNEL : PERF_RECORD_MISC_GUEST_USER) ||
                (mode == PERF_RECORD_MISC_KERNEL && event_.may_say_kernel),
            "has another CPU mode than its address");
  }
  require((misc & PERF_RECORD_MISC_EXACT_IP) == 0 || attr_.precise_ip != 0 || event_.is_ibs,
          "claims an exact address");
  task(field(PERF_SAMPLE_TID));
  time(field(PERF_SAMPLE_TIME));
  parts_.address = field(PERF_SAMPLE_ADDR);
  id(field(PERF_SAMPLE_ID));
  stream_id(field(PERF_SAMPLE_STREAM_ID));
  field(PERF_SAMPLE_CPU);
  field(PERF_SAMPLE_PERIOD);
  if ((attr_.sample_type & PERF_SAMPLE_READ) != 0) {
    read_values();
  }
  call_chain();
  // The size of raw data shares a word with their first four bytes.
  parts_.raw =
      take((static_cast<std::uint32_t>(field(PERF_SAMPLE_RAW).value_or(0)) + 3ULL) / kWordBytes);
  branch_stack();
  parts_.user_registers = registers(PERF_SAMPLE_REGS_USER, attr_.sample_regs_user);
  user_stack();
  parts_.weight = field(PERF_SAMPLE_WEIGHT_TYPE);
  parts_.data_source = field(PERF_SAMPLE_DATA_SRC);
  field(PERF_SAMPLE_TRANSACTION);
  parts_.interrupted_registers = registers(PERF_SAMPLE_REGS_INTR, attr_.sample_regs_intr);
  skip(
      std::popcount(attr_.sample_type & (PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP |
                                         PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE)));
  skip(field(PERF_SAMPLE_AUX).value_or(0) / kWordBytes);
}

void Walk::trailer() {
  if (attr_.sample_id_all != 0 && (attr_.sample_type & kTrailerFields) != 0) {
    task(field(PERF_SAMPLE_TID));
    time(field(PERF_SAMPLE_TIME));
    id(field(PERF_SAMPLE_ID));
    stream_id(field(PERF_SAMPLE_STREAM_ID));
    field(PERF_SAMPLE_CPU);
    id(field(PERF_SAMPLE_IDENTIFIER));
  }
}

void Walk::side_band(const perf_event_header& header) {
  const bool wants_mappings = attr_.mmap != 0 || attr_.mmap2 != 0 || attr_.mmap_data != 0;
  if (header.type == PERF_RECORD_COMM) {
    require(attr_.comm != 0, "tells of a name, which was not asked for");
    task(next());
    name();
  } else if (header.type == PERF_RECORD_FORK || header.type == PERF_RECORD_EXIT) {
    require(attr_.task != 0 || attr_.comm != 0 || wants_mappings,
            "tells of a task, which was not asked for");
    const std::uint64_t pids = next();
    const std::uint64_t tids = next();
    task(pids, tids);
    task(pids >> 32, tids >> 32);
    time(next());
  } else {
    const bool is_data = (header.misc & PERF_RECORD_MISC_MMAP_DATA) != 0;
    require((is_data ? attr_.mmap_data != 0 : attr_.mmap != 0 || attr_.mmap2 != 0) &&
                (header.type == PERF_RECORD_MMAP2) == (attr_.mmap2 != 0),
            "tells of a mapping, which was not asked for");
    task(next());
    skip(header.type == PERF_RECORD_MMAP2 ? 7 : 3);
    name();
  }
  trailer();
}

void Walk::record() {
  const auto header = std::bit_cast<perf_event_header>(next());
  require(header.size == words_.size() * kWordBytes, "has a size that is no whole number of words");
  // Newer attributes may add fields that are not known here.
  const bool is_known =
      attr_.sample_type < PERF_SAMPLE_MAX && attr_.branch_sample_type < PERF_SAMPLE_BRANCH_MAX &&
      std::ranges::count(event_.attributes.newer, 0) == std::ssize(event_.attributes.newer);
  switch (is_known ? header.type : ~0U) {
    case PERF_RECORD_SAMPLE:
      return sample(header.misc);
    case PERF_RECORD_LOST:
      id(next());
      [[fallthrough]];
    case PERF_RECORD_LOST_SAMPLES:
      require(next() != 0, "reports a loss of nothing");
      return trailer();
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
      time(next());
      id(next());
      stream_id(next());
      return trailer();
    case PERF_RECORD_AUX:
      skip(3);
      return trailer();
    case PERF_RECORD_ITRACE_START:
      task(next());
      return trailer();
    case PERF_RECORD_SWITCH_CPU_WIDE:
      task(next());
      [[fallthrough]];
    case PERF_RECORD_SWITCH:
      require(attr_.context_switch != 0, "tells of a switch, which was not asked for");
      require((header.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0 ||
                  (header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) == 0,
              "says that a task which is switched in is preempted");
      return trailer();
    case PERF_RECORD_READ:
      require(attr_.inherit_stat != 0, "tells of a child's count, which was not asked for");
      task(next());
      read_values();
      return trailer();
    case PERF_RECORD_CGROUP:
      require(attr_.cgroup != 0, "tells of a cgroup, which was not asked for");
      require(next() != 0, "gives its cgroup no id");
      name();
      return trailer();
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      return side_band(header);
    default:
      require(header.type != 0, "has no type");
      position_ = words_.size();
  }
}

}  // namespace

std::string_view flaw_of_record(std::span<const std::uint64_t> words, const KnownOfEvent& event,
                                SampleParts& parts) {
  Walk walk(words, event);
  walk.record();
  parts = walk.parts();
  return walk.end();
}

std::string_view flaw_of_read(std::span<const std::uint64_t> words, const KnownOfEvent& event) {
  Walk walk(words, event);
  walk.read_values();
  return walk.end();
}

}  // namespace pmusim
