#include "parsers/perfetto/cut_writer.h"

#include "parsers/common/cut_text.h"
#include "parsers/common/wire.h"
#include "parsers/perfetto/cut_packets.h"
#include "parsers/perfetto/event_reader.h"

namespace wakeline::perfetto {
namespace {

/// Puts the window's ftrace events into new bundles, on sequences of their own.
class BundleWriter {
public:
    BundleWriter(const Recording& recording, const Cut& cut, std::uint32_t firstSequence)
        : recording_(recording), cut_(cut), reader_(makeEventReader(recording)),
          nextSequence_(firstSequence) {
        for (const std::string& descriptor : recording.catalog.descriptors())
            descriptors_ += bytesField(11, descriptor);
    }

    void run(Job& job) {
        const auto copy = [&](EventId event, const Cut::Loss* loss) {
            if (cut_.trace.events.origin(event) < recording_.streams.size())
                add(event, loss != nullptr);
        };
        for (const Cut::Loss& loss : cut_.forEachEvent(job, copy)) {
            if (loss.origin.cpu == noCpu)
                continue;
            flush(loss.origin.cpu);
            open_[loss.origin.cpu].followsLoss = true;
        }
        for (const auto& [cpu, bundle] : open_)
            flush(cpu);
        cut_.write(bytes_);
    }

private:
    struct OpenBundle {
        const Interned* interned = nullptr;
        ClockId clock = bootClock;
        bool followsLoss = false;
        bool hasCompact = false;
        std::string events;
    };

    void add(EventId event, bool followsLoss) {
        constexpr std::size_t bundleSize = 32 << 10;
        const std::uint32_t cpu = cut_.trace.origin(event).cpu;
        CopiedEvent copy = reader_->copy(cut_.trace.events.address(event));
        // Only the bundles that are left behind say how the kernel's clock relates to the boot clock.
        if (recording_.clocks.isPrimary(bootClock))
            std::tie(copy.clock, copy.time) = std::pair(bootClock, cut_.trace.events.time(event));
        OpenBundle& bundle = open_[cpu];
        const Interned* interned = copy.interned != nullptr ? copy.interned : bundle.interned;
        if (followsLoss || interned != bundle.interned || copy.clock != bundle.clock ||
            (copy.isCompact && bundle.hasCompact) || bundle.events.size() >= bundleSize) {
            flush(cpu);
            bundle = {interned, copy.clock, followsLoss, false, {}};
        }
        const std::string message = varintField(1, static_cast<std::uint64_t>(copy.time)) + copy.fields;
        bundle.events += bytesField(copy.isCompact ? 4 : 2, message);
        bundle.hasCompact = bundle.hasCompact || copy.isCompact;
    }

    /// The fields of a packet that put it on the sequence that has those symbols.
    std::string sequenceFields(const Interned* interned) {
        const auto [entry, isNew] = sequences_.try_emplace(interned, nextSequence_);
        if (!isNew)
            return varintField(10, entry->second);
        std::string symbols;
        for (const auto& [key, name] : interned != nullptr ? interned->strings : Interned().strings) {
            if (key.first == InternedKind::KernelSymbol)
                symbols += bytesField(static_cast<std::uint32_t>(key.first),
                                      varintField(1, key.second) + bytesField(2, name));
        }
        return varintField(10, nextSequence_++) + varintField(13, 1) + bytesField(12, symbols);
    }

    void flush(std::uint32_t cpu) {
        constexpr std::uint64_t monoRaw = 4;
        OpenBundle& bundle = open_[cpu];
        if (bundle.events.empty() && !bundle.followsLoss)
            return;
        std::string message = varintField(1, cpu) + std::exchange(descriptors_, {});
        if (std::exchange(bundle.followsLoss, false))
            message += varintField(3, 1);
        if (bundle.clock != bootClock)
            message += varintField(5, bundle.clock == rawMonotonicClock ? monoRaw : bundle.clock >> 32);
        message += std::exchange(bundle.events, {});
        bytes_ += bytesField(1, bytesField(FtraceEvents, message) + sequenceFields(bundle.interned));
        writeIfLong(cut_, bytes_);
    }

    const Recording& recording_;
    const Cut& cut_;
    std::unique_ptr<EventCopier> reader_;
    std::uint32_t nextSequence_;
    std::string descriptors_;
    std::map<const Interned*, std::uint32_t> sequences_;
    /// By CPU.
    std::map<std::uint32_t, OpenBundle> open_;
    std::string bytes_;
};

} // namespace

void writeCut(const Recording& recording, const Cut& cut, Job& job) {
    inStage(job, 0.5, [&] { copyOtherPackets(recording, cut, job); });
    std::uint32_t sequence = 1;
    while (recording.finalLosses.lower_bound(sequence) != recording.finalLosses.end() && sequence < 1U << 31)
        sequence *= 2;
    cut.write(
        bytesField(1, bytesField(NotesOfCut, bytesField(1, cut.notes(job))) + varintField(10, sequence)));
    BundleWriter(recording, cut, sequence + 1).run(job);
}

} // namespace wakeline::perfetto
