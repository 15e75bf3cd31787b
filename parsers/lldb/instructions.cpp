#include "parsers/lldb/instructions.h"

#include <fmt/core.h>

#ifdef WAKELINE_HAS_LIBIPT
#include <intel-pt.h>
#endif

namespace wakeline::lldb {

#ifdef WAKELINE_HAS_LIBIPT

namespace {

class BlockDecoder {
public:
    BlockDecoder(const BlockRequest& request, StringTable& names, const Job& job)
        : request_(request), names_(names), job_(job), tsc_(request.block.tsc.value_or(0)),
          runner_(request.runnerAt(tsc_)) {}

    std::vector<Stretch> run() {
        if (runner_.program == nullptr)
            return {};
        // The next block's header says at which instruction that takes over.
        const PsbBlock& block = request_.block;
        bytes_ = request_.file.read(block.offset,
                                    block.size + (request_.next != nullptr ? request_.next->headerSize : 0));
        open();
        int status = pt_insn_sync_forward(decoder_.get());
        while (status >= 0 && runner_.program != nullptr)
            status = (status & pts_event_pending) != 0 ? takeEvent() : takeInstruction();
        // With tracing off, the end of the block looks like a lost packet.
        const bool hasEnded = status == -pte_eos || (status == -pte_no_enable && offset() >= block.size);
        if (status < 0 && !hasEnded)
            addGap(status == -pte_nomap ? fmt::format("no code is known at {:#x}", lastWanted_)
                                        : pt_errstr(pt_errcode(status)));
        return std::move(stretches_);
    }

private:
    /// Where the last instruction lay: all of these addresses have the same function.
    struct Place {
        std::uint64_t start = 0;
        std::uint64_t size = 0;
        NameId name = noName;
        NameId identity = noName;
        Stretch::Kind kind = Stretch::Kind::Function;
    };

    void open() {
        const Description::Processor& processor = request_.processor;
        pt_config config{};
        config.size = sizeof config;
        config.begin = reinterpret_cast<std::uint8_t*>(bytes_.data());
        config.end = config.begin + bytes_.size();
        config.cpu = {pcv_intel, static_cast<std::uint16_t>(processor.family),
                      static_cast<std::uint8_t>(processor.model),
                      static_cast<std::uint8_t>(processor.stepping)};
        pt_cpu_errata(&config.errata, &config.cpu);
        decoder_.reset(pt_insn_alloc_decoder(&config));
        if (!decoder_)
            throw std::bad_alloc();
        pt_image_set_callback(
            pt_insn_get_image(decoder_.get()),
            [](std::uint8_t* out, std::size_t size, const pt_asid*, std::uint64_t address, void* self) {
                return static_cast<BlockDecoder*>(self)->readCode(address,
                                                                  {reinterpret_cast<char*>(out), size});
            },
            this);
    }

    int readCode(std::uint64_t address, std::span<char> out) {
        lastWanted_ = address;
        if (region_ == nullptr || address - region_->start >= region_->bytes.size())
            region_ = runner_.program != nullptr ? runner_.program->regionAt(address) : nullptr;
        return region_ == nullptr
                   ? -pte_nomap
                   : static_cast<int>(region_->bytes.copy(out.data(), out.size(), address - region_->start));
    }

    [[nodiscard]] std::uint64_t offset() const {
        std::uint64_t at = 0;
        pt_insn_get_offset(decoder_.get(), &at);
        return at;
    }

    int takeEvent() {
        pt_event event{};
        const int status = pt_insn_event(decoder_.get(), &event, sizeof event);
        if (status < 0)
            return status;
        if (event.status_update != 0 && !stretches_.empty() && offset() > request_.block.size)
            return -pte_eos;
        if (event.has_tsc != 0)
            setTime(event.tsc);
        if (event.type == ptev_overflow && runner_.program != nullptr)
            addGap("the processor's buffer overflowed");
        return status;
    }

    void setTime(std::uint64_t lowBits) {
        if (std::exchange(lowBits_, lowBits) == lowBits)
            return;
        tsc_ = std::max(tsc_, wholeTsc(lowBits, tsc_));
        if (const Runner runner = request_.runnerAt(tsc_); runner.tid != runner_.tid) {
            runner_ = runner;
            region_ = nullptr;
            place_ = {};
        }
        isBroken_ = true;
    }

