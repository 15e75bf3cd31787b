#include "views/tracks/counter_groups.h"

namespace wakeline {
namespace {

class CounterGroup : public Heading {
public:
    CounterGroup(Session& session, std::string name)
        : Heading(session, "counters", ""), name_(std::move(name)) {}

    [[nodiscard]] Title title() const override { return {oneLine(qt(name_))}; }
    [[nodiscard]] TrackName ownName() const override {
        const TrackName owner = parent()->storedName();
        return {kind(), name_, owner.name, owner.id};
    }
    [[nodiscard]] QString note(const TrackList& /*list*/) const override {
        return qt(counted(children().size(), children().front()->children().empty() ? "counter" : "group"));
    }
    [[nodiscard]] bool matches(const TextMatcher& filter) const override { return filter.matches(name_); }
    [[nodiscard]] bool startsCollapsed() const override { return true; }

private:
    std::string name_;
};

/// Empty for a counter that belongs to no group.
std::string_view groupOfCounter(std::string_view name) {
    if (name.starts_with("mem.") || name == "oom_score_adj")
        return "Memory";
    const std::string_view stem = name.substr(0, name.find('.') + 1);
    if (stem == "power." || stem == "batt.")
        return "Power";
    if (stem == "meminfo." || stem == "vmstat.")
        return "System memory";
    return stem == "psi." || stem == "devfreq." || stem == "thermal." ? "System statistics" : "";
}

} // namespace

Track* CounterGroups::groupUnder(Track* parent, const std::string& name) {
    Track*& group = groups_[{parent, name}];
    if (group == nullptr)
        group = list_.add<CounterGroup>(parent, name);
    return group;
}

Track* CounterGroups::parentOf(const Counter& counter) {
    Track* owner = list_.ownerOf(counter.cpu, counter.process);
    const std::string group(groupOfCounter(counter.name));
    if (group.empty())
        return owner;
    if (counter.process != noProcess || counter.pid == unknownTid)
        return groupUnder(owner, group);
    const auto& names = list_.session.trace().info().processNames;
    const auto name = names.find(counter.pid);
    return groupUnder(groupUnder(owner, "Processes that did not run"),
                      (name == names.end() ? "process" : name->second) + ' ' + std::to_string(counter.pid));
}

} // namespace wakeline
