#include "views/common/choice_bar.h"
#include "views/panels/selection_answers.h"
#include "views/panels/table_panel.h"

#include <QLayout>
#include <QScopedValueRollback>

namespace wakeline {
namespace {

/// The name of the view in a workspace.
constexpr const char* selectionViewChoice = "selection.view";

/// Adds up the selected area. With no range it is the whole trace, and with no tracks all of them.
class SelectionPanel : public TablePanel {
public:
    explicit SelectionPanel(Session& session);

private:
    /// With the place of its view.
    using Question = std::pair<int, Area>;

    [[nodiscard]] Area area() const;
    /// Shows the view that the user chose last or, if that does not suit the tracks, the first that does.
    void pickView();
    void refresh() override;
    void showFailure(const QString& message) override;

    std::vector<AreaQuestion> questions_ = areaQuestions(session_.trace());
    ChoiceBar* view_;
    QLabel* scope_ = named(plainLabel({}, QPalette::PlaceholderText), "selection-scope");
    bool isPickingView_ = false;
    std::optional<Question> answered_;
    std::function<void(Session&, std::size_t)> follow_;
};

QString percentage(double share, double whole) {
    return QString::number(whole > 0 ? 100 * share / whole : 0, 'f', 1) + QChar::Nbsp + '%';
}

QString summaryOfTracks(const Area& area) {
    const TrackChoice& tracks = area.tracks;
    std::vector<std::string> kinds;
    for (const auto& [count, noun] : {std::pair(tracks.cpus.size(), "CPU"),
                                      {tracks.threads.size(), "thread"},
                                      {tracks.counters.size(), "counter"},
                                      {area.plots.size(), "plot"},
                                      {tracks.spanTracks.size() + tracks.idleCpus.size(), "other track"}}) {
        if (count != 0)
            kinds.push_back(counted(count, noun));
    }
    return tracks.isAll    ? "All tracks"
           : kinds.empty() ? "Tracks that cannot be added up"
                           : qt("Only " + listInWords(kinds, "and"));
}

QString summaryOfTotals(const Trace& trace, const Area& area, const RangeTotals& totals) {
    constexpr std::size_t mostListedCpus = 8;
    const Duration length = totals.range.length();
    QString text = summaryOfTracks(area) + (totals.range == trace.times
                                                ? ", whole trace."
                                                : qt(", " + trace.clock().roundedDuration(length) + " from " +
                                                     trace.clock().timeWithUnit(totals.range.start) + "."));
    if (totals.overlapsGap)
        text += " Events are missing here, and time in a gap counts to nothing.";
    QStringList loads;
    double busy = 0;
    double known = 0;
    for (std::size_t cpu = 0; cpu < totals.cpuBusy.size(); ++cpu) {
        const auto cpuBusy = static_cast<double>(totals.cpuBusy[cpu]);
        const Duration cpuKnown = totals.cpuKnown[cpu];
        if ((trace.cpus[cpu].slices.empty() && cpuKnown == length) ||
            !area.tracks.hasCpu(static_cast<std::uint32_t>(cpu)))
            continue;
        busy += cpuBusy;
        known += static_cast<double>(cpuKnown);
        QString load = percentage(cpuBusy, static_cast<double>(cpuKnown));
        if (cpuKnown != length)
            load = cpuKnown == 0 ? "unknown"
                                 : load + " of the " + qt(trace.clock().roundedDuration(cpuKnown)) + " seen";
        loads << QStringLiteral("CPU\u00a0%1:\u00a0%2").arg(cpu).arg(load);
    }
    if (loads.size() > qsizetype{mostListedCpus})
        return known == 0 ? text : text + " The CPUs were " + percentage(busy, known) + " busy.";
    return loads.isEmpty() ? text : text + " Load of " + loads.join(", ") + '.';
}

SelectionPanel::SelectionPanel(Session& session) : TablePanel(session, "selection") {
    QStringList titles;
    for (const AreaQuestion& question : questions_)
        titles << question.title;
    view_ = named(new ChoiceBar(titles), "selectionView");
    layOut({view_});
    scope_->setWordWrap(true);
    scope_->setContentsMargins(8, 2, 8, 2);
    layout()->addWidget(scope_);
    pickView();
    connect(&session.selection, &Selection::rangeChanged, this, &SelectionPanel::refreshWhenShown);
    connect(&session.recipes, &TrackRecipes::plotted, this, &SelectionPanel::refreshWhenShown,
            Qt::QueuedConnection);
    connect(&session.recipes, &TrackRecipes::removed, this, &SelectionPanel::refreshWhenShown,
            Qt::QueuedConnection);
    connect(&session.panes, &Panes::changed, this, &SelectionPanel::pickView);
    connect(&session.selection, &Selection::tracksChanged, this, [this] {
        pickView();
        refreshWhenShown();
    });
    connect(view_, &ChoiceBar::changed, this, [this] {
        if (!isPickingView_)
            session_.panes.setChoice(selectionViewChoice, questions_[view_->current()].title);
        task_.cancel();
        table_->showMessage(QStringLiteral("Adding up…"));
        answered_.reset();
        refreshWhenShown();
    });
    connect(table_, &TableView::chosen, this, [this](std::size_t row) { follow_(session_, row); });
}

Area SelectionPanel::area() const {
    const Selection& selection = session_.selection;
    Area area{selection.range().value_or(session_.trace().loadedTimes())};
    if (selection.nodes().empty()) {
        TrackContents all;
        for (const TrackNode* track : session_.tracks.all()) {
            if (track->kind() == "plot")
                track->addContents(all);
        }
        area.plots = std::move(all.plots);
    } else {
        const TrackContents& chosen = selection.contents();
        area.tracks = {false,           chosen.members.cpus, chosen.members.threads,
                       chosen.counters, chosen.spanTracks,   chosen.idleCpus};
        area.plots = chosen.plots;
    }
    return area;
}

void SelectionPanel::pickView() {
    const auto suits = [this, chosen = area()](const AreaQuestion& question) {
        return chosen.tracks.isAll || question.suits(session_.trace(), chosen);
    };
    auto view =
        std::ranges::find(questions_, session_.panes.choice(selectionViewChoice), &AreaQuestion::title);
    if (view == questions_.end() || !suits(*view))
        view = std::ranges::find_if(questions_, suits);
    const QScopedValueRollback picking(isPickingView_, true);
    if (view != questions_.end())
        view_->setCurrent(static_cast<int>(view - questions_.begin()));
}

void SelectionPanel::showFailure(const QString& message) {
    scope_->clear();
    TablePanel::showFailure(message);
}

void SelectionPanel::refresh() {
    // A drag does not restart the work, or a slow one would never finish while the pointer moves.
    const Question asked{view_->current(), area()};
    if (task_.isRunning() || answered_ == asked)
        return;
    answered_.reset();
    task_.start(
        [trace = session_.sharedTrace(), question = questions_[asked.first],
         chosen = asked.second](Job& job) {
            const RangeTotals totals = totalsWithin(*trace, chosen.range, job);
            AreaAnswer answer = question.answer(trace, chosen, totals, job);
            if (!chosen.tracks.isAll && !question.suits(*trace, chosen))
                answer.emptyText =
                    "The selected tracks have nothing of this kind. Select others, or press Esc for all.";
            return std::pair(std::move(answer), summaryOfTotals(*trace, chosen, totals));
        },
        [this, asked](std::pair<AreaAnswer, QString> result) {
            answered_ = asked;
            follow_ = std::move(result.first.follow);
            scope_->setText(result.second);
            table_->setEmptyText(result.first.emptyText);
            table_->setRows(result.first.rows);
            refreshWhenShown();
        });
}

} // namespace

const PanelKind selectionPanel{"Selection", "Totals of the &Selection", makePanel<SelectionPanel>};

} // namespace wakeline
