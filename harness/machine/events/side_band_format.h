#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "harness/drivers/include/pmusim_driver.h"
#include "harness/records/records.h"

// Puts the fields of a record that is no sample into words, so that what it says can be held to
// what has happened.
namespace pmusim {

std::string contents_of_fork(std::uint32_t parent);
std::string contents_of_comm(std::string_view name, bool is_exec);
std::string contents_of_mapping(const pmusim_region& region, bool is_mmap2);
// Only the record of a CPU's event names the other task.
std::string contents_of_switch(bool is_out, std::optional<std::uint32_t> other);

// `words` is a whole record, and the result's contents go into `text`. Absent for other types.
std::optional<record::SideBand> decode_side_band(std::span<const std::uint64_t> words,
                                                 record::Event event, std::string& text);

}  // namespace pmusim
