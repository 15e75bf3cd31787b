#include "model/reports/profile.h"

#include "model/analysis/track_choice.h"
#include "model/base/memory_guard.h"
#include "model/source/advice.h"
#include "model/tables/samples_table.h"
#include "model/trace/stack_text.h"

#include <fmt/core.h>

#include <map>
#include <numeric>

namespace wakeline {
namespace {

/// Adds up weights by thread name and stack, and then gives the frames and lines their order.
class ProfileBuilder {
public:
    ProfileBuilder(const Trace& trace, const StackSet& stacks, Profile& profile)
        : trace_(trace), stacks_(stacks), profile_(profile) {}

    void add(const StackSet::Entry& entry, std::int64_t weight) {
        const NameId name =
            entry.thread == noThread ? noName : trace_.threads[entry.thread].nameAt(entry.event);
        const auto [found, isNew] =
            sumOfKey_.try_emplace(std::uint64_t{name} << 32 | entry.node, sums_.size());
        if (isNew)
            sums_.push_back({name, entry.node});
        addSaturating(sums_[found->second].weight, weight);
        addSaturating(profile_.total, weight);
        addSaturating(profile_.withoutStack, entry.node == StackSet::none ? weight : 0);
        profile_.moments.push_back({entry.event, entry.thread, found->second});
    }

    void finish(const Job& job) {
        listFrames();
        std::vector<Profile::Line> lines;
        for (const Sum& sum : sums_) {
            job.throwIfCancelled();
            watchMemory();
            Profile::Line& line = lines.emplace_back(Profile::Line{{}, sum.weight});
            for (std::uint32_t node = sum.node; node != StackSet::none; node = stacks_.nodes[node].parent)
                line.frames.push_back(frameOfNode_[node]);
            line.frames.push_back(frameCalled(nameOfRoot(sum), true));
            std::reverse(line.frames.begin(), line.frames.end());
        }
        std::vector<std::uint32_t> order(lines.size());
        std::iota(order.begin(), order.end(), 0U);
        std::ranges::sort(order, [&](std::uint32_t one, std::uint32_t other) {
            return lines[one].frames < lines[other].frames;
        });
        std::vector<std::uint32_t> lineOfSum(lines.size());
        for (const std::uint32_t sum : order) {
            if (!profile_.lines.empty() && profile_.lines.back().frames == lines[sum].frames)
                addSaturating(profile_.lines.back().weight, lines[sum].weight);
            else
                profile_.lines.push_back(std::move(lines[sum]));
            lineOfSum[sum] = static_cast<std::uint32_t>(profile_.lines.size() - 1);
        }
        for (Profile::Moment& moment : profile_.moments)
            moment.line = lineOfSum[moment.line];
    }

private:
    struct Sum {
        NameId thread = noName;
        std::uint32_t node = StackSet::none;
        std::int64_t weight = 0;
    };
    using FrameKey = std::pair<std::string_view, bool>;

    static FrameKey keyOf(const Profile::Frame& frame) { return {frame.name, frame.isThread}; }
    [[nodiscard]] std::string_view nameOfRoot(const Sum& sum) const {
        return sum.thread == noName ? "<...>" : trace_.strings.names[sum.thread];
    }
    [[nodiscard]] std::uint32_t frameCalled(std::string_view name, bool isThread) const {
        const auto& frames = profile_.frames;
        return static_cast<std::uint32_t>(
            std::ranges::lower_bound(frames, FrameKey(name, isThread), {}, keyOf) - frames.begin());
    }

    void listFrames() {
        std::vector<bool> isUsed(stacks_.nodes.size());
        std::unordered_map<const Function*, std::uint32_t> frameOfFunction;
        std::set<std::string_view> threads;
        for (const Sum& sum : sums_) {
            threads.insert(nameOfRoot(sum));
            for (auto node = sum.node; node != StackSet::none && !isUsed[node];
                 node = stacks_.nodes[node].parent) {
                isUsed[node] = true;
                frameOfFunction.try_emplace(stacks_.nodes[node].function);
            }
        }
        std::vector<Profile::Frame>& frames = profile_.frames;
        for (const std::string_view name : threads)
            frames.push_back({std::string(name), true});
        for (const auto& [function, frame] : frameOfFunction)
            frames.push_back({function->name, false, function});
        std::ranges::sort(frames, [](const Profile::Frame& one, const Profile::Frame& other) {
            return keyOf(one) != keyOf(other) ? keyOf(one) < keyOf(other)
                                              : !one.isThread && *one.function < *other.function;
        });
        frames.erase(
            std::unique(frames.begin(), frames.end(),
                        [](const auto& one, const auto& other) { return keyOf(one) == keyOf(other); }),
            frames.end());
        for (auto& [function, frame] : frameOfFunction)
            frame = frameCalled(function->name, false);
        frameOfNode_.resize(isUsed.size());
        for (std::size_t node = 0; node < isUsed.size(); ++node)
            frameOfNode_[node] = isUsed[node] ? frameOfFunction[stacks_.nodes[node].function] : 0;
    }

