#include "views/panels/health_panel.h"

#include "model/base/text.h"
#include "model/reports/overview.h"
#include "model/source/advice.h"
#include "views/common/wording.h"

namespace wakeline {

namespace {

/// Events that explanations use, and what their absence costs.
FactSheet::Facts unrecordedIn(const Trace& trace) {
    FactSheet::Facts missing;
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

} // namespace

HealthPanel::HealthPanel(Session& session, QWidget* parent) : FactSheetView(parent), session_(session) {
    setObjectName("health");
    setAccessibleName("Trace health");
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        session_.jumpTo(session_.trace().gaps[link.toString().toULongLong()].times);
    });
}

void HealthPanel::write(FactSheet& sheet) const {
    constexpr std::size_t mostListedGaps = 50;
    const Trace& trace = session_.trace();
    const std::vector<Diagnostic> diagnostics = trace.diagnostics.list();
    if (std::ranges::none_of(diagnostics, &Diagnostic::isWarning))
        sheet.sentence("The file reports no lost events, and no damage was found.");
    for (const Diagnostic& diagnostic : diagnostics) {
        const QString lead = qt(diagnostic.code) + " (" + qt(groupedNumber(diagnostic.count)) + "):";
        if (diagnostic.isWarning)
            sheet.warning(lead, qt(diagnostic.message));
        else
            sheet.sentence(lead + ' ' + qt(diagnostic.message));
    }

    if (const FactSheet::Facts missing = unrecordedIn(trace); !missing.isEmpty()) {
        sheet.heading("Not in this trace");
        sheet.facts(missing);
    }
    sheet.heading("Recording");
    FactSheet::Facts facts;
    for (const auto& [name, value] : overviewOf(trace, trace.times))
        facts.append({qt(name), qt(value)});
    sheet.facts(facts);

    if (!trace.gaps.empty())
        sheet.heading(trace.gaps.size() > mostListedGaps
                          ? QStringLiteral("The first %1 gaps").arg(mostListedGaps)
                          : "Gaps");
    for (std::size_t index = 0; index < std::min(trace.gaps.size(), mostListedGaps); ++index) {
        const Gap& gap = trace.gaps[index];
        sheet.links({{QString::number(index), describe(trace, gap).title + " from " +
                                                  qt(trace.clock().timeWithUnit(gap.times.start)) + ", for " +
                                                  qt(trace.clock().roundedDuration(gap.times.length()))}});
    }
}

} // namespace wakeline
