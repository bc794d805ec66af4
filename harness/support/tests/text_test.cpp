#include <gtest/gtest.h>

#include <set>

#include "harness/support/hash.h"
#include "harness/support/number.h"
#include "harness/support/strings.h"
#include "harness/support/tests/refusal.h"

namespace pmusim {
namespace {

TEST(Number, ReadsEverySpelling) {
  const std::vector<std::pair<std::string, std::uint64_t>> numbers{{"0", 0},
                                                                   {"010", 10},
                                                                   {"0x1E", 30},
                                                                   {"0b11", 3},
                                                                   {"1_000", 1000},
                                                                   {"1e6", 1000000},
                                                                   {"1.5e3", 1500},
                                                                   {"2^48+5", (1ULL << 48) + 5},
                                                                   {"2^64-1", ~0ULL},
                                                                   {"0x1e+1", 31},
                                                                   {"18446744073709551615", ~0ULL},
                                                                   {"100MiB", 100 << 20},
                                                                   {"2.5 GHz", 2500000000},
                                                                   {"1KiB - 24", 1000},
                                                                   {"1^99999999999", 1}};
  for (const auto& [text, value] : numbers) {
    EXPECT_EQ(parse_number(text, {}), value) << text;
  }
  EXPECT_EQ(parse_signed_number("-2^47+1", {}), -(1LL << 47) + 1);
  EXPECT_EQ(parse_signed_number("-2^63", {}), INT64_MIN);
  EXPECT_THROW(parse_signed_number("2^63", {}), InputError);
}

TEST(Number, RefusesWhatIsNotOne) {
  expect_refusals(
      [](const std::string& text) {
        parse_number(text, {"f", 2, 3});
      },
      {{"", 2, 3, "not a number"},
       {"0x", 2, 3, "not a number"},
       {"1,000", 2, 3, "not a number"},
       {"12q", 2, 3, "not a number"},
       {"1+", 2, 3, "not a number"},
       {"0b12", 2, 3, "not a number"},
       {"-1", 2, 3, "negative"},
       {"1-2", 2, 3, "negative"},
       {"1.5", 2, 3, "not a whole number"},
       {"2^64", 2, 3, "does not fit"},
       {"1e999999999", 2, 3, "does not fit"},
       {std::string(100, '9'), 2, 3, "does not fit"},
       {"1/0", 2, 3, "divides by zero"},
       {"20us", 2, 3, "is a time"}});
}

TEST(Number, FractionsAreInLowestTerms) {
  const std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t>> fractions{
      {"0.25", 1, 4},
      {".5", 1, 2},
      {"2/6", 1, 3},
      {"7", 7, 1},
      {"0", 0, 1},
      {"1e-3", 1, 1000},
      {"1/2^32", 1, 1ULL << 32}};
  for (const auto& [text, top, bottom] : fractions) {
    const Fraction fraction = parse_fraction(text, {});
    EXPECT_EQ(std::pair(fraction.numerator, fraction.denominator), std::pair(top, bottom)) << text;
  }
  EXPECT_THROW(parse_fraction("1e-10", {}), InputError);
  EXPECT_THROW(parse_fraction("-0.5", {}), InputError);
}

TEST(Number, DurationsRoundAndSaturate) {
  constexpr std::uint64_t kClock = 2'500'000'000;
  EXPECT_EQ(parse_duration("40", {}).cycles(kClock), 40U);
  EXPECT_EQ(parse_duration("1.5ms+20us", {}).cycles(kClock), 3'800'000U);
  EXPECT_EQ(parse_duration("1ns", {}).cycles(kClock), 3U);
  EXPECT_EQ(parse_duration("1e10s", {}).cycles(kClock), ~0ULL);
  EXPECT_THROW(parse_duration("1ms+5", {}), InputError);
  EXPECT_THROW(parse_duration("0.5ns", {}), InputError);
}

TEST(Number, ReadsNodes) {
  const Node list = parse_document("[2^4, True, off, maybe, []]", "f");
  EXPECT_EQ(number_of(list.items[0]), 16U);
  EXPECT_TRUE(boolean_of(list.items[1]));
  EXPECT_FALSE(boolean_of(list.items[2]));
  EXPECT_THROW(boolean_of(list.items[3]), InputError);
  EXPECT_THROW(number_of(list.items[4]), InputError);
}

TEST(Error, LeavesOutUnknownPartsOfThePlace) {
  EXPECT_STREQ(InputError({"f", 2, 3}, "bad").what(), "f:2:3: bad");
  EXPECT_STREQ(InputError({"f", 2}, "bad").what(), "f:2: bad");
  EXPECT_STREQ(InputError({"f"}, "bad").what(), "f: bad");
  EXPECT_STREQ(InputError("bad").what(), "bad");
}

TEST(Error, SuggestsTheNearestWord) {
  const std::vector<std::string> valid{"read", "reset"};
  EXPECT_EQ(unknown_word("step", "RAED", valid), "unknown step 'RAED'; did you mean 'read'?");
  EXPECT_EQ(unknown_word("step", "jump", valid),
            "unknown step 'jump'; expected one of: read, reset");
  EXPECT_EQ(unknown_word("step", "jump", {}), "unknown step 'jump'");
  EXPECT_EQ(unknown_word("step", "jump", std::vector<std::string>(50, "read")),
            "unknown step 'jump'; the nearest of 50 is 'read'");
}

TEST(Strings, SplitTrimAndQuote) {
  EXPECT_EQ(split("a::b:", ':'), (std::vector<std::string_view>{"a", "", "b", ""}));
  EXPECT_EQ(trimmed(" \ta b\n"), "a b");
  EXPECT_EQ(trimmed("  "), "");
  EXPECT_EQ(upper_case("aé_z") + lower_case("AÉ_Z"), "Aé_ZaÉ_z");
  EXPECT_EQ(in_quotes("a\n\x1b\xc2\xa0"), "'a\\n\\x1b<no-break space>'");
  EXPECT_EQ(in_quotes("\u201cé\u200b"),
            "'\u201cé<zero-width space>' (\u201c is a curly quote, not ASCII)");
  EXPECT_EQ(printable("\xff\u0085é\xc3"), "\\xff\\x85é\\xc3");
  EXPECT_EQ(in_quotes(std::string(119, 'x') + "é"), "'" + std::string(119, 'x') + "...'");
}

TEST(Hash, TellsFieldsApart) {
  const std::set<std::string> digests{
      Hash().hex(),           Hash().add("").hex(),           Hash().add("").add("").hex(),
      Hash().add("ab").hex(), Hash().add("a").add("b").hex(), Hash().add("b").add("a").hex()};
  EXPECT_EQ(digests.size(), 6U);
  EXPECT_EQ(Hash().add("ab").hex(), Hash().add("abc", 2).hex());
  EXPECT_EQ(Hash().add("ab").hex().size(), 32U);
}

}  // namespace
}  // namespace pmusim
