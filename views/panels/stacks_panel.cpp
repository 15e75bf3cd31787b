#include "model/analysis/track_choice.h"
#include "views/common/choice_bar.h"
#include "views/panels/flame_view.h"
#include "views/panels/table_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace wakeline {
namespace {

/// The names of the panel's choices in a workspace.
constexpr const char* stacksKindChoice = "stacks.kind";
constexpr const char* stacksInvertChoice = "stacks.invert";

/// The moments of a box or a function, or of all that a search finds.
struct ChosenStacks {
    std::vector<Profile::Moment> moments;
    std::int64_t weight = 0;
};

template <typename IsChosen>
ChosenStacks chooseLines(const Profile& profile, IsChosen isChosen) {
    ChosenStacks chosen;
    std::vector<bool> isLineChosen(profile.lines.size());
    for (std::uint32_t line = 0; line < isLineChosen.size(); ++line) {
        isLineChosen[line] = isChosen(line);
        addSaturating(chosen.weight, isLineChosen[line] ? profile.lines[line].weight : 0);
    }
    std::ranges::copy_if(profile.moments, std::back_inserter(chosen.moments),
                         [&](const Profile::Moment& one) { return isLineChosen[one.line]; });
    return chosen;
}

/// A flame graph and the functions' totals, for the selected area or threads.
class StacksPanel : public TablePanel {
public:
    explicit StacksPanel(Session& session);

private:
    struct Answer {
        Shared<FlameGraph> graph;
        Shared<std::vector<FunctionTotal>> totals;
        std::vector<std::string> notes;
    };

    QToolButton* makeButton(const QString& text, const char* name, const QString& toolTip,
                            const std::function<void()>& run);
    [[nodiscard]] ProfileQuery query() const;
    void refresh() override;
    void showFailure(const QString& message) override;
    void showAnswer(const Answer& answer, const ProfileQuery& asked);
    void search();
    void chooseBox();
    /// Marks them in the graph, and takes their moments.
    void chooseFrames(std::vector<bool> isChosen, const QString& title);
    void findMoments(const QString& title, const std::function<ChosenStacks()>& find);
    void step(int direction);

