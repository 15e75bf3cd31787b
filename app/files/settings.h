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

    [[nodiscard]] QStringList searchHistory() const { return store_.value("searchHistory").toStringList(); }
    void setSearchHistory(const QStringList& history) { store("searchHistory", history); }

    /// What the Record dialog was last set to.
    [[nodiscard]] QVariantMap recording() const;
    void setRecording(const QVariantMap& choices);

    [[nodiscard]] QVariantList paneSizes() const { return store_.value("paneSizes").toList(); }
    void setPaneSizes(const QVariantList& sizes) { store("paneSizes", sizes); }
    /// Where each capture's workspace is kept.
    [[nodiscard]] QString workspaceFolder() const;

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
