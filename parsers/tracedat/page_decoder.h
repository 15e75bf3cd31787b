#pragma once

#include "parsers/ftrace/fact_reader.h"
#include "parsers/tracedat/recording.h"

#include <map>

namespace wakeline::tracedat {

/// Decodes the pages of a chunk into events and facts.
class PageDecoder final : public ChunkDecoder {
public:
    PageDecoder(const Recording& recording, Dictionaries& dictionaries);

    void decode(std::size_t streamIndex, std::size_t chunkIndex, DecodedChunk& out) override;

private:
    void correctTimes(const CpuStream& stream, DecodedChunk& out) const;

    const Recording& recording_;
    ChunkLoader loader_;
    Dictionaries& dictionaries_;
    std::map<const ftrace::Catalog*, ftrace::FactReader> readers_;
    std::string pages_;
};

} // namespace wakeline::tracedat
