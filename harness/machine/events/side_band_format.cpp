#include "harness/machine/events/side_band_format.h"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#include <bit>

#include "harness/machine/events/sample_format.h"

namespace pmusim {
namespace {

constexpr std::size_t kLongestName = 15;  // of a task, or of memory that is no file's

// It is padded with zeros to whole words.
std::string name_in(Words& words) {
  std::string name;
  while (name.find('\0') == std::string::npos) {
    const std::uint64_t word = words.next();
    name.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  return name.substr(0, name.find('\0'));
}

std::string mapping_in(Words& words, const perf_event_header& header) {
  const bool is_mmap2 = header.type == PERF_RECORD_MMAP2;
  pmusim_region region{.start = words.next(), .size = words.next(), .offset = words.next()};
  region.protection = (header.misc & PERF_RECORD_MISC_MMAP_DATA) != 0 ? 0 : PROT_EXEC;
  bool is_plain = true;
  if (is_mmap2) {
    const std::uint64_t device = words.next();
    region.device = makedev(device & 0xffffffff, device >> 32);
    region.inode = words.next();
    words.next();
    const std::uint64_t modes = words.next();
    region.protection = modes & 0xffffffff;
    region.is_shared = (modes >> 32 & MAP_SHARED) != 0 ? 1 : 0;
    // No region is locked or has huge pages.
    is_plain = (modes >> 32 & (MAP_LOCKED | MAP_HUGETLB)) == 0;
  }
  name_in(words).copy(region.name, sizeof region.name - 1);
  return contents_of_mapping(region, is_mmap2) + (is_plain ? "" : ", locked or huge");
}

}  // namespace

std::string contents_of_fork(std::uint32_t parent) {
  return fmt::format("parent {}", parent);
}

std::string contents_of_comm(std::string_view name, bool is_exec) {
  return fmt::format("{}{}", name.substr(0, kLongestName), is_exec ? ", by exec" : "");
}

// The kernel chooses the offset of memory that is no file's, and calls it //anon if it has no name.
std::string contents_of_mapping(const pmusim_region& region, bool is_mmap2) {
  const std::string_view name = region.name;
  std::string text =
      fmt::format("{} at {:#x}+{:#x}", (region.protection & PROT_EXEC) != 0 ? "code" : "data",
                  region.start, region.size);
  if (name.starts_with('/') && !name.starts_with("//")) {
    text += fmt::format(" of {}+{:#x}", name, region.offset);
  } else if (name.starts_with('[')) {
    text += fmt::format(" of {}", name.substr(0, kLongestName));
  }
  if (is_mmap2) {
    text += fmt::format(", inode {}:{}, protection {}, {}", region.device, region.inode,
                        region.protection, region.is_shared != 0 ? "shared" : "private");
  }
  return text;
}

std::string contents_of_switch(bool is_out, std::optional<std::uint32_t> other) {
  const std::string_view way = is_out ? "out" : "in";
  return other ? fmt::format("{}, {} pid {}", way, is_out ? "to" : "from", *other)
               : std::string(way);
}

std::optional<record::SideBand> decode_side_band(std::span<const std::uint64_t> words,
                                                 record::Event event, std::string& text) {
  Words fields(words);
  const auto header = std::bit_cast<perf_event_header>(fields.next());
  const std::uint64_t first = fields.next();
  record::SideBand told{event, header.type, static_cast<std::uint32_t>(first >> 32)};
  text.clear();
  switch (header.type) {
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT: {
      const std::uint64_t threads = fields.next();
      told.pid = threads;
      text = header.type == PERF_RECORD_FORK ? contents_of_fork(threads >> 32) : "";
      break;
    }
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
      told.type = PERF_RECORD_MMAP;
      text = mapping_in(fields, header);
      break;
    case PERF_RECORD_COMM:
      text = contents_of_comm(name_in(fields), (header.misc & PERF_RECORD_MISC_COMM_EXEC) != 0);
      break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
      text = contents_of_switch(
          (header.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0,
          header.type == PERF_RECORD_SWITCH ? std::nullopt : std::optional(told.pid));
      told = {event, PERF_RECORD_SWITCH, 0};
      break;
    case PERF_RECORD_CGROUP:
      text = name_in(fields);
      told.pid = 0;
      break;
    case PERF_RECORD_THROTTLE:
    case PERF_RECORD_UNTHROTTLE:
      told.pid = 0;
      break;
    case PERF_RECORD_READ:
      break;
    default:
      return std::nullopt;
  }
  told.contents = text;
  return told;
}

}  // namespace pmusim
