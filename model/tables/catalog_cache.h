#pragma once

#include "model/tables/event_catalog.h"

#include <atomic>
#include <memory>
#include <mutex>

namespace wakeline {

/// A trace's EventCatalog, built by whichever job first needs it. Safe on any thread.
class CatalogCache {
public:
    explicit CatalogCache(std::shared_ptr<const Trace> trace) : trace_(std::move(trace)) {}

    const EventCatalog& get(Job& job) {
        const std::lock_guard lock(mutex_);
        if (!catalog_) {
            catalog_ = std::make_unique<const EventCatalog>(*trace_, job);
            ready_ = catalog_.get();
        }
        return *catalog_;
    }

    /// Null until it is built. It never waits.
    [[nodiscard]] const EventCatalog* peek() const { return ready_; }

private:
    std::shared_ptr<const Trace> trace_;
    std::mutex mutex_;
    std::unique_ptr<const EventCatalog> catalog_;
    std::atomic<const EventCatalog*> ready_ = nullptr;
};

} // namespace wakeline
