#pragma once

#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/drivers/image/context.h"
#include "harness/drivers/include/pmusim_runtime.h"
#include "harness/drivers/toolchain/toolchain.h"
#include "harness/support/files.h"

namespace pmusim {

// Maps a fresh copy of the image that is built from programs/.
class ImageTest : public testing::Test {
 protected:
  using Arguments = std::array<std::uint64_t, 4>;
  using Kind = Trap::Kind;

  static constexpr std::uint64_t kMany = 1'000'000;

  static std::filesystem::path built_image() {
    static const TemporaryDirectory directory;
    const std::filesystem::path programs =
        PMUSIM_SOURCE_DIR "/harness/drivers/image/tests/programs";
    const toolchain::LinkRequest request{
        .objects = {directory.path() / "driver.o", directory.path() / "service.o"},
        .sections = ".data..percpu : { __per_cpu_start = .; *(.data..percpu) }\nalias = words;",
        .output = directory.path() / "image"};
    if (!exists(request.output)) {
      compile(programs / "driver.c", toolchain::Role::driver, {}, request.objects[0]);
      compile(programs / "service.c", toolchain::Role::service, {}, request.objects[1]);
      link(request);
    }
    return request.output;
  }

  Address at(const char* symbol) const { return image_.symbol(symbol).value(); }
  Address word(std::size_t index) const { return at("words") + 8 * index; }
  Context start(const char* function, const Arguments& arguments = {}) {
    return {image_, at(function), arguments};
  }

  std::uint64_t call(const char* function, const Arguments& arguments = {}) {
    Context context = start(function, arguments);
    EXPECT_EQ(context.resume(kMany).kind, Kind::returned) << context.fault().description;
    return context.registers().ax;
  }

  std::string crash_of(const char* function, const Arguments& arguments = {}) {
    Context context = start(function, arguments);
    EXPECT_EQ(context.resume(kMany).kind, Kind::fault);
    EXPECT_EQ(context.fault().kind, Fault::Kind::crash);
    return context.fault().description;
  }

  std::uint64_t peek(Address address) const {
    std::uint64_t value = 0;
    EXPECT_TRUE(image_.read(address, &value, sizeof value));
    return value;
  }

  void poke(Address address, std::uint64_t value) {
    EXPECT_TRUE(image_.write(address, &value, sizeof value));
  }

  std::uint64_t percpu_offset(unsigned cpu) const {
    return PMUSIM_PERCPU_BASE + cpu * PMUSIM_PERCPU_STRIDE -
           (at("__per_cpu_start") & -PMUSIM_PERCPU_STRIDE);
  }

  Image image_{built_image()};
};

}  // namespace pmusim
