#include "model/base/text.h"
#include "model/reports/overview.h"
#include "model/source/advice.h"
#include "model/trace/gap_text.h"
#include "views/common/article.h"
#include "views/common/wording.h"
#include "views/panels/panel_kinds.h"
#include "views/session/session.h"

namespace wakeline {
namespace {

/// What is wrong with the trace, if anything, and how it was recorded.
class HealthPanel : public ArticleView {
public:
    explicit HealthPanel(Session& session);

protected:
    void write(Article& article) const override;

private:
    Session& session_;
};

std::size_t warningCount(const Trace& trace) {
    return std::ranges::count_if(trace.diagnostics.list(), &Diagnostic::isWarning);
}

/// Events that explanations use, and what their absence costs.
Properties unrecordedIn(const Trace& trace) {
    Properties missing;
    if (!trace.hasSwitches)
        return missing;
    const auto note = [&](const char* what, const char* cost, Lack lack) {
        missing.emplace_back(what, cost + (": " + qt(adviceOn(lack, trace.info()))) + '.');
    };
    if (!trace.hasInterrupts)
        note("Interrupts", "Their time counts to the threads that they interrupted", Lack::Interrupts);
    if (trace.migrations.empty() && trace.cpus.size() > 1)
        note("Migrations", "A waiting thread cannot be followed from one CPU to another", Lack::Queues);
    if (std::ranges::all_of(trace.cpus, [](const Cpu& cpu) { return cpu.idle.events.empty(); }))
        note("Idle states", "The state that a CPU had to leave is unknown", Lack::IdleStates);
    if (std::ranges::all_of(trace.cpus, [](const Cpu& cpu) { return cpu.counters.empty(); }))
        note("Frequencies", "The CPUs have no tracks of them", Lack::Frequencies);
    return missing;
}

void writeGaps(const Trace& trace, Article& article) {
    constexpr std::size_t mostListed = 50;
    if (!trace.gaps.empty())
        article.heading(trace.gaps.size() > mostListed ? QStringLiteral("The first %1 gaps").arg(mostListed)
                                                       : "Gaps");
    std::string lastCure;
    for (std::size_t index = 0; index < std::min(trace.gaps.size(), mostListed); ++index) {
        const Gap& gap = trace.gaps[index];
        article.links({{QString::number(index),
                        qt(titleOf(gap) + " from " + trace.clock().timeWithUnit(gap.times.start) + ", for " +
                           trace.clock().roundedDuration(gap.times.length()))}});
        const std::string cure = cureOf(trace, gap);
        const bool isNewCure = std::exchange(lastCure, cure) != cure;
        if (gap.evidence.sign != Evidence::Sign::Marked || isNewCure)
            article.sentence(oneLine(qt(evidenceOf(trace, gap) + (isNewCure ? " " + cure : ""))));
    }
}

HealthPanel::HealthPanel(Session& session) : session_(session) {
    setObjectName("health");
    setAccessibleName("Trace health");
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        session_.navigator.jumpTo(session_.trace().gaps[link.toString().toULongLong()].times);
    });
}

void HealthPanel::write(Article& article) const {
    const Trace& trace = session_.trace();
    const std::vector<Diagnostic> diagnostics = trace.diagnostics.list();
    if (std::ranges::none_of(diagnostics, &Diagnostic::isWarning))
        article.sentence("No events are known to be missing, and no damage was found.");
    for (const Diagnostic& diagnostic : diagnostics) {
        const QString lead = qt(diagnostic.code) + " (" + qt(groupedNumber(diagnostic.count)) + "):";
        if (diagnostic.isWarning)
            article.warning(lead, qt(diagnostic.message));
        else
            article.sentence(lead + ' ' + qt(diagnostic.message));
    }

    writeGaps(trace, article);
    if (const Properties missing = unrecordedIn(trace); !missing.isEmpty()) {
        article.heading("Not in this trace");
        article.properties(missing);
    }
    article.heading("Recording");
    Properties properties;
    for (const auto& [name, value] : overviewOf(trace, trace.times))
        properties.append({qt(name), qt(value)});
    article.properties(properties);
}

} // namespace

const PanelKind healthPanel{"Trace health", "Trace &Health", makePanel<HealthPanel>, nullptr, warningCount};

} // namespace wakeline
