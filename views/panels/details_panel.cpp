#include "views/panels/details_panel.h"

#include "model/analysis/findings/finding_text.h"
#include "model/analysis/latency.h"
#include "model/reports/explanation_text.h"
#include "views/common/wording.h"
#include "views/panels/why_text.h"

#include <QClipboard>
#include <QGuiApplication>

namespace wakeline {

DetailsPanel::DetailsPanel(Session& session, QWidget* parent) : ArticleView(parent), session_(session) {
    constexpr int patienceMs = 40;
    setObjectName("details");
    setAccessibleName("Details of the selection");
    refreshTimer_.setSingleShot(true);
    refreshTimer_.setInterval(patienceMs);
    connect(&refreshTimer_, &QTimer::timeout, this, &DetailsPanel::refresh);
    connect(&session.selection, &Selection::itemChanged, this, [this] {
        record_ = {};
        explanation_.reset();
        sleep_.reset();
        path_.reset();
        readRecord();
        investigate();
        session_.selection.item() ? refreshTimer_.start() : refresh();
    });
    connect(&session.tour, &FindingTour::changed, this, &DetailsPanel::showAnswer);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { follow(link.toString()); });
}

void DetailsPanel::showEvent(QShowEvent* event) {
    ArticleView::showEvent(event);
    if (!worst_)
        worstTask_.start(
            [trace = session_.sharedTrace()](Job& job) { return worstWaits(*trace, {}, 1, job); },
            [this](std::vector<StateRef> worst) {
                worst_ = std::move(worst);
                refresh();
            });
}

void DetailsPanel::showAnswer() {
    if (refreshTimer_.isActive() && (recordTask_.isRunning() || whyTask_.isRunning()))
        return;
    refreshTimer_.stop();
    refresh();
}

void DetailsPanel::readRecord() {
    const auto& selection = session_.selection.item();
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
            showAnswer();
        });
}

void DetailsPanel::investigate() {
    using Reasons =
        std::tuple<std::optional<Explanation>, std::optional<StateExplanation>, Shared<CriticalPath>>;
    const auto& selection = session_.selection.item();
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
        [shared = session_.sharedTrace(), wait = waitStateOf(trace, ref), ref, interval, isSleep,
         hasPath](Job& job) {
            if (isSleep && hasPath) {
                const StateRef state{ref.lane.owner, static_cast<std::uint32_t>(ref.index)};
                const StateExplanation sleep = explainState(*shared, state, job);
                return Reasons{{}, sleep, share(sleep.path)};
            }
            return Reasons{wait ? std::optional(explain(*shared, *wait, job)) : std::nullopt,
                           {},
                           hasPath ? share(criticalPath(*shared, interval.thread, interval.times, job))
                                   : nullptr};
        },
        [this](Reasons reasons) {
            std::tie(explanation_, sleep_, path_) = std::move(reasons);
            if (session_.selection.chain() == nullptr)
                session_.selection.setChain(path_);
            showAnswer();
        });
}

void DetailsPanel::write(Article& article) const {
    const auto& selection = session_.selection.item();
    if (!selection)
        return writeIntroduction(article);
    const Description event = describeEvent(session_.trace(), selection->event);
    if (const auto stop = session_.tour.stop(); stop && session_.tour.isAtStop())
        writeFinding(session_.trace(), session_.tour.findings()->ranked[stop->finding], stop->episode,
                     article);
    if (selection->interval) {
        writeInterval(*selection->interval, article);
        const bool startsIt =
            laneOf(session_.trace(), selection->interval->lane)[selection->interval->index].event ==
            selection->event;
        article.heading((startsIt ? "Starts with " : "Selected event: ") + event.title);
    } else {
        article.title(event.title);
    }
    article.properties(event.properties + record_.fields + record_.commonFields);
    if (!record_.text.isEmpty()) {
        article.heading("Text");
        article.sentence(record_.text);
    }
}

void DetailsPanel::writeInterval(IntervalRef ref, Article& article) const {
    const Trace& trace = session_.trace();
    Description interval = describe(trace, ref);
    if (explanation_) // it says so in a sentence
        interval.properties.removeIf([](const auto& property) { return property.first == "Woken by"; });
    const auto wait = waitOf(trace, ref);
    const bool isTheWait = wait && wait->startEvent == laneOf(trace, ref.lane)[ref.index].event;
    const QString question =
        wait ? QStringLiteral("Why did %1 wait %2?")
                   .arg(threadName(trace, wait->thread, wait->startEvent), waitLength(trace, *wait))
             : QString();
    const QString title = isTheWait ? question : interval.title;
    session_.tour.isAtStop() ? article.heading(title) : article.title(title);
    if (sleep_)
        article.sentence(oneLine(qt(summaryOf(trace, *sleep_))));
    if (!isTheWait)
        article.properties(interval.properties);
    if (wait && !isTheWait)
        article.heading(question);
    if (explanation_)
        writeExplanation(trace, *explanation_, article);
    else if (whyTask_.isRunning())
        article.sentence(QStringLiteral("Working out why…"), true);

    Properties links{{"fit", "Zoom to it"}};
    if (session_.selection.waker())
        links.emplace_back("waker", "Go to the waker (G)");
    if (session_.selection.canReturnFromWaker())
        links.emplace_back("back", "Back (B)");
    if (ref.lane.kind == LaneRef::Kind::Slices && intervalOf(trace, ref).thread != noThread)
        links.emplace_back("thread", "Show the thread");
    if (explanation_ || sleep_)
        links.emplace_back("copy", "Copy as text");
    article.links(links);
    if (isTheWait)
        article.properties(interval.properties);
    if (path_)
        writeCriticalPath(trace, *path_, article);
}

