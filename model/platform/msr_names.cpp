#include "model/platform/msr_names.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

#include "model/amd/register_map.h"
#include "model/amd/register_names.h"
#include "model/core/fields.h"
#include "model/intel/register_names.h"
#include "model/rdt/features.h"

namespace pmusim::model {
namespace {

// Describes the registers of all of a profile's core types.
class Catalogue {
 public:
  explicit Catalogue(const Profile& profile) : profile_(profile), rdt_(rdt::registers(profile)) {
    if (profile.vendor == Vendor::intel) {
      for (const CoreType& type : profile.core_types) {
        intel_types_.push_back(intel::features_of(type));
      }
    }
  }

  std::optional<MsrInfo> modelled(std::uint32_t address) const {
    for (const MsrInfo& info : rdt_) {
      if (info.address == address) {
        return info;
      }
    }
    for (const intel::Features& features : intel_types_) {
      if (intel::decode(features, address).name != intel::Register::none) {
        return intel::describe(features, address);
      }
    }
    return profile_.vendor == Vendor::amd ? amd::describe(profile_, address) : std::nullopt;
  }

  void add_modelled(std::uint32_t first, std::uint32_t end, std::vector<MsrInfo>& list) const {
    for (std::uint32_t address = first; address < end; ++address) {
      if (std::optional<MsrInfo> info = modelled(address)) {
        list.push_back(std::move(*info));
      }
    }
  }

 private:
  const Profile& profile_;
  std::vector<MsrInfo> rdt_;
  std::vector<intel::Features> intel_types_;
};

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
  const Catalogue catalogue(profile);
  std::vector<MsrInfo> list;
  if (profile.vendor == Vendor::intel) {
    catalogue.add_modelled(0, intel::kV6End, list);
  } else {
    catalogue.add_modelled(rdt::kEventSelect, rdt::kAssociation + 1, list);
    catalogue.add_modelled(amd::kGlobalStatus, amd::kGlobalStatusSet + 1, list);
    catalogue.add_modelled(amd::kLegacySelects, amd::kControllerPairs + 2 * kMaxControllerCounters,
                           list);
  }
  for (const StorageRange& range : profile.storage) {
    for (std::uint32_t offset = 0; offset < range.count; ++offset) {
      if (!catalogue.modelled(range.first + offset)) {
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
  if (const std::optional<MsrInfo> info = Catalogue(profile).modelled(address)) {
    return info->name;
  }
  for (const StorageRange& range : profile.storage) {
    if (address - range.first < range.count) {
      return describe_storage(range, address).name;
    }
  }
  return hexadecimal(address);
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
