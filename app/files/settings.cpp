#include "app/files/settings.h"

#include <QFileInfo>
#include <QStandardPaths>

#include <array>

namespace wakeline {
namespace {

constexpr int formatVersion = 1;
constexpr qsizetype mostRecentFiles = 8;
constexpr QLatin1String recordingGroup("recording/");
/// In the order of ThemeChoice.
constexpr std::array themeNames{"desktop", "light", "dark"};

} // namespace

Settings::Settings()
    : Settings(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) +
               "/wakeline/wakeline.ini") {}

Settings::Settings(const QString& path) : store_(path, QSettings::IniFormat) {}

void Settings::store(const QString& key, const QVariant& value) {
    if (!store_.contains("formatVersion"))
        store_.setValue("formatVersion", formatVersion);
    store_.setValue(key, value);
}

QStringList Settings::recentFiles() const {
    return store_.value("recentFiles").toStringList();
}

void Settings::addRecentFile(const QString& path) {
    QStringList files = recentFiles();
    files.removeAll(path);
    files.prepend(path);
    store("recentFiles", files.mid(0, mostRecentFiles));
}

QVariantMap Settings::recording() const {
    QVariantMap choices;
    for (const QString& key : store_.allKeys()) {
        if (key.startsWith(recordingGroup))
            choices.insert(key.mid(recordingGroup.size()), store_.value(key));
    }
    return choices;
}

void Settings::setRecording(const QVariantMap& choices) {
    for (auto choice = choices.begin(); choice != choices.end(); ++choice)
        store(recordingGroup + choice.key(), choice.value());
}

QString Settings::workspaceFolder() const {
    return QFileInfo(store_.fileName()).path() + "/workspaces";
}

QByteArray Settings::windowGeometry() const {
    return store_.value("windowGeometry").toByteArray();
}

void Settings::setWindowGeometry(const QByteArray& geometry) {
    store("windowGeometry", geometry);
}

ThemeChoice Settings::theme() const {
    const auto* name = std::find(themeNames.begin(), themeNames.end(), store_.value("theme").toString());
    return name == themeNames.end() ? ThemeChoice::Desktop
                                    : static_cast<ThemeChoice>(name - themeNames.begin());
}

void Settings::setTheme(ThemeChoice theme) {
    store("theme", themeNames[static_cast<std::size_t>(theme)]);
    emit themeChanged();
}

} // namespace wakeline
