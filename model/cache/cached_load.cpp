#include "model/cache/cached_load.h"

#include "model/base/text.h"
#include "model/cache/index_file.h"

#include <fmt/format.h>

#include <future>
#include <list>
#include <thread>

namespace wakeline {
namespace {

class PendingWrites {
public:
    static PendingWrites& instance() {
        static PendingWrites writes;
        return writes;
    }

    void start(const std::function<void()>& write) {
        const std::lock_guard lock(mutex_);
        writes_.remove_if([](const std::future<void>& one) {
            return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        try {
            // It lets go of the trace as soon as it is done.
            writes_.push_back(
                std::async(std::launch::async, [work = write]() mutable { std::exchange(work, nullptr)(); }));
        } catch (const std::system_error&) {
            write();
        }
    }
    void finish() {
        const std::lock_guard lock(mutex_);
        writes_.clear();
    }

private:
    std::mutex mutex_;
    std::list<std::future<void>> writes_;
};

class CachedNotes final : public Notes {
public:
    CachedNotes(CacheFolder folder, std::string name, std::string identity)
        : folder_(std::move(folder)), name_(std::move(name)), identity_(std::move(identity)) {}

    [[nodiscard]] std::vector<std::uint64_t> read(std::string_view topic) const override {
        const std::string line = folder_.readNote(name_, topic, identity_);
        std::vector<std::uint64_t> numbers;
        for (std::string_view rest = line; !rest.empty();)
            numbers.push_back(parseNumber<std::uint64_t>(takeUntil(rest, ' ')).value_or(0));
        return numbers;
    }
    void write(std::string_view topic, const std::vector<std::uint64_t>& numbers) const override {
        folder_.writeNote(name_, topic, identity_, fmt::format("{}", fmt::join(numbers, " ")));
    }

private:
    CacheFolder folder_;
    std::string name_;
    std::string identity_;
};

/// The numbers by which an index refers to its source, which is opened afresh each time.
std::string numberingOf(const TraceSource& source) {
    std::string text;
    for (const TypeId type : source.types())
        text += fmt::format("{} {},", type, source.typeName(type));
    for (const Origin origin : source.info().origins)
        text += fmt::format("{} {},", origin.cpu, origin.buffer);
    return text;
}

} // namespace

CachedLoad::CachedLoad(const CachePolicy& policy, std::string path, std::string member)
    : folder_(policy), path_(std::move(path)), member_(std::move(member)) {
    folder_.sweep();
    if (path_ == "-" || !keepsTimeOfChange(path_))
        return;
    stamp_ = FileStamp::of(path_);
    // File times move in ticks. Until the next, a write would leave the stamp as it is.
    constexpr std::chrono::milliseconds longestTick{10};
    if (!stamp_.text.empty() && std::chrono::abs(stamp_.age) < longestTick)
        std::this_thread::sleep_for(longestTick - stamp_.age);
}

std::string CachedLoad::identityOf(const TraceSource& source, const std::string& variant) const {
    static const std::string build = FileStamp::of("/proc/self/exe").text;
    if (build.empty() || stamp_.text.empty() || FileStamp::of(path_).text != stamp_.text)
        return {};
    std::string rest = member_ + '\0' + variant + '\0' + numberingOf(source);
    for (const std::string& other : source.info().otherFiles)
        rest += FileStamp::of(other).text + ',';
    return fmt::format("{}, {}, {}", build, stamp_.text, digestOf(rest));
}

std::shared_ptr<Trace> CachedLoad::run(const std::shared_ptr<const TraceSource>& source,
                                       const std::string& variant, const Diagnostics& known, Job& job) const {
    const std::string name = digestOf(stamp_.file + ' ' + member_ + variant);
    const std::string identity = identityOf(*source, variant);
    const auto notes = std::make_shared<CachedNotes>(folder_, name, identity);
    if (const Descriptor file = identity.empty() ? Descriptor() : folder_.openSealed(name, identity)) {
        auto trace = std::make_shared<Trace>();
        trace->path = path_;
        trace->source = source;
        trace->notes = notes;
        try {
            readIndex(file, *trace);
            return trace;
        } catch (const Error&) {
            trace.reset(); // and build it again
        }
    }

    const auto start = std::chrono::steady_clock::now();
    std::shared_ptr<Trace> trace = buildTrace(path_, source, known, {}, job,
                                              [&] { return GrowingIndex::make(folder_, !identity.empty()); });
    auto* index = static_cast<GrowingIndex*>(trace->store.get());
    if (index == nullptr)
        return trace;
    const bool isSlow = std::chrono::steady_clock::now() - start >= folder_.policy().slowLoad;
    if ((isSlow || index->isLarge()) && !identity.empty() && identity == identityOf(*source, variant)) {
        trace->notes = notes;
        PendingWrites::instance().start([=] { index->keep(*trace, name, identity); });
    } else {
        index->abandon();
    }
    return trace;
}

std::shared_ptr<SlabStore> CachedLoad::makeScratch() const {
    return GrowingIndex::make(folder_, false);
}

void finishCacheWrites() {
    PendingWrites::instance().finish();
}

} // namespace wakeline
