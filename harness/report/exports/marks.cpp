#include "harness/report/exports/marks.h"

#include "harness/report/sites.h"
#include "harness/support/overloaded.h"

namespace pmusim::exports {
namespace {

std::optional<Mark::Kind> kind_of_happening(model::Observation::Kind what) {
  using Seen = model::Observation::Kind;
  switch (what) {
    case Seen::overflow:
      return Mark::Kind::overflow;
    case Seen::pebs_record:
      return Mark::Kind::assist;
    case Seen::pmi_raised:
      return Mark::Kind::pmi;
    case Seen::pebs_skipped:
    case Seen::pmi_dropped:
    case Seen::nmi_merged:
    case Seen::memory_fault:
      return Mark::Kind::mishap;
    default:
      return std::nullopt;
  }
}

std::optional<Mark::Kind> kind_of_record(const record::Record& record) {
  using Kind = std::optional<Mark::Kind>;
  return std::visit(
      Overloaded{[](const record::Happened& happened) { return kind_of_happening(happened.what); },
                 [](const record::LossReported&) { return Kind(Mark::Kind::mishap); },
                 [](const record::Sampled&) { return Kind(Mark::Kind::sample); },
                 [](const record::RegisterAccess&) { return Kind(Mark::Kind::access); },
                 [](const record::CountStored&) { return Kind(Mark::Kind::store); },
                 [](const record::Injected&) { return Kind(Mark::Kind::anchor); },
                 [](const record::Note&) { return Kind(Mark::Kind::message); },
                 [](const record::Logged&) { return Kind(Mark::Kind::message); },
                 [](const record::Trouble&) { return Kind(Mark::Kind::message); },
                 [](const record::Unexpected&) { return Kind(Mark::Kind::message); },
                 [](const record::Withdrawn& withdrawn) {
                   return withdrawn.is_throttled ? Kind(Mark::Kind::message) : Kind();
                 },
                 [](const auto&) { return Kind(); }},
      record);
}

}  // namespace

std::optional<Mark> mark_for(const record::Record& record, const DebugInfo& debug_info) {
  const std::optional<Mark::Kind> kind = kind_of_record(record);
  if (!kind) {
    return std::nullopt;
  }
  Mark mark{*kind};
  std::visit(
      [&](const auto& own) {
        if constexpr (requires { own.event; }) {
          mark.event = own.event;
        }
        if constexpr (requires { own.backtrace; }) {
          mark.frame = frame_of(debug_info, own.backtrace);
        } else if constexpr (requires { own.site; }) {
          mark.frame = frame_of(debug_info, {&own.site, 1});
        }
      },
      record);
  return mark;
}

}  // namespace pmusim::exports
