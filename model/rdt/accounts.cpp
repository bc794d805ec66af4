#include "model/rdt/accounts.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/pace.h"

namespace pmusim::model::rdt {
namespace {

constexpr std::uint8_t event_bit(Event event) {
  return bit(static_cast<unsigned>(event));
}

}  // namespace

Accounts::Accounts(const Environment& environment, unsigned cpus) : environment_(&environment) {
  const unsigned threads = environment.profile->threads_per_l3;
  for (unsigned first = 0; first < cpus; first += threads) {
    accounts_.push_back({.tag = {first / threads, 0},
                         .holders = static_cast<std::uint16_t>(std::min(threads, cpus - first)),
                         .tracked = true});
  }
}

std::size_t Accounts::position(Tag tag) const {
  const auto is_before = [tag](const Account& account) { return account.tag < tag; };
  return std::partition_point(accounts_.begin(), accounts_.end(), is_before) - accounts_.begin();
}

const Accounts::Account* Accounts::find(Tag tag) const {
  const std::size_t found = position(tag);
  return found < accounts_.size() && accounts_[found].tag == tag ? &accounts_[found] : nullptr;
}

unsigned Accounts::pool_size() const {
  return environment_->profile->vendor == Vendor::amd ? environment_->choices.mbm_tracked_rmids : 0;
}

void Accounts::load(Tag tag, Cycle now) {
  if (find(tag) == nullptr) {
    accounts_.insert(accounts_.begin() + static_cast<std::ptrdiff_t>(position(tag)), {.tag = tag});
  }
  Account& account = accounts_[position(tag)];
  account.occupancy = level(account, now);
  ++account.holders;
  if (!account.tracked && pool_size() != 0) {
    make_room(tag.domain);
    account.restarted = true;
    account.at_restart = account.traffic;
    account.unread = event_bit(Event::total) | event_bit(Event::local);
  }
  account.tracked = true;
}

// An RMID that is loaded always stays tracked, even if the pool is too small for that.
void Accounts::make_room(unsigned domain) {
  std::vector<Account*> idle;
  std::size_t tracked = 0;
  for (Account& account : accounts_) {
    if (account.tag.domain == domain && account.tracked) {
      ++tracked;
      if (account.holders == 0) {
        idle.push_back(&account);
      }
    }
  }
  std::sort(idle.begin(), idle.end(), [](const Account* left, const Account* right) {
    return left->release < right->release;
  });
  for (std::size_t evicted = 0; evicted < idle.size() && tracked - evicted >= pool_size();
       ++evicted) {
    idle[evicted]->tracked = false;
  }
}

void Accounts::unload(Tag tag, Cycle now) {
  Account& account = accounts_[position(tag)];
  --account.holders;
  account.draining_since = now;
  account.release = ++releases_;
}

void Accounts::charge(Tag tag, const Traffic& traffic) {
  Account& account = accounts_[position(tag)];
  account.traffic += traffic;
  account.occupancy +=
      std::min(traffic.filled, environment_->profile->l3_bytes - account.occupancy);
}

void Accounts::restart_drains(Cycle now) {
  for (Account& account : accounts_) {
    account.occupancy = level(account, now);
    account.draining_since = now;
  }
}

std::uint64_t Accounts::level(const Account& account, Cycle now) const {
  if (account.holders != 0) {
    return account.occupancy;
  }
  const Choices& choices = environment_->choices;
  const Wide drained =
      Wide{now - account.draining_since} * choices.occupancy_drain / choices.frequency_hz;
  return account.occupancy - std::min<Wide>(drained, account.occupancy);
}

Traffic Accounts::traffic(Tag tag) const {
  const Account* account = find(tag);
  return account != nullptr ? account->traffic : Traffic{};
}

std::uint64_t Accounts::occupancy(Tag tag, Cycle now) const {
  const Account* account = find(tag);
  return account != nullptr ? level(*account, now) : 0;
}

std::optional<std::uint64_t> Accounts::units(Tag tag, Event event,
                                             std::uint64_t bytes_per_unit) const {
  const Account* found = find(tag);
  const Account account = found != nullptr ? *found : Account{};
  if ((pool_size() != 0 && !account.tracked) || (account.unread & event_bit(event)) != 0) {
    return std::nullopt;
  }
  const std::uint64_t bytes = account.traffic.of(event) - account.at_restart.of(event);
  return (account.restarted ? 0 : environment_->choices.mbm_start) + bytes / bytes_per_unit;
}

void Accounts::note_read(Tag tag, Event event) {
  if (find(tag) != nullptr) {
    accounts_[position(tag)].unread &= ~event_bit(event);
  }
}

}  // namespace pmusim::model::rdt
