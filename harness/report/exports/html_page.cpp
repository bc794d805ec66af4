#include "harness/report/exports/html_page.h"

#include <fmt/format.h>

#include "harness/report/exports/chart_data.h"
#include "harness/report/exports/markup.h"
#include "harness/report/prose.h"
#include "harness/support/embedded_file.h"
#include "harness/support/files.h"
#include "harness/support/strings.h"

namespace pmusim {

std::span<const EmbeddedFile> page_files();

namespace exports {
namespace {

std::string page_text(std::initializer_list<std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) {
    text += std::ranges::find(page_files(), name, &EmbeddedFile::name)->text;
  }
  return text;
}

std::string excerpt(const SourcePlace& place) {
  constexpr int kLinesAround = 8;
  std::error_code ignored;
  // A scenario may have come through a pipe.
  if (!std::filesystem::is_regular_file(place.file, ignored)) {
    return "<p class=\"note\">This file is not among the driver's sources.</p>";
  }
  const std::string text = read_file(place.file);
  std::string html;
  int number = 0;
  for (const std::string_view line :
       split(std::string_view(text).substr(0, text.find_last_not_of("\r\n") + 1), '\n')) {
    if (std::abs(++number - place.line) <= kLinesAround) {
      html +=
          fmt::format("<{0} data-line=\"{1}\">{2}\n</{0}>", number == place.line ? "mark" : "span",
                      number, markup_lines(line.substr(0, line.find_last_not_of('\r') + 1)));
    }
  }
  return "<pre class=\"source\">" + html + "</pre>";
}

std::string pin_title(const Pin& pin) {
  return fmt::format("<b class=\"{}\">{}</b>", pin.kind == Pin::Kind::side ? "side" : "check",
                     markup_text(pin.title));
}

std::string pin_sentence(const Run& run, const Pin& pin) {
  return markup_text(fmt::format("{}, {}", pin.text, moment_text(run.setup, pin.moment)));
}

std::string divergence_section(const Run& run, std::span<const Pin> pins) {
  std::string items;
  for (std::size_t index = 0; index < pins.size() && pins[index].kind != Pin::Kind::later_violation;
       ++index) {
    const Pin& pin = pins[index];
    items += fmt::format(
        "<li>{}<span>{}{}</span></li>\n", pin_title(pin), pin_sentence(run, pin),
        pin.place ? fmt::format(" <a href=\"#pin-{}\">{}</a>", index, markup_text(pin.place->name))
                  : "");
  }
  return items.empty() ? ""
                       : "<section id=\"divergence\"><h2>First divergence</h2><ul>\n" + items +
                             "</ul></section>";
}

std::string source_sections(const Run& run, std::span<const Pin> pins) {
  std::string html;
  for (std::size_t index = 0; index < pins.size(); ++index) {
    const Pin& pin = pins[index];
    html += fmt::format("<section class=\"pin\" id=\"pin-{}\"><h3>{}<span>{}</span></h3>\n", index,
                        pin_title(pin), pin_sentence(run, pin));
    if (pin.place) {
      const auto first = std::ranges::find_if(pins, [&](const Pin& other) {
        return other.place && other.place->name == pin.place->name;
      });
      const std::string name = markup_text(pin.place->name);
      html += &*first == &pin
                  ? fmt::format("<p class=\"place\">{}</p>{}", name, excerpt(*pin.place))
                  : fmt::format("<p class=\"place\"><a href=\"#pin-{}\">{}</a></p>",
                                first - pins.begin(), name);
    }
    html += "</section>\n";
  }
  return html.empty() ? "" : "<h2>Source</h2>\n" + html;
}

std::string facts_line(const Run& run) {
  const Provenance& provenance = run.provenance;
  std::vector<std::string> facts = {
      fmt::format("{}, {}", run.setup.profile.name, counted(run.setup.scenario.cpu_count, "CPU")),
      provenance.kernel};
  for (const std::string& patch : provenance.patches) {
    facts.push_back("patch " + patch);
  }
  if (run.outcome.search) {
    facts.push_back(fmt::format("the first {}of {}",
                                run.outcome.own_violations > 0 ? "that fails " : "",
                                counted(run.outcome.search->schedules, "schedule")));
  }
  if (!run.outcome.reason.empty()) {
    facts.push_back(run.outcome.reason);
  }
  return markup_text(fmt::format("{}", fmt::join(facts, " · ")));
}

}  // namespace

std::string html_page(const Run& run, const Timeline& timeline, std::string_view report) {
  const std::vector<Pin> pins = pins_of(run);
  return fmt::format(
      fmt::runtime(page_text({"page.html"})), fmt::arg("style", page_text({"page.css"})),
      fmt::arg("verdict", verdict_name(run.outcome.verdict)),
      fmt::arg("label", markup_text(run.provenance.label)),
      fmt::arg("about", markup_lines(run.setup.scenario.about)), fmt::arg("facts", facts_line(run)),
      fmt::arg("divergence", divergence_section(run, pins)),
      fmt::arg("omission", markup_text(timeline.omission)),
      fmt::arg("sources", source_sections(run, pins)), fmt::arg("report", markup_lines(report)),
      fmt::arg("data", chart_data(run, timeline, pins)),
      fmt::arg("script", page_text({"data.js", "scales.js", "sheet.js", "lanes.js", "plots.js",
                                    "chart.js", "controls.js"})));
}

}  // namespace exports
}  // namespace pmusim