void DetailsPanel::writeIntroduction(Article& article) const {
    const Trace& trace = session_.trace();
    const Shared<Findings>& findings = session_.tour.findings();
    if (!findings) {
        article.title("Nothing is selected");
    } else if (findings->ranked.empty()) {
        article.title("No finding");
        article.sentence(qt(headlineOfNoFinding(trace)));
    } else {
        article.title("The first finding");
        article.sentence(oneLine(qt(summaryOf(trace, findings->ranked.front()))));
        article.links({{"finding", "Show it"}});
    }
    if (worst_ && !worst_->empty()) {
        const StateRef longest = worst_->front();
        const Wait wait = waitAt(trace, longest.thread, longest.index).value_or(Wait());
        article.heading("The longest wait");
        article.sentence(QStringLiteral("%1 waited %2 after a wakeup at %3.")
                             .arg(threadLabel(trace, wait.thread, wait.startEvent), waitLength(trace, wait),
                                  qt(trace.clock().timeWithUnit(wait.times.start))));
        article.links({{"longest", "Show it, and say why"}});
    }
    article.heading("Getting around");
    article.sentence(
        "Click a slice, a span or a row to see its details. Drag over the timeline to select a window.",
        true);
    article.properties({{"N", "the next episode of a finding"},
                        {"W, S", "zoom at the pointer"},
                        {"A, D", "pan"},
                        {"F", "fit the selection"},
                        {"G, B", "go to the waker, and back"},
                        {"I", "interrupts and other CPU details"},
                        {"Ctrl+E", "export as CSV"},
                        {"?", "all keys"}});
}

void DetailsPanel::copyExplanation() {
    if (!explanation_ && !sleep_) {
        emit session_.failed(
            "Nothing was copied. Select a wait or a sleep first, for instance under Worst waits.");
        return;
    }
    const Trace& trace = session_.trace();
    QString text;
    if (const auto stop = session_.tour.stop(); stop && session_.tour.isAtStop()) {
        const Finding& finding = session_.tour.findings()->ranked[stop->finding];
        text = oneLine(qt(summaryOf(trace, finding) + " " + adviceOf(trace, finding))) + "\n\n";
    }
    for (const std::string& line : explanation_
                                       ? explanationLines(trace, *explanation_)
                                       : explanationLines(trace, sleep_.value_or(StateExplanation())))
        text += oneLine(qt(line)) + '\n';
    QGuiApplication::clipboard()->setText(text);
    emit session_.reported("The explanation was copied.");
}

void DetailsPanel::follow(const QString& link) {
    const Trace& trace = session_.trace();
    const std::optional<Selection::Item> selection = session_.selection.item();
    const std::size_t index = link.section(':', 1).toULongLong();
    if (link == "finding")
        return session_.tour.goToWorst(0);
    if (link.startsWith("event:"))
        return session_.selection.goToEvent(static_cast<EventId>(index));
    if (link == "longest" && worst_)
        return session_.selection.goToInterval(
            {LaneRef::states(worst_->front().thread), worst_->front().index});
    if (!selection || !selection->interval)
        return;
    if (link == "fit") {
        session_.selection.select(selection); // makes it newer than the range
        session_.selection.fit();
    } else if (link == "thread") {
        emit session_.selection.revealRequested(
            LaneRef::states(intervalOf(trace, *selection->interval).thread));
    } else if (link == "waker") {
        session_.selection.goToWaker();
    } else if (link == "back") {
        session_.selection.returnFromWaker();
    } else if (link == "copy") {
        copyExplanation();
    } else if (link.startsWith("share:") && explanation_ && index < explanation_->shares.size()) {
        session_.selection.showThread(explanation_->shares[index].thread);
    } else if (link.startsWith("link:") && path_ && index < path_->links.size()) {
        if (const std::optional<IntervalRef> state = path_->links[index].longest)
            session_.selection.descendTo({intervalOf(trace, *state).startEvent, state});
    }
}

} // namespace wakeline