    const Trace& trace_;
    const StackSet& stacks_;
    Profile& profile_;
    std::unordered_map<std::uint64_t, std::uint32_t> sumOfKey_;
    std::vector<Sum> sums_;
    std::vector<std::uint32_t> frameOfNode_;
};

/// Cycles and cache misses do not add up, so a profile is of one event. Returns whether each type is of it.
std::vector<bool> chooseEvent(const Trace& trace, const StackSet& samples, const std::string& wanted,
                              Profile& profile) {
    std::vector<std::size_t> counts(trace.stacks.roles().ofType.size());
    for (const StackSet::Entry& sample : samples.entries)
        ++counts[trace.events.type(sample.event)];
    std::map<std::string, std::size_t> countOfName;
    for (std::size_t type = 0; type < counts.size(); ++type) {
        if (counts[type] != 0)
            countOfName[trace.source->typeName(static_cast<TypeId>(type))] += counts[type];
    }
    for (const auto& [name, count] : countOfName)
        profile.events.push_back(name);
    std::ranges::stable_sort(profile.events, std::greater(),
                             [&](const std::string& name) { return countOfName[name]; });
    const auto chosen = std::ranges::find_if(profile.events, [&](const std::string& name) {
        return wanted.empty() ||
               (countOfName.contains(wanted) ? name == wanted : isShortNameOf(wanted, name));
    });
    if (chosen == profile.events.end() && !profile.events.empty())
        throw Error(fmt::format("The trace has no samples of {}, but of {}.", wanted,
                                listInWords(profile.events, "and")));
    profile.event = chosen == profile.events.end() ? "" : *chosen;
    std::vector<bool> isChosen(counts.size());
    for (std::size_t type = 0; type < counts.size(); ++type)
        isChosen[type] =
            counts[type] != 0 && trace.source->typeName(static_cast<TypeId>(type)) == profile.event;
    return isChosen;
}

bool isOnTracks(const ProfileQuery& query, const StackSet::Entry& entry) {
    return !query.tracks || query.tracks->has(entry.cpu, entry.thread);
}

void addSamples(const Trace& trace, const ProfileQuery& query, Profile& profile, Job& job) {
    const RowFilter filter(query.filter, trace, Table::Samples);
    const StackSet& samples = trace.stacks.samples(job);
    const std::vector<bool> isChosen = chooseEvent(trace, samples, query.event, profile);
    ProfileBuilder builder(trace, samples, profile);
    TableRow row;
    for (const StackSet::Entry& sample : samples.within(trace.events.within(query.range))) {
        job.throwIfCancelled();
        if (!isChosen[trace.events.type(sample.event)] || !isOnTracks(query, sample))
            continue;
        if (!query.filter.empty()) {
            row.clear();
            fillSampleRow(trace, samples, sample, row);
        }
        if (filter.matches(row))
            builder.add(sample, 1);
    }
    builder.finish(job);
}

void addSleeps(const Trace& trace, const ProfileQuery& query, Profile& profile, Job& job) {
    const RowFilter filter(query.filter, trace, Table::States);
    const StackSet& sleeps = trace.stacks.sleeps(job);
    ProfileBuilder builder(trace, sleeps, profile);
    for (const StackSet::Entry& sleep : sleeps.within({0, trace.events.within(query.range).last})) {
        job.throwIfCancelled();
        if (!isOnTracks(query, sleep))
            continue;
        const Lane& states = trace.threads[sleep.thread].states;
        const std::optional<std::size_t> index = states.intervalAt(sleep.event);
        // A sleep that the trace's end cuts short lasted at least that long. Of any other that is in doubt,
        // nothing is known.
        if (!index || (states.isDoubtful(*index) && *index + 1 != states.size()))
            continue;
        const IntervalRef ref{LaneRef::states(sleep.thread), *index};
        TimeRange times = states.times(trace.events, *index);
        // The thread is in the same call until it runs again.
        if (const std::size_t next = *index + 1; next < states.size() &&
                                                 StateTag(states[next].tag).phase() == Phase::Woken &&
                                                 !states.isDoubtful(next))
            times.end = trace.events.time(states[next + 1].event);
        if (times.overlap(query.range) == 0 || (!query.filter.empty() && !filter.matches(ref)))
            continue;
        if (const Duration known = knownTime(trace, ref, times.clampedTo(query.range)); known > 0)
            builder.add(sleep, known);
    }
    builder.finish(job);
}

} // namespace

std::string Profile::weightText(std::int64_t weight) const {
    return kind == ProfileKind::Running ? counted(static_cast<std::uint64_t>(weight), "sample")
                                        : clock.roundedDuration(weight);
}

std::string Profile::summary() const {
    return weightText(total) + (kind == ProfileKind::Running ? " of " + event : " blocked");
}

std::vector<std::string> Profile::notes() const {
    std::vector<std::string> sentences;
    if (withoutStack != 0)
        sentences.push_back(fmt::format("No stack was recorded for {}.", weightText(withoutStack)));
    Stack functions;
    for (const Frame& frame : frames) {
        if (!frame.isThread)
            functions.push_back(frame.function);
    }
    if (std::string missing = sayMissingSymbols(functions); !missing.empty())
        sentences.push_back(std::move(missing));
    return sentences;
}

Profile profileOf(const Trace& trace, const ProfileQuery& query, Job& job) {
    Profile profile{query.kind, trace.clock()};
    (query.kind == ProfileKind::Running ? addSamples : addSleeps)(trace, query, profile, job);
    return profile;
}

bool mayHaveProfile(const Trace& trace, ProfileKind kind) {
    const StackIndex::Roles& roles = trace.stacks.roles();
    return kind == ProfileKind::Running ? roles.hasSamples : roles.hasEventStacks() && trace.hasSwitches;
}

ProfileKind usualProfileKind(const Trace& trace) {
    const bool onlySleeps =
        !mayHaveProfile(trace, ProfileKind::Running) && mayHaveProfile(trace, ProfileKind::Blocked);
    return onlySleeps ? ProfileKind::Blocked : ProfileKind::Running;
}

std::string whyNoProfile(const Trace& trace, ProfileKind kind) {
    const bool isRunning = kind == ProfileKind::Running;
    if (mayHaveProfile(trace, kind))
        return isRunning ? "No sample lies in what was chosen." : "No sleep lies in what was chosen.";
    return isRunning ? sayNotRecorded("samples", Lack::Samples, trace.info())
                     : sayNotRecorded("stacks of sleeping threads", Lack::SwitchStacks, trace.info());
}

std::vector<FunctionTotal> functionTotals(const Profile& profile) {
    std::vector<FunctionTotal> totals(profile.frames.size());
    std::vector<const Profile::Line*> lastCounted(totals.size());
    for (const Profile::Line& line : profile.lines) {
        addSaturating(totals[line.frames.back()].self, line.weight);
        for (const std::uint32_t frame : line.frames) {
            totals[frame].frame = frame;
            if (std::exchange(lastCounted[frame], &line) != &line)
                addSaturating(totals[frame].total, line.weight);
        }
    }
    std::erase_if(totals, [&](const FunctionTotal& one) { return profile.frames[one.frame].isThread; });
    std::ranges::stable_sort(totals, std::greater(),
                             [](const FunctionTotal& one) { return std::pair(one.self, one.total); });
    return totals;
}

Rows functionRows(const Shared<Profile>& profile, const Shared<std::vector<FunctionTotal>>& totals) {
    const bool isTime = profile->kind == ProfileKind::Blocked;
    const ColumnInfo::Type weight = isTime ? ColumnInfo::Rounded : ColumnInfo::Count;
    return Rows::of({{"function", ColumnInfo::Text, "Function"},
                     {isTime ? "self_ns" : "self", weight, "Self"},
                     {isTime ? "total_ns" : "total", weight, "Total"},
                     {"share", ColumnInfo::Share, "Share"},
                     {"module", ColumnInfo::Text, "Module"}},
                    totals->size(), profile->clock, [profile, totals](std::size_t index, TableRow& row) {
                        const FunctionTotal& one = (*totals)[index];
                        const Function& function = *profile->frames[one.frame].function;
                        row.add(std::string_view(function.name), one.self, one.total,
                                shareOf(one.total, profile->total), std::string_view(function.module));
                    });
}

} // namespace wakeline
