#include "harness/review/outputs/review_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "harness/report/exports/markup.h"
#include "harness/review/outputs/review_text.h"
#include "harness/support/embedded_file.h"

namespace pmusim {

std::span<const EmbeddedFile> review_page_files();

namespace review {
namespace {

using exports::markup_lines;
using exports::markup_text;

std::string_view review_page_file(std::string_view name) {
  return std::ranges::find(review_page_files(), name, &EmbeddedFile::name)->text;
}

std::string verdict_badge(const PatchReview& review) {
  return fmt::format(R"(<b class="verdict {0}">{0}</b>)", name_of(review.verdict));
}

// Without a base of its own, a frame would take its links for those of the page around it.
std::string timeline_frame(std::string page, const std::string& id) {
  boost::replace_first(page, "<head>", R"(<head><base href="about:srcdoc">)");
  boost::replace_all(page, "&", "&amp;");
  boost::replace_all(page, "\"", "&quot;");
  return fmt::format(R"(<iframe id="{}-timeline" title="Timeline" srcdoc="{}"></iframe>)", id,
                     page);
}

// The part of the page that is about one patch.
class PatchSection {
 public:
  explicit PatchSection(const PatchReview& review) : review_(review) {
    for (const Untested& line : review.untested) {
      untested_.emplace(line, &line);
    }
    add_failures(review.broke, "failure", "failure");
    add_failures(review.exposed, "exposed", "base's bug");
  }

  std::string html() const {
    std::string html =
        fmt::format("<section class=\"patch\" id=\"patch-{}\">\n<h2>{} {}</h2>\n", review_.patch,
                    verdict_badge(review_), markup_text(title_of(review_)));
    html += findings();
    for (const std::string& sentence : effort_sentences(review_)) {
      html += fmt::format("<p class=\"note\">{}</p>\n", markup_text(sentence));
    }
    for (const DiffFile& file : review_.diff) {
      html += diff_table(file);
    }
    return html + untested_list() + failure_sections_ + "</section>\n";
  }

