#pragma once

#include "model/export/export.h"
#include "model/trace/rows.h"
#include "views/session/track_contents.h"

#include <QObject>
#include <map>

namespace wakeline {

/// A track by what stays the same from run to run, and by a number that does not. Workspaces store it.
struct TrackName {
    std::string kind;
    std::string name;
    /// The name of its process, thread or CPU.
    std::string owner = {};
    /// The tid or the pid, which picks among equals in the same capture.
    std::int64_t id = 0;
    /// As Session::storedName().
    std::string machine = {};
};

/// What the user has changed about one track.
struct Arrangement {
    std::optional<bool> isCollapsed = {};
    bool isHidden = false;
    /// In logical pixels; 0 for the height that the track asks for.
    int height = 0;
    /// Among its siblings, if it was moved.
    std::optional<std::size_t> place = {};
    /// Tracks of values with the same number share a scale; 0 for the track's usual one.
    int scaleGroup = 0;
    /// Those of a group that have this set are drawn in one row.
    bool isOverlaid = false;
    /// It was added under the track filter, and is listed until that changes.
    bool passesFilter = false;

    bool operator==(const Arrangement&) const = default;
};

/// A track as the session knows it. Track, which every node is, adds what it looks like.
class TrackNode {
public:
    TrackNode(std::string_view kind, std::size_t machine, std::string_view storedMachine)
        : kind_(kind), machine_(machine), storedMachine_(storedMachine) {}
    virtual ~TrackNode() = default;

    /// With no machine.
    [[nodiscard]] virtual TrackName ownName() const = 0;
    [[nodiscard]] TrackName storedName() const {
        TrackName name = ownName();
        name.machine = storedMachine_;
        return name;
    }
    /// Its lanes from the top, and then nothing.
    [[nodiscard]] virtual std::optional<LaneRef> lane(std::size_t /*index*/) const { return {}; }
    /// Adds what selecting it selects.
    virtual void addContents(TrackContents& /*contents*/) const {}
    [[nodiscard]] virtual bool startsCollapsed() const { return false; }

    /// As in its stored name.
    [[nodiscard]] std::string kind() const { return std::string(kind_); }
    /// The place of its machine on the desk.
    [[nodiscard]] std::size_t machine() const { return machine_; }
    /// Null at the top level.
    [[nodiscard]] TrackNode* parent() const { return parent_; }
    [[nodiscard]] const std::vector<TrackNode*>& children() const { return children_; }
    [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }

private:
    friend class TrackTree;

    std::string_view kind_;
    std::size_t machine_;
    std::string_view storedMachine_;
    TrackNode* parent_ = nullptr;
    std::vector<TrackNode*> children_;
    Arrangement arrangement_;
};

/// All tracks, and how the user has ordered, hidden, sized, collapsed and pinned them.
class TrackTree : public QObject {
    Q_OBJECT

public:
    /// What holds for many tracks at once.
    struct Options {
        /// Only the tracks that match it are listed.
        std::string filter;
        /// Whether to list only the threads that exist in view; absent until the user says.
        std::optional<bool> hidesAbsentThreads;
        /// By kind, for the tracks that were not collapsed or expanded one by one.
        std::map<std::string, bool, std::less<>> collapsedKinds;
        /// Of the column of names, in logical pixels; 0 for the usual one.
        int nameWidth = 0;
    };
    /// Where the list is scrolled to: its first track in sight, and how many pixels of that are not.
    struct Top {
        const TrackNode* track = nullptr;
        int offset = 0;
    };
    /// A pin or an arrangement, in a form that outlives the trace.
    struct Choice {
        TrackName track;
        /// Absent for a pin.
        std::optional<Arrangement> arrangement = {};
    };

    [[nodiscard]] const std::vector<TrackNode*>& topLevel() const { return topLevel_; }
    /// In the order that they were added.
    [[nodiscard]] const std::vector<TrackNode*>& all() const { return all_; }
    /// The track that shows this lane, or null.
    [[nodiscard]] TrackNode* find(LaneRef lane, std::size_t machine) const;
    [[nodiscard]] TrackNode* find(const TrackName& name) const;
    /// Puts it last under `parent`, which may be null.
    void add(std::unique_ptr<TrackNode> track, TrackNode* parent);
    /// The object and its data stay, since a selection may still point at them.
    void remove(TrackNode& track);

