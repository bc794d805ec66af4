#pragma once

#include <map>
#include <string>

#include "harness/machine/setup.h"
#include "harness/records/records.h"

namespace pmusim {

// Puts a record into words, without its cycle, CPU or place in the driver.
class RecordText {
 public:
  explicit RecordText(const Setup& setup) : setup_(setup) {}

  std::string of(const record::Record& record);

 private:
  const std::string& name(record::Event event) const { return setup_.facts[event].name; }
  const std::string& register_name(std::uint32_t address);
  std::string access(const record::RegisterAccess& access);
  std::string happening(const record::Happened& happened) const;
  std::string sample(const record::Sampled& sampled) const;

  const Setup& setup_;
  std::map<std::uint32_t, std::string> register_names_;
};

std::string_view entry_name(record::Entry entry);

}  // namespace pmusim