    int takeInstruction() {
        pt_insn instruction{};
        const int status = pt_insn_next(decoder_.get(), &instruction, sizeof instruction);
        // One that comes with an error was run, if it has a class: only what follows it is unknown.
        if (instruction.iclass == ptic_error)
            return status < 0 ? status : -pte_bad_insn;
        if (instruction.ip - place_.start >= place_.size)
            findPlace(instruction.ip);
        if (isBroken_ || stretches_.back().identity != place_.identity ||
            stretches_.back().kind != place_.kind)
            stretches_.push_back({tsc_, 0, runner_.tid, place_.name, place_.identity, place_.kind});
        Stretch& stretch = stretches_.back();
        stretch.exit = instruction.iclass == ptic_call     ? Stretch::Exit::Call
                       : instruction.iclass == ptic_return ? Stretch::Exit::Return
                                                           : Stretch::Exit::Onward;
        isBroken_ = ++stretch.instructions == ~0U || stretch.exit != Stretch::Exit::Onward;
        if (instruction.iclass != ptic_other && status >= 0)
            return afterBranch(status);
        return status;
    }

    /// Only a branch can use up packets, or go round in a loop that uses none.
    int afterBranch(int status) {
        constexpr unsigned branchesBetweenChecks = 1 << 14;
        if (std::uint64_t lowBits = 0;
            pt_insn_time(decoder_.get(), &lowBits, nullptr, nullptr) >= 0 && offset() < request_.block.size)
            setTime(lowBits);
        if (++branches_ % branchesBetweenChecks != 0)
            return status;
        job_.throwIfCancelled();
        if (std::exchange(checkedOffset_, offset()) != offset())
            return status;
        addGap("the code loops for ever, so it is not the code that ran");
        return -pte_eos;
    }

    void findPlace(std::uint64_t address) {
        const Program::Region& region = *runner_.program->regionAt(address);
        const symbols::ElfFile::Symbol* stub = symbols::symbolAt(region.binary->stubs, address - region.bias);
        const symbols::ElfFile::Symbol* symbol =
            stub != nullptr ? stub : symbols::symbolAt(region.binary->functions, address - region.bias);
        if (symbol == nullptr) {
            const NameId module = cache_.intern(region.moduleName);
            const bool staysInside = !isBroken_ && place_.identity == module;
            place_ = {address, 1,
                      staysInside
                          ? place_.name
                          : cache_.intern(fmt::format("{}+{:#x}", region.moduleName, address - region.bias)),
                      module};
            return;
        }
        NameId& name = nameOfSymbol_[symbol];
        if (name == noName)
            name = cache_.intern(symbols::demangled(symbol->name));
        place_ = {symbol->start + region.bias, symbol->end - symbol->start, name, name,
                  stub != nullptr ? Stretch::Kind::Stub : Stretch::Kind::Function};
    }

    void addGap(std::string_view reason) {
        stretches_.push_back({tsc_, 0, runner_.tid, cache_.intern(reason), noName, Stretch::Kind::Gap});
        isBroken_ = true;
    }

    const BlockRequest& request_;
    StringTable& names_;
    StringCache cache_{names_};
    const Job& job_;
    std::uint64_t tsc_;
    std::uint64_t lowBits_ = 0;
    Runner runner_;
    std::string bytes_;
    std::unique_ptr<pt_insn_decoder, decltype(&pt_insn_free_decoder)> decoder_{nullptr, pt_insn_free_decoder};
    const Program::Region* region_ = nullptr;
    std::uint64_t lastWanted_ = 0;
    Place place_;
    std::unordered_map<const symbols::ElfFile::Symbol*, NameId> nameOfSymbol_;
    std::vector<Stretch> stretches_;
    /// The next instruction starts a stretch, wherever it lies.
    bool isBroken_ = true;
    unsigned branches_ = 0;
    std::uint64_t checkedOffset_ = 0;
};

} // namespace

std::vector<Stretch> decodeBlock(const BlockRequest& request, StringTable& names, const Job& job) {
    return BlockDecoder(request, names, job).run();
}

#else

std::vector<Stretch> decodeBlock(const BlockRequest& /*request*/, StringTable& /*names*/,
                                 const Job& /*job*/) {
    return {};
}

#endif

} // namespace wakeline::lldb
