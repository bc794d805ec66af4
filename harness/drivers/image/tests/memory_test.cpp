#include <random>
#include <set>

#include "harness/drivers/image/tests/image_test.h"
#include "harness/support/error.h"

namespace pmusim {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

class MemoryTest : public ImageTest {
 protected:
  static constexpr std::size_t kWordsSize = 2048 * 8;

  std::string bytes_at(Address address, std::size_t size) const {
    std::string bytes(size, '?');
    EXPECT_TRUE(image_.read(address, bytes.data(), size));
    return bytes;
  }

  bool is_readable(Address address) const {
    char byte = 0;
    return image_.read(address, &byte, 1);
  }

  std::vector<Address> watched_stores(const char* function, const Arguments& arguments) {
    std::vector<Address> words;
    Context context = start(function, arguments);
    for (const Trap* trap = &context.resume(kMany); trap->kind == Kind::store;
         trap = &context.resume(kMany)) {
      words.push_back(trap->address);
    }
    return words;
  }

  // Stores of every kind to `words`, many of them across a card's edge.
  void scribble() {
    for (int round = 0; round < 12; ++round) {
      const auto place = [this] { return word(32) + random_() % 56 * 256 - random_() % 8; };
      call("store", {place(), random_()});
      call("through_service", {place(), random_()});
      call("fill", {place(), random_(), random_() % 600});
      call("move", {place(), place(), random_() % 600});
      call("fill_words", {place(), random_(), random_() % 70});
      call("set_bit", {word(1024), random_() % 100'000 - 50'000});
      poke(place(), random_());
    }
  }

