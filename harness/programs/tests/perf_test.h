#pragma once

#include <gmock/gmock.h>
#include <linux/perf_event.h>
#include <pmusim/perf.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace pmusim {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Values = std::vector<std::uint64_t>;

inline constexpr std::size_t kPage = 4096;

// What a call that has just returned left behind, such as "EINVAL: ...".
inline std::string failure_of(long result) {
  return result == -1 ? std::string(strerrorname_np(errno)) + ": " + pmusim_perf_error() : "";
}

#define EXPECT_DONE(call) EXPECT_EQ(failure_of(call), "")
#define EXPECT_REFUSED(call, name, text) \
  EXPECT_THAT(failure_of(call), AllOf(StartsWith(#name ": "), HasSubstr(text)))

inline perf_event_attr user_event(std::uint64_t config, std::uint32_t type = PERF_TYPE_HARDWARE) {
  perf_event_attr attr{.type = type, .size = sizeof attr, .config = config};
  attr.exclude_kernel = 1;
  return attr;
}

inline perf_event_attr branches(std::uint64_t period = 0) {
  perf_event_attr attr = user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
  attr.sample_period = period;
  attr.sample_type = period != 0 ? PERF_SAMPLE_IP : 0;
  return attr;
}

struct RingRecord {
  std::uint32_t type;
  Values words;
};

// The reader's protocol of perf_event_open(2).
inline std::vector<RingRecord> drain(perf_event_mmap_page* page) {
  const auto word_at = [page](std::uint64_t position) {
    return reinterpret_cast<const std::uint64_t*>(
        page)[(page->data_offset + position % page->data_size) / 8];
  };
  std::vector<RingRecord> records;
  while (page->data_tail < page->data_head) {
    const std::uint64_t header = word_at(page->data_tail);
    const std::uint64_t size = header >> 48;
    if (size == 0) {
      throw std::runtime_error("the ring holds an empty record");
    }
    records.push_back({static_cast<std::uint32_t>(header)});
    for (std::uint64_t offset = 8; offset < size; offset += 8) {
      records.back().words.push_back(word_at(page->data_tail + offset));
    }
    page->data_tail += size;
  }
  return records;
}

// A machine, with calls that must succeed.
class Booted {
 public:
  explicit Booted(const std::string& description = "skylake-x")
      : machine_(pmusim_perf_create(description.c_str()), pmusim_perf_destroy) {
    require(machine_ ? 0 : -1);
  }

  operator pmusim_perf*() const { return machine_.get(); }

  int try_open(perf_event_attr attr, int group = -1, pid_t pid = 0, int cpu = -1) const {
    return pmusim_perf_event_open(*this, &attr, pid, cpu, group, 0);
  }
  int open(const perf_event_attr& attr, int group = -1, pid_t pid = 0, int cpu = -1) const {
    return require(try_open(attr, group, pid, cpu));
  }
  void ioctl(int fd, unsigned long request, unsigned long argument = 0) const {
    require(pmusim_perf_ioctl(*this, fd, request, argument));
  }
  void retire(const char* events, std::uint64_t count) const {
    require(pmusim_perf_retire(*this, events, count));
  }
  void step(const std::string& steps) const { require(pmusim_perf_step(*this, steps.c_str())); }

  Values read(int fd) const {
    Values values(64);
    values.resize(require(pmusim_perf_read(*this, fd, values.data(), 8 * values.size())) / 8);
    return values;
  }

  long try_map(int fd, std::size_t pages, int protection = PROT_READ | PROT_WRITE) const {
    return reinterpret_cast<long>(
        pmusim_perf_mmap(*this, nullptr, pages * kPage, protection, MAP_SHARED, fd, 0));
  }
  perf_event_mmap_page* map(int fd, std::size_t pages,
                            int protection = PROT_READ | PROT_WRITE) const {
    return reinterpret_cast<perf_event_mmap_page*>(require(try_map(fd, pages, protection)));
  }

  std::uint64_t truth(int fd) const {
    std::uint64_t count = 0;
    require(pmusim_perf_truth(*this, fd, &count));
    return count;
  }

  std::uint32_t type_of(const std::string& pmu) const {
    std::string text(32, '\0');
    require(pmusim_perf_sysfs(*this, (pmu + "/type").c_str(), text.data(), text.size()));
    return std::stoul(text);
  }

  // Each violation as "check: message".
  std::vector<std::string> finish() const {
    std::vector<std::string> all(require(pmusim_perf_finish(*this)));
    for (std::size_t index = 0; index < all.size(); ++index) {
      const char* check = nullptr;
      const char* message = nullptr;
      require(pmusim_perf_violation(*this, index, &check, &message));
      all[index] = std::string(check) + ": " + message;
    }
    return all;
  }

 private:
  static long require(long result) {
    if (result == -1) {
      throw std::runtime_error(failure_of(result));
    }
    return result;
  }

  std::unique_ptr<pmusim_perf, void (*)(pmusim_perf*)> machine_;
};

inline std::string event_name(int fd) {
  return "fd" + std::to_string(fd);
}

}  // namespace pmusim
