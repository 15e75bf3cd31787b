#include "views/panels/details_panel.h"

#include "views/wording.h"

namespace wakeline {

DetailsPanel::DetailsPanel(Session& session, QWidget* parent)
    : FactSheetView(parent), session_(session), fieldsTask_(1) {
    setObjectName("details");
    setAccessibleName("Details of the selection");
    connect(&session, &Session::selectionChanged, this, &DetailsPanel::readFields);
    connect(&fieldsTask_, &BackgroundTask::failed, &session, &Session::failed);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { follow(link.toString()); });
}

void DetailsPanel::readFields() {
    record_ = {};
    fieldsTask_.cancel();
    refresh();
    const auto& selection = session_.selection();
    if (!selection)
        return;
    fieldsTask_.start(
        [trace = session_.sharedTrace(), event = selection->event](Job&) {
            const auto reader = trace->source->makeReader();
            const RecordAddress address = trace->events.address(event);
            FactSheet::Facts fields;
            for (const auto& group : {reader->fields(address), reader->commonFields(address)}) {
                for (const FieldValue& field : group)
                    fields.emplace_back(qt(field.name), qt(field.text));
            }
            std::string text;
            reader->appendText(address, text);
            return Record{qt(text), fields};
        },
        [this](Record record) {
            record_ = std::move(record);
            refresh();
        });
}

void DetailsPanel::write(FactSheet& sheet) const {
    const Trace& trace = session_.trace();
    const auto& selection = session_.selection();
    if (!selection)
        return writeIntroduction(sheet);

    const Description event = describeEvent(trace, selection->event);
    if (selection->interval) {
        const Description interval = describe(trace, *selection->interval);
        sheet.title(interval.title);
        if (!interval.summary.isEmpty())
            sheet.sentence(interval.summary);
        sheet.facts(interval.facts);
        FactSheet::Facts links{{"fit", "Zoom to it"}};
        if (const auto wait = waitOf(trace, *selection->interval); wait && wait->waker)
            links.emplace_back("waker", "Go to the waker");
        if (selection->interval->lane.kind == LaneRef::Kind::Slices)
            links.emplace_back("thread", "Show the thread");
        sheet.links(links);
        sheet.heading("Starts with " + event.title);
    } else {
        sheet.title(event.title);
    }
    sheet.facts(event.facts + record_.fields);
    if (!record_.text.isEmpty()) {
        sheet.heading("Text");
        sheet.sentence(record_.text);
    }
}

void DetailsPanel::writeIntroduction(FactSheet& sheet) const {
    const Trace& trace = session_.trace();
    sheet.title("Nothing is selected");
    sheet.sentence(
        "Click a slice, a span or a row to see its details. Drag over the timeline to select a window.",
        true);
    if (!trace.longestWaits.empty()) {
        const StateRef longest = trace.longestWaits.front();
        const State wait = stateAt(trace, longest.thread, longest.index);
        sheet.heading("The longest wait after a wakeup");
        sheet.sentence(QStringLiteral("%1 waited %2 at %3.")
                           .arg(threadLabel(trace, wait.thread, wait.startEvent),
                                qt(trace.clock().roundedDuration(wait.times.length())),
                                qt(trace.clock().timeWithUnit(wait.times.start))));
        sheet.links({{"longest", "Show it"}});
    }
    sheet.heading("Getting around");
    sheet.facts({{"W, S", "zoom at the pointer"},
                 {"A, D", "pan"},
                 {"F", "fit the selection"},
                 {"Ctrl+E", "export as CSV"},
                 {"?", "all keys"}});
}

void DetailsPanel::follow(const QString& link) {
    const Trace& trace = session_.trace();
    const std::optional<Selection> selection = session_.selection();
    if (link == "longest")
        return session_.goToInterval(
            {LaneRef::states(trace.longestWaits.front().thread), trace.longestWaits.front().index});
    if (!selection || !selection->interval)
        return;
    if (link == "fit") {
        session_.select(selection); // makes it newer than the window
        session_.fit();
    } else if (link == "thread") {
        emit session_.revealRequested(LaneRef::states(intervalOf(trace, *selection->interval).thread));
    } else if (const auto wait = waitOf(trace, *selection->interval); wait && wait->waker) {
        session_.goToEvent(wait->waker->event);
        session_.revealSelection();
    }
}

} // namespace wakeline
