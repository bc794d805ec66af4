#include "harness/programs/exec/system_files.h"

#include <fmt/format.h>

#include <fstream>

#include "harness/programs/exec/identity.h"
#include "harness/support/strings.h"

namespace pmusim::exec {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kKernelSymbols =
    "ffffffff81000000 T _text\n"
    "ffffffff81000000 T _stext\n"
    "ffffffff81000000 T pmusim_driver_code\n"
    "ffffffff83000000 T _etext\n"
    "ffffffff83000000 D _edata";

// The CPUs from `first` on, but none from `end` on.
struct CpuRange {
  unsigned first, end;

  std::string list() const {
    return end - first > 1 ? fmt::format("{}-{}", first, end - 1) : std::to_string(first);
  }

  std::string mask() const {
    std::string text;
    for (unsigned word = 0; word * 32 < end; ++word) {
      std::uint32_t bits = 0;
      for (unsigned bit = 0; bit < 32; ++bit) {
        bits |= (word * 32 + bit >= first && word * 32 + bit < end ? 1U : 0U) << bit;
      }
      text = fmt::format("{:08x}{}{}", bits, word > 0 ? "," : "", text);
    }
    return text;
  }
};

// The names come from a driver that may be anybody's.
bool stays_inside(std::string_view name) {
  return std::ranges::none_of(split(name, '/'), [](std::string_view part) {
    return part.empty() || part == "." || part == "..";
  });
}

}  // namespace

SystemFiles::SystemFiles(RemoteMachine& machine, const Setup& setup, std::string release,
                         fs::path root)
    : machine_(machine), release_(std::move(release)), root_(std::move(root)) {
  put_settings();
  put_cpus(setup);
  put_cpuinfo(setup);
  put("proc/kallsyms", kKernelSymbols);
  put("proc/modules", "");
  put("proc/sys/kernel/osrelease", release_);
  put("proc/sys/kernel/nmi_watchdog", "0");
  put("proc/sys/kernel/kptr_restrict", "0");
}

bool SystemFiles::covers(std::string_view path) {
  constexpr std::string_view kStarts[] = {"/sys/",
                                          "/proc/cpuinfo",
                                          "/proc/kallsyms",
                                          "/proc/kcore",
                                          "/proc/sys/kernel/perf_",
                                          "/proc/sys/kernel/kptr_restrict",
                                          "/proc/modules",
                                          "/proc/sys/kernel/osrelease",
                                          "/proc/sys/kernel/nmi_watchdog"};
  return path == "/sys" || std::ranges::any_of(kStarts, [&](std::string_view start) {
           return path.starts_with(start);
         });
}

void SystemFiles::put(const fs::path& path, std::string_view text) const {
  fs::create_directories((root_ / path).parent_path());
  if (!(std::ofstream(root_ / path) << text << (text.empty() ? "" : "\n") << std::flush)) {
    throw std::runtime_error("cannot write " + (root_ / path).string());
  }
}

void SystemFiles::put_settings() {
  const fs::path bus = root_ / "sys/bus/event_source/devices";
  fs::create_directories(bus);
  for (const bool is_in_sysfs : {false, true}) {
    std::string all;
    std::int64_t next = 0;
    do {
      const capi::Message some = machine_.ask(capi::Request::settings, {is_in_sysfs ? 1 : 0, next});
      all += some.bytes;
      next = some.words[0];
    } while (next != 0);
    const std::vector<std::string_view> parts = split(all, '\0');
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
      const std::string name(parts[i]);
      if (!stays_inside(name)) {
        continue;
      }
      const fs::path path = (is_in_sysfs ? "sys/devices/" : "proc/sys/kernel/") + name;
      put(path, parts[i + 1]);
      if (struct stat status{}; stat((root_ / path).c_str(), &status) == 0) {
        settings_[{status.st_dev, status.st_ino}] = {is_in_sysfs, name};
      }
      if (const fs::path pmu = *fs::path(name).begin(); is_in_sysfs && !fs::is_symlink(bus / pmu)) {
        fs::create_directory_symlink("../../../devices" / pmu, bus / pmu);
      }
    }
  }
}

