#pragma once

#include "model/reports/profile.h"

namespace wakeline {

/// A profile's stacks as boxes, each under its caller and as wide as its weight.
struct FlameGraph {
    static constexpr std::uint32_t noFrame = std::numeric_limits<std::uint32_t>::max();

    struct Box {
        /// `noFrame` for the first box, which stands for all.
        std::uint32_t frame = noFrame;
        std::uint32_t depth = 0;
        std::uint32_t parent = 0;
        /// The box after the last one below it.
        std::uint32_t next = 0;
        /// Its lines, as places in `order`.
        std::uint32_t firstLine = 0;
        std::uint32_t lastLine = 0;
        std::int64_t start = 0;
        std::int64_t weight = 0;
    };

    /// An inverted graph starts from the innermost functions, and has their callers below them.
    FlameGraph(Shared<Profile> source, bool inverted, const Job& job);

    [[nodiscard]] std::string_view nameOf(const Box& box) const;
    /// "shade_pixels: 1,018 samples, 60.2 %"
    [[nodiscard]] std::string captionOf(const Box& box) const;
    /// As 0xRRGGBB. The kernel is orange and programs are blue or green, in a shade that the name decides.
    [[nodiscard]] std::uint32_t colourOf(const Box& box) const;

    Shared<Profile> profile;
    bool isInverted;
    /// Each comes before those below it.
    std::vector<Box> boxes;
    /// The profile's lines from left to right.
    std::vector<std::uint32_t> order;
    std::uint32_t depthCount = 1;
};

/// A line `root;leaf WEIGHT` for each stack, in the graph's direction.
void writeFolded(const FlameGraph& graph, const ByteSink& sink, const Job& job);
/// It has no script. Boxes too narrow to be seen are left out.
void writeSvg(const FlameGraph& graph, std::string_view title, const ByteSink& sink);

} // namespace wakeline
