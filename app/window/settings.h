#pragma once

#include <QSettings>

namespace wakeline {

enum class ThemeChoice : std::uint8_t { Desktop, Light, Dark };

/// What Wakeline remembers between runs. docs/window.md describes the file; later releases must keep reading
/// it.
class Settings : public QObject {
    Q_OBJECT

public:
    /// The user's own settings.
    Settings();
    explicit Settings(const QString& path);

    /// The latest first.
    [[nodiscard]] QStringList recentFiles() const;
    void addRecentFile(const QString& path);

    [[nodiscard]] QByteArray windowGeometry() const;
    void setWindowGeometry(const QByteArray& geometry);

    [[nodiscard]] ThemeChoice theme() const;
    void setTheme(ThemeChoice theme);

signals:
    void themeChanged();

private:
    void store(const QString& key, const QVariant& value);

    QSettings store_;
};

} // namespace wakeline
