#include "model/reports/flame_graph.h"

#include "model/analysis/track_choice.h"
#include "model/base/memory_guard.h"
#include "model/reports/markup.h"
#include "model/trace/stack_text.h"

#include <fmt/core.h>

#include <numeric>

namespace wakeline {
namespace {

std::uint32_t frameAtDepth(const Profile::Line& line, std::size_t depth, bool isInverted) {
    return line.frames[isInverted ? line.frames.size() - 1 - depth : depth];
}

} // namespace

FlameGraph::FlameGraph(Shared<Profile> source, bool inverted, const Job& job)
    : profile(std::move(source)), isInverted(inverted), boxes(1), order(profile->lines.size()) {
    const std::vector<Profile::Line>& lines = profile->lines;
    std::iota(order.begin(), order.end(), 0U);
    if (isInverted)
        std::ranges::sort(order, [&](std::uint32_t one, std::uint32_t other) {
            const auto &left = lines[one].frames, &right = lines[other].frames;
            return std::lexicographical_compare(left.rbegin(), left.rend(), right.rbegin(), right.rend());
        });
    std::vector<std::uint32_t> open{0};
    std::int64_t passed = 0;
    std::uint32_t place = 0;
    const auto closeBelow = [&](std::size_t depth) {
        for (; open.size() > depth; open.pop_back()) {
            Box& box = boxes[open.back()];
            box.next = static_cast<std::uint32_t>(boxes.size());
            box.lastLine = place;
            box.weight = passed - box.start;
        }
    };
    for (; place < order.size(); ++place) {
        job.throwIfCancelled();
        watchMemory();
        const Profile::Line& line = lines[order[place]];
        std::uint32_t shared = 0;
        while (shared < line.frames.size() && shared + 1 < open.size() &&
               boxes[open[shared + 1]].frame == frameAtDepth(line, shared, isInverted))
            ++shared;
        closeBelow(shared + 1);
        for (; shared < line.frames.size(); ++shared) {
            boxes.push_back({.frame = frameAtDepth(line, shared, isInverted),
                             .depth = shared + 1,
                             .parent = open.back(),
                             .firstLine = place,
                             .start = passed});
            open.push_back(static_cast<std::uint32_t>(boxes.size() - 1));
        }
        depthCount = std::max(depthCount, shared + 1);
        addSaturating(passed, line.weight);
    }
    closeBelow(0);
}

std::string_view FlameGraph::nameOf(const Box& box) const {
    return box.frame == noFrame ? std::string_view("all") : profile->frames[box.frame].name;
}

std::string FlameGraph::captionOf(const Box& box) const {
    return fmt::format("{}: {}, {:.1f} %", nameOf(box), profile->weightText(box.weight),
                       100 * shareOf(box.weight, profile->total).value_or(0));
}

std::uint32_t FlameGraph::colourOf(const Box& box) const {
    constexpr std::array<std::uint32_t, 4> ofKernel{0xf5b971, 0xf2a65e, 0xf7c88a, 0xeeb083};
    constexpr std::array<std::uint32_t, 6> ofPrograms{0x8fc1ea, 0xa5d0f0, 0x86cfcb,
                                                      0x9ed6b0, 0xa9bdf0, 0x7fb8dd};
    const Function* function = box.frame == noFrame ? nullptr : profile->frames[box.frame].function;
    if (function == nullptr)
        return 0xc5cad3;
    if (!function->isNamed)
        return function->isKernel ? 0xe6d3bc : 0xd3dde6;
    std::size_t hash = 0;
    for (const char c : function->name)
        hash = hash * 31 + static_cast<unsigned char>(c);
    return function->isKernel ? ofKernel[hash % ofKernel.size()] : ofPrograms[hash % ofPrograms.size()];
}

void writeFolded(const FlameGraph& graph, const ByteSink& sink, const Job& job) {
    constexpr std::size_t pieceSize = 1 << 18;
    const Profile& profile = *graph.profile;
    std::vector<std::string> names(profile.frames.size());
    for (std::size_t frame = 0; frame < names.size(); ++frame)
        appendFoldedName(names[frame], validUtf8(profile.frames[frame].name));
    std::string text;
    for (const std::uint32_t index : graph.order) {
        job.throwIfCancelled();
        const Profile::Line& line = profile.lines[index];
        for (std::size_t depth = 0; depth < line.frames.size(); ++depth)
            text.append(names[frameAtDepth(line, depth, graph.isInverted)]) += ';';
        text.back() = ' ';
        appendNumber(text, line.weight);
        if ((text += '\n').size() >= pieceSize)
            sink(std::exchange(text, {}));
    }
    sink(text);
}

void writeSvg(const FlameGraph& graph, std::string_view title, const ByteSink& sink) {
    constexpr double width = 1400;
    constexpr double margin = 10;
    constexpr double letterWidth = 7.3;
    constexpr double narrowest = 0.2;
    constexpr std::uint32_t rowHeight = 18;
    constexpr std::uint32_t top = 36;
    const double scale =
        (width - 2 * margin) / static_cast<double>(std::max<std::int64_t>(1, graph.profile->total));
    std::string shapes;
    std::uint32_t bottom = top;
    for (const FlameGraph::Box& box : graph.boxes) {
        const double left = margin + static_cast<double>(box.start) * scale;
        const double wide = static_cast<double>(box.weight) * scale;
        if (wide < narrowest)
            continue;
        const std::uint32_t y = top + box.depth * rowHeight;
        bottom = std::max(bottom, y + rowHeight);
        shapes += fmt::format(
            R"(<g><title>{}</title><rect x="{:.2f}" y="{}" width="{:.2f}" height="{}" fill="#{:06x}"/>)",
            markupText(graph.captionOf(box)), left, y, wide > 2 ? wide - 1 : wide, rowHeight - 1,
            graph.colourOf(box));
        if (const std::string label = fittedMarkup(graph.nameOf(box), wide - 6, letterWidth); !label.empty())
            shapes += fmt::format(R"(<text x="{:.2f}" y="{}">{}</text>)", left + 3, y + 13, label);
        shapes += "</g>\n";
    }
    sink(fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="monospace" font-size="12">
<rect width="{0}" height="{1}" fill="#fff"/><text x="{2}" y="22" font-size="15">{3}</text>
{4}</svg>
)",
        width, bottom + margin, margin, markupText(fmt::format("{}: {}", title, graph.profile->summary())),
        shapes));
}

} // namespace wakeline
