#include "views/panels/details_panel.h"

#include "views/common/wording.h"
#include "views/panels/why_sheet.h"

#include <QClipboard>
#include <QGuiApplication>

namespace wakeline {

DetailsPanel::DetailsPanel(Session& session, QWidget* parent)
    : FactSheetView(parent), session_(session), recordTask_(1), whyTask_(1) {
    constexpr int patienceMs = 40;
    setObjectName("details");
    setAccessibleName("Details of the selection");
    refreshTimer_.setSingleShot(true);
    refreshTimer_.setInterval(patienceMs);
    connect(&refreshTimer_, &QTimer::timeout, this, &DetailsPanel::refresh);
    connect(&session, &Session::selectionChanged, this, [this] {
        record_ = {};
        explanation_.reset();
        readRecord();
        investigate();
        session_.selection() ? refreshTimer_.start() : refresh();
    });
    for (const BackgroundTask* task : {&recordTask_, &whyTask_})
        connect(task, &BackgroundTask::failed, &session, &Session::failed);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { follow(link.toString()); });
}

void DetailsPanel::readRecord() {
    const auto& selection = session_.selection();
    if (!selection)
        return recordTask_.cancel();
    recordTask_.start(
        [trace = session_.sharedTrace(), event = selection->event](Job&) {
            const auto reader = trace->source->makeReader();
            const RecordAddress address = trace->events.address(event);
            std::string text;
            reader->appendText(address, text);
            Record record{qt(text), {}, {}};
            for (const FieldValue& field : reader->fields(address))
                record.fields.emplace_back(qt(field.name), qt(field.text));
            for (const FieldValue& field : reader->commonFields(address))
                record.commonFields.emplace_back(qt(field.name), qt(field.text));
            return record;
        },
        [this](Record record) {
            record_ = std::move(record);
            if (!whyTask_.isRunning() || !refreshTimer_.isActive()) {
                refreshTimer_.stop();
                refresh();
            }
        });
}

void DetailsPanel::investigate() {
    using Findings = std::pair<std::optional<Explanation>, std::shared_ptr<const CriticalPath>>;
    const auto& selection = session_.selection();
    session_.setCriticalPath(nullptr);
    if (!selection || !selection->interval)
        return whyTask_.cancel();
    // The interval is read here, because a track that the user added may be gone before the work is.
    const Trace& trace = session_.trace();
    const IntervalRef ref = *selection->interval;
    const Interval interval = intervalOf(trace, ref);
    const Activity activity = laneOf(trace, ref.lane)[ref.index].tag.activity();
    const bool isSleep =
        ref.lane.kind == LaneRef::Kind::States && activity != Activity::Busy && activity != Activity::Waiting;
    const bool hasPath = (isSleep || ref.lane.kind == LaneRef::Kind::Spans ||
                          (ref.lane.track != nullptr && ref.lane.track->thread != noThread)) &&
                         interval.thread != noThread && !trace.threads[interval.thread].states.empty() &&
                         interval.times.length() > 0;
    whyTask_.start(
        [shared = session_.sharedTrace(), wait = waitStateOf(trace, ref), interval, hasPath](Job& job) {
            return Findings{wait ? std::optional(explain(*shared, *wait, job)) : std::nullopt,
                            hasPath ? std::make_shared<const CriticalPath>(
                                          criticalPath(*shared, interval.thread, interval.times, job))
                                    : nullptr};
        },
        [this](Findings findings) {
            explanation_ = std::move(findings.first);
            session_.setCriticalPath(std::move(findings.second));
            if (!recordTask_.isRunning() || !refreshTimer_.isActive()) {
                refreshTimer_.stop();
                refresh();
            }
        });
}

void DetailsPanel::write(FactSheet& sheet) const {
    const auto& selection = session_.selection();
    if (!selection)
        return writeIntroduction(sheet);
    const Description event = describeEvent(session_.trace(), selection->event);
    if (selection->interval) {
        writeInterval(*selection->interval, sheet);
        const bool startsIt =
            laneOf(session_.trace(), selection->interval->lane)[selection->interval->index].event ==
            selection->event;
        sheet.heading((startsIt ? "Starts with " : "Selected event: ") + event.title);
    } else {
        sheet.title(event.title);
    }
    sheet.facts(event.facts + record_.fields + record_.commonFields);
    if (!record_.text.isEmpty()) {
        sheet.heading("Text");
        sheet.sentence(record_.text);
    }
}