    [[nodiscard]] const Options& options() const { return options_; }
    void setOptions(Options options);

    /// Runs `edits`, which must remove no track, and emits changed() once.
    template <typename Edits>
    void inOneChange(const Edits& edits) {
        {
            const QSignalBlocker blocker(this);
            edits();
        }
        emit changed();
    }

    [[nodiscard]] const std::vector<TrackNode*>& siblings(const TrackNode& track) const {
        return track.parent_ != nullptr ? track.parent_->children_ : topLevel_;
    }
    void move(TrackNode& track, std::size_t place);
    /// Hiding a track also unpins it, and hides those that are overlaid on it.
    void setHidden(TrackNode& track, bool isHidden);
    [[nodiscard]] std::vector<TrackNode*> hidden() const;
    void letPassFilter(TrackNode& track);
    void setHeight(TrackNode& track, int height);
    [[nodiscard]] bool isCollapsed(const TrackNode& track) const;
    void setCollapsed(TrackNode& track, bool isCollapsed);
    void setAllCollapsed(const std::string& kind, bool isCollapsed);
    /// Expands whatever lies above the track and, with `lanesToo`, the track itself.
    void expandTo(TrackNode& track, bool lanesToo);
    /// These count as expanded until the user collapses them, or the next call. It emits nothing.
    void openForFilter(std::set<const TrackNode*> tracks) { openedForFilter_ = std::move(tracks); }

    /// Gives the tracks a scale that no other has.
    void shareScale(std::span<TrackNode* const> tracks, bool isOverlaid);
    /// All of its scale group, or none if it has none.
    [[nodiscard]] std::span<TrackNode* const> scaleGroupOf(const TrackNode& track) const;
    /// Those that are drawn in one row with it, which is the row of the first. None if it is alone.
    [[nodiscard]] std::vector<TrackNode*> overlayOf(const TrackNode& track) const;

    [[nodiscard]] const std::vector<TrackNode*>& pinned() const { return pinned_; }
    [[nodiscard]] bool isPinned(const TrackNode& track) const {
        return std::ranges::count(pinned_, &track) != 0;
    }
    void togglePinned(TrackNode& track);
    /// Pins it, or moves its pin, to that place among the pins.
    void pinAt(TrackNode& track, std::size_t place);
    /// Shows these, of which some may be null, above the pinned ones until the next call. They are not saved.
    void feature(std::vector<TrackNode*> tracks);
    [[nodiscard]] const std::vector<TrackNode*>& featured() const { return featured_; }

    /// The pins in their order, and every arrangement.
    [[nodiscard]] std::vector<Choice> choices() const;
    /// Returns those whose track is not here.
    std::vector<Choice> apply(const std::vector<Choice>& choices);
    /// Keeps it among choices(), and applies it when its track is added.
    void await(Choice choice) { awaited_.push_back(std::move(choice)); }

    /// The timeline keeps it up to date, and scrolls there on topRestored().
    Top top;

signals:
    void changed();
    void optionsChanged();
    void topRestored(wakeline::TrackTree::Top top);
    void removed(const wakeline::TrackNode* track);
    /// A track has other contents, in the same place.
    void repaintRequested();
    void revealRequested(wakeline::TrackNode* track);

private:
    std::vector<TrackNode*>& siblingsOf(const TrackNode& track) {
        return track.parent_ != nullptr ? track.parent_->children_ : topLevel_;
    }
    void collectScaleGroups();
    void putAt(TrackNode& track, std::size_t place);
    std::vector<Choice> applyAmong(std::span<TrackNode* const> tracks, const std::vector<Choice>& choices);

    std::vector<std::unique_ptr<TrackNode>> owned_;
    /// Those that were not removed.
    std::vector<TrackNode*> all_;
    std::vector<TrackNode*> topLevel_;
    std::vector<TrackNode*> pinned_;
    std::vector<TrackNode*> featured_;
    std::set<const TrackNode*> openedForFilter_;
    std::map<int, std::vector<TrackNode*>> scaleGroups_;
    Options options_;
    std::vector<Choice> awaited_;
};

} // namespace wakeline
