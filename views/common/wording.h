#pragma once

#include "model/trace/rows.h"

#include <QList>
#include <QString>

// How the window puts a trace's rows into words. All of it is plain text.

namespace wakeline {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For cells and labels, which have one line.
QString oneLine(QString text);
/// For a menu, where a single `&` would vanish.
QString menuText(const QString& text);

/// The only way that text may enter rich text: `Box<i>::run` and `<idle>` must stay as they are.
QString escaped(const QString& text);

/// Those of model/trace/labels.h, on one line.
QString threadName(const Trace& trace, ThreadId thread, EventId event = noEvent);
QString threadLabel(const Trace& trace, ThreadId thread, EventId event = noEvent);
/// Rounded, with the sign of its bound.
QString waitLength(const Trace& trace, const Wait& wait);
QString wakerLabel(const Trace& trace, const Waker& waker);

/// Names, each with its value.
using Properties = QList<std::pair<QString, QString>>;

struct Description {
    QString title;

    Properties properties;
    /// A sentence for the tooltip.
    QString note = {};

    [[nodiscard]] QString toolTip() const;
};

Description describe(const Trace& trace, IntervalRef interval);
Description describe(const Trace& trace, const Gap& gap);
/// What the model knows of an event, which is all but its fields.
Description describeEvent(const Trace& trace, EventId event);
Description describeThread(const Trace& trace, ThreadId id);

} // namespace wakeline
