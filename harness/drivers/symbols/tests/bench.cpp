#include "harness/drivers/symbols/tests/bench.h"

#include <algorithm>

#include "harness/drivers/image/context.h"
#include "harness/drivers/toolchain/toolchain.h"

namespace pmusim {
namespace {

std::filesystem::path driver_sources() {
  return PMUSIM_SOURCE_DIR "/harness/drivers/symbols/tests/driver";
}

std::filesystem::path build_driver(const std::filesystem::path& directory) {
  toolchain::LinkRequest request{.cache = directory, .output = directory / "image"};
  for (const std::string file : {"intel/core.c", "amd/core.c", "service.c"}) {
    request.objects.push_back(directory / (std::to_string(request.objects.size()) + ".o"));
    toolchain::compile(driver_sources() / file,
                       file == "service.c" ? toolchain::Role::service : toolchain::Role::driver,
                       {"-O2", "-g"}, request.objects.back());
  }
  toolchain::link(request);
  return request.output;
}

std::vector<Visit::Kind> visits_of(const Trap& trap) {
  switch (trap.kind) {
    case Trap::Kind::mark:
      return {Visit::Kind::mark};
    case Trap::Kind::point:
      return {trap.is_access ? Visit::Kind::access : Visit::Kind::plain_point};
    case Trap::Kind::rdpmc:
      return {Visit::Kind::before_rdpmc, Visit::Kind::after_rdpmc};
    case Trap::Kind::rdmsr:
      return {Visit::Kind::before_rdmsr, Visit::Kind::after_rdmsr};
    case Trap::Kind::wrmsr:
      return {Visit::Kind::before_wrmsr, Visit::Kind::after_wrmsr};
    default:
      throw std::logic_error("the test driver stopped at an unexpected trap");
  }
}

}  // namespace

Bench::Bench()
    : image_(build_driver(directory_.path())),
      debug_info_(directory_.path() / "image", driver_sources()) {}

Bench& Bench::get() {
  static Bench bench;
  return bench;
}

int Bench::line_of(const std::string& text) {
  const std::string source = read_file(driver_sources() / "intel/core.c");
  const std::string above = source.substr(0, source.find(text));
  return 1 + static_cast<int>(std::count(above.begin(), above.end(), '\n'));
}

void Bench::run(const std::string& function, unsigned activation,
                const std::function<void(const Visit&)>& on_visit) {
  Context context(image_, image_.symbol(function).value(), {3});
  std::vector<Address> stack;
  for (Trap trap; (trap = context.resume(1)).kind != Trap::Kind::returned;) {
    stack.clear();
    context.backtrace(stack);
    Registers& registers = context.registers();
    for (const Visit::Kind kind : visits_of(trap)) {
      on_visit({kind, static_cast<std::uint32_t>(registers.cx), activation, stack});
    }
    if (trap.kind == Trap::Kind::rdpmc || trap.kind == Trap::Kind::rdmsr) {
      registers.ax = registers.dx = 0;
    }
  }
}

long Bench::stage() const {
  long value = 0;
  image_.read(image_.symbol("stage").value(), &value, sizeof value);
  return value;
}

}  // namespace pmusim