    ChoiceBar* kind_ = named(new ChoiceBar({"Running", "Blocked"}), "stacksKind");
    QComboBox* event_ = named(new QComboBox, "stacksEvent", "Sampled event");
    QCheckBox* invert_ = makeSwitch("Invert", "stacksInvert", "Start from the innermost functions", false);
    QLineEdit* search_ = named(new QLineEdit, "stacksSearch", "Find a function");
    QToolButton* previous_;
    QToolButton* next_;
    QToolButton* symbols_;
    FlameView* flame_ = new FlameView;
    QLabel* notes_ = named(plainLabel({}, QPalette::PlaceholderText), "stacks-notes");
    SessionTask momentsTask_{session_};
    bool isOutdated_ = false;
    QString overview_;
    Shared<std::vector<FunctionTotal>> totals_;
    /// Those that the search leaves in the table.
    Shared<std::vector<FunctionTotal>> listed_;
    QString chosenTitle_;
    std::vector<Profile::Moment> moments_;
};

StacksPanel::StacksPanel(Session& session)
    : TablePanel(session, "stacks"),
      previous_(makeButton("Previous", "stacksPrevious", "Go to the moment before, of what is selected here",
                           [this] { step(-1); })),
      next_(makeButton("Next", "stacksNext",
                       "Go to the next moment in the timeline, of what is selected here",
                       [this] { step(1); })),
      symbols_(makeButton(QStringLiteral("Symbols…"), "stacksSymbols",
                          "Choose the folder with the recorded programs",
                          [this] { emit session_.symbolsRequested(); })) {
    const std::string kind = session.panes.choice(stacksKindChoice);
    kind_->setCurrent(kind.empty()        ? static_cast<int>(usualProfileKind(session.trace()))
                      : kind == "blocked" ? 1
                                          : 0);
    invert_->setChecked(!session.panes.choice(stacksInvertChoice).empty());
    search_->setPlaceholderText("Find a function");
    search_->setClearButtonEnabled(true);
    search_->setMaximumWidth(10 * fontMetrics().height());
    layOut({kind_, event_, invert_, search_, previous_, next_}, sideBySide({flame_, table_}, {450, 550}));
    auto* foot = new QHBoxLayout;
    foot->setContentsMargins(8, 0, 6, 0);
    notes_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    foot->addWidget(notes_, 1);
    foot->addWidget(symbols_);
    static_cast<QBoxLayout*>(layout())->addLayout(foot);
    summary_->setWordWrap(false);
    setFocusProxy(flame_);
    showFailure({});
    event_->hide();

    connect(kind_, &ChoiceBar::changed, this, [this] {
        session_.panes.setChoice(stacksKindChoice, kind_->current() == 0 ? "running" : "blocked");
        task_.cancel();
        refreshWhenShown();
    });
    connect(invert_, &QCheckBox::toggled, this,
            [this](bool isOn) { session_.panes.setChoice(stacksInvertChoice, isOn ? "yes" : ""); });
    connect(event_, &QComboBox::activated, this, &StacksPanel::refreshWhenShown);
    connect(&session.selection, &Selection::rangeChanged, this, &StacksPanel::refreshWhenShown);
    connect(&session.selection, &Selection::tracksChanged, this, &StacksPanel::refreshWhenShown);
    connect(search_, &QLineEdit::textChanged, this, &StacksPanel::search);
    connect(search_, &QLineEdit::returnPressed, this, [this] { step(1); });
    connect(flame_, &FlameView::selectionChanged, this, &StacksPanel::chooseBox);
    connect(table_, &TableView::opened, this, [this] { step(1); });
    connect(table_, &TableView::chosen, this, [this](std::size_t row) {
        flame_->select({});
        const Profile& profile = *flame_->graph()->profile;
        std::vector<bool> isChosen(profile.frames.size());
        isChosen[(*listed_)[row].frame] = true;
        chooseFrames(std::move(isChosen), oneLine(qt(profile.frames[(*listed_)[row].frame].name)));
    });
}

QToolButton* StacksPanel::makeButton(const QString& text, const char* name, const QString& toolTip,
                                     const std::function<void()>& run) {
    auto* button = named(new QToolButton, name);
    button->setText(text);
    button->setToolTip(toolTip);
    connect(button, &QToolButton::clicked, this, run);
    return button;
}

ProfileQuery StacksPanel::query() const {
    const Selection& selection = session_.selection;
    return {static_cast<ProfileKind>(kind_->current()),
            selection.range().value_or(session_.trace().loadedTimes()),
            selection.tracks().size() == 0 ? std::nullopt : std::optional(selection.tracks()),
            event_->currentText().toStdString()};
}

void StacksPanel::refresh() {
    // A drag does not restart the work, or a slow one would never finish while the pointer moves.
    isOutdated_ = task_.isRunning();
    if (isOutdated_)
        return;
    const ProfileQuery asked = query();
    if (!mayHaveProfile(session_.trace(), asked.kind))
        return showFailure(qt(whyNoProfile(session_.trace(), asked.kind)));
    if (!flame_->graph())
        flame_->setGraph(nullptr, QStringLiteral("Reading the stacks…"));
    task_.start(
        [trace = session_.sharedTrace(), asked, isInverted = invert_->isChecked()](Job& job) {
            const Shared<Profile> profile = share(profileOf(*trace, asked, job));
            return Answer{share(FlameGraph(profile, isInverted, job)), share(functionTotals(*profile)),
                          profile->notes()};
        },
        [this, asked](const Answer& answer) {
            showAnswer(answer, asked);
            if (isOutdated_)
                refreshWhenShown();
        });
}

void StacksPanel::showFailure(const QString& message) {
    overview_.clear();
    flame_->setGraph(nullptr, message);
    table_->hide();
    notes_->hide();
    symbols_->hide();
}

void StacksPanel::showAnswer(const Answer& answer, const ProfileQuery& asked) {
    const Profile& profile = *answer.graph->profile;
    if (event_->count() == 0)
        std::ranges::for_each(profile.events, [this](const std::string& name) { event_->addItem(qt(name)); });
    event_->setVisible(profile.events.size() > 1);
    if (profile.lines.empty())
        return showFailure(qt(whyNoProfile(session_.trace(), asked.kind)) + " Esc selects the whole trace.");
    overview_ = qt(profile.summary());
    if (asked.tracks)
        overview_ += asked.tracks->cpus.empty() && asked.tracks->size() == 1
                         ? ", of " + threadLabel(session_.trace(), *asked.tracks->threads.begin())
                         : ", on " + qt(counted(asked.tracks->size(), "track"));
    if (session_.selection.range())
        overview_ += ", in the window";
    QStringList notes;
    std::ranges::transform(answer.notes, std::back_inserter(notes),
                           [](const std::string& note) { return oneLine(qt(note)); });
    notes_->setText(notes.join(' '));
    notes_->setToolTip(Description{"What is missing", {}, notes_->text()}.toolTip());
    notes_->setVisible(!notes.isEmpty());
    symbols_->setVisible(answer.notes.size() > (profile.withoutStack != 0 ? 1U : 0U));
    totals_ = answer.totals;
    flame_->setGraph(answer.graph);
    table_->show();
    search();
}

void StacksPanel::search() {
    if (!flame_->graph())
        return;
    flame_->select({});
    const Shared<Profile> profile = flame_->graph()->profile;
    const TextMatcher words(search_->text().trimmed().toStdString());
    std::vector<bool> matches;
    for (const Profile::Frame& frame : profile->frames)
        matches.push_back(words.matches(frame.name));
    std::vector<FunctionTotal> listed = *totals_;
    std::erase_if(listed, [&](const FunctionTotal& one) { return !matches[one.frame]; });
    listed_ = share(std::move(listed));
    table_->setEmptyText(totals_->empty() ? "There are no stacks." : "No function matches.");
    table_->setRows(functionRows(profile, listed_));
    if (!search_->text().trimmed().isEmpty())
        chooseFrames(std::move(matches), "what matches");
}

void StacksPanel::chooseBox() {
    momentsTask_.cancel();
    moments_.clear();
    previous_->setEnabled(false);
    next_->setEnabled(false);
    summary_->setText(overview_);
    flame_->setMarkedFrames({});
    const std::optional<std::uint32_t> index = flame_->selected();
    if (!index)
        return;
    table_->mark({});
    const Shared<FlameGraph> graph = flame_->graph();
    findMoments(oneLine(qt(graph->nameOf(graph->boxes[*index]))), [graph, box = graph->boxes[*index]] {
        std::vector<bool> isBelow(graph->order.size());
        for (std::uint32_t place = box.firstLine; place < box.lastLine; ++place)
            isBelow[graph->order[place]] = true;
        return chooseLines(*graph->profile, [&](std::uint32_t line) -> bool { return isBelow[line]; });
    });
}

void StacksPanel::chooseFrames(std::vector<bool> isChosen, const QString& title) {
    flame_->setMarkedFrames(isChosen);
    findMoments(title, [profile = flame_->graph()->profile, isChosen = std::move(isChosen)] {
        return chooseLines(*profile, [&](std::uint32_t line) {
            return std::ranges::any_of(profile->lines[line].frames,
                                       [&](std::uint32_t frame) { return isChosen[frame]; });
        });
    });
}

void StacksPanel::findMoments(const QString& title, const std::function<ChosenStacks()>& find) {
    momentsTask_.start(
        [find](Job&) { return find(); },
        [this, title](ChosenStacks chosen) {
            const Profile& profile = *flame_->graph()->profile;
            moments_ = std::move(chosen.moments);
            previous_->setEnabled(!moments_.empty());
            next_->setEnabled(!moments_.empty());
            chosenTitle_ =
                QStringLiteral("%1, %2\u00a0%, in %3")
                    .arg(qt(profile.weightText(chosen.weight)),
                         QString::number(100 * shareOf(chosen.weight, profile.total).value_or(0), 'f', 1),
                         title);
            summary_->setText(chosenTitle_);
        });
}

void StacksPanel::step(int direction) {
    if (moments_.empty())
        return;
    // From the selection if there is one, else from the edge of the view.
    const Trace& trace = session_.trace();
    const std::optional<Selection::Item>& item = session_.selection.item();
    const EventRange visible = trace.events.within(session_.navigator.visible());
    const EventId from = item            ? item->event + (direction > 0 ? 1 : 0)
                         : direction > 0 ? visible.first
                                         : visible.last;
    const auto after = static_cast<std::size_t>(
        std::ranges::lower_bound(moments_, from, {}, &Profile::Moment::event) - moments_.begin());
    const std::size_t place = (after + (direction > 0 ? 0 : moments_.size() - 1)) % moments_.size();
    const Profile::Moment moment = moments_[place];
    if (flame_->graph()->profile->kind == ProfileKind::Blocked) {
        session_.selection.goToInterval(
            {LaneRef::states(moment.thread),
             trace.threads[moment.thread].states.intervalAt(moment.event).value_or(0)});
    } else {
        session_.selection.goToEvent(moment.event);
        if (moment.thread != noThread)
            emit session_.selection.revealRequested(LaneRef::states(moment.thread));
    }
    summary_->setText(qt(groupedNumber(place + 1) + " of " + groupedNumber(moments_.size()) + ": ") +
                      chosenTitle_);
}

} // namespace

const PanelKind stacksPanel{"Stacks", "S&tacks and Flame Graphs", makePanel<StacksPanel>};

} // namespace wakeline
