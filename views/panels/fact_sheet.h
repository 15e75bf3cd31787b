#pragma once

#include "views/common/theme.h"

#include <QTextBrowser>

namespace wakeline {

/// Builds a page of headings, sentences and labelled values. Every argument is plain text.
class FactSheet {
public:
    using Facts = QList<std::pair<QString, QString>>;

    /// A part of a whole.
    struct Share {
        QString label;
        /// As for links(); may be empty.
        QString target;
        QRgb colour = 0;
        Duration duration = 0;
        QString note = {};
    };

    explicit FactSheet(const Theme& theme) : theme_(theme) {}

    void title(const QString& text);
    void heading(const QString& text);
    void sentence(const QString& text, bool dim = false);
    void warning(const QString& lead, const QString& text);
    void facts(const Facts& rows);
    /// Pairs of a target for QTextBrowser::anchorClicked() and a caption.
    void links(const Facts& targets);

    /// A stacked bar, and a line for each part.
    void shares(const std::vector<Share>& parts, const Clock& clock);

    [[nodiscard]] const Theme& theme() const { return theme_; }
    [[nodiscard]] const QString& html() const { return html_; }

private:
    [[nodiscard]] QString link(const QString& target, const QString& caption) const;

    const Theme& theme_;
    QString html_;
};

/// Shows a FactSheet, whose text can be selected and copied.
class FactSheetView : public QTextBrowser {
    Q_OBJECT

public:
    explicit FactSheetView(QWidget* parent = nullptr);

protected:
    virtual void write(FactSheet& sheet) const = 0;
    /// Calls write() again.
    void refresh();
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
};

} // namespace wakeline
