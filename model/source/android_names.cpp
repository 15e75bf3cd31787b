#include "model/source/android_names.h"

#include "model/base/text.h"

#include <array>

namespace wakeline {
namespace {

constexpr std::string_view compositorDeadlineMissed = "SurfaceFlinger CPU Deadline Missed";
constexpr std::string_view frameWithNoToken = "frame";

struct JankKind {
    std::string_view name;
    Jank jank;
};

/// By bit, from the second on. The first says that there is no jank.
constexpr std::array<JankKind, 15> jankKinds{{{"SurfaceFlinger Scheduling", Jank::Downstream},
                                              {"Prediction Error", Jank::Mild},
                                              {"Display HAL", Jank::Downstream},
                                              {compositorDeadlineMissed, Jank::Downstream},
                                              {"SurfaceFlinger GPU Deadline Missed", Jank::Downstream},
                                              {appDeadlineMissed, Jank::Own},
                                              {"Buffer Stuffing", Jank::Mild},
                                              {"Unknown Jank", Jank::Mild},
                                              {"SurfaceFlinger Stuffing", Jank::Mild},
                                              {"Dropped Frame", Jank::Downstream},
                                              {"Non Animating", Jank::Mild},
                                              {"App Resynced Jitter", Jank::Own},
                                              {"Display not ON", Jank::Mild},
                                              {"ModeChange in progress", Jank::Mild},
                                              {"PowerModeChange in progress", Jank::Mild}}};

bool isStemAndToken(std::string_view name, std::string_view stem) {
    return name.starts_with(stem) &&
           (name.size() == stem.size() ||
            (name[stem.size()] == ' ' && parseNumber<std::int64_t>(name.substr(stem.size() + 1))));
}

} // namespace

MarkerRole roleOfMarker(std::string_view name) {
    if (name.starts_with("AIDL::") || name.starts_with("HIDL::")) {
        if (name.ends_with("::client") || name.ends_with("Client"))
            return MarkerRole::InterfaceClient;
        return name.ends_with("::server") || name.ends_with("Server") ? MarkerRole::InterfaceServer
                                                                      : MarkerRole::None;
    }
    if (isStemAndToken(name, "Choreographer#doFrame"))
        return MarkerRole::DoFrame;
    return isStemAndToken(name, "DrawFrame") || isStemAndToken(name, "DrawFrames") ? MarkerRole::DrawFrame
                                                                                   : MarkerRole::None;
}

std::string_view methodOfMarker(std::string_view name) {
    name = name.substr(0, name.rfind("::"));
    for (const std::string_view prefix : {"AIDL::", "HIDL::", "cpp::", "java::", "ndk::", "rust::"}) {
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    }
    return name;
}

std::string_view tokenOfMarker(std::string_view name) {
    const std::size_t space = name.rfind(' ');
    const std::string_view token = space == std::string_view::npos ? "" : name.substr(space + 1);
    return parseNumber<std::uint64_t>(token) ? token : std::string_view();
}

std::string namesOfJank(std::uint32_t bits) {
    std::string names;
    for (std::size_t bit = 1; bit < 32; ++bit) {
        if ((bits >> bit & 1) == 0)
            continue;
        names += names.empty() ? "" : ", ";
        if (bit <= jankKinds.size())
            names += jankKinds[bit - 1].name;
        else
            appendNumber(names += "Jank 0x", 1U << bit, 16);
    }
    return names;
}

std::string nameOfFrame(std::string_view token, std::string_view jank) {
    return std::string(token.empty() ? frameWithNoToken : token).append(jank.empty() ? "" : " ").append(jank);
}

std::string_view tokenOfFrame(std::string_view name) {
    const std::string_view token = takeUntil(name, ' ');
    return token == frameWithNoToken ? std::string_view() : token;
}

std::string_view jankOfFrame(std::string_view name) {
    takeUntil(name, ' ');
    return name;
}

Jank worstJankIn(std::string_view names, bool isOfDisplay) {
    if (names.empty())
        return Jank::None;
    if (isOfDisplay && contains(names, compositorDeadlineMissed))
        return Jank::Own;
    Jank worst = Jank::Mild;
    for (const JankKind& kind : jankKinds) {
        if (kind.jank > worst && contains(names, kind.name))
            worst = kind.jank;
    }
    return worst;
}

} // namespace wakeline
