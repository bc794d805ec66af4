#pragma once

#include <string>

#include "harness/machine/setup.h"
#include "harness/records/records.h"
#include "model/platform/platform.h"

namespace pmusim {

// The fields of the register or the PEBS record that a record is about, by name; else empty.
// A PEBS record is read from `memory`, so this must be called while the record is delivered.
std::string decoded(const Setup& setup, model::Memory& memory, const record::Stamp& stamp,
                    const record::Record& record);

inline std::string with_fields(const std::string& text, const std::string& fields) {
  return fields.empty() ? text : text + " {" + fields + "}";
}

}  // namespace pmusim
