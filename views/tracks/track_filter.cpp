#include "views/tracks/track_filter.h"

#include "views/tracks/track.h"

namespace wakeline {
namespace {

bool fitsWithOwners(const TrackNode& track, std::span<const TextMatcher> words) {
    return std::ranges::all_of(words, [&](const TextMatcher& word) {
        const TrackNode* node = &track;
        while (node != nullptr && !Track::of(*node).matches(word))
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
        std::vector<TextMatcher> words;
        for (std::string_view term = takeUntil(text, ','); !(term = trimmed(term)).empty();) {
            const std::string_view word = takeUntil(term, ' ');
            if (!word.starts_with('-')) {
                phrase.append(phrase.empty() ? "" : " ").append(word);
                words.emplace_back(word);
            } else if (const TextMatcher unwanted(word.substr(1)); word.size() > 1) {
                collectTracks(tree, excluded, [&](const Track& track) { return track.matches(unwanted); });
            }
        }
        if (words.empty())
            continue;
        wantsAll = false;
        const TextMatcher name(phrase);
        if (collectTracks(tree, wanted, [&](const Track& track) { return track.matches(name); }) ||
            words.size() == 1 ||
            collectTracks(tree, wanted, [&](const Track& track) { return fitsWithOwners(track, words); }))
            continue;
        for (const TextMatcher& word : words)
            collectTracks(tree, wanted, [&](const Track& track) { return track.matches(word); });
    }
}

} // namespace wakeline
