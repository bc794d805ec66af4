#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/core/environment.h"
#include "model/rdt/traffic.h"

namespace pmusim::model::rdt {

// An RMID in one L3 domain.
struct DomainRmid {
  unsigned domain = 0;
  unsigned rmid = 0;

  auto operator<=>(const DomainRmid&) const = default;
};

// What has been charged to each RMID. Only one that a CPU has loaded takes any room.
class RmidTable {
 public:
  RmidTable() = default;
  // Every CPU starts with RMID 0.
  RmidTable(const Environment& environment, unsigned cpus);

  void load(DomainRmid id, Cycle now);
  void unload(DomainRmid id, Cycle now);
  void charge(DomainRmid id, const Traffic& traffic);
  void restart_drains(Cycle now);  // before their speed changes

  Traffic traffic(DomainRmid id) const;
  std::uint64_t occupancy(DomainRmid id, Cycle now) const;
  // A bandwidth counter before it is cut to its width, or nullopt if it is unavailable.
  std::optional<std::uint64_t> units(DomainRmid id, Event event,
                                     std::uint64_t bytes_per_unit) const;
  void note_read(DomainRmid id, Event event);

 private:
  struct Entry {
    DomainRmid id;
    std::uint16_t holders = 0;  // CPUs that have it loaded
    std::uint8_t unread = 0;    // bit n: event n has not been read since the restart
    bool tracked = false;
    bool restarted = false;
    Traffic traffic;
    Traffic at_restart;
    std::uint64_t occupancy = 0;  // without holders, as it was at `draining_since`
    Cycle draining_since = 0;
    std::uint64_t release = 0;  // orders the entries by when they were last unloaded
  };

  std::size_t position(DomainRmid id) const;
  const Entry* find(DomainRmid id) const;
  std::uint64_t level(const Entry& entry, Cycle now) const;
  unsigned pool_size() const;
  void make_room(unsigned domain);

  const Environment* environment_ = nullptr;
  std::uint64_t releases_ = 0;
  std::vector<Entry> entries_;  // by id
};

}  // namespace pmusim::model::rdt
