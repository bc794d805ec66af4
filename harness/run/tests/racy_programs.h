#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace pmusim {

// Random racy code for three CPUs, as one driver in C. The option `program` picks a program, a
// `read` runs the CPU's part of it, and closing warns with every variable, so that each way the
// race can end is a failure of its own.
class RacyPrograms {
 public:
  static constexpr unsigned kCpus = 3;

  explicit RacyPrograms(std::uint64_t seed) : random_(seed) {}

  std::string source(unsigned programs) {
    std::string cases;
    for (unsigned program = 0; program < programs; ++program) {
      for (unsigned cpu = 0; cpu < kCpus; ++cpu) {
        cases += fmt::format("case {}: {} seen[{}] = r; break;\n", program * kCpus + cpu,
                             statements(cpu, 2 + below(3), true), cpu);
      }
    }
    return fmt::format(R"(#include "pmusim.h"
PMUSIM_OPTIONS({{"program", "0", "Which one"}});
static volatile long shared[4], own[{0}][4], seen[{0}], lock;
long driver_open(struct pmusim_event* event) {{ event->is_read_anywhere = true; return 0; }}
uint64_t driver_read(struct pmusim_event* event) {{
  long r = 0;
  switch (pmusim_option("program") * {0} + pmusim_this_cpu()) {{ {1} }}
  return 0;
}}
void driver_close(struct pmusim_event* event) {{
  pmusim_warn("%ld %ld %ld %ld, %ld %ld %ld", shared[0], shared[1], shared[2], shared[3],
              seen[0], seen[1], seen[2]);
}}
long driver_enable(struct pmusim_event* event) {{ return -EINVAL; }}
void driver_disable(struct pmusim_event* event) {{}}
)",
                       kCpus, cases);
  }

 private:
  unsigned below(unsigned bound) { return random_() % bound; }

  std::string statements(unsigned cpu, unsigned count, bool may_nest) {
    std::string text;
    for (unsigned done = 0; done < count; ++done) {
      text += private_work(cpu);
      text += statement(cpu, may_nest);
    }
    return text;
  }

  std::string private_work(unsigned cpu) {
    std::string text;
    for (unsigned count = below(4); count > 0; --count) {
      text += fmt::format("own[{}][{}] += r; ", cpu, count);
    }
    return text;
  }

  std::string statement(unsigned cpu, bool may_nest) {
    const std::string variable = fmt::format("shared[{}]", below(4));
    switch (below(may_nest ? 7 : 4)) {
      case 0:
        return fmt::format("r = r * 7 + {}; ", variable);
      case 1:
        return fmt::format("{} = {}; ", variable, cpu + 1);
      case 2:
        return fmt::format("{} += r + 1; ", variable);
      case 3:
        return fmt::format("shared[{} & 3] = {}; ", variable, cpu + 1);
      case 4:
        return fmt::format(
            "while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) pmusim_pause(); {} lock = 0; ",
            statements(cpu, 1, false));
      default:
        // Conflicts that show only in some orders are what the search has to learn.
        return fmt::format("if ({}) {{ {} }} ", variable, statements(cpu, 2, false));
    }
  }

  std::mt19937_64 random_;
};

}  // namespace pmusim
