#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/address_map.h"
#include "model/core/fields.h"
#include "model/core/msr_info.h"
#include "model/core/profile.h"

// How registers are declared. Each unit has one table of Msr entries, and its dispatch, the names
// that scenarios use, `list msrs` and the decoding in traces all come from that table.
namespace pmusim::model {

// The address of one register, or those of a row with one register for each counter.
struct MsrRow {
  std::uint32_t first = 0;
  unsigned count = 1;
  unsigned stride = 1;
  unsigned first_index = 0;  // the index that `exists` and the rule get for the first register

  constexpr std::uint32_t address(unsigned position) const { return first + stride * position; }
};

// `Features` is what the unit works out from a profile, and `Rule` is how it reads and writes.
template <typename Features, typename Rule>
struct Msr {
  MsrRow at;
  std::optional<MsrRow> alias_of;  // if these are further addresses of the registers there
  // The short name, then the vendor's and Linux's, with spaces between. Here and in `about`, # is
  // the position in the row. In a row with `per_box`, @ is the box and # the position in it.
  std::string_view names;
  std::string_view row_name;  // a further name of the row's first register only
  std::string_view about;
  unsigned Features::*per_box = nullptr;
  std::string (*fields)(const Features&, std::uint64_t value) = nullptr;
  bool (*exists)(const Features&, unsigned index) = nullptr;  // without it, always
  bool decoded_if_absent =
      false;  // a trace shows the fields even of a write that found no register
  Rule rule;
};

// Two common values for Msr::fields.
template <const auto& kFields, typename Features>
std::string by_name(const Features& /*features*/, std::uint64_t value) {
  return FieldText(value).add(kFields).text();
}

template <typename Features>
std::string as_count(const Features& /*features*/, std::uint64_t value) {
  return counter_text(value);
}

// A unit's table, for code that does not know the unit.
class MsrCatalog {
 public:
  virtual std::vector<std::uint32_t> addresses() const = 0;  // on any CPU
  virtual bool decodes(const Profile&, const CoreType&, std::uint32_t address) const = 0;
  // Of an address that it decodes.
  virtual std::string fields(const Profile&, const CoreType&, std::uint32_t address,
                             std::uint64_t value) const = 0;
  // Those of the addresses at which this core type has a register.
  virtual std::vector<MsrInfo> describe(const Profile&, const CoreType&,
                                        std::span<const std::uint32_t> addresses) const = 0;

 protected:
  ~MsrCatalog() = default;

  static std::string with_numbers(std::string_view pattern, unsigned position, unsigned per_box);
  static void add_names(MsrInfo& info, std::string_view names);
};

template <typename Features, typename Rule>
class MsrTable final : public MsrCatalog {
 public:
  using Entry = Msr<Features, Rule>;
  using FeaturesOf = Features (*)(const Profile&, const CoreType&);

  struct Match {
    const Entry* msr = nullptr;
    unsigned index = 0;

    explicit operator bool() const { return msr != nullptr; }
    const Rule* operator->() const { return &msr->rule; }
    bool exists(const Features& features) const {
      return msr != nullptr && (msr->exists == nullptr || msr->exists(features, index));
    }
  };

  // In a constexpr table, two entries with one address do not compile.
  constexpr MsrTable(std::span<const Entry> entries, FeaturesOf features_of)
      : entries_(entries.data()), count_(entries.size()), features_of_(features_of) {
    for (unsigned entry = 0; entry < count_; ++entry) {
      const MsrRow& row = entries[entry].at;
      for (unsigned position = 0; position < row.count; ++position) {
        places_.add(row.address(position),
                    {static_cast<std::uint16_t>(entry),
                     static_cast<std::uint16_t>(row.first_index + position)});
      }
    }
  }

  // The register at this address, whether or not a given CPU has it.
  [[gnu::always_inline]] Match find(std::uint32_t address) const {
    const Place* place = places_.find(address);
    return place == nullptr ? Match{} : Match{entries_ + place->entry, place->index};
  }

  std::vector<std::uint32_t> addresses() const override {
    std::vector<std::uint32_t> all;
    for (const Entry& msr : std::span(entries_, count_)) {
      for (unsigned position = 0; position < msr.at.count; ++position) {
        all.push_back(msr.at.address(position));
      }
    }
    return all;
  }

  bool decodes(const Profile& profile, const CoreType& type, std::uint32_t address) const override {
    const Match match = find(address);
    return match && (match.msr->decoded_if_absent || match.exists(features_of_(profile, type)));
  }

  std::string fields(const Profile& profile, const CoreType& type, std::uint32_t address,
                     std::uint64_t value) const override {
    const Match match = find(address);
    return match && match.msr->fields ? match.msr->fields(features_of_(profile, type), value) : "";
  }

  std::vector<MsrInfo> describe(const Profile& profile, const CoreType& type,
                                std::span<const std::uint32_t> addresses) const override {
    const Features features = features_of_(profile, type);
    std::vector<MsrInfo> list;
    for (const std::uint32_t address : addresses) {
      if (const Match match = find(address); match.exists(features)) {
        const Entry& msr = *match.msr;
        const unsigned position = match.index - msr.at.first_index;
        const unsigned per_box = msr.per_box ? features.*msr.per_box : msr.at.count;
        list.push_back({.address = address,
                        .about = with_numbers(msr.about, position, per_box),
                        .home = msr.alias_of.value_or(msr.at).address(position)});
        add_names(list.back(), with_numbers(msr.names, position, per_box));
        add_names(list.back(), position == 0 ? msr.row_name : "");
      }
    }
    return list;
  }

 private:
  struct Place {
    std::uint16_t entry = 0;
    std::uint16_t index = 0;
  };

  const Entry* entries_;
  unsigned count_;
  FeaturesOf features_of_;
  AddressMap<Place> places_;
};

}  // namespace pmusim::model
