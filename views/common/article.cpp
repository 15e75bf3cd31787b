#include "views/common/article.h"

#include "model/base/text.h"
#include "model/trace/stack_text.h"
#include "views/common/wording.h"

#include <QEvent>
#include <QScrollBar>

namespace wakeline {

void Article::title(const QString& text) {
    html_ += "<h3 style='margin-top:0; margin-bottom:4px'>" + escaped(text) + "</h3>";
}

void Article::heading(const QString& text) {
    html_ += "<p style='margin-top:12px; margin-bottom:2px'><b>" + escaped(text) + "</b></p>";
}

void Article::sentence(const QString& text, bool dim) {
    html_ += "<p style='margin-top:3px; margin-bottom:5px; color:" +
             QColor(dim ? theme_.dimText : theme_.text).name() + "'>" + escaped(text) + "</p>";
}

void Article::warning(const QString& lead, const QString& text) {
    html_ += "<p style='margin-top:3px; margin-bottom:5px'><b style='color:" + QColor(theme_.danger).name() +
             "'>" + escaped(lead) + "</b> " + escaped(text) + "</p>";
}

void Article::properties(const Properties& rows) {
    const auto longestWord = [](const QString& text) {
        return std::ranges::max(text.split(' '), {}, &QString::size).size();
    };
    // Qt breaks a word that is wider than its column. A row with such a word, or with a name that would leave
    // the others little room, therefore takes both columns.
    const qsizetype widestName = columns_ * 2 / 5;
    qsizetype nameWidth = 0;
    for (const auto& [name, value] : rows)
        nameWidth = std::max(nameWidth, name.size() <= widestName ? name.size() : 0);
    const QString dim = "color:" + QColor(theme_.dimText).name();
    html_ += "<table cellspacing='0' cellpadding='1' style='margin-top:6px'>";
    for (const auto& [name, value] : rows) {
        if (name.size() > widestName || nameWidth + 2 + longestWord(value) > columns_)
            html_ += "<tr><td colspan='2'><span style='" + dim + "'>" + name.toHtmlEscaped() +
                     "</span>&nbsp; " + escaped(value) + "</td></tr>";
        else
            html_ += "<tr><td style='white-space:pre; padding-right:10px; " + dim + "'>" +
                     name.toHtmlEscaped() + "</td><td>" + escaped(value) + "</td></tr>";
    }
    html_ += "</table>";
}

void Article::stack(const QString& title, const Stack& functions) {
    constexpr std::size_t mostListed = 200;
    if (functions.empty())
        return;
    heading(title);
    for (std::size_t depth = 0; depth < std::min(functions.size(), mostListed); ++depth) {
        const Function& function = *functions[functions.size() - 1 - depth];
        html_ += "<p style='margin:0 0 0 12px; text-indent:-12px; color:" +
                 QColor(function.isKernel ? theme_.dimText : theme_.text).name() + "'>" +
                 escaped(oneLine(qt(function.name))) + "</p>";
    }
    if (functions.size() > mostListed)
        sentence(qt("And " + counted(functions.size() - mostListed, "more caller") + '.'), true);
    if (const std::string missing = sayMissingSymbols(functions); !missing.empty())
        sentence(qt(missing), true);
}

QString Article::link(const QString& target, const QString& caption) const {
    return "<a href='" + target + "' style='text-decoration:none; color:" + QColor(theme_.accent).name() +
           "'>" + escaped(caption) + "</a>";
}

void Article::links(const Properties& targets) {
    html_ += "<p style='margin-top:6px; margin-bottom:2px'>";
    for (const auto& [target, caption] : targets)
        html_ += link(target, QString(caption).replace(' ', QChar::Nbsp)) + "&nbsp;&nbsp; ";
    html_ += "</p>";
}

void Article::shares(const std::vector<Share>& shares, const Clock& clock) {
    double whole = 0;
    Duration largest = 0;
    for (const Share& share : shares) {
        whole += static_cast<double>(share.duration);
        largest = std::max(largest, share.duration);
    }
    const DurationScale scale = DurationScale::upTo(largest).exact();
    QString bar;
    QString lines;
    const QString dim = "color:" + QColor(theme_.dimText).name();
    for (const Share& share : shares) {
        const double percent = 100 * static_cast<double>(share.duration) / whole;
        const QString colour = QColor(share.colour).name();
        bar += QStringLiteral("<td width='%1%' bgcolor='%2'></td>")
                   .arg(1 + static_cast<int>(percent * static_cast<double>(100 - shares.size()) / 100))
                   .arg(colour);
        const QString label = share.target.isEmpty() ? escaped(share.label) : link(share.target, share.label);
        // Left to itself, Qt gives the width of a note's row to the last column.
        // The figures go on a line of their own if the label would have to break beside them.
        const bool isCramped =
            std::ranges::max(share.label.split(' '), {}, &QString::size).size() + 2 > columns_ - 18;
        lines += QString(isCramped ? "<tr><td colspan='3'>" : "<tr><td width='54%'>") +
                 "<span style='color:" + colour + "'>&#9632;</span>&nbsp;" + label +
                 (isCramped ? "</td></tr><tr><td width='54%'>" : "") +
                 "</td><td width='30%' align='right' style='white-space:pre'> " +
                 qt(clock.scaledDuration(share.duration, scale)) +
                 "</td><td width='16%' align='right' style='white-space:pre; " + dim + "'> " +
                 QString::number(percent, 'f', 1) + " %</td></tr>";
        if (!share.note.isEmpty())
            lines += "<tr><td colspan='3' style='padding-left:14px; " + dim + "'>" + escaped(share.note) +
                     "</td></tr>";
    }
    html_ += "<table width='100%' cellspacing='0' cellpadding='0' style='margin-top:4px'><tr>" + bar +
             "</tr></table>";
    html_ +=
        "<table width='100%' cellspacing='0' cellpadding='1' style='margin-top:4px; margin-bottom:4px'>" +
        lines + "</table>";
}

ArticleView::ArticleView(QWidget* parent) : QTextBrowser(parent) {
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    document()->setDocumentMargin(10);
}

void ArticleView::refresh() {
    if (!isVisible())
        return;
    Article article(Theme::of(palette()), writtenColumns_ = columns());
    write(article);
    setHtml(article.html());
}

int ArticleView::columns() const {
    // As if the scroll bar were there, or its coming could change the text that it came for.
    const int room =
        width() - verticalScrollBar()->sizeHint().width() - 2 * qRound(document()->documentMargin());
    return room / std::max(1, fontMetrics().horizontalAdvance('n'));
}

void ArticleView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (columns() != writtenColumns_)
        refresh();
}

void ArticleView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        refresh();
}

void ArticleView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    refresh();
}

} // namespace wakeline
