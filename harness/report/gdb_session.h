#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/images.h"

// `run --gdb`: this process becomes gdb, which starts pmusim again to replay the scenario.
namespace pmusim {

// `arguments` is pmusim's own command line. With `commands`, gdb runs those at the stop and leaves.
[[noreturn]] void become_gdb(const DriverImage& image, const std::vector<std::string>& commands,
                             const std::vector<std::string>& arguments);
bool is_under_gdb();

using Print = std::function<void(const std::string& text)>;

// Makes gdb stop at the start of `step`, if one is given, and at each violation.
void replay_under_gdb(const Setup& setup, const DriverImage& image, std::optional<unsigned> step,
                      bool ticks_every_cycle, const Print& print);

}  // namespace pmusim
