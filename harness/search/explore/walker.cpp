#include "harness/search/explore/walker.h"

#include <boost/json.hpp>

#include <utility>

#include "harness/search/coverage/blocks.h"
#include "harness/search/explore/progress.h"

namespace pmusim {
namespace {

// From here on there are enough to share out whole, which saves each worker booting them all.
constexpr std::size_t kManyVariants = 256;

class Walker {
 public:
  Walker(const Plan& plan, Board& board, unsigned worker, const Crew::Send& send)
      : plan_(plan), board_(board), counter_(board.schedules[worker].value), send_(send) {}

  void walk() {
    const bool shares_variants = plan_.variants.size() >= kManyVariants;
    for (variant_ = 0; variant_ < plan_.variants.size(); ++variant_) {
      const std::uint64_t earlier_units = all_units_;
      const Search::Claim claimed = shares_variants ? claim() : Search::Claim::take;
      bool is_whole = claimed == Search::Claim::leave ||
                      (claimed == Search::Claim::take && walk_variant(shares_variants));
      // A variant without a schedule gets an empty unit, so that one shard answers for it.
      if (is_whole && all_units_ == earlier_units) {
        is_whole = claim() != Search::Claim::stop;
      }
      close_unit(is_whole);
      if (!is_whole) {
        return;
      }
    }
    send_(boost::json::serialize(boost::json::object{{"units", own_units_}}));
  }

 private:
  bool walk_variant(bool is_one_unit) {
    const std::unique_ptr<Setup> setup = plan_.variants.setup(variant_);
    Simulation machine(*setup, plan_.driver, plan_.platform, false);
    Search search(*setup, machine, plan_.bounds);
    search.visit_idle = [this](const Schedule& schedule, std::span<const Remark> remarks,
                               std::span<const Effect> effects) {
      return count([&] { tally_.add_idle(schedule, remarks, effects); });
    };
    search.should_stop = [this] { return board_.should_stop.load(std::memory_order_relaxed); };
    return search.run(
        [&](const Schedule& schedule, const Referee& referee) {
          return count([&] { tally_.add(schedule, referee, machine); });
        },
        is_one_unit ? Search::Claimer() : [this] { return claim(); });
  }

  // The limits are looked at before a schedule counts, so a unit that just fits is whole.
  template <typename Add>
  bool count(Add add) {
    if (tally_.schedules >= board_.most_schedules ||
        plan_.gives_up_after(tally_.failing, tally_.schedules) ||
        board_.should_stop.load(std::memory_order_relaxed)) {
      return false;
    }
    add();
    counter_.store(counter_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    return true;
  }

  Search::Claim claim() {
    close_unit(true);
    if (!plan_.shard.owns(all_units_++)) {
      return board_.should_stop ? Search::Claim::stop : Search::Claim::leave;
    }
    drawn_ = drawn_ ? *drawn_ : board_.next_unit.value++;
    if (own_units_++ != *drawn_) {
      return board_.should_stop ? Search::Claim::stop : Search::Claim::leave;
    }
    if (board_.should_stop || *drawn_ >= board_.end_unit) {
      return Search::Claim::stop;
    }
    open_ = std::exchange(drawn_, std::nullopt);
    return Search::Claim::take;
  }

  void close_unit(bool is_whole) {
    if (!open_) {
      return;
    }
    boost::json::object message{{"unit", *std::exchange(open_, std::nullopt)},
                                {"variant", variant_},
                                {"tally", tally_json(std::exchange(tally_, {}))},
                                {"whole", is_whole}};
    const std::vector<coverage::Block> blocks = seen_.blocks();
    if (std::exchange(blocks_sent_, blocks.size()) != blocks.size()) {
      message["blocks"] = boost::json::value_from(blocks);
    }
    send_(boost::json::serialize(message));
  }

  const Plan& plan_;
  Board& board_;
  std::atomic<std::uint64_t>& counter_;
  const Crew::Send& send_;
  coverage::SeenBlocks seen_{plan_.driver};
  std::size_t blocks_sent_ = 0;
  std::size_t variant_ = 0;
  std::uint64_t all_units_ = 0;
  std::uint64_t own_units_ = 0;
  std::optional<std::uint64_t> drawn_;
  std::optional<std::uint64_t> open_;
  Tally tally_;
};

}  // namespace

void walk_units(const Plan& plan, Board& board, unsigned worker, const Crew::Send& send) {
  try {
    Walker(plan, board, worker, send).walk();
  } catch (const InputError& error) {
    const Place& place = error.place();
    send(boost::json::serialize(boost::json::object{
        {"error", boost::json::array{error.cause(), place.file, place.line, place.column}}}));
  }
}

}  // namespace pmusim
