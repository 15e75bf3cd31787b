#include "model/reports/html_report.h"

#include "model/analysis/breakdown_text.h"
#include "model/analysis/findings/finding_text.h"
#include "model/analysis/findings/story.h"
#include "model/reports/explanation_text.h"
#include "model/reports/lane_picture.h"
#include "model/reports/markup.h"
#include "model/reports/results.h"
#include "model/source/advice.h"
#include "model/trace/gap_text.h"
#include "model/trace/labels.h"

#include <fmt/core.h>

#include <filesystem>

namespace wakeline {
namespace {

constexpr std::string_view headOfReport = R"(<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { border-bottom: 1px solid #8886; margin-top: 1.8em }
h3 { font-size: 1.05em; margin: 1.8em 0 .3em }
table { border-collapse: collapse; margin: .8em 0; font-variant-numeric: tabular-nums }
th, td { padding: .15em .9em .15em 0; text-align: left; border-bottom: 1px solid #8883; vertical-align: top }
.number { text-align: right; white-space: nowrap }
pre { white-space: pre-wrap; background: #8881; padding: .6em .8em; font-size: 13px }
svg { width: 100%; font-size: 12px }
text { fill: currentColor; pointer-events: none }
text.bar { fill: #111 }
.key { display: inline-block; width: .8em; height: .8em; margin: 0 .3em 0 .8em }
.aside { color: GrayText }
</style>
)";

class ReportPage {
public:
    ReportPage(const Shared<Trace>& trace, const ReportRequest& request, Job& job)
        : shared_(trace), trace_(*trace), clock_(trace->clock()), request_(request), job_(job) {}

    std::string write() {
        // The folder may say more of its user than the readers of a bug tracker should know.
        const std::string name = std::filesystem::path(trace_.path).filename();
        html_.append(startOfReport).append(headOfReport);
        add("title", name + " - Wakeline");
        add("h1", name);
        const TimeRange times = trace_.loadedTimes();
        const TimeRange shown =
            times.touches(request_.range) ? times.clampedTo(request_.range) : request_.range;
        addAside(fmt::format("{} on {}, from {} to {} ({}).",
                             counted(trace_.events.within(shown).size(), "event"),
                             counted(trace_.cpus.size(), "CPU"), clock_.time(shown.start),
                             clock_.timeWithUnit(shown.end), clock_.roundedDuration(shown.length())));
        inStage(job_, 0.7, [&] { addFindings(); });
        addBookmarks();
        add("h2", "Latency");
        inStage(job_, 0.5, [&] { addLatency(WaitKind::Wakeup, "Waits after a wakeup"); });
        addLatency(WaitKind::Preempt, "Waits after a preemption");
        addHealth();
        return html_ + "</html>\n";
    }

private:
    void add(std::string_view tag, std::string_view text) {
        if (!text.empty())
            html_ += fmt::format("<{0}>{1}</{0}>\n", tag, markupText(text));
    }
    void addAside(std::string_view text) { html_ += "<p class=\"aside\">" + markupText(text) + "</p>\n"; }
    void addLines(std::span<const std::string> lines) {
        html_ += "<pre>";
        for (const std::string& line : lines)
            html_ += markupText(line) + '\n';
        html_ += "</pre>\n";
    }
    void addRest(std::size_t all, std::size_t shown, std::string_view where) {
        if (all > shown)
            addAside(fmt::format("And {} more, which {} lists.", groupedNumber(all - shown), where));
    }

    void addTable(const Rows& rows, std::size_t mostRows) {
        const std::span columns(rows.columns.data(), countShown(rows.columns));
        const auto addCell = [&](std::string_view tag, const ColumnInfo& column, std::string_view text) {
            html_ += fmt::format("<{0}{1}>{2}</{0}>", tag, column.isNumeric() ? " class=\"number\"" : "",
                                 markupText(text));
        };
        html_ += "<table><tr>";
        for (const ColumnInfo& column : columns)
            addCell("th", column, column.heading());
        RowsCursor cursor(rows.scaled());
        for (std::size_t row = 0; row < mostRows && cursor.next(); ++row) {
            html_ += "\n<tr>";
            for (std::size_t at = 0; at < columns.size(); ++at)
                addCell("td", columns[at], cursor.text(at));
        }
        html_ += "</table>\n";
    }

    [[nodiscard]] std::vector<std::string> explanationOf(const Episode& episode) const {
        constexpr std::size_t mostParts = 8;
        if (!episode.work)
            return waitAt(trace_, episode.state.thread, episode.state.index)
                       ? explanationLines(trace_, explain(trace_, episode.state, job_))
                       : explanationLines(trace_, explainState(trace_, episode.state, job_));
        const Breakdown& breakdown = episode.work->breakdown;
        std::vector<std::string> lines{"Where the time went:"};
        for (const Breakdown::Part& part :
             std::span(breakdown.parts).first(std::min(mostParts, breakdown.parts.size())))
            lines.push_back(fmt::format("{:>12}  {}", inMilliseconds(clock_, part.duration),
                                        labelOfPart(trace_, breakdown, part)));
        if (!breakdown.spans.empty())
            lines.emplace_back("Longest spans, less those inside them:");
        for (const auto& [span, self] : breakdown.spans)
            lines.push_back(
                fmt::format("{:>12}  {}", inMilliseconds(clock_, self), labelOfSpan(trace_, span)));
        return lines;
    }

    void addFinding(const Finding& finding, std::size_t rank) {
        constexpr std::uint32_t deepestSpans = 4;
        const Episode& worst = finding.worstEpisode();
        add("h3", fmt::format("{}. {}", rank, summaryOf(trace_, finding)));
        add("p", adviceOf(trace_, finding));
        std::vector<LaneRef> lanes;
        for (const LaneRef lane : castOf(finding)) {
            lanes.push_back(lane);
            for (std::uint32_t depth = 0; lane == LaneRef::states(finding.thread) && depth < deepestSpans &&
                                          depth < trace_.threads[lane.owner].spans.size();
                 ++depth) {
                if (trace_.threads[lane.owner].spans[depth].totals(trace_.events, worst.times).busy != 0)
                    lanes.push_back(LaneRef::spans(lane.owner, depth));
            }
        }
        html_ += pictureOfLanes(trace_, lanes, worst.times);
        addAside(finding.episodes.size() == 1
                     ? "This is the only episode."
                     : "This is the worst of " + counted(finding.episodes.size(), "episode") + ".");
        addLines(explanationOf(worst));
    }

    void addFindings() {
        constexpr std::size_t mostFindings = 20;
        const Findings findings =
            inStage(job_, 0.8, [&] { return diagnose(trace_, {request_.range}, job_); });
        add("h2", "Findings");
        if (findings.ranked.empty())
            add("p", headlineOfNoFinding(trace_));
        else
            html_ += "<p class=\"aside\">In the pictures:" + legendOfLanes() + "</p>\n";
        for (std::size_t at = 0; at < std::min(mostFindings, findings.ranked.size()); ++at)
            addFinding(findings.ranked[at], at + 1);
        addRest(findings.ranked.size(), mostFindings, "wakeline diagnose");
        addAside(sayChecked(findings));
        for (const std::string& limit : limitsOfFindings(trace_))
            addAside(limit);
    }

    void addBookmarks() {
        bool isFirst = true;
        for (const Bookmark& mark : request_.bookmarks) {
            if (!mark.times.touches(request_.range))
                continue;
            add("h2", std::exchange(isFirst, false) ? "Bookmarks" : "");
            add("h3", mark.name);
            addAside(!mark.isRange() ? "At " + clock_.timeWithUnit(mark.times.start)
                                     : fmt::format("{}, from {}", clock_.exactDuration(mark.times.length()),
                                                   clock_.timeWithUnit(mark.times.start)));
            for (std::string_view note = mark.note; !note.empty();)
                add("p", takeUntil(note, '\n'));
        }
    }

    void addLatency(WaitKind kind, std::string_view title) {
        constexpr std::size_t mostRows = 10;
        const WaitQuery query{kind, request_.range};
        const auto report = share(inStage(job_, 0.5, [&] { return latencyReport(trace_, query, job_); }));
        const auto worst = share(worstWaits(trace_, query, mostRows, job_));
        add("h3", title);
        add("p", whyNoWaits(trace_, query));
        add("p", sayWaits(clock_, kind, report->all));
        if (report->all.unjudged.count != 0)
            add("p", sayUnjudged(trace_, report->all.unjudged.count));
        if (worst->empty())
            return;
        addTable(waitRows(shared_, worst), mostRows);
        addTable(latencyRows(shared_, report), mostRows);
        addRest(report->threads.size(), mostRows, "wakeline latency");
    }

    void addHealth() {
        constexpr std::size_t mostGaps = 20;
        add("h2", "Trace health");
        const std::vector<Diagnostic> problems = trace_.diagnostics.list();
        if (std::ranges::none_of(problems, &Diagnostic::isWarning))
            add("p", "There is no warning, and no sign of lost events.");
        for (const Diagnostic& problem : problems)
            add("p", fmt::format("{} ({}): {}", problem.isWarning ? "Warning" : "Note",
                                 groupedNumber(problem.count), problem.message));
        std::size_t gaps = 0;
        for (const Gap& gap : trace_.gaps) {
            if (gap.times.touches(request_.range) && gaps++ < mostGaps)
                add("p", fmt::format("{}, from {} to {}. {} {}", titleOf(gap), clock_.time(gap.times.start),
                                     clock_.timeWithUnit(gap.times.end), evidenceOf(trace_, gap),
                                     cureOf(trace_, gap)));
        }
        addRest(gaps, mostGaps, "the panel Trace health");
        std::vector<std::pair<std::string, std::string>> facts{{"Format", trace_.info().format},
                                                               {"Clock", clock_.name}};
        facts.insert(facts.end(), trace_.info().properties.begin(), trace_.info().properties.end());
        html_ += "<table>";
        for (const auto& [label, value] : facts)
            html_ +=
                value.empty() ? "" : fmt::format("<tr><th>{}<td>{}\n", markupText(label), markupText(value));
        html_ += "</table>\n";
    }

    const Shared<Trace>& shared_;
    const Trace& trace_;
    const Clock& clock_;
    const ReportRequest& request_;
    Job& job_;
    std::string html_;
};

} // namespace

std::string htmlReport(const Shared<Trace>& trace, const ReportRequest& request, Job& job) {
    return ReportPage(trace, request, job).write();
}

} // namespace wakeline
