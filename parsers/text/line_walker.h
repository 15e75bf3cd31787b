#pragma once

#include "parsers/text/dialect.h"
#include "parsers/text/line_reader.h"
#include "parsers/text/usual_line.h"

namespace wakeline::text {

/// Says what each line of a text is. Both passes of the load and the reader of payloads go through this, so
/// they cannot disagree.
class LineWalker {
public:
    enum class Kind : std::uint8_t {
        Event,
        OffCpuTotal, ///< what `perf record --off-cpu` adds at the end, under a dummy time
        Loss,        ///< lost() events are missing on the CPU and instance of event()
        ThreadName,  ///< no event, but event() has a thread's name
        Frame,       ///< a line of the last event's stack
        MoreText,    ///< a line of the last event's message
        Comment,
        Foreign, ///< of another machine; if the header does not list that, it is the instance of event()
        Damaged, ///< what is left of an event; event() has its CPU, or `noCpu`
        Unread,
    };

    LineWalker(const InputFile& file, const Dialect& dialect)
        : dialect_(dialect), lines_(file, dialect.end) {}

    /// `offset` must be that of a line or an event.
    void seek(std::uint64_t offset);
    /// Goes to the first line that starts at or after `offset`. Gives up at `limit`.
    bool seekLineAfter(std::uint64_t offset, std::uint64_t limit);
    /// Moves to the next line that is not blank. Returns false at the end. What the functions below give is
    /// valid until then.
    bool next();

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] const EventLine& event() const { return event_; }
    [[nodiscard]] LossCount lost() const { return lost_; }
    [[nodiscard]] std::string_view line() const { return line_; }
    [[nodiscard]] std::uint64_t offset() const { return offset_; }
    /// The lines since the last seek, this one included.
    [[nodiscard]] std::uint64_t lineCount() const { return lineCount_; }
    /// Whether the next line could be a Frame or MoreText.
    [[nodiscard]] bool mayContinue() const { return sequel_ != Sequel::None; }
    /// Whether this line is sure to be read the same by a walk that starts here, and a walk from `from` can
    /// tell so.
    [[nodiscard]] bool isFreshStartAfter(std::uint64_t from) const {
        return previousOffset_ >= from && (kind_ == Kind::Event || kind_ == Kind::Loss) && isIndependent_;
    }

private:
    enum class Sequel : std::uint8_t { None, Frames, Text };

    bool nextLine();
    Kind classify();
    Kind classifyAmongMachines();
    bool takeMachine(std::string_view name);
    Kind readGraphLine();
    Kind readPerfRecord();
    Kind classifyOther();
    bool readLoss();
    void examinePayload();
    void splitGluedEvent();

    const Dialect& dialect_;
    LineReader lines_;
    UsualLayout layout_;
    Kind kind_ = Kind::Comment;
    EventLine event_;
    LossCount lost_ = 0;
    std::string_view line_;
    /// An event that follows this one on the same line.
    std::string_view glued_;
    std::uint64_t offset_ = 0;
    std::uint64_t previousOffset_ = 0;
    std::uint64_t eventOffset_ = 0;
    std::uint64_t lineCount_ = 0;
    Sequel sequel_ = Sequel::None;
    bool isIndependent_ = false;
    bool isTooLong_ = false;
    /// A line that names no machine belongs to that of the line before.
    bool isForeign_ = false;
    std::string lossInstance_;
    std::string nameStorage_;
};

} // namespace wakeline::text
