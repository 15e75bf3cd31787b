#pragma once

#include "app/files/settings.h"

#include <QDBusVariant>

namespace wakeline {

/// Gives the QApplication its name and style, and a palette as light or dark as the platform's.
void setUpApplication();

/// Keeps the palette light or dark, as the user chose or else as the desktop prefers. Qt 6.4 does not follow
/// most desktops by itself, so this asks the freedesktop.org settings portal.
class Appearance : public QObject {
    Q_OBJECT

public:
    explicit Appearance(const Settings& settings);

private slots:
    void portalSettingChanged(const QString& group, const QString& key, const QDBusVariant& value);

private: // NOLINT(readability-redundant-access-specifiers): it ends the slots
    void apply() const;

    const Settings& settings_;
    bool platformIsDark_;
    bool desktopIsDark_;
};

} // namespace wakeline
