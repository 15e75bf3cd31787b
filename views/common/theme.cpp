#include "views/common/theme.h"

#include "model/base/text.h"

#include <QPaintEngine>

#include <array>

namespace wakeline {
namespace {

/// Neighbours in this list are far apart on the colour wheel. None is the amber of a wait.
constexpr std::array hues{212, 4, 158, 272, 22, 188, 322, 98, 238, 344, 132, 296};

} // namespace

const Theme& Theme::light() {
    static constexpr Theme theme{.isDark = false,
                                 .background = 0xffffffff,
                                 .panel = 0xfff5f6f8,
                                 .header = 0xffe9ecf1,
                                 .line = 0xffd5d9e0,
                                 .grid = 0xffeef0f4,
                                 .text = 0xff1d2430,
                                 .dimText = 0xff667085,
                                 .accent = 0xff2563eb,
                                 .running = 0xff2f8f5b,
                                 .waiting = 0xfff5a623,
                                 .stalled = 0xff9b59d0,
                                 .danger = 0xffdc2f3a,
                                 .hit = 0xffffd400};
    return theme;
}

const Theme& Theme::dark() {
    static constexpr Theme theme{.isDark = true,
                                 .background = 0xff16191f,
                                 .panel = 0xff1f232b,
                                 .header = 0xff2a2f3a,
                                 .line = 0xff363c49,
                                 .grid = 0xff22262e,
                                 .text = 0xffe4e7ec,
                                 .dimText = 0xff98a2b3,
                                 .accent = 0xff5b9bff,
                                 .running = 0xff3aa56c,
                                 .waiting = 0xfff0a830,
                                 .stalled = 0xffb07ce0,
                                 .danger = 0xfff25a63,
                                 .hit = 0xffffd92e};
    return theme;
}

const Theme& Theme::of(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128 ? dark() : light();
}

QPalette Theme::palette() const {
    QPalette result{QColor(isDark ? header : panel), QColor(panel)};
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        result.setColor(role, text);
        result.setColor(QPalette::Disabled, role, blend(panel, text, 100));
    }
    result.setColor(QPalette::Base, background);
    result.setColor(QPalette::AlternateBase, blend(background, panel, 180));
    result.setColor(QPalette::ToolTipBase, background);
    result.setColor(QPalette::PlaceholderText, dimText);
    result.setColor(QPalette::Highlight, light().accent);
    result.setColor(QPalette::HighlightedText, Qt::white);
    result.setColor(QPalette::Link, accent);
    return result;
}

QRgb Theme::threadColour(const Trace& trace, ThreadId thread) const {
    if (thread == idleThread)
        return line;
    constexpr std::array shades{0, 30, -22, 50, -38, 15};
    const std::uint32_t process = trace.threads[thread].process;
    const std::size_t round = process / hues.size();
    const int hue = (hues[process % hues.size()] + static_cast<int>(round % 3) * 7) % 360;
    const int shade = shades[(thread - trace.processes[process].leader + round) % shades.size()];
    return QColor::fromHsl(hue, isDark ? 130 : 150, (isDark ? 125 : 135) + shade).rgb();
}

QRgb Theme::spanColour(std::string_view name) const {
    std::uint32_t hash = 2166136261;
    for (const char c : name.substr(0, 64))
        hash = isDigit(c) ? hash : (hash ^ static_cast<unsigned char>(c)) * 16777619;
    return QColor::fromHsl(hues[(hash >> 8) % hues.size()], isDark ? 85 : 135, isDark ? 100 : 190).rgb();
}

QRgb Theme::lineColour(std::size_t index) const {
    constexpr std::array lineHues{216, 26, 140, 350, 275, 184, 52, 318};
    const int shade = static_cast<int>(index / lineHues.size() % 3) * 28;
    return QColor::fromHsl(lineHues[index % lineHues.size()], 200, isDark ? 160 - shade : 100 + shade).rgb();
}

QRgb textColourOn(QRgb background) {
    const int brightness = (qRed(background) * 77 + qGreen(background) * 150 + qBlue(background) * 29) / 256;
    return brightness > 145 ? 0xff141922 : 0xffffffff;
}

bool drawsShapes(const QPainter& painter) {
    return painter.paintEngine()->type() != QPaintEngine::Raster;
}

QColor withAlpha(QRgb colour, int alpha) {
    return {qRed(colour), qGreen(colour), qBlue(colour), alpha};
}

} // namespace wakeline
