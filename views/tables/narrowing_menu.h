#pragma once

#include "model/base/text.h"
#include "model/filter/filter.h"
#include "views/common/wording.h"
#include "views/session/session.h"

#include <QMenu>

namespace wakeline {

/// Adds "Only X" and "Filter Out X", which narrow the session's filter by a column's value.
inline void addNarrowing(QMenu& menu, Session& session, const QString& what, const QString& column,
                         const std::string& value) {
    constexpr qsizetype longestCaption = 48;
    const QString caption = menuText(what.left(longestCaption));
    const QString spelled = qt(parseNumber<std::int64_t>(value) ? value : quotedForFilter(value));
    for (const auto& [verb, comparison] : {std::pair("Only ", " == "), {"Filter Out ", " != "}})
        menu.addAction(verb + caption, &session, [&session, clause = column + comparison + spelled] {
            session.search.narrowBy(clause.toStdString());
        });
}

inline void addThreadNarrowing(QMenu& menu, Session& session, ThreadId thread) {
    if (thread != noThread)
        addNarrowing(menu, session, threadLabel(session.trace(), thread), "tid",
                     std::to_string(session.trace().threads[thread].tid));
}

inline void addCpuNarrowing(QMenu& menu, Session& session, std::uint32_t cpu) {
    if (cpu != noCpu)
        addNarrowing(menu, session, QStringLiteral("CPU %1").arg(cpu), "cpu", std::to_string(cpu));
}

} // namespace wakeline
