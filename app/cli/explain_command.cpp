#include "app/cli/breakdown_json.h"
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "model/reports/explanation_text.h"

#include <fmt/format.h>

namespace wakeline {
namespace {

Json jsonOfShare(const Trace& trace, const TimeShare& share) {
    Json json{
        {"cause", causeName(share.cause)}, {"tid", tidOf(trace, share.thread)}, {"name", share.name},
        {"prio", orNull(share.priority)},  {"cpu", cpuOf(share.cpu)},           {"dur_ns", share.duration}};
    if (share.onHost)
        (json["on_host"] = jsonOfShare(*trace.machine.host, *share.onHost))["machine"] =
            trace.machine.host->machine.name;
    return json;
}

Json jsonOfShares(const Trace& trace, const std::vector<TimeShare>& shares) {
    Json json = Json::array();
    for (const TimeShare& share : shares)
        json.push_back(jsonOfShare(trace, share));
    return json;
}

Json jsonOfStack(const Stack& stack) {
    Json json = Json::array();
    for (const Function* function : stack)
        json.push_back(function->name);
    return json;
}

Json jsonOfExplanation(const Trace& trace, const Explanation& explanation) {
    Json json = jsonOf(trace, explanation.wait);
    json.update({{"time_unit", timeUnitOf(trace.clock())},
                 {"summary", summaryOf(trace, explanation)},
                 {"parts", jsonOfShares(trace, explanation.shares)},
                 {"idle_cpus", Json::array()},
                 {"caveats", caveatsOf(trace, explanation)},
                 {"stack", jsonOfStack(explanation.wait.waker ? Stack() : explanation.stack)},
                 {"waker_stack", jsonOfStack(explanation.wait.waker ? explanation.stack : Stack())}});
    for (const auto& [cpu, idle] : explanation.idleCpus)
        json["idle_cpus"].push_back({{"cpu", cpu}, {"dur_ns", idle}});
    return json;
}

Json jsonOfExplanation(const Trace& trace, const StateExplanation& explanation) {
    const State& state = explanation.state;
    Json json{{"ts_ns", state.times.start},
              {"dur_ns", state.times.length()},
              {"tid", tidOf(trace, state.thread)},
              {"comm", trace.threadName(state.thread, state.startEvent)},
              {"kind", state.phase == Phase::Running ? "running" : "sleep"},
              {"state", state.name},
              {"complete", state.complete},
              {"waker", jsonOf(trace, explanation.waker)},
              {"time_unit", timeUnitOf(trace.clock())},
              {"summary", summaryOf(trace, explanation)},
              {"parts", jsonOfShares(trace, explanation.shares)},
              {"path", Json::array()},
              {"delay", explanation.delay ? jsonOfExplanation(trace, *explanation.delay) : Json()},
              {"call", explanation.call ? jsonOfCall(trace, *explanation.call) : Json()},
              {"stack", jsonOfStack(explanation.stack)},
              {"waker_stack", jsonOfStack(explanation.wakerStack)}};
    for (const CriticalPath::Link& link : explanation.path.links)
        json["path"].push_back({{"tid", tidOf(trace, link.thread)},
                                {"comm", trace.threadName(link.thread)},
                                {"distance", link.distance},
                                {"running_ns", link.running},
                                {"waiting_ns", link.waiting},
                                {"blocked_ns", link.blocked}});
    return json;
}

void printExplanation(const Trace& trace, const auto& explanation, bool isJson) {
    if (isJson) {
        Json json = jsonOfExplanation(trace, explanation);
        json["machine"] = textOrNull(trace.machine.name);
        return print(jsonText(json));
    }
    std::string text;
    for (const std::string& line : explanationLines(trace, explanation))
        text += printable(line) + '\n';
    print(text);
}

std::string whyNoState(const Trace& trace, Tid tid, Timestamp time) {
    const ThreadId thread = trace.threadFinder.find(tid, trace.events.firstFrom(time));
    if (thread == noThread)
        return fmt::format("{} has no thread {}.", titleOfTrace(trace), tid);
    const Clock& clock = trace.clock();
    const Lane& states = trace.threads[thread].states;
    return fmt::format(
        "{} does not show what thread {} was doing at {}. {}", titleOfTrace(trace), tid, clock.time(time),
        states.empty() ? whyNoWaits(trace, {})
                       : fmt::format("Its states run from {} to {}.", clock.time(states.extent().start),
                                     clock.time(states.extent().end)));
}

} // namespace

ExitStatus runExplain(const Arguments& arguments) {
    CommandJob job(arguments);
    const Machines all = job.load();
    const TimeRange range = checkTraces(all, arguments.range);
    const Timestamp time =
        arguments.at.value_or(TimeArgument()).resolve(all[0]->clock(), all[0]->timelineStart());
    if (!range.contains(time))
        printWarning("--at lies outside --from and --to, which tell explain only what --part loads.");
    const Tid tid = *arguments.tids.begin();
    Machines fitting = all;
    std::erase_if(fitting, [&](const Shared<Trace>& one) { return !stateNear(*one, tid, time); });
    if (fitting.size() > 1)
        throw UsageError(fmt::format("{} each have a thread {} then. Choose one with --machine.",
                                     listOfMachines(fitting), tid));
    const Shared<Trace> trace = (fitting.empty() ? machinesWithTids(all, arguments.tids) : fitting).front();
    const std::optional<StateRef> state = stateNear(*trace, tid, time);
    if (!state) {
        printError(trimmed(whyNoState(*trace, tid, time)));
        return ExitStatus::WrongUsage;
    }
    if (waitAt(*trace, state->thread, state->index))
        printExplanation(*trace, explain(*trace, *state, job), arguments.json);
    else
        printExplanation(*trace, explainState(*trace, *state, job), arguments.json);
    return ExitStatus::Done;
}

} // namespace wakeline
