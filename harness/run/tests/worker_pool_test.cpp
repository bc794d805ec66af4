#include "harness/run/worker_pool.h"

#include <gmock/gmock.h>

#include <atomic>
#include <csignal>
#include <set>
#include <vector>

#include "harness/run/interruption.h"
#include "harness/run/shared_value.h"

namespace pmusim {
namespace {

using testing::ElementsAre;

struct Parcel {
  enum class Colour : std::uint8_t { red, green };

  Colour colour = Colour::red;
  std::optional<double> weight;
  std::map<std::string, std::set<int>> shelves;
  std::vector<std::variant<bool, std::filesystem::path>> labels;

  bool operator==(const Parcel&) const = default;
};

TEST(Message, KeepsEveryFieldAndAnyBytes) {
  const Parcel parcel{Parcel::Colour::green,
                      0.1,
                      {{std::string("\xff\0\n", 3), {1, -2}}},
                      {true, std::filesystem::path("a/b")}};
  const std::string bytes = encode_message(parcel);
  EXPECT_EQ(decode_message<Parcel>(bytes), parcel);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(decode_message<Parcel>(bytes.substr(0, size)), std::runtime_error);
  }
}

TEST(WorkerPool, ALargeResultComesWhole) {
  const std::string large(5'000'000, '\xfe');
  EXPECT_TRUE(in_worker("large", [&] { return std::string(large); }) == large);
}

TEST(WorkerPool, AnErrorArrivesAsWhatItWas) {
  try {
    in_worker("a", []() -> int { throw PatchError({"a.diff", 3}, "does not apply"); });
    FAIL();
  } catch (const PatchError& error) {
    EXPECT_STREQ(error.what(), "a.diff:3: does not apply");
  }
  EXPECT_THROW(in_worker("a", []() -> int { throw BuildError("no"); }), BuildError);
}

TEST(WorkerPool, ADeathIsAResult) {
  EXPECT_EQ(error_from([] { in_worker("a.yaml", [] { return raise(SIGKILL); }); })->line(),
            "pmusim: a.yaml: the simulator died (Killed)\n");
  EXPECT_EQ(error_from([] { in_worker("a.yaml", []() -> int { _exit(0); }); })->cause, "no answer");
}

TEST(WorkerPool, ResultsKeepTheOrderOfTheTasks) {
  const Shared<std::atomic<bool>> has_last_run;
  std::vector<int> results;
  const auto keep = [&](const OrError<int>& result) { results.push_back(value_or_raise(result)); };
  TaskQueue<int> queue(2);
  const auto slow = [&] {
    while (!*has_last_run) {
      usleep(1000);
    }
    return 1;
  };
  queue.add("", slow, keep);
  queue.add(
      "", [] { return 2; }, keep);
  queue.add_result(3, keep);
  queue.add(
      "", [&] { return has_last_run->exchange(true) ? 0 : 4; }, keep);
  queue.finish();
  EXPECT_THAT(results, ElementsAre(1, 2, 3, 4));
}

TEST(WorkerPool, AWorkerStreamsAndLeavesInterruptionToItsParent) {
  const Interruption interruption;
  WorkerPool<int> pool;
  pool.start([](const auto& send) {
    send(1);
    raise(SIGINT);
    raise(SIGINT);
    send(2);
  });
  std::vector<int> results;
  while (pool.listen(kNoTimeout, [&](std::size_t, const OrError<int>& result) {
    results.push_back(value_or_raise(result));
  })) {
  }
  EXPECT_THAT(results, ElementsAre(1, 2));
}

TEST(WorkerPool, AServingWorkerKeepsItsStateUntilItThrows) {
  ServingWorker<int, int> adder([](const auto& serve) {
    int sum = 0;
    serve([&](int number) { return number < 0 ? throw InputError("negative") : sum += number; });
  });
  EXPECT_EQ(adder.ask(2), 2);
  EXPECT_EQ(adder.ask(3), 5);
  const auto old_handler = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_THROW(adder.ask(-1), InputError);
  EXPECT_THROW(adder.ask(1), WorkerDied);
  std::signal(SIGPIPE, old_handler);
}

}  // namespace
}  // namespace pmusim
