#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/profile.h"
#include "model/core/types.h"

namespace pmusim::model {

// What the manuals leave open. all_choices() describes each member.
struct Choices {
  enum class Arming : std::uint8_t { survives, disarms };
  enum class StoppedAssist : std::uint8_t { completes, cancelled, waits, late };
  enum class Assists : std::uint8_t { merged, separate };
  enum class FullBuffer : std::uint8_t { silent, interrupts };
  enum class ThresholdPmi : std::uint8_t { every_record, on_crossing, when_clear };
  enum class AcrossWrap : std::uint8_t { arms, triggers };
  enum class MaskedPmi : std::uint8_t { dropped, held, reraised };
  enum class AckedPmi : std::uint8_t { delivered, withdrawn };
  enum class BufferBound : std::uint8_t { record_end, record_start };
  enum class RecordStatus : std::uint8_t { recorded, empty };
  enum class StoppedReload : std::uint8_t { reloads, skips };
  enum class Rounding : std::uint8_t { nearest, down };
  enum class MetricsOverflow : std::uint8_t { never, with_slots };
  enum class StatusSet : std::uint8_t { silent, interrupts };
  enum class Access : std::uint8_t { accepted, faults };
  enum class Bit : std::uint8_t { clear, set };
  enum class Erratum : std::uint8_t { off, on };
  enum class Masking : std::uint8_t { at_request, at_delivery };
  enum class RepeatOverflow : std::uint8_t { interrupts, silent };
  enum class WideWrite : std::uint8_t { faults, truncated };
  enum class Status : std::uint8_t { kept, cleared };
  enum class HostAndGuest : std::uint8_t { stops, counts };

  std::uint64_t frequency_hz = 3'000'000'000;
  Cycle pmi_skid = 0;
  Cycle assist_delay = 0;
  RepeatOverflow repeat_overflow = RepeatOverflow::interrupts;
  MaskedPmi masked_pmi = MaskedPmi::dropped;
  Masking lvtpc_masks = Masking::at_request;
  StoppedAssist assist_when_stopped = StoppedAssist::completes;
  Arming armed_after_ack = Arming::survives;
  Arming armed_after_write = Arming::disarms;
  Arming armed_after_select = Arming::survives;
  Arming armed_after_pebs_off = Arming::survives;
  Arming armed_after_full = Arming::survives;
  Assists simultaneous_assists = Assists::merged;
  FullBuffer full_buffer = FullBuffer::silent;
  ThresholdPmi threshold_pmi = ThresholdPmi::every_record;
  AcrossWrap step_across_wrap = AcrossWrap::arms;
  WideWrite wide_fixed_write = WideWrite::faults;
  AckedPmi pmi_after_ack = AckedPmi::delivered;
  BufferBound buffer_bound = BufferBound::record_end;
  RecordStatus record_status = RecordStatus::recorded;
  StoppedReload reload_when_stopped = StoppedReload::reloads;
  Rounding metrics_rounding = Rounding::nearest;
  MetricsOverflow metrics_overflow = MetricsOverflow::never;
  StatusSet status_set = StatusSet::silent;
  Bit cond_changed = Bit::clear;
  Access deprecated_any_thread = Access::accepted;
  Access high_legacy_address = Access::accepted;
  Erratum sibling_corruption = Erratum::off;
  Bit reserved_status = Bit::clear;
  Status status_after_write = Status::kept;
  HostAndGuest host_and_guest = HostAndGuest::stops;
  Status offline_registers = Status::kept;
  std::uint32_t energy_start = 1;
  bool has_unbooted_package = false;
  bool has_fred = false;
  bool pebs_has_made_up_values = false;  // see made_up_instruction.h; no scenario sets it
  std::uint32_t mbm_bytes_per_unit = 0;  // 0 for the profile's
  std::uint8_t mbm_width = 0;            // 0 for the profile's
  std::uint16_t mbm_tracked_rmids = 0;   // 0 for all
  std::uint64_t mbm_start = 0;
  std::uint64_t occupancy_drain = 0;  // bytes a second

  bool operator==(const Choices&) const = default;
};

// One member of Choices, as users name it.
struct Choice {
  enum class Kind : std::uint8_t { word, number, duration };

  std::string_view name;
  std::string_view about;
  std::optional<Vendor> vendor;  // absent if it concerns both
  Kind kind = Kind::word;
  std::vector<std::string> words;  // the values that a Kind::word can have
  std::uint64_t minimum = 0;
  std::uint64_t maximum = 0;
  std::string_view zero_word;  // if not empty, a number can also be 0, which is written as this
  // The value is an index into `words`, a number, or cycles; from `minimum` to `maximum`.
  std::uint64_t (*get)(const Choices&) = nullptr;
  void (*set)(Choices&, std::uint64_t value) = nullptr;

  std::string text(const Choices& choices) const;
  std::string default_text() const { return text(Choices{}); }
};

std::span<const Choice> all_choices();
const Choice* find_choice(std::string_view name);  // null if there is none

}  // namespace pmusim::model
