#include "parsers/text/leaf_exits.h"

#include "parsers/text/graph_line.h"

namespace wakeline::text {

std::optional<LeafExits::Exit> LeafExits::of(const EventLine& event, std::uint64_t offset,
                                             std::uint32_t origin) {
    const auto call = GraphCall::parse(event.text);
    if (!call || call->kind != GraphCall::Kind::Leaf)
        return std::nullopt;
    return Exit{std::min(event.time + call->duration.value_or(0), timeLimit), runnerOf(event), offset,
                event.tid, origin};
}

void LeafExits::add(const Exit& exit) {
    byTime_[byRunner_[exit.runner] = {exit.time, exit.offset}] = exit;
}

void LeafExits::releaseUntil(Timestamp time, std::vector<Exit>& out) {
    while (!byTime_.empty() && byTime_.begin()->second.time <= time) {
        out.push_back(byTime_.begin()->second);
        byRunner_.erase(out.back().runner);
        byTime_.erase(byTime_.begin());
    }
}

void LeafExits::releaseRunner(Runner runner, std::vector<Exit>& out) {
    if (const auto found = byRunner_.extract(runner))
        out.push_back(byTime_.extract(found.mapped()).mapped());
}

} // namespace wakeline::text