  std::mt19937_64 random_;
};

TEST_F(MemoryTest, FindsSymbolsThatAreDefined) {
  EXPECT_EQ(at("alias"), at("words"));
  EXPECT_EQ(image_.symbol("missing_function"), std::nullopt);
  EXPECT_EQ(image_.symbol("no_such_symbol"), std::nullopt);
}

TEST_F(MemoryTest, RefusesASecondImage) {
  EXPECT_THROW(Image{built_image()}, BuildError);
}

TEST(ImageFileTest, RefusesOtherFiles) {
  EXPECT_THROW(Image{"/no/such/image"}, BuildError);
  EXPECT_THROW(Image{PMUSIM_SOURCE_DIR "/CMakeLists.txt"}, BuildError);
  EXPECT_THROW(Image{"/proc/self/exe"}, BuildError);
}

TEST_F(MemoryTest, ReadsAndWritesOnlyWhatTheImageCould) {
  const std::uint64_t value = 1;
  EXPECT_EQ(peek(at("constant")), 7);
  EXPECT_FALSE(image_.write(at("constant"), &value, sizeof value));
  for (const Address address : {0UL, PMUSIM_HEAP_BASE - 1, PMUSIM_HEAP_BASE, PMUSIM_STACKS_BASE,
                                PMUSIM_UNDEFINED_BASE, -1UL}) {
    EXPECT_FALSE(is_readable(address)) << address;
    EXPECT_FALSE(image_.write(address, &value, 1)) << address;
  }
}

TEST_F(MemoryTest, ProvidesTheMemFunctions) {
  ASSERT_TRUE(image_.write(word(0), "abcdefgh", 8));
  EXPECT_EQ(call("move", {word(0) + 2, word(0), 5}), word(0) + 2);
  EXPECT_EQ(bytes_at(word(0), 8), "ababcdeh");
  call("move", {word(0), word(0) + 1, 5});
  EXPECT_EQ(call("copy", {word(1), word(0), 8}), word(1));
  EXPECT_EQ(call("fill", {word(1) + 6, 'z', 2}), word(1) + 6);
  EXPECT_EQ(bytes_at(word(0), 16), "babcddehbabcddzz");
  EXPECT_EQ(call("compare", {word(0), word(1), 6}), 0);
  EXPECT_EQ(call("compare", {0, 0, 0}), 0);
  EXPECT_LT(static_cast<long>(call("compare", {word(0), word(1), 8})), 0);
}

TEST_F(MemoryTest, LetsServicesPatchTrampolines) {
  constexpr std::uint64_t kReturn42 = 0xc3'0000002a'b8;  // mov $42, %eax; ret
  call("service_store", {at("trampoline"), kReturn42});
  EXPECT_EQ(call("trampoline"), 42);
}

TEST_F(MemoryTest, TrapsAWatchedStoreAfterItsPointAndBeforeItsEffect) {
  image_.watch(word(1));
  Context context = start("store", {word(1), 9});
  EXPECT_EQ(context.resume(1).kind, Kind::point);
  const Trap& trap = context.resume(1);
  EXPECT_EQ(trap.kind, Kind::store);
  EXPECT_EQ(trap.address, word(1));
  EXPECT_EQ(context.points_passed(), 0);
  EXPECT_EQ(peek(word(1)), 0);
  EXPECT_EQ(context.resume(1).kind, Kind::returned);
  EXPECT_EQ(peek(word(1)), 9);
}

TEST_F(MemoryTest, WatchesEveryKindOfStoreAndNoLoad) {
  image_.watch(word(3));
  image_.watch(word(40));
  EXPECT_THAT(watched_stores("fill", {word(0), 1, 800}), ElementsAre(word(3), word(40)));
  EXPECT_THAT(watched_stores("fill_words", {word(4), 1, 36}), ElementsAre());
  EXPECT_THAT(watched_stores("set_bit", {word(0), 40 * 64 + 63}), ElementsAre(word(40)));
  EXPECT_THAT(watched_stores("service_store", {word(3), 1}), ElementsAre(word(3)));
  EXPECT_THAT(watched_stores("copy", {word(100), word(0), 800}), ElementsAre());
  image_.unwatch(word(3));
  EXPECT_THAT(watched_stores("store", {word(3), 1}), ElementsAre());
}

TEST_F(MemoryTest, SeesAFreeThatHappensAtTheAccessesOwnPoint) {
  const Address block = call("pmusim_alloc", {8, 8});
  Context context = start("load", {block});
  ASSERT_EQ(context.resume(1).kind, Kind::point);
  call("pmusim_free", {block});
  ASSERT_EQ(context.resume(1).kind, Kind::fault);
  EXPECT_THAT(context.fault().description, StartsWith("use of freed memory"));
}

TEST_F(MemoryTest, RollsBackEveryByteOfNestedCheckpoints) {
  scribble();
  for (int outer_run = 0; outer_run < 3; ++outer_run) {
    const std::string outer = bytes_at(word(0), kWordsSize);
    image_.push_checkpoint();
    scribble();
    const std::string inner = bytes_at(word(0), kWordsSize);
    ASSERT_NE(inner, outer);
    image_.push_checkpoint();
    for (int run = 0; run < 3; ++run) {
      scribble();
      image_.roll_back();
      ASSERT_EQ(bytes_at(word(0), kWordsSize), inner);
    }
    scribble();
    image_.pop_checkpoint();
    ASSERT_EQ(bytes_at(word(0), kWordsSize), inner);
    scribble();
    image_.pop_checkpoint();
    ASSERT_EQ(bytes_at(word(0), kWordsSize), outer);
    scribble();
  }
}

TEST_F(MemoryTest, RollsBackTheHeapPoisonAndWatches) {
  const Address old_block = call("pmusim_alloc", {64 << 10, 8});
  image_.watch(old_block);
  image_.push_checkpoint();
  const Address new_block = call("pmusim_alloc", {100, 8});
  poke(new_block, 1);
  call("pmusim_free", {old_block});
  call("pmusim_poison", {word(0), 64});
  EXPECT_FALSE(is_readable(word(7)));
  EXPECT_TRUE(is_readable(word(8)));
  image_.roll_back();
  EXPECT_TRUE(is_readable(word(7)));
  EXPECT_FALSE(is_readable(new_block));
  EXPECT_THAT(watched_stores("store", {old_block}), ElementsAre(old_block));
  EXPECT_EQ(call("pmusim_alloc", {100, 8}), new_block);
  EXPECT_EQ(peek(new_block), 0);
}

TEST_F(MemoryTest, AlignsAndBoundsBlocks) {
  for (const auto& [size, alignment] : std::vector<std::array<std::uint64_t, 2>>{
           {8, 1}, {64, 64}, {1000, 4096}, {8, 2 << 20}, {16 << 20, 2 << 20}}) {
    const Address block = call("pmusim_alloc", {size, alignment});
    ASSERT_NE(block, 0);
    EXPECT_EQ(block % alignment, 0);
    EXPECT_EQ(call("pmusim_block_size", {block}), size);
    EXPECT_EQ(call("load", {block + size - 8}), 0);
    EXPECT_THAT(crash_of("load", {block + size}), StartsWith("access outside any heap block"));
  }
  EXPECT_EQ(call("pmusim_alloc", {-1UL, 8}), 0);
}

TEST_F(MemoryTest, AFullHeapIsNotTheDriversFault) {
  for (int block = 0; block < 13; ++block) {
    ASSERT_NE(call("pmusim_alloc", {64 << 20, 8}), 0);
  }
  Context context(image_, *image_.symbol("pmusim_alloc"), {64 << 20, 8});
  ASSERT_EQ(context.resume(1).kind, Trap::Kind::fault);
  EXPECT_EQ(context.fault().kind, Fault::Kind::not_modelled);
  EXPECT_EQ(context.fault().description, "more than 848 MiB of memory");
}

TEST_F(MemoryTest, ReportsBadFrees) {
  const Address block = call("pmusim_alloc", {200, 8});
  EXPECT_EQ(crash_of("pmusim_free", {block + 64}), "free of what is no heap block");
  EXPECT_EQ(crash_of("pmusim_free", {word(0)}), "free of what is no heap block");
  call("pmusim_free", {0});
  call("pmusim_free", {block});
  EXPECT_EQ(crash_of("pmusim_free", {block}), "double free");
  EXPECT_THAT(crash_of("copy", {word(0), block + 192, 8}), StartsWith("use of freed memory"));
}

TEST_F(MemoryTest, ReusesBlocksZeroedAfterTheirQuarantine) {
  std::set<Address> blocks;
  for (int round = 0; round < 300; ++round) {
    const Address block = call("pmusim_alloc", {64 << 10, 8});
    ASSERT_EQ(peek(block + 800), 0);
    poke(block + 800, 1);
    call("pmusim_free", {block});
    blocks.insert(block);
  }
  EXPECT_EQ(blocks.size(), 65);
}

}  // namespace
}  // namespace pmusim
