#include "app/window/appearance.h"

#include "views/common/theme.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QIcon>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>
#include <QToolTip>

namespace wakeline {
namespace {

constexpr const char* portalService = "org.freedesktop.portal.Desktop";
constexpr const char* portalPath = "/org/freedesktop/portal/desktop";
constexpr const char* portalInterface = "org.freedesktop.portal.Settings";
constexpr const char* appearanceGroup = "org.freedesktop.appearance";
constexpr const char* colourSchemeKey = "color-scheme";
constexpr unsigned noPreference = 0;
constexpr unsigned prefersDark = 1;

/// Fusion makes outlines darker than the window, which on a dark one hides text fields and check boxes.
class OutlinedStyle : public QProxyStyle {
public:
    OutlinedStyle() : QProxyStyle("fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const Theme& theme = Theme::of(option->palette);
        if (!theme.isDark || (element != PE_FrameLineEdit && element != PE_IndicatorCheckBox) ||
            option->state.testFlag(State_HasFocus))
            return;
        painter->save();
        painter->setPen(QColor(blend(theme.line, theme.dimText, 80)));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->restore();
    }
};

void useTheme(const Theme& theme) {
    QApplication::setPalette(theme.palette());
    QToolTip::setPalette(theme.palette());
}

} // namespace

void setUpApplication() {
    QApplication::setApplicationName("Wakeline");
    QApplication::setApplicationVersion(WAKELINE_VERSION);
    QApplication::setDesktopFileName("wakeline");

    const Theme& theme = Theme::of(QApplication::palette());
    QApplication::setStyle(new OutlinedStyle);
    useTheme(theme);
}

Appearance::Appearance(const Settings& settings)
    : settings_(settings), platformIsDark_(Theme::of(QApplication::palette()).isDark),
      desktopIsDark_(platformIsDark_) {
    QApplication::setWindowIcon(QIcon(":/wakeline.png"));
    connect(&settings, &Settings::themeChanged, this, &Appearance::apply);
    apply();
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;

    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portalService, portalPath, portalInterface, "SettingChanged", this,
                SLOT(portalSettingChanged(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(portalService, portalPath, portalInterface, "Read");
    read << appearanceGroup << colourSchemeKey;
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        if (const QDBusPendingReply<QDBusVariant> reply = *watcher; reply.isValid())
            portalSettingChanged(appearanceGroup, colourSchemeKey, reply.value());
    });
}

void Appearance::portalSettingChanged(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != appearanceGroup || key != colourSchemeKey)
        return;
    QVariant scheme = value.variant();
    if (scheme.canConvert<QDBusVariant>()) // Read wraps its answer twice
        scheme = scheme.value<QDBusVariant>().variant();
    desktopIsDark_ = scheme.toUInt() == noPreference ? platformIsDark_ : scheme.toUInt() == prefersDark;
    apply();
}

void Appearance::apply() const {
    const ThemeChoice choice = settings_.theme();
    const bool isDark = choice == ThemeChoice::Desktop ? desktopIsDark_ : choice == ThemeChoice::Dark;
    useTheme(isDark ? Theme::dark() : Theme::light());
}

} // namespace wakeline
