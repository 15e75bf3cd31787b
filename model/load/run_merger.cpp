#include "model/load/run_merger.h"

#include <bit>

namespace wakeline {
namespace {

using Key = std::uint64_t;
constexpr Key exhausted = std::numeric_limits<Key>::max();

/// Neighbouring runs that follow each other in time, such as the chunks of one CPU, compete as one.
struct Chain {
    const DecodedEvent* next = nullptr;
    const DecodedEvent* end = nullptr;
    std::span<const Run> rest;
};

std::vector<Chain> chainsOf(std::span<const Run> runs) {
    std::vector<Chain> chains;
    while (!runs.empty()) {
        std::size_t count = 1;
        while (count < runs.size() && runs[count - 1].back().time <= runs[count].front().time)
            ++count;
        chains.push_back({runs[0].data(), runs[0].data() + runs[0].size(), runs.subspan(1, count - 1)});
        runs = runs.subspan(count);
    }
    return chains;
}

void playTournament(std::vector<Chain>& chains, Timestamp start, std::span<const DecodedEvent*> order) {
    const std::size_t leaves = std::bit_ceil(chains.size());
    const auto keyOf = [=](const DecodedEvent* event, std::size_t chain) {
        return static_cast<Key>(event->time - start) * leaves + chain;
    };
    std::vector<Key> winners(2 * leaves, exhausted);
    std::vector<Key> losers(leaves);
    for (std::size_t chain = 0; chain < chains.size(); ++chain)
        winners[leaves + chain] = keyOf(chains[chain].next, chain);
    for (std::size_t node = leaves - 1; node > 0; --node) {
        winners[node] = std::min(winners[2 * node], winners[2 * node + 1]);
        losers[node] = std::max(winners[2 * node], winners[2 * node + 1]);
    }

    Key key = winners[1];
    for (const DecodedEvent*& place : order) {
        const std::size_t index = key & (leaves - 1);
        Chain& chain = chains[index];
        place = chain.next++;
        prefetchAfter(place);
        if (chain.next == chain.end && !chain.rest.empty()) [[unlikely]]
            chain = {chain.rest[0].data(), chain.rest[0].data() + chain.rest[0].size(),
                     chain.rest.subspan(1)};
        key = chain.next == chain.end ? exhausted : keyOf(chain.next, index);
        for (std::size_t node = (leaves + index) / 2; node > 0; node /= 2) {
            // Not std::max() as well: given both, compilers make one branch of the two.
            const Key other = losers[node];
            const Key winner = std::min(key, other);
            losers[node] = key ^ other ^ winner;
            key = winner;
        }
    }
}

} // namespace

void mergeRuns(std::span<const Run> runs, std::vector<const DecodedEvent*>& order) {
    std::size_t size = 0;
    TimeRange times{timeLimit, -timeLimit};
    for (const Run run : runs) {
        size += run.size();
        times = {std::min(times.start, run.front().time), std::max(times.end, run.back().time)};
    }
    order.resize(size);
    std::vector<Chain> chains = chainsOf(runs);
    if (size != 0 && static_cast<Key>(times.length()) < exhausted / std::bit_ceil(chains.size()))
        return playTournament(chains, times.start, order);

    // Only damaged time stamps lie too far apart for a key.
    auto place = order.begin();
    for (const Run run : runs) {
        for (const DecodedEvent& event : run)
            *place++ = &event;
    }
    std::ranges::stable_sort(order, {}, &DecodedEvent::time);
}

} // namespace wakeline
