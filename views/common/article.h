#pragma once

#include "views/common/theme.h"
#include "views/common/wording.h"

#include <QTextBrowser>

namespace wakeline {

/// Builds rich text of headings, sentences and labelled values. Every argument is plain text.
class Article {
public:
    /// A share of a whole.
    struct Share {
        QString label;
        /// As for links(); may be empty.
        QString target;
        QRgb colour = 0;
        Duration duration = 0;
        QString note = {};
    };

    /// `columns` is about how many letters fit on a line.
    explicit Article(const Theme& theme, int columns = 200) : theme_(theme), columns_(columns) {}

    void title(const QString& text);
    void heading(const QString& text);
    void sentence(const QString& text, bool dim = false);
    void warning(const QString& lead, const QString& text);
    void properties(const Properties& rows);
    /// The innermost function first, and the kernel's dimmed. An empty stack writes nothing.
    void stack(const QString& title, const Stack& functions);
    /// Pairs of a target for QTextBrowser::anchorClicked() and a caption.
    void links(const Properties& targets);

    /// A stacked bar, and a line for each share.
    void shares(const std::vector<Share>& shares, const Clock& clock);

    [[nodiscard]] const Theme& theme() const { return theme_; }
    [[nodiscard]] const QString& html() const { return html_; }

private:
    [[nodiscard]] QString link(const QString& target, const QString& caption) const;

    const Theme& theme_;
    int columns_;
    QString html_;
};

/// Shows an Article, whose text can be selected and copied.
class ArticleView : public QTextBrowser {
    Q_OBJECT

public:
    explicit ArticleView(QWidget* parent = nullptr);

protected:
    virtual void write(Article& article) const = 0;
    /// Calls write() again.
    void refresh();
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] int columns() const;

    int writtenColumns_ = 0;
};

} // namespace wakeline
