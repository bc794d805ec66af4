#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/core/environment.h"
#include "model/rdt/traffic.h"

namespace pmusim::model::rdt {

// An RMID in one L3 domain.
struct Tag {
  unsigned domain = 0;
  unsigned rmid = 0;

  auto operator<=>(const Tag&) const = default;
};

// What has been charged to each RMID. Only one that a CPU has loaded takes any room.
class Accounts {
 public:
  Accounts() = default;
  // Every CPU starts with RMID 0.
  Accounts(const Environment& environment, unsigned cpus);

  void load(Tag tag, Cycle now);
  void unload(Tag tag, Cycle now);
  void charge(Tag tag, const Traffic& traffic);
  void restart_drains(Cycle now);  // before their speed changes

  Traffic traffic(Tag tag) const;
  std::uint64_t occupancy(Tag tag, Cycle now) const;
  // A bandwidth counter before it is cut to its width, or nullopt if it is unavailable.
  std::optional<std::uint64_t> units(Tag tag, Event event, std::uint64_t bytes_per_unit) const;
  void note_read(Tag tag, Event event);

 private:
  struct Account {
    Tag tag;
    std::uint16_t holders = 0;  // CPUs that have it loaded
    std::uint8_t unread = 0;    // bit n: event n has not been read since the restart
    bool tracked = false;
    bool restarted = false;
    Traffic traffic;
    Traffic at_restart;
    std::uint64_t occupancy = 0;  // without holders, as it was at `draining_since`
    Cycle draining_since = 0;
    std::uint64_t release = 0;  // orders the accounts by when they were last unloaded
  };

  std::size_t position(Tag tag) const;
  const Account* find(Tag tag) const;
  std::uint64_t level(const Account& account, Cycle now) const;
  unsigned pool_size() const;
  void make_room(unsigned domain);

  const Environment* environment_ = nullptr;
  std::uint64_t releases_ = 0;
  std::vector<Account> accounts_;  // by tag
};

}  // namespace pmusim::model::rdt
