#pragma once

#include "model/analysis/findings/scene.h"
#include "model/source/advice.h"

#include <array>

namespace wakeline {

/// What a cause makes of a scene. Without Scene::wantsBlame, only its presence counts.
struct Diagnosis {
    /// A clause that follows the cause's title and a colon.
    std::string reason = {};
    /// Sentences.
    std::string cure = {};
    bool isSure = true;
    /// What would have settled it.
    std::optional<Lack> lack = {};
    /// A thread or a handler, where one is to blame.
    ThreadId culprit = noThread;
    std::string culpritName = {};
    /// Other threads of the story, and its CPU if that is not the victim's.
    std::vector<ThreadId> bystanders = {};
    std::uint32_t cpu = noCpu;
    /// Of a guest: the story's tracks on its host.
    std::vector<LaneRef> hostTracks = {};
    /// Besides the events that start and end the longest stall.
    std::vector<EventId> evidence = {};

    void blame(const Scene& scene, ThreadId thread) {
        culprit = thread;
        culpritName = scene.nameOf(thread);
    }
    void cite(std::optional<EventId> event) {
        if (event)
            evidence.push_back(*event);
    }
};

struct StallCause {
    /// As the table and JSON spell it.
    std::string_view name;
    /// In lower case.
    std::string_view title;
    /// Nobody designs a system to do this, so it matters even where no work is known to be late. The others
    /// are the scheduler sharing as it was told to.
    bool isDefect;
    std::optional<Diagnosis> (*recognize)(const Scene& scene);
};

extern const StallCause hostCause, interruptsCause, deadlineOverrunCause, cpuQuotaCause, rtThrottlingCause,
    nonPreemptibleCause, ioCause, priorityInversionCause, lockContentionCause, higherPriorityCause,
    pinnedCause, overloadCause, unknownCause;

/// The first that recognizes a scene is its cause, so each may assume that those before it do not fit.
inline constexpr std::array stallCauses{&hostCause,
                                        &interruptsCause,
                                        &deadlineOverrunCause,
                                        &cpuQuotaCause,
                                        &rtThrottlingCause,
                                        &nonPreemptibleCause,
                                        &priorityInversionCause,
                                        &ioCause,
                                        &lockContentionCause,
                                        &higherPriorityCause,
                                        &pinnedCause,
                                        &overloadCause,
                                        &unknownCause};

} // namespace wakeline
