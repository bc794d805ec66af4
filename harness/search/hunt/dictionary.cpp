#include "harness/search/hunt/dictionary.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "harness/search/hunt/approach.h"
#include "harness/search/hunt/step_generator.h"
#include "harness/support/strings.h"

namespace pmusim::hunt {
namespace {

// The stems have spaces between them, and each can begin a part of an identifier.
template <typename Thing>
struct Cue {
  std::string_view stems;
  Thing thing;
};

constexpr Cue<Trait> kTraitCues[] = {
    {"sampl period overflow nmi pmi output", Trait::sampling},
    {"freq", Trait::frequency},
    {"pebs precise drain", Trait::precise},
    {"group sibling leader txn", Trait::groups},
    {"snapshot cntr", Trait::group_reads},
    {"latency weight regs callchain dse", Trait::rich_samples},
    {"wakeup watermark clockid format", Trait::attributes},
    {"swevent sw software fault", Trait::software},
    {"clock hrtimer", Trait::clocks},
    {"topdown metric slots", Trait::topdown},
    {"acr", Trait::auto_reload},
    {"uncore umc l3 df box boxes cha imc iio upi discovery freerunning", Trait::uncore},
    {"ibs eilvt", Trait::ibs},
    {"rapl cstate energy scope", Trait::free_running},
    {"lbr lbrs branch br callstack", Trait::branch_stacks},
    {"bts aux itrace", Trait::traces},
    {"bp breakpoint breakpoints dr7 debugreg", Trait::breakpoints},
    {"constraint extra offcore cache pair", Trait::listed_events},
    {"cmask inv edge", Trait::count_masks},
    {"pinned exclusive", Trait::priorities},
    {"rotat mux flexible constraint assign", Trait::crowd},
    {"rb ring lost tail", Trait::small_rings},
    {"einval enoent eopnotsupp valid", Trait::refusals},
    {"smp ipi remote oncpu hybrid sibling shared", Trait::cpus},
    {"task", Trait::tasks},
    {"inherit child parent clone unclone equiv stat generation orphan", Trait::processes},
    {"cgroup cgrp css", Trait::cgroups},
    {"sigtrap fasync pending disable", Trait::signals},
    {"comm mmap sb", Trait::side_band},
    {"throttl unthrottl interrupts stopped", Trait::throttling},
    {"skid late", Trait::delays},
    {"fred", Trait::choices},
    {"die dies package packages pkg node bus topology", Trait::packages},
    {"watchdog tombstone", Trait::watchdog},
    {"guest host kvm virt", Trait::guests},
    {"guest mediated lvtpc", Trait::mediated},
    {"mux tick rotat throttl unthrottl freq", Trait::time},
    {"limit width", Trait::extremes},
};

constexpr Cue<Verb> kVerbCues[] = {
    {"read", Verb::read},
    {"disable", Verb::disable},
    {"reset", Verb::reset},
    {"period", Verb::period},
    {"ioc refresh limit pause pending", Verb::ioctl},
    {"release free remove detach del", Verb::close},
    {"install", Verb::open},
    {"mmap", Verb::mmap},
    {"rdpmc userpage", Verb::rdpmc},
    {"lost", Verb::drain},
    {"switch", Verb::switch_task},
    {"hotplug offline dying dead migrate down", Verb::offline},
    {"hotplug online starting migrate", Verb::online},
    {"inherit fork", Verb::fork},
    {"exec", Verb::exec},
    {"exit tombstone hup", Verb::exit},
    {"comm", Verb::rename},
    {"poll hup", Verb::poll},
    {"fasync kill", Verb::fcntl},
    {"owner", Verb::prctl},
    {"unmapped unaccount", Verb::munmap},
    {"cgroup cgrp attach", Verb::move},
    {"paranoid capable permission allow", Verb::setuid},
    {"unknown", Verb::other_nmi},
    {"alloc reserve mmap copy", Verb::fail},
    {"sysctl store", Verb::set},
};

bool has_stem(std::string_view identifier, std::string_view stems) {
  // A short stem would begin too many words.
  constexpr std::size_t kShortestPrefix = 4;
  for (const std::string_view part : split(identifier, '_')) {
    for (const std::string_view stem : split(stems, ' ')) {
      if (stem.size() < kShortestPrefix ? part == stem : part.starts_with(stem)) {
        return true;
      }
    }
  }
  return false;
}

void favour(Bias& bias, Trait trait, unsigned percent) {
  bias.of(trait) = std::max(bias.of(trait), percent);
}

void add_cues(Bias& bias, std::string_view word, unsigned percent) {
  for (const auto& [stems, trait] : kTraitCues) {
    favour(bias, trait, has_stem(word, stems) ? percent : 0);
  }
  for (const auto& [stems, verb] : kVerbCues) {
    if (has_stem(word, stems)) {
      bias.of(verb) = 1;
      favour(bias, trait_of(verb).value_or(Trait::sampling), percent);
    }
  }
}

void add_options(Bias& bias, std::string_view word) {
  constexpr std::string_view kSamplePrefix = "perf_sample_";
  for (const SampleType& type : sample_types()) {
    if (word.starts_with(kSamplePrefix) && word.substr(kSamplePrefix.size()) == type.name) {
      bias.samples.push_back(&type);
    }
  }
  const std::string_view field = word.starts_with("perf_format_") ? "read_format" : word;
  for (const Attribute& attribute : event_attributes()) {
    if (field.ends_with(attribute.name)) {
      bias.attributes.push_back(&attribute);
    }
  }
  for (const Flaw& flaw : event_flaws()) {
    if (bias.of(Trait::refusals) != 0 &&
        std::ranges::count(flaw.attributes, field, &Attribute::name) != 0) {
      bias.flaws.push_back(&flaw);
    }
  }
}

// Tables give an event as a code, or as a unit mask and a code.
void add_event_code(Bias& bias, std::string_view word, const Catalog& catalog,
                    std::deque<Source>& sources) {
  constexpr std::size_t kMostListed = 4;
  std::uint64_t encoding = 0;
  if (!word.starts_with("0x") || word.size() < 4 ||
      std::from_chars(word.begin() + 2, word.end(), encoding, 16).ec != std::errc{} ||
      encoding > 0xffff || (encoding & 0xff) == 0 || (encoding & 0xff) == 0xff) {
    return;
  }
  const std::uint64_t mask = encoding > 0xff ? 0xffff : 0xff;
  const std::size_t before = bias.sources.size();
  for (const CoreSources& core : catalog.cores) {
    for (const Source& source : core.listed) {
      if ((source.encoding & mask) == encoding && bias.sources.size() < before + kMostListed) {
        bias.sources.push_back(&source);
      }
    }
  }
  bias.sources.push_back(&sources.emplace_back(raw_source(catalog.cores.front(), encoding)));
}

}  // namespace

Bias bias_from_words(std::string_view line, std::string_view context, const Catalog& catalog,
                     std::deque<Source>& sources) {
  constexpr unsigned kPercentForLine = 70;
  constexpr unsigned kPercentForContext = 50;
  constexpr unsigned kPercentOfRivalsAtLock = 85;
  Bias bias;
  const std::string own = lower_case(line);
  const std::string around = lower_case(context);
  for (const std::string_view word : c_words_in(own)) {
    add_cues(bias, word, kPercentForLine);
    // Such a line is there to keep something out: another CPU, or an interrupt.
    if (has_stem(word, "lock unlock mutex guard rcu smp atomic once")) {
      bias.percent_injected = kPercentForLine;
      bias.percent_rivals = kPercentOfRivalsAtLock;
    } else if (has_stem(word, "preempt irq barrier") || word.starts_with("perf_pmu_")) {
      bias.percent_injected = kPercentForLine;
    }
  }
  for (const std::string_view word : c_words_in(around)) {
    add_cues(bias, word, kPercentForContext);
  }
  for (const std::string* text : {&own, &around}) {
    for (const std::string_view word : c_words_in(*text)) {
      add_options(bias, word);
      add_event_code(bias, word, catalog, sources);
    }
  }
  return bias;
}

}  // namespace pmusim::hunt
