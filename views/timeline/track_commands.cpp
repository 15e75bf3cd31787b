#include "views/timeline/track_commands.h"

#include <QMenu>

namespace wakeline {
namespace {

QString captionOfTrack(const TrackNode& node) {
    constexpr qsizetype longest = 48;
    const Track& track = Track::of(node);
    const Track::Title title = track.title();
    if (!title.legend.isEmpty())
        return "These Lines";
    const QString name = track.style == Track::Style::TwoLines || track.kind() == "heading"
                             ? title.name
                             : (title.name + ' ' + title.detail).trimmed();
    return name.size() > longest ? name.left(longest) + QChar(0x2026) : name;
}

/// From the top down.
void collectSelected(std::span<TrackNode* const> tracks, const Selection& selection,
                     std::vector<TrackNode*>& into) {
    for (TrackNode* track : tracks) {
        if (selection.nodes().contains(track))
            into.push_back(track);
        collectSelected(track->children(), selection, into);
    }
}

/// With those that are overlaid on them.
std::vector<TrackNode*> tracksOfValues(const TrackTree& tree, std::span<TrackNode* const> tracks) {
    std::vector<TrackNode*> found;
    for (TrackNode* track : tracks) {
        if (!Track::of(*track).canShareScale() || std::ranges::count(found, track) != 0)
            continue;
        const std::vector<TrackNode*> overlay = tree.overlayOf(*track);
        std::ranges::copy(overlay.empty() ? std::vector{track} : overlay, std::back_inserter(found));
    }
    return found;
}

bool areOneGroup(std::span<TrackNode* const> tracks, bool isOverlaid) {
    return std::ranges::all_of(tracks, [&](const TrackNode* track) {
        const Arrangement& its = track->arrangement();
        return its.scaleGroup != 0 && its.scaleGroup == tracks.front()->arrangement().scaleGroup &&
               its.isOverlaid == isOverlaid;
    });
}

} // namespace

std::vector<TrackNode*> chosenTracks(Session& session) {
    std::vector<TrackNode*> chosen;
    collectSelected(session.tracks.topLevel(), session.selection, chosen);
    if (const auto interval = session.selection.interval(); chosen.empty() && interval)
        chosen.push_back(session.trackOf(interval->lane));
    std::erase(chosen, nullptr);
    if (chosen.empty())
        emit session.reported(
            "Select a track, or something on it, first. Alt+Down selects with the keyboard.");
    return chosen;
}

void toggleCollapsed(Session& session, std::span<TrackNode* const> tracks, bool groups) {
    std::set<TrackNode*> toggled;
    for (TrackNode* track : tracks)
        toggled.insert((groups || !Track::of(*track).canCollapse()) && track->parent() != nullptr
                           ? track->parent()
                           : track);
    session.tracks.inOneChange([&] {
        for (TrackNode* track : toggled)
            session.tracks.setCollapsed(*track, !session.tracks.isCollapsed(*track));
    });
}

void togglePinned(Session& session, std::span<TrackNode* const> tracks) {
    TrackTree& tree = session.tracks;
    const bool pins = std::ranges::any_of(
        tracks, [&](const TrackNode* track) { return Track::of(*track).canPin() && !tree.isPinned(*track); });
    tree.inOneChange([&] {
        for (TrackNode* track : tracks) {
            if (Track::of(*track).canPin() && tree.isPinned(*track) != pins)
                tree.togglePinned(*track);
        }
    });
}

void hideTracks(Session& session, std::span<TrackNode* const> tracks) {
    if (tracks.empty())
        return;
    std::set<const TrackNode*> selected = session.selection.nodes();
    session.tracks.inOneChange([&] {
        for (TrackNode* track : tracks) {
            session.tracks.setHidden(*track, true);
            selected.erase(track);
        }
    });
    if (selected != session.selection.nodes())
        session.selection.setNodes(std::move(selected));
    emit session.reported(qt("Hid " + counted(tracks.size(), "track") +
                             ". The Tracks menu lists what is hidden, and Shift+X shows it all."));
}

void showHiddenTracks(Session& session) {
    session.tracks.inOneChange([&] {
        for (TrackNode* track : session.tracks.hidden())
            session.tracks.setHidden(*track, false);
    });
}

void moveTrack(const TrackList& list, TrackNode& track, int direction) {
    TrackTree& tree = list.desk.tracks;
    const bool isPinned = tree.isPinned(track);
    const std::vector<TrackNode*>& row = isPinned ? tree.pinned() : tree.siblings(track);
    auto place = static_cast<std::size_t>(std::ranges::find(row, &track) - row.begin());
    // Going back from 0 wraps around, which also ends the loop.
    while ((place += static_cast<std::size_t>(direction)) < row.size()) {
        if (isPinned)
            return tree.pinAt(track, place);
        if (list.rowOf(row[place]) != nullptr)
            return tree.move(track, place);
    }
}

void toggleSharedScale(Session& session, std::span<TrackNode* const> tracks, bool isOverlaid) {
    TrackTree& tree = session.tracks;
    const std::vector<TrackNode*> lines = tracksOfValues(tree, tracks);
    if (lines.size() < 2) {
        if (!tracks.empty())
            emit session.reported(
                "Select two or more plots, counters or frequencies first, with Ctrl+click.");
    } else if (!areOneGroup(lines, isOverlaid)) {
        tree.shareScale(lines, isOverlaid);
        emit tree.revealRequested(tree.scaleGroupOf(*lines.front()).front());
    } else if (isOverlaid) {
        tree.shareScale(lines, false);
    } else {
        tree.inOneChange([&] {
            for (TrackNode* line : lines)
                tree.shareScale({&line, 1}, false);
        });
    }
}

void addTrackCommands(QMenu& menu, Session& session, Track& track) {
    TrackTree& tree = session.tracks;
    const std::vector<TrackNode*> tracks =
        session.selection.nodes().contains(&track) ? chosenTracks(session) : std::vector<TrackNode*>{&track};
    const QString caption = tracks.size() == 1 ? menuText(captionOfTrack(track))
                                               : QStringLiteral("the %1 Selected Tracks").arg(tracks.size());
    const auto add = [&](const QString& text, const auto& run) { menu.addAction(text, &session, run); };
    if (track.canPin()) {
        const bool unpins =
            std::ranges::all_of(tracks, [&](const TrackNode* one) { return tree.isPinned(*one); });
        add((unpins ? "Unpin " : "Pin ") + caption, [&session, tracks] { togglePinned(session, tracks); });
    }
    add("Hide " + caption, [&session, tracks] { hideTracks(session, tracks); });
    if (const std::vector<TrackNode*> lines = tracksOfValues(tree, tracks); lines.size() > 1) {
        add(areOneGroup(lines, true) ? "Separate the Lines" : "Overlay Them",
            [&session, lines] { toggleSharedScale(session, lines, true); });
        if (!areOneGroup(lines, true))
            add(areOneGroup(lines, false) ? "Give Each Its Own Scale" : "Give Them One Scale",
                [&session, lines] { toggleSharedScale(session, lines, false); });
    } else if (!lines.empty() && track.sharesScale()) {
        add("Give It Its Own Scale", [&tree, lines] { tree.shareScale(lines, false); });
    }
    if (track.arrangement().height != 0)
        add("Reset Its Height", [&tree, &track] { tree.setHeight(track, 0); });
}

void listHiddenTracks(QMenu& menu, Session& session) {
    constexpr qsizetype mostListed = 40;
    for (TrackNode* track : session.tracks.hidden()) {
        const std::vector<TrackNode*> overlay = session.tracks.overlayOf(*track);
        if (menu.actions().size() == mostListed || (!overlay.empty() && overlay.front() != track))
            continue;
        const QString owner = Track::of(*track).owner();
        const QString caption = overlay.empty() ? captionOfTrack(*track) : Track::of(*track).title().name;
        menu.addAction(menuText(owner.isEmpty() ? caption : caption + " of " + owner), &session,
                       [&session, track] {
                           session.tracks.setHidden(*track, false);
                           emit session.tracks.revealRequested(track);
                       });
    }
}

} // namespace wakeline