void DetailsPanel::writeInterval(IntervalRef ref, FactSheet& sheet) const {
    const Trace& trace = session_.trace();
    Description interval = describe(trace, ref);
    if (explanation_) // it says so in a sentence
        interval.facts.removeIf([](const auto& fact) { return fact.first == "Woken by"; });
    const auto wait = waitOf(trace, ref);
    const bool isTheWait = wait && wait->startEvent == laneOf(trace, ref.lane)[ref.index].event;
    const QString question = wait ? QStringLiteral("Why did %1 wait %2?")
                                        .arg(threadName(trace, wait->thread, wait->startEvent),
                                             qt(trace.clock().roundedDuration(wait->times.length())))
                                  : QString();
    sheet.title(isTheWait ? question : interval.title);
    if (!isTheWait)
        sheet.facts(interval.facts);
    if (wait && !isTheWait)
        sheet.heading(question);
    if (explanation_)
        writeExplanation(trace, *explanation_, sheet);
    else if (whyTask_.isRunning())
        sheet.sentence(QStringLiteral("Working out why…"), true);

    FactSheet::Facts links{{"fit", "Zoom to it"}};
    if (session_.waker())
        links.emplace_back("waker", "Go to the waker (G)");
    if (session_.canReturnFromWaker())
        links.emplace_back("back", "Back (B)");
    if (ref.lane.kind == LaneRef::Kind::Slices && intervalOf(trace, ref).thread != noThread)
        links.emplace_back("thread", "Show the thread");
    if (explanation_)
        links.emplace_back("copy", "Copy as text");
    sheet.links(links);
    if (isTheWait)
        sheet.facts(interval.facts);
    if (const CriticalPath* path = session_.criticalPath())
        writeCriticalPath(trace, *path, sheet);
}

void DetailsPanel::writeIntroduction(FactSheet& sheet) const {
    const Trace& trace = session_.trace();
    if (trace.longestWaits.empty()) {
        sheet.title("Nothing is selected");
    } else {
        const StateRef longest = trace.longestWaits.front();
        const State wait = stateAt(trace, longest.thread, longest.index);
        sheet.title("The worst wait");
        sheet.sentence(QStringLiteral("%1 waited %2 after a wakeup at %3.")
                           .arg(threadLabel(trace, wait.thread, wait.startEvent),
                                qt(trace.clock().roundedDuration(wait.times.length())),
                                qt(trace.clock().timeWithUnit(wait.times.start))));
        sheet.links({{"longest", "Show it, and say why"}});
    }
    sheet.heading("Getting around");
    sheet.sentence(
        "Click a slice, a span or a row to see its details. Drag over the timeline to select a window.",
        true);
    sheet.facts({{"W, S", "zoom at the pointer"},
                 {"A, D", "pan"},
                 {"F", "fit the selection"},
                 {"G, B", "go to the waker, and back"},
                 {"I", "interrupts and other CPU details"},
                 {"Ctrl+E", "export as CSV"},
                 {"?", "all keys"}});
}

void DetailsPanel::copyExplanation() {
    if (!explanation_) {
        emit session_.failed("Nothing was copied. Select a wait first, for instance under Worst waits.");
        return;
    }
    QString text;
    for (const std::string& line : explanationLines(session_.trace(), *explanation_))
        text += oneLine(qt(line)) + '\n';
    QGuiApplication::clipboard()->setText(text);
    emit session_.reported("The explanation was copied.");
}

void DetailsPanel::follow(const QString& link) {
    const Trace& trace = session_.trace();
    const std::optional<Selection> selection = session_.selection();
    const std::size_t index = link.section(':', 1).toULongLong();
    if (link == "longest")
        return session_.goToInterval(
            {LaneRef::states(trace.longestWaits.front().thread), trace.longestWaits.front().index});
    if (!selection || !selection->interval)
        return;
    const CriticalPath* path = session_.criticalPath();
    if (link == "fit") {
        session_.select(selection); // makes it newer than the window
        session_.fit();
    } else if (link == "thread") {
        emit session_.revealRequested(LaneRef::states(intervalOf(trace, *selection->interval).thread));
    } else if (link == "waker") {
        session_.goToWaker();
    } else if (link == "back") {
        session_.returnFromWaker();
    } else if (link == "copy") {
        copyExplanation();
    } else if (link.startsWith("part:") && explanation_ && index < explanation_->parts.size()) {
        session_.setTracks({{}, {explanation_->parts[index].thread}});
        emit session_.revealRequested(LaneRef::states(explanation_->parts[index].thread));
    } else if (link.startsWith("link:") && path != nullptr && index < path->links.size()) {
        if (const std::optional<IntervalRef> state = path->links[index].longest)
            session_.descendTo({intervalOf(trace, *state).startEvent, state});
    }
}

} // namespace wakeline
