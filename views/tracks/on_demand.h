#pragma once

#include "views/session/session.h"

#include <map>
#include <set>

namespace wakeline {

/// Values that are worked out in the background once a frame has asked for them. Those that one frame missed
/// are worked out together, and the timeline is then painted again.
template <typename Key, typename Value>
class OnDemand {
public:
    explicit OnDemand(Session& session) : session_(session), task_(session) {}

    /// Null until it is there.
    const Value* find(const Key& key) {
        if (const auto found = done_.find(key); found != done_.end())
            return &found->second;
        missing_.insert(key);
        return nullptr;
    }
    /// Call after a frame. `work(keys, job)` returns their values in order, and must own what it reads.
    template <typename Work>
    void prepare(const Work& work) {
        const std::vector<Key> keys(missing_.begin(), missing_.end());
        missing_.clear();
        if (keys.empty() || task_.isRunning())
            return;
        task_.start([work, keys](Job& job) { return work(keys, job); },
                    [this, keys](std::vector<Value> values) {
                        for (std::size_t at = 0; at < keys.size(); ++at)
                            done_[keys[at]] = std::move(values[at]);
                        emit session_.tracks.repaintRequested();
                    });
    }
    void clear() {
        task_.cancel();
        done_.clear();
        emit session_.tracks.repaintRequested();
    }

private:
    Session& session_;
    SessionTask task_;
    std::map<Key, Value> done_;
    std::set<Key> missing_;
};

} // namespace wakeline
