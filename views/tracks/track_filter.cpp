#include "views/tracks/track_filter.h"

#include "views/tracks/track.h"

namespace wakeline {
namespace {

/// A word or a phrase of the filter.
class TrackWord {
public:
    explicit TrackWord(std::string_view text) : text_(caseFolded(text)), matcher_(text) {}

    /// A machine takes its whole name, with or without the ending, since a few letters would match by chance.
    [[nodiscard]] bool fits(const Track& track) const {
        if (const std::string machine =
                track.parent() == nullptr ? caseFolded(track.session().trace().machine.name) : "";
            !machine.empty() && (machine == text_ || machine.substr(0, machine.rfind('.')) == text_))
            return true;
        return track.matches(matcher_);
    }

private:
    std::string text_;
    TextMatcher matcher_;
};

bool fitsWithOwners(const TrackNode& track, std::span<const TrackWord> words) {
    return std::ranges::all_of(words, [&](const TrackWord& word) {
        const TrackNode* node = &track;
        while (node != nullptr && !word.fits(Track::of(*node)))
            node = node->parent();
        return node != nullptr;
    });
}

/// Returns whether any track passed the test.
template <typename Test>
bool collectTracks(const TrackTree& tree, TrackMatches::Tracks& into, const Test& test) {
    bool found = false;
    for (const TrackNode* track : tree.all()) {
        if (test(Track::of(*track))) {
            into.insert(track);
            found = true;
        }
    }
    return found;
}

} // namespace

TrackMatches::TrackMatches(const TrackTree& tree, std::string_view text) {
    while (!text.empty()) {
        std::string phrase;
        std::vector<TrackWord> words;
        for (std::string_view term = takeUntil(text, ','); !(term = trimmed(term)).empty();) {
            const std::string_view word = takeUntil(term, ' ');
            if (!word.starts_with('-')) {
                phrase.append(phrase.empty() ? "" : " ").append(word);
                words.emplace_back(word);
            } else if (const TrackWord unwanted(word.substr(1)); word.size() > 1) {
                collectTracks(tree, excluded, [&](const Track& track) { return unwanted.fits(track); });
            }
        }
        if (words.empty())
            continue;
        wantsAll = false;
        const TrackWord name(phrase);
        if (collectTracks(tree, wanted, [&](const Track& track) { return name.fits(track); }) ||
            words.size() == 1 ||
            collectTracks(tree, wanted, [&](const Track& track) { return fitsWithOwners(track, words); }))
            continue;
        for (const TrackWord& word : words)
            collectTracks(tree, wanted, [&](const Track& track) { return word.fits(track); });
    }
}

} // namespace wakeline
