#include "parsers/unwrap.h"

#include "model/base/text.h"
#include "parsers/formats.h"
#include "parsers/io/archive.h"
#include "parsers/io/stream_decompressor.h"
#include "parsers/open_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace wakeline {
namespace {

constexpr ProblemWording archiveMember{"archive_member", "The trace is one file of an archive.", false};

bool isZlibOrGzip(std::string_view head) {
    return head.starts_with("\x1f\x8b") || head.starts_with("\x78\x9c") || head.starts_with("\x78\x01") ||
           head.starts_with("\x78\xda");
}

} // namespace

bool isPacked(std::string_view head) {
    constexpr std::size_t tarMagic = 257;
    for (const char* magic :
         {"\xfd\x37zXZ", "BZh", "\x04\x22\x4d\x18", "\x28\xb5\x2f\xfd", "P*M\x18", "PK\x03\x04"}) {
        if (head.starts_with(magic))
            return true;
    }
    return isZlibOrGzip(head) || head.substr(std::min(tarMagic, head.size())).starts_with("ustar");
}

namespace {

/// Gives each file of an archive a name that can be printed and typed, and that no other has.
class MemberNames {
public:
    std::string add(std::string_view stored) {
        constexpr std::size_t mostFiles = 65'536;
        constexpr std::size_t longestName = 1024;
        if (++count_ > mostFiles)
            throw Error("it is an archive of more than 65,536 files; unpack the trace first");
        std::string name = validUtf8(stored.substr(stored.starts_with("./") ? 2 : 0, longestName));
        std::ranges::replace_if(
            name, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
        while (const std::size_t uses = name.empty() ? count_ : uses_[name]++)
            name += fmt::format(" ({})", name.empty() ? uses : uses + 1);
        return name;
    }
    [[nodiscard]] std::size_t count() const { return count_; }

private:
    std::map<std::string, std::size_t> uses_;
    std::size_t count_ = 0;
};

class Unwrapper {
public:
    Unwrapper(std::string_view member, Diagnostics& diagnostics, Job& job)
        : wanted_(member), diagnostics_(diagnostics), job_(job) {}

    std::unique_ptr<InputFile> run(std::unique_ptr<InputFile> file) {
        while (std::unique_ptr<InputFile> inner = unwrapOnce(*file)) {
            if (inner->size() == 0 && !diagnostics_.list().empty())
                throw Error(fmt::format("it is {} archive that is cut short or damaged",
                                        file->read(0, 1) == "\x1f" ? "a gzip" : "an"));
            file = std::move(inner);
        }
        if (!wanted_.empty())
            throw Error(fmt::format("{} is not an archive, so it has no member \"{}\"",
                                    chosen_.empty() ? "it" : chosen_, wanted_));
        if (!chosen_.empty())
            diagnostics_.add(archiveMember, 1, fmt::format("It is {}.", chosen_));
        return file;
    }

private:
    void addLayers(int count) {
        constexpr int mostLayers = 4;
        layers_ += count;
        if (layers_ > mostLayers)
            throw Error("it is packed more than 4 times over");
    }

    /// Null if nothing is around the file.
    std::unique_ptr<InputFile> unwrapOnce(const InputFile& file) {
        const std::string head = file.read(0, headBytes);
        if (head.empty())
            return nullptr;
        if (const auto archive = Archive::open(file, Archive::Kind::Files, diagnostics_, job_)) {
            addLayers(1);
            return inStage(job_, 0.4, [&] { return takeMember(*archive); });
        }
        refuseIfReencoded(head);
        if (isZlibOrGzip(head)) {
            addLayers(1);
            return unpackZlib(file, diagnostics_, job_);
        }
        const auto stream = Archive::open(file, Archive::Kind::Stream, diagnostics_, job_);
        if (!stream)
            return nullptr;
        addLayers(stream->layers());
        return inStage(job_, 0.4, [&] { return stream->unpack(); });
    }

    /// The way to a member of an inner archive is the two names with a slash between them.
    [[nodiscard]] std::string fullName(const std::string& name) const {
        return chosen_.empty() ? name : chosen_ + "/" + name;
    }
    [[nodiscard]] bool isWanted(const std::string& name, std::string_view head) const {
        return wanted_ == name || (wanted_.starts_with(name + "/") && isPacked(head));
    }

    std::unique_ptr<InputFile> takeMember(Archive& archive) {
        MemberNames names;
        std::vector<std::string> traces;
        std::unique_ptr<InputFile> first;
        std::string refusal;
        while (const std::optional<std::string> stored = archive.nextFile()) {
            const std::string name = names.add(*stored);
            const std::string_view head = archive.head(headBytes);
            if (!wanted_.empty() && isWanted(name, head)) {
                wanted_.remove_prefix(std::min(wanted_.size(), name.size() + 1));
                chosen_ = fullName(name);
                return archive.unpack();
            }
            if (isPacked(head) || mayBeTrace(head)) {
                traces.push_back(fullName(name));
                first = traces.size() == 1 && wanted_.empty() ? archive.unpack() : nullptr;
            } else if (refusal.empty()) {
                refusal = whyForeign(head);
            }
        }
        if (!first)
            refuse(std::move(traces), names.count(), refusal);
        chosen_ = traces.front();
        return first;
    }

    [[noreturn]] void refuse(std::vector<std::string> traces, std::size_t files,
                             const std::string& why) const {
        if (traces.empty() && !why.empty())
            throw Error(why);
        if (traces.empty())
            throw Error(fmt::format("it is an archive of {}{}, and none {}", counted(files, "file"),
                                    diagnostics_.list().empty() ? "" : " before it is cut short or damaged",
                                    wanted_.empty()
                                        ? "starts like a trace. To try one, name it with --member NAME"
                                        : fmt::format("is called \"{}\"", wanted_)));
        constexpr std::size_t mostListed = 50;
        std::vector<std::string> listed;
        for (const std::string& name : std::span(traces).first(std::min(traces.size(), mostListed)))
            listed.push_back('"' + name + '"');
        if (traces.size() > mostListed)
            listed.push_back(groupedNumber(traces.size() - mostListed) + " more");
        const std::string cause = wanted_.empty()
                                      ? fmt::format("it holds {}", counted(traces.size(), "trace"))
                                      : fmt::format("it has no member \"{}\"", wanted_);
        throw SeveralTraces(
            fmt::format("{}. Choose with --member NAME: {}", cause, listInWords(listed, "or")),
            std::move(traces));
    }

    /// What is left to find of the name that the user gave.
    std::string_view wanted_;
    std::string chosen_;
    int layers_ = 0;
    Diagnostics& diagnostics_;
    Job& job_;
};

} // namespace

std::unique_ptr<InputFile> unwrapArchives(std::unique_ptr<InputFile> file, std::string_view member,
                                          Diagnostics& diagnostics, Job& job) {
    return Unwrapper(member, diagnostics, job).run(std::move(file));
}

} // namespace wakeline
