#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "harness/drivers/include/pmusim_driver.h"

// What a driver learns by looking at the code behind a branch record.
namespace pmusim {

// Of a scenario's work. There are none outside its made-up code.
std::string made_up_bytes(std::uint64_t address, std::size_t size);

pmusim_instruction decode_instruction(std::string_view bytes);

}  // namespace pmusim
