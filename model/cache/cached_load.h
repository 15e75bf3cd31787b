#pragma once

#include "model/cache/cache_folder.h"
#include "model/cache/file_stamp.h"
#include "model/load/loader.h"

namespace wakeline {

/// A whole load that goes through the index cache. Make it before the file is opened, so that it can tell
/// that what was read is what it saw.
class CachedLoad {
public:
    /// `path` is the file to be read, and `member` which trace of it.
    CachedLoad(const CachePolicy& policy, std::string path, std::string member);

    /// What buildTrace() gives, from the cache if it is there. Otherwise a slow or large index is kept, by a
    /// thread that goes on after this returns. `variant` tells apart the sources that one file can give.
    std::shared_ptr<Trace> run(const std::shared_ptr<const TraceSource>& source, const std::string& variant,
                               const Diagnostics& known, Job& job) const;

    /// For what must be unpacked before it can be read. Past the same limit, it goes to a file with no name.
    [[nodiscard]] std::shared_ptr<SlabStore> makeScratch() const;

private:
    /// All that the index depends on. Empty if there is no telling whether that has changed.
    [[nodiscard]] std::string identityOf(const TraceSource& source, const std::string& variant) const;

    CacheFolder folder_;
    std::string path_;
    std::string member_;
    FileStamp stamp_;
};

/// Waits for those threads. A process that ends in the ordinary way does so by itself.
void finishCacheWrites();

} // namespace wakeline
