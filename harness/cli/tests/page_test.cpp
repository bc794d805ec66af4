#include "harness/cli/tests/export_test.h"

namespace pmusim {
namespace {

class Page : public ExportTest {
 protected:
  // Opens page.html in Chromium, and gives what the script returns there.
  json::value inspect(std::string_view script, Words flags = {}) const {
    std::string page = read_file(path_of("page.html"));
    page.insert(page.rfind("</body>"),
                fmt::format("<script>{}answer(() => {{{}}});</script>", kBrowserHelpers, script));
    write("inspected.html", page);
    return answer_in_browser("inspected.html", std::move(flags));
  }

  void draw(int status, const std::string& scenario) {
    const CommandResult result = pmusim({"run", scenario, "--html", "page.html"});
    EXPECT_THAT(result, ExitsWith(status));
    errors_ = result.errors;
  }

  static Words words_at(const json::value& value, std::string_view pointer) {
    Words words;
    for (const json::value& word : value.at_pointer(pointer).as_array()) {
      words.emplace_back(word.as_string().c_str());
    }
    return words;
  }

  std::string errors_;

 private:
  static constexpr std::string_view kBrowserHelpers = R"js(
const all = (selector) => [...document.querySelectorAll(selector)];
const labels = () => all("#chart text").map((text) => text.textContent);
const labelled = (words) => all("#chart text").find((text) => text.textContent === words);
const heightOf = (words) => Math.round(labelled(words).getBoundingClientRect().top);
const boxWidths = (style) => all(`#chart path.${style}`).flatMap((path) =>
  [...path.getAttribute("d").matchAll(/M([\d.]+) [\d.]+L([\d.]+)/g)].map((box) => Math.round(box[2] - box[1])));
function point(type, element) {
  const box = element.getBoundingClientRect();
  element.dispatchEvent(new MouseEvent(type, { bubbles: true, clientX: box.left + 4, clientY: box.top + box.height / 2 }));
}
function press(id) {
  document.getElementById(id).click();
  dispatchEvent(new Event("resize"));
}
function answer(inspect) {
  const text = JSON.stringify(inspect()).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  document.documentElement.prepend(`ANSWER=${text}=END`);
}
)js";
};

TEST_F(Page, TheRaceIsDrawnAndItsDivergenceLinksToTheDriversLine) {
  export_race("--html", "page.html");
  EXPECT_THAT(read_file(path_of("page.html")),
              Not(ContainsRegex("(src|href)=\"[^#]|@import|url\\(")));
  const json::value page = inspect(R"js(
    const flag = all("#chart a.pin-divergence")[0];
    const target = all(flag.getAttribute("href"))[0];
    const found = {
      labels: labels(), flag: flag.textContent, sides: all("#chart a.pin-side").length,
      nmis: boxWidths("nmi"), line: target.querySelector("mark").textContent.trim(),
      number: target.querySelector("mark").dataset.line,
      wrong: all("#chart text.wrong").map((text) => text.textContent),
      rise: Math.round(all("#chart text.count").filter((text) => text.textContent === "5")[0].getBBox().y
                       - all("#chart text.wrong")[0].getBBox().y),
      paper: getComputedStyle(document.body).backgroundColor,
    };
    point("pointermove", labelled("overflow: A"));
    found.tip = all("#tip")[0].textContent;
    press("focus");
    return { ...found, zoomed: labels() };)js");
  EXPECT_THAT(words_at(page, "/labels"),
              IsSupersetOf({"▾ CPU 0", "assist: B", "overflow: A", "DS buffer", "PEBS assists",
                            "▾ A", "▾ B", "▾ C"}));
  EXPECT_THAT(words_at(page, "/labels"), Contains(ContainsRegex("^[0-9,]+ records$")));
  EXPECT_EQ(page.at("nmis").as_array().size(), 2);
  EXPECT_EQ(number_at(page, "/sides"), 2);
  EXPECT_THAT(words_at(page, "/wrong"), ElementsAre("7", "2^48+5"));
  EXPECT_GT(number_at(page, "/rise"), 15) << "5 and 7 are told apart beside 2^48";

  const json::value outcome = object(1, {"run", kAbcRace, "--patch", kNoEarlyDrain});
  const std::string where = text_at(violation_of(outcome, "monotonic"), "/where");
  EXPECT_EQ(text_at(page, "/flag"), "monotonic in " + where);
  EXPECT_THAT(where, HasSubstr(":" + text_at(page, "/number") + ")"));
  EXPECT_THAT(text_at(page, "/line"), HasSubstr("count"));
  EXPECT_THAT(text_at(page, "/tip"), ContainsRegex("step 6, [0-9]+ cycles"));
  EXPECT_THAT(words_at(page, "/zoomed"),
              AllOf(Contains("assist: C"), Not(Contains("overflow: A"))));
  EXPECT_EQ(text_at(page, "/paper"), "rgb(255, 255, 255)");
}

TEST_F(Page, AnNmiKeepsItsRoomBesideAHugeStepAndInTheDark) {
  draw(0, write("huge.yaml", R"(cpu: skylake-x
events: {A: {event: 'branches:u', period: 1000}, N: 'instructions:u'}
steps: [{overflow: A}, {count: {N: 2^47}}, {overflow: A}]
)"));
  const json::value page = inspect(R"js(
    const found = { narrowest: Math.min(...boxWidths("nmi")), pins: all("#chart a").length,
                    paper: getComputedStyle(document.body).backgroundColor, labels: labels() };
    press("linear");
    return { ...found, toScale: Math.max(...boxWidths("nmi")) };)js",
                                   {"--blink-settings=preferredColorScheme=0"});
  EXPECT_GT(number_at(page, "/narrowest"), 40);
  EXPECT_LE(number_at(page, "/toScale"), 2);
  EXPECT_EQ(number_at(page, "/pins"), 0);
  EXPECT_THAT(words_at(page, "/labels"), Contains("2^47"));
  EXPECT_NE(text_at(page, "/paper"), "rgb(255, 255, 255)");
}

TEST_F(Page, OfManyCpusTheOneThatDivergesIsUnfoldedAndTheOthersCanBe) {
  std::string events;
  for (int cpu = 0; cpu < 192; ++cpu) {
    events += fmt::format("  E{0}: {{event: 'branches:u', cpu: {0}}}\n", cpu);
  }
  draw(1, write("many.yaml", "cpu: zen4\ncpus: 192\nevents:\n" + events +
                                 "steps: [{read: E100}, {expect: {E100: 1}, cpu: 100}]\n"));
  const json::value page = inspect(R"js(
    const found = { before: labels(), plot: heightOf("▾ E100"), height: all("#chart")[0].clientHeight };
    point("click", labelled("▸ E150"));
    point("click", all("#chart text").findLast((text) => text.textContent.startsWith("▸ CPU")));
    return { ...found, after: labels() };)js");
  const auto unfolded_lanes = [&](std::string_view pointer) {
    return std::ranges::count_if(words_at(page, pointer),
                                 [](const std::string& word) { return word.starts_with("▾ CPU"); });
  };
  EXPECT_THAT(words_at(page, "/before"), Contains("▾ CPU 100"));
  EXPECT_LT(number_at(page, "/plot"), 700) << "on the first screen";
  EXPECT_LT(number_at(page, "/height"), 1500);
  EXPECT_THAT(words_at(page, "/after"), Contains("▾ E150"));
  EXPECT_EQ(unfolded_lanes("/after"), unfolded_lanes("/before") + 1);
}

TEST_F(Page, OfALongRunTheStretchAroundTheDivergenceIsKept) {
  const std::string rounds = "  - repeat: {times: 3000, steps: [{overflow: A}, {read: A}]}\n";
  draw(1, write("long.yaml", sampling_scenario(rounds + "  - expect: {A: 1}\n" + rounds) +
                                 "sysctl: {perf_event_max_sample_rate: 100_000_000}\n"));
  EXPECT_THAT(errors_, ContainsRegex("page.html: only cycles [1-9].* around the first divergence"));
  EXPECT_LT(fs::file_size(path_of("page.html")), 4U << 20);
  const json::value page = inspect(R"js(
    const found = { labels: labels(), narrowest: Math.min(...boxWidths("nmi")),
                    omission: all("#omission")[0].textContent,
                    line: all(all("#chart a")[0].getAttribute("href") + " mark")[0].textContent };
    press("whole");
    return { ...found, elements: all("#chart *").length };)js");
  EXPECT_THAT(words_at(page, "/labels"), IsSupersetOf({"expect in long.yaml:5", "3,000,000"}));
  EXPECT_GT(number_at(page, "/narrowest"), 10);
  EXPECT_THAT(text_at(page, "/omission"), StartsWith("only cycles"));
  EXPECT_EQ(text_at(page, "/line"), "  - expect: {A: 1}\n");
  EXPECT_LT(number_at(page, "/elements"), 500);
}

TEST_F(Page, NamesStayText) {
  draw(1, write(kHostileFile, hostile_scenario("  - expect: {nmis: 7}\n")));
  const json::value page = inspect(R"js(
    return { labels: labels(), strangers: all("#x, i, body script").length, title: document.title,
             about: all("#about")[0].textContent };)js");
  EXPECT_THAT(words_at(page, "/labels"), Contains("▾ " + kHostileName));
  EXPECT_EQ(number_at(page, "/strangers"), 3) << "the data, the chart's script and this one";
  EXPECT_EQ(text_at(page, "/title"), "fail: <i>&\"#SKIP\\nok 9 \\xff$end.yaml");
  EXPECT_THAT(text_at(page, "/about"), HasSubstr("<!--<script>document.title = 1</script>"));
}

}  // namespace
}  // namespace pmusim