void SystemFiles::put_cpus(const Setup& setup) const {
  const CpuRange all{0, setup.scenario.cpu_count};
  const fs::path cpus = "sys/devices/system/cpu";
  const fs::path nodes = "sys/devices/system/node";
  const unsigned threads = setup.profile.threads_per_core;
  for (const char* name : {"online", "possible", "present"}) {
    put(cpus / name, all.list());
    put(nodes / name, "0");
  }
  put(cpus / "offline", "");
  put(cpus / "kernel_max", "255");
  put(cpus / "smt/active", threads > 1 && all.end > 1 ? "1" : "0");
  put(nodes / "node0/cpulist", all.list());
  put(nodes / "node0/cpumap", all.mask());
  put(nodes / "node0/meminfo", "Node 0 MemTotal: 16777216 kB\nNode 0 MemFree: 16777216 kB");
  for (unsigned cpu = 0; cpu < all.end; ++cpu) {
    const fs::path own = cpus / fmt::format("cpu{}", cpu);
    const CpuRange core{cpu - cpu % threads, std::min(cpu - cpu % threads + threads, all.end)};
    put(own / "online", "1");
    put(own / "topology/core_id", std::to_string(cpu / threads));
    put(own / "topology/physical_package_id", "0");
    put(own / "topology/die_id", "0");
    for (const auto& [name, range] : {std::pair{"thread_siblings", core},
                                      {"core_cpus", core},
                                      {"core_siblings", all},
                                      {"die_cpus", all},
                                      {"package_cpus", all}}) {
      put(own / "topology" / name, range.mask());
      put(own / "topology" / fmt::format("{}_list", name), range.list());
    }
    fs::create_directory_symlink("../../node/node0", root_ / own / "node0");
    fs::create_directory_symlink("../../cpu" / own.filename(),
                                 root_ / nodes / "node0" / own.filename());
  }
}

void SystemFiles::put_cpuinfo(const Setup& setup) const {
  const CpuidWords vendor = simulated_cpuid(machine_, 0, 0);
  const std::uint32_t signature = simulated_cpuid(machine_, 1, 0)[0];
  const unsigned cpus = setup.scenario.cpu_count;
  const unsigned threads = setup.profile.threads_per_core;
  std::string text;
  for (unsigned cpu = 0; cpu < cpus; ++cpu) {
    text += fmt::format(
        "{}processor\t: {}\nvendor_id\t: {}\ncpu family\t: {}\nmodel\t\t: {}\nmodel name\t: pmusim "
        "{}\n"
        "stepping\t: {}\nmicrocode\t: {:#x}\ncpu MHz\t\t: {}.000\ncache size\t: {} KB\nphysical "
        "id\t: 0\n"
        "siblings\t: {}\ncore id\t\t: {}\ncpu cores\t: {}\nflags\t\t: fpu tsc msr cmov mmx fxsr "
        "sse sse2 "
        "lm rdtscp constant_tsc nonstop_tsc\n",
        cpu > 0 ? "\n" : "", cpu, bytes_of(vendor[1]) + bytes_of(vendor[3]) + bytes_of(vendor[2]),
        (signature >> 8 & 0xf) + (signature >> 20 & 0xff),
        (signature >> 4 & 0xf) | (signature >> 12 & 0xf0), setup.profile.name, signature & 0xf,
        setup.profile.microcode, setup.choices.frequency_hz / 1'000'000,
        setup.profile.l3_bytes / 1024, cpus, cpu / threads, (cpus + threads - 1) / threads);
  }
  put("proc/cpuinfo", text);
}

bool SystemFiles::is_setting(const struct stat& status) const {
  return settings_.contains({status.st_dev, status.st_ino});
}

void SystemFiles::write_setting(const Task& task, const struct stat& status,
                                std::string_view text) {
  const auto [is_in_sysfs, name] = settings_.at({status.st_dev, status.st_ino});
  machine_.call(task, capi::Request::set, {is_in_sysfs ? 1 : 0},
                name + '\0' + std::string(trimmed(text)));
  put_settings();
}

}  // namespace pmusim::exec
