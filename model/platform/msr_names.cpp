#include "model/platform/msr_names.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "model/core/fields.h"
#include "model/intel/uncore_layout.h"
#include "model/platform/msr_units.h"

namespace pmusim::model {
namespace {

// The registers that any core type has: all of them, or only the one at an address.
std::map<std::uint32_t, MsrInfo> modelled(const Profile& profile,
                                          std::optional<std::uint32_t> only) {
  std::map<std::uint32_t, MsrInfo> found;
  for (const MsrUnit& unit : kMsrUnits) {
    if (unit.is_in(profile)) {
      std::vector<std::uint32_t> wanted = only ? std::vector{*only} : unit.catalog().addresses();
      for (const CoreType& type : profile.core_types) {
        std::erase_if(wanted, [&](std::uint32_t address) { return found.contains(address); });
        for (MsrInfo& info : unit.catalog().describe(profile, type, wanted)) {
          found[info.address] = std::move(info);
        }
      }
    }
  }
  return found;
}

MsrInfo describe_storage(const StorageRange& range, std::uint32_t address) {
  const std::string name =
      range.count == 1 ? range.name : range.name + "_" + std::to_string(address - range.first);
  return {
      address, name, {"IA32_" + name, "MSR_" + name, "MSR_IA32_" + name}, "Storage only", address};
}

bool same_ignoring_case(std::string_view left, std::string_view right) {
  return std::equal(
      left.begin(), left.end(), right.begin(), right.end(),
      [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); });
}

bool is_called(const MsrInfo& info, std::string_view name) {
  const auto matches = [name](const std::string& each) { return same_ignoring_case(each, name); };
  return matches(info.name) ||
         std::any_of(info.other_names.begin(), info.other_names.end(), matches);
}

std::optional<std::uint32_t> parse_address(std::string_view text) {
  const bool hexadecimal = same_ignoring_case(text.substr(0, 2), "0x");
  text.remove_prefix(hexadecimal ? 2 : 0);
  const char* const end = text.data() + text.size();
  std::uint32_t address = 0;
  const auto result = std::from_chars(text.data(), end, address, hexadecimal ? 16 : 10);
  return result.ec == std::errc() && result.ptr == end ? std::optional(address) : std::nullopt;
}

}  // namespace

std::vector<MsrInfo> all_msrs(const Profile& profile) {
  std::map<std::uint32_t, MsrInfo> known = modelled(profile, std::nullopt);
  std::vector<MsrInfo> list;
  list.reserve(known.size());
  for (auto& [address, info] : known) {
    list.push_back(std::move(info));
  }
  for (const StorageRange& range : profile.storage) {
    for (std::uint32_t offset = 0; offset < range.count; ++offset) {
      if (!known.contains(range.first + offset)) {
        list.push_back(describe_storage(range, range.first + offset));
      }
    }
  }
  std::stable_sort(list.begin(), list.end(), [](const MsrInfo& left, const MsrInfo& right) {
    return left.address < right.address;
  });
  return list;
}

std::string msr_name(const Profile& profile, std::uint32_t address) {
  if (const auto known = modelled(profile, address); !known.empty()) {
    return known.at(address).name;
  }
  for (const StorageRange& range : profile.storage) {
    if (address - range.first < range.count) {
      return describe_storage(range, address).name;
    }
  }
  const intel::UncoreLayout* layout = intel::uncore_layout(profile);
  const std::string of_box = layout != nullptr ? layout->name_of(address) : "";
  return of_box.empty() ? hexadecimal(address) : of_box;
}

std::vector<std::uint32_t> msr_addresses(const Profile& profile, std::string_view name) {
  const std::vector<MsrInfo> list = all_msrs(profile);
  const std::optional<std::uint32_t> number = parse_address(name);
  const auto named = std::find_if(list.begin(), list.end(), [&](const MsrInfo& info) {
    return number ? info.address == *number : is_called(info, name);
  });
  if (named == list.end()) {
    return number ? std::vector{*number} : std::vector<std::uint32_t>{};
  }
  std::vector<std::uint32_t> addresses = {named->address};
  for (const MsrInfo& info : list) {
    if (info.home == named->home && info.address != named->address) {
      addresses.push_back(info.address);
    }
  }
  return addresses;
}

}  // namespace pmusim::model
