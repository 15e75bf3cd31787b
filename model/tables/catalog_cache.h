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

    [[nodiscard]] const Trace& trace() const { return *trace_; }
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

/// Those of all machines on a timeline. A copy keeps their traces alive.
struct CatalogCaches : std::vector<std::shared_ptr<CatalogCache>> {
    CatalogCaches() = default;
    explicit CatalogCaches(const Machines& machines) {
        for (const std::shared_ptr<const Trace>& trace : machines)
            push_back(std::make_shared<CatalogCache>(trace));
    }

    Catalogs get(Job& job) const {
        Catalogs catalogs;
        for (const std::shared_ptr<CatalogCache>& cache : *this)
            catalogs.push_back(&cache->get(job));
        return catalogs;
    }
};

} // namespace wakeline
