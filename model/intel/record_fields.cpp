#include "model/intel/record_fields.h"

#include <algorithm>

#include "model/core/bits.h"
#include "model/core/fields.h"
#include "model/intel/msrs.h"
#include "model/intel/pebs_record.h"
#include "model/intel/register_map.h"

namespace pmusim::model::intel {
namespace {

using WordNames = std::span<const std::string_view>;

// The members of Linux's structures, in their order.
constexpr std::string_view kOldRegisterWords[] = {"flags", "ip",  "ax",  "bx",  "cx",  "dx",
                                                  "si",    "di",  "bp",  "sp",  "r8",  "r9",
                                                  "r10",   "r11", "r12", "r13", "r14", "r15"};
constexpr std::string_view kOldTailWords[] = {"dla", "dse", "lat", "real_ip", "tsx_tuning", "tsc"};
constexpr std::string_view kRegisterWords[] = {"flags", "ip",  "ax",  "cx",  "dx",  "bx",  "sp",
                                               "bp",    "si",  "di",  "r8",  "r9",  "r10", "r11",
                                               "r12",   "r13", "r14", "r15", "ssp", "rsvd"};
constexpr std::string_view kMemoryWords[] = {"address", "aux", "latency", "tsx_tuning"};
constexpr std::string_view kArchMemoryWords[] = {"address", "rsvd", "rsvd",    "rsvd",
                                                 "rsvd",    "aux",  "latency", "tsx_tuning"};
constexpr std::string_view kArchLbrWords[] = {"rsvd",     "ctl",    "depth",
                                              "ler_from", "ler_to", "ler_info"};
constexpr std::size_t kXmmWords = 32;
constexpr std::size_t kLbrEntryWords = 3;

class RecordReader {
 public:
  explicit RecordReader(std::span<const std::uint64_t> words)
      : words_(words), text_("size=" + std::to_string(words.size_bytes())) {}

  std::string read_old() {
    group("regs", named_words(kOldRegisterWords));
    group("status", status_fields(next()));
    add_word(text_, named_words(kOldTailWords));
    return text_;
  }

  std::string read_adaptive() {
    const std::uint64_t groups = next();
    read_basic();
    group_if(has_bit(groups, 0), "meminfo", kMemoryWords);
    group_if(has_bit(groups, 1), "regs", WordNames(kRegisterWords).first(18));
    skip_if(has_bit(groups, 2), "xmms", kXmmWords / 2, 2);
    skip_if(has_bit(groups, 3), "lbrs", field(groups, 31, 24) + 1, kLbrEntryWords);
    if (field(groups, 5, 4) != 0) {
      read_counters();
    }
    return text_;
  }

  std::string read_architectural() {
    const std::uint64_t groups = next();
    skip(1);
    read_basic();
    skip(3);
    group_if(has_bit(groups, 62), "aux", kArchMemoryWords);
    group_if(has_bit(groups, 61), "regs", kRegisterWords);
    skip(has_bit(groups, 49) ? 2 : 0);
    skip_if(has_bit(groups, 49), "xmms", kXmmWords / 2, 2);
    if (field(groups, 41, 40) != 0) {
      const std::uint64_t depth = words_.size() > 2 ? field(words_[2], 7, 0) : 0;
      group_if(true, "lbr", kArchLbrWords);
      skip_if(true, "lbrs", depth, kLbrEntryWords);
    }
    if (field(groups, kArchMetrics, kArchGeneralCounters) != 0) {
      read_counters();
    }
    return text_;
  }

 private:
  void skip(std::size_t count) { words_ = words_.subspan(std::min(count, words_.size())); }

  std::uint64_t next() {
    const std::uint64_t word = words_.empty() ? 0 : words_.front();
    skip(1);
    return word;
  }

  std::string named_words(WordNames names) {
    std::string text;
    for (const std::string_view name : names) {
      const std::uint64_t word = next();
      add_word(text, word == 0 ? "" : std::string(name) + "=" + hexadecimal(word));
    }
    return text;
  }

  void group(const std::string& name, const std::string& contents) {
    add_word(text_, name + "=[" + contents + "]");
  }

  void group_if(bool is_present, const std::string& name, WordNames names) {
    if (is_present) {
      group(name, named_words(names));
    }
  }

  // The model leaves these zero, so only their number is of interest.
  void skip_if(bool is_present, const std::string& name, std::size_t entries, std::size_t words) {
    if (is_present) {
      add_word(text_, name + "=" + std::to_string(entries));
      skip(entries * words);
    }
  }

  void read_basic() {
    add_word(text_, "ip=" + hexadecimal(next()));
    group("applicable", status_fields(next()));
    add_word(text_, "tsc=" + hexadecimal(next()));
  }

  void read_counters() {
    const std::uint64_t counters = next();
    const bool has_metrics = next() != 0;
    std::string text;
    for (const unsigned index : SetBits(counters)) {
      add_word(text, status_fields(bit(index)) + "=" + counter_text(next()));
    }
    group("counters", text);
    if (has_metrics) {
      add_word(text_, "slots=" + counter_text(next()));
      group("metrics", metrics_fields(next()));
    }
  }

  std::span<const std::uint64_t> words_;
  std::string text_;
};

}  // namespace

std::size_t record_bytes(unsigned format, std::uint64_t first_word) {
  if (format < 4) {
    return RecordLayout{.format = format}.size_bytes();
  }
  return format == kArchPebsFormat ? field(first_word, 15, 0) : field(first_word, 63, 48);
}

std::string record_fields(unsigned format, std::span<const std::uint64_t> words) {
  RecordReader reader(words);
  return format < 4                  ? reader.read_old()
         : format == kArchPebsFormat ? reader.read_architectural()
                                     : reader.read_adaptive();
}

}  // namespace pmusim::model::intel
