#include "views/panels/details_panel.h"

#include "model/analysis/findings/finding_text.h"
#include "model/analysis/latency.h"
#include "model/reports/event_listing.h"
#include "model/reports/explanation_text.h"
#include "model/tables/latency_flags.h"
#include "model/trace/labels.h"
#include "model/trace/stack_reader.h"
#include "views/common/task_progress.h"
#include "views/common/wording.h"
#include "views/panels/distribution_pane.h"
#include "views/panels/thread_text.h"
#include "views/panels/why_text.h"
#include "views/session/desk.h"

#include <QClipboard>
#include <QGuiApplication>

namespace wakeline {

DetailsPanel::DetailsPanel(Session& session, QWidget* parent)
    : ArticleView(parent), session_(session), charts_(new DistributionPane(session, this)),
      progress_(new TaskProgress(charts_->task(), this)) {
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
    connect(&session.selection, &Selection::threadChanged, this, &DetailsPanel::refresh);
    progress_->setAutoFillBackground(true);
    connect(progress_, &TaskProgress::cancelled, this, &DetailsPanel::refresh);
    connect(&charts_->task(), &BackgroundTask::failed, this, &DetailsPanel::refresh);
    connect(charts_, &DistributionPane::changed, this, [this] {
        placeCharts();
        if (session_.selection.thread() != noThread)
            refresh();
    });
    connect(&session.tour, &FindingTour::changed, this, &DetailsPanel::showAnswer);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { follow(link.toString()); });
    connect(&story_, &SpanStory::changed, this, &DetailsPanel::showAnswer);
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

void DetailsPanel::resizeEvent(QResizeEvent* event) {
    ArticleView::resizeEvent(event);
    placeCharts();
}

void DetailsPanel::placeCharts() {
    const int room = charts_->heightWithin(height());
    if (viewportMargins().bottom() != room)
        setViewportMargins(0, 0, 0, room);
    charts_->setGeometry(0, viewport()->geometry().bottom() + 1, viewport()->width(), room);
    const int bar = progress_->sizeHint().height();
    progress_->setGeometry(0, charts_->y() - bar, viewport()->width(), bar);
}

DetailsPanel::Record DetailsPanel::recordOf(const Trace& trace, EventId event) {
    const auto reader = trace.source->makeReader();
    const RecordAddress address = trace.events.address(event);
    std::string text;
    reader->appendText(address, text);
    Record record{qt(text), {}, {}, StackReader(trace).ofEvent(event)};
    const std::string message =
        trace.source->carriesMessage(address.type) ? reader->message(address) : std::string();
    const std::optional<InjectedEvent> injected = InjectedEvent::parse(message);
    const std::string name = injected && !injected->name.empty() ? std::string(injected->name)
                                                                 : trace.source->typeName(address.type);
    const auto add = [&](std::string_view field, std::string_view value) {
        // A marker's text comes below, and a format may have a field that it never fills.
        if (value.empty() || trimmedEnd(value) == trimmedEnd(message))
            return;
        const auto kilohertz =
            EventListing::isFrequency(name, field) ? parseNumber<std::int64_t>(value) : std::nullopt;
        record.fields.emplace_back(
            qt(field), qt(value) + (kilohertz ? qt(" (" + frequencyText(*kilohertz) + ")") : QString()));
    };
    if (injected) {
        for (const auto& [key, value] : injected->fields)
            add(key, value);
    }
    for (const FieldValue& field : reader->fields(address)) {
        const bool isInText = field.name == "fmt" || (field.name == "ip" && text.starts_with(field.text));
        if (message.empty() || !isInText)
            add(field.name, field.text);
    }
    const std::vector<FieldValue> common = reader->commonFields(address);
    if (const std::string flags = latencyFlagsOf(common); !flags.empty())
        record.commonFields.emplace_back("Flags", qt(flags));
    for (const FieldValue& field : common) {
        if (field.name != "common_flags" || field.isNumber) // text has only the letters
            record.commonFields.emplace_back(qt(field.name), qt(field.text));
    }
    return record;
}

void DetailsPanel::readRecord() {
    const auto& selection = session_.selection.item();
    if (!selection)
        return recordTask_.cancel();
    recordTask_.start(
        [trace = session_.sharedTrace(), event = selection->event](Job&) { return recordOf(*trace, event); },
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
    if (const ThreadId thread = session_.selection.thread(); thread != noThread)
        return writeThread(thread, article);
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
    // The stack of a switch that starts a slice is another thread's, and a sleep or a wait has shown its own.
    if (!selection->interval)
        article.stack("Stack", record_.stack);
    // An instant's title is its marker's whole text.
    const std::optional<IntervalRef> interval = selection->interval;
    const bool isInTitle = interval && interval->lane.track != nullptr &&
                           interval->lane.track->kind == SpanKind::Instant &&
                           record_.text.trimmed().endsWith(qt(spanAt(session_.trace(), *interval).name));
    if (!record_.text.isEmpty() && !isInTitle) {
        article.heading("Text");
        article.sentence(record_.text);
    }
}

void DetailsPanel::writeThread(ThreadId thread, Article& article) const {
    const Trace& trace = session_.trace();
    article.title(threadLabel(trace, thread));
    if (const Process& process = trace.processes[trace.threads[thread].process];
        process.pid != unknownTid && process.leader != thread)
        article.sentence(QStringLiteral("Of the process %1 %2.")
                             .arg(oneLine(qt(nameOfProcess(trace, process))), QString::number(process.pid)),
                         true);
    if (const ThreadSummary* summary = charts_->summary(); summary != nullptr && summary->thread == thread)
        writeThreadSummary(trace, *summary, article);
    else
        article.sentence(charts_->task().isRunning() ? QStringLiteral("Adding up…") : "It was not added up.",
                         true);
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
    story_.writeLead(article);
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
    story_.write(article);
    if (explanation_)
        article.stack(qt(headingOfStack(*explanation_)), explanation_->stack);
    if (sleep_) {
        article.stack(qt(headingOfSleepStack), sleep_->stack);
        article.stack(qt(headingOfWakerStack), sleep_->wakerStack);
    }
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
        "Click a slice, a span or a thread's name for its details. Drag over tracks to add them up.", true);
    article.properties({{"N", "the next episode of a finding"},
                        {"W, S", "zoom at the pointer"},
                        {"A, D", "pan"},
                        {"F", "fit the selection"},
                        {"G, B", "go to the waker, and back"},
                        {"I", "interrupts and other CPU details"},
                        {"Ctrl+E", "export as CSV or Parquet"},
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
    if (story_.follow(link))
        return;
    const Trace& trace = session_.trace();
    const std::optional<Selection::Item> selection = session_.selection.item();
    const std::size_t index = link.section(':', 1).toULongLong();
    if (link == "finding")
        return session_.tour.goToWorst(0);
    if (link.startsWith("record:")) {
        emit session_.recordingRequested(static_cast<Lack>(index));
        return;
    }
    if (link.startsWith("thread:")) {
        session_.selection.selectThread(static_cast<ThreadId>(index));
        emit session_.selection.revealRequested(LaneRef::states(static_cast<ThreadId>(index)));
        return;
    }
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
        const TimeShare& share = explanation_->shares[index];
        if (!share.onHost)
            session_.selection.showThread(share.thread);
        else if (Session* host = session_.desk.sessionCalled(trace.machine.host->machine.name))
            host->selection.showThread(share.onHost->thread);
    } else if (link.startsWith("link:") && path_ && index < path_->links.size()) {
        if (const std::optional<IntervalRef> state = path_->links[index].longest)
            session_.selection.descendTo({intervalOf(trace, *state).startEvent, state});
    }
}

} // namespace wakeline
