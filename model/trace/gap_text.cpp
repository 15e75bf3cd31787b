#include "model/trace/gap_text.h"

#include "model/base/text.h"
#include "model/source/advice.h"
#include "model/trace/labels.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

using Sign = Evidence::Sign;

std::string silenceOf(const Trace& trace, const Gap& gap) {
    const std::string cpu = labelOfCpu(gap.origin.cpu);
    if (gap.times == trace.times)
        return cpu + " has no events";
    return gap.times.start == trace.times.start
               ? fmt::format("{} is silent until {}", cpu, trace.clock().timeWithUnit(gap.times.end))
               : fmt::format("{} is silent from {}", cpu, trace.clock().timeWithUnit(gap.times.start));
}

std::string contradictionOf(const Trace& trace, const Gap& gap) {
    const Evidence& evidence = gap.evidence;
    const std::string thread = labelOfThread(trace, evidence.thread);
    const std::string place = evidence.cpu == gap.origin.cpu ? "it" : labelOfCpu(evidence.cpu);
    const std::string first = trace.clock().timeWithUnit(evidence.times.start);
    const std::string last = trace.clock().timeWithUnit(evidence.times.end);
    switch (evidence.sign) {
    case Sign::WokenTwice:
        return fmt::format("{} was woken{} at {} and again at {}, so it ran unseen in between", thread,
                           evidence.cpu == noCpu ? "" : " onto " + place, first, last);
    case Sign::NeverWoken: return fmt::format("{} ran at {}, and nothing was seen to wake it", thread, last);
    case Sign::RanElsewhere:
        return fmt::format("{} was on {} and turned up elsewhere at {}", thread, place, last);
    case Sign::RanUnseen:
        return fmt::format("at {} the kernel says that {} last ran on {}", last, thread, place);
    default: return fmt::format("{} was queued on {} at {} and never ran", thread, place, first);
    }
}

} // namespace

std::string titleOf(const Gap& gap) {
    return fmt::format("{} {} on {}", gap.lost == unknownLoss ? "Events" : counted(gap.lost, "event"),
                       gap.evidence.sign == Sign::Marked ? "lost" : "missing", labelOfCpu(gap.origin.cpu));
}

std::string evidenceOf(const Trace& trace, const Gap& gap) {
    const std::string cpu = labelOfCpu(gap.origin.cpu);
    switch (gap.evidence.sign) {
    case Sign::Marked:
        return fmt::format("The recorder lost {} on {}.",
                           gap.lost == unknownLoss ? "events" : counted(gap.lost, "event"), cpu);
    case Sign::Overwritten:
        return fmt::format("{}, and the recorder says that it overwrote its oldest events.",
                           silenceOf(trace, gap));
    case Sign::Dropped:
        return fmt::format("{}, and the recorder says that it dropped events from a full buffer.",
                           silenceOf(trace, gap));
    case Sign::Unreadable: return fmt::format("A scheduler event of {} cannot be read.", cpu);
    case Sign::SwitchMismatch:
        return fmt::format("The last switch put {} on {}, yet another thread was there at {}.",
                           gap.evidence.thread == noThread ? "no thread"
                                                           : labelOfThread(trace, gap.evidence.thread),
                           cpu, trace.clock().timeWithUnit(gap.times.end));
    default: return fmt::format("{}, yet {}.", silenceOf(trace, gap), contradictionOf(trace, gap));
    }
}

std::string cureOf(const Trace& trace, const Gap& gap) {
    if (gap.evidence.sign == Sign::Unreadable)
        return "To see everything, use a copy of the trace that was not cut or edited.";
    const bool isLeftOut = gap.evidence.isContradiction() && gap.times == trace.times;
    const Lack lack = gap.evidence.sign == Sign::SwitchMismatch ? Lack::AllThreads
                      : isLeftOut                               ? Lack::AllCpus
                                                                : Lack::BufferSpace;
    return fmt::format("To see everything, {}.", adviceOn(lack, trace.info()));
}

} // namespace wakeline