 private:
  void add_failures(const std::vector<PatchFailure>& failures, std::string_view kind,
                    std::string_view noun) {
    std::size_t number = 0;
    for (const PatchFailure& failure : failures) {
      const std::string id = fmt::format("patch-{}-{}-{}", review_.patch, kind, ++number);
      const std::string name = markup_text(fmt::format("{} {}", noun, number));
      const std::string what =
          markup_text(fmt::format("{} on {}: {}", failure.check, failure.cpu, failure.message));
      const std::string links =
          fmt::format(R"(<a class="{}" href="#{}">{}</a>)", kind, id, name) +
          (failure.timeline.empty() ? ""
                                    : fmt::format(R"( <a href="#{}-timeline">(timeline)</a>)", id));
      for (const SourceLine& line : failure.lines) {
        links_[line] += ' ' + links;
      }
      failure_items_ += fmt::format("<li>{}: {}</li>\n", links, what);
      failure_sections_ += fmt::format(
          "<section class=\"{}\" id=\"{}\">\n<h3>{}: {}</h3>\n<pre class=\"replay\">{}</pre>\n"
          "<details{}><summary>Report, for a reply</summary><pre class=\"report\">{}</pre>"
          "</details>\n{}</section>\n",
          kind, id, name, what, markup_text(failure.replay),
          &failures == &review_.broke ? " open" : "", markup_lines(failure.report),
          failure.timeline.empty() ? "" : timeline_frame(failure.timeline, id));
    }
  }

  std::string findings() const {
    std::string items = failure_items_;
    for (const FixedScenario& scenario : review_.fixed) {
      items += fmt::format("<li>{}</li>\n",
                           markup_text(fmt::format("{} no longer fails {}", scenario.name,
                                                   fmt::join(scenario.checks, ", "))));
    }
    for (const UntestedGroup& group : untested_groups(review_)) {
      items += group.lines.empty() ? fmt::format("<li>{}</li>\n", markup_text(group.heading)) : "";
    }
    return fmt::format("<ul>{}</ul>\n<pre class=\"error\">{}</pre>\n<p>{}</p>\n", items,
                       markup_lines(review_.build_error), markup_text(lines_text(review_)));
  }

  // A mark is a sign and words, so that it does not depend on colour.
  std::string mark_of(const DiffLine& line, const SourceLine& place) const {
    const auto links = links_.find(place);
    const auto untested = untested_.find(place);
    switch (line.state) {
      case DiffLine::State::ran:
        return "✓ ran" + (links == links_.end() ? "" : links->second);
      case DiffLine::State::not_run:
        return "✗ not run" + (untested == untested_.end()
                                  ? ""
                                  : ", " + markup_text(reason_text(*untested->second)));
      case DiffLine::State::no_code:
        return "· no code";
      default:
        return "";
    }
  }

  std::string diff_row(const std::string& file, const DiffLine& line) const {
    constexpr std::string_view kStates[] = {"context", "no-code", "ran", "not-run"};
    const bool is_deleted = line.new_line == 0;
    const bool is_added = line.old_line == 0;
    const auto number = [](int value) { return value == 0 ? "" : std::to_string(value); };
    return fmt::format(
        "<tr class=\"{} {}\"><td class=\"number\">{}</td><td class=\"number\">{}</td>"
        "<td class=\"sign\">{}</td><td class=\"code\">{}</td><td class=\"mark\">{}</td></tr>\n",
        is_deleted ? "deleted"
        : is_added ? "added"
                   : "kept",
        kStates[static_cast<std::size_t>(line.state)], number(line.old_line), number(line.new_line),
        is_deleted ? "-"
        : is_added ? "+"
                   : "",
        markup_lines(line.text),
        mark_of(line, {file, is_deleted ? line.old_line : line.new_line, is_deleted}));
  }

  std::string diff_table(const DiffFile& file) const {
    std::string html =
        fmt::format("<table class=\"diff\"><caption>{}</caption>\n", markup_text(file.path));
    for (const std::vector<DiffLine>& hunk : file.hunks) {
      html += "<tbody>\n";
      for (const DiffLine& line : hunk) {
        html += diff_row(file.path, line);
      }
      html += "</tbody>\n";
    }
    return html + "</table>\n";
  }

  std::string untested_list() const {
    std::string html;
    for (const UntestedGroup& group : untested_groups(review_)) {
      std::string lines;
      for (const Untested* line : group.lines) {
        lines += fmt::format("{:>5} {} {}\n", line->line, line->deleted ? '-' : '+',
                             markup_lines(line->text));
      }
      html += lines.empty()
                  ? ""
                  : fmt::format("<p>{}</p><pre>{}</pre>\n", markup_text(group.heading), lines);
    }
    return html.empty() ? ""
                        : fmt::format(
                              "<details class=\"untested\"><summary>The lines that never ran, by "
                              "function</summary>\n{}</details>\n",
                              html);
  }

  const PatchReview& review_;
  std::map<SourceLine, const Untested*> untested_;
  std::map<SourceLine, std::string> links_;  // to the failures that pass the line
  std::string failure_items_;
  std::string failure_sections_;
};

}  // namespace

std::string review_page(std::span<const PatchReview> reviews, std::string_view error) {
  std::string series;
  std::string patches;
  for (const PatchReview& review : reviews) {
    series += fmt::format("<li>{} <a href=\"#patch-{}\">{}</a></li>\n", verdict_badge(review),
                          review.patch, markup_text(title_of(review)));
    patches += PatchSection(review).html();
  }
  return fmt::format(fmt::runtime(review_page_file("review.html")),
                     fmt::arg("style", review_page_file("review.css")),
                     fmt::arg("summary", series_summary(reviews)),
                     fmt::arg("error", markup_lines(error)), fmt::arg("series", series),
                     fmt::arg("patches", patches));
}

}  // namespace review
}  // namespace pmusim
