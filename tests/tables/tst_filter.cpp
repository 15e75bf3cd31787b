#include "model/analysis/latency.h"
#include "model/filter/event_matcher.h"
#include "model/filter/row_filter.h"
#include "model/filter/search.h"
#include "tests/support/suite.h"
#include "tests/tables/query_fixtures.h"

#include <QRegularExpression>
#include <QTest>

#include <random>

namespace wakeline::testing::filter_suite {

/// Each name's spellings in one row. A name that the row lacks is absent.
using Record = QMap<QString, QStringList>;

struct Expression {
    QString text;
    std::function<bool(const Record&)> holds;
};

bool compares(const QString& cell, const QString& op, const QString& value) {
    if (op == "~")
        return cell.contains(value);
    if (op == "==")
        return cell == value;
    bool cellIsNumber = false;
    bool valueIsNumber = false;
    const qlonglong difference = cell.toLongLong(&cellIsNumber) - value.toLongLong(&valueIsNumber);
    if (cell.isEmpty() || cellIsNumber != valueIsNumber)
        return false;
    const qlonglong order = cellIsNumber ? difference : cell.compare(value);
    return op == "<" ? order < 0 : op == "<=" ? order <= 0 : op == ">" ? order > 0 : order >= 0;
}

/// Takes its values from the records, so that it often holds.
Expression randomComparison(std::mt19937& random, const QList<Record>& records) {
    static const QStringList operators{"==", "==", "!=", "<", "<=", ">", ">=", "~", "!~"};
    const Record& record = records[random() % records.size()];
    const QString name = record.keys()[random() % record.size()];
    const QString value = record[name][random() % record[name].size()];
    const bool isSimple = !value.isEmpty() && !value.contains(QRegularExpression("\\W"));
    const QString& op = operators[random() % (isSimple && name != "prev_state" ? operators.size() : 3)];
    return {name + ' ' + op + ' ' + QString::fromStdString(quotedForFilter(value.toStdString())),
            [=](const Record& row) {
                const bool isNegated = op.startsWith('!');
                const QString positive = op == "!=" ? "==" : op == "!~" ? "~" : op;
                const QStringList cells = row.value(name);
                return !cells.isEmpty() && std::any_of(cells.begin(), cells.end(), [&](const QString& cell) {
                                               return compares(cell, positive, value);
                                           }) != isNegated;
            }};
}

Expression randomExpression(std::mt19937& random, const QList<Record>& records, int depth) {
    const auto dice = depth == 0 ? 0 : random() % 4;
    if (dice == 0)
        return randomComparison(random, records);
    const Expression left = randomExpression(random, records, depth - 1);
    const bool inWords = random() % 2 == 0;
    if (dice == 1)
        return {(inWords ? "not " : "!") + left.text, [=](const Record& row) { return !left.holds(row); }};
    const Expression right = randomExpression(random, records, depth - 1);
    if (dice == 2) {
        return {'(' + left.text + (inWords ? " and " : "&&") + right.text + ')',
                [=](const Record& row) { return left.holds(row) && right.holds(row); }};
    }
    return {'(' + left.text + (inWords ? " or " : "||") + right.text + ')',
            [=](const Record& row) { return left.holds(row) || right.holds(row); }};
}

/// From the plain functions of the model and the reader, with none of the filter's.
Record recordOf(const Trace& trace, RecordReader& reader, EventId event) {
    const RecordAddress address = trace.events.address(event);
    Record record{
        {"index", {QString::number(event)}},
        {"ts", {QString::number(trace.events.time(event))}},
        {"cpu", {QString::number(trace.origin(event).cpu)}},
        {"tid", {QString::number(address.tid)}},
        {"comm", {QString::fromStdString(std::string(trace.threadName(trace.emitter(event), event)))}},
        {"event", {QString::fromStdString(trace.source->typeName(address.type))}}};
    for (const FieldValue& field : reader.fields(address))
        record[QString::fromStdString(field.name == "comm" ? "field_comm" : field.name)]
            << QString::fromStdString(field.text);
    if (record.contains("prev_state"))
        record["prev_state"] << (record["prev_state"][0] == "1" ? "S" : "R+");
    if (const QString text = record.value("buf").value(0); text.startsWith("job:")) {
        record["event"] << "job";
        record["id"] << text.mid(8, 1);
        record["note"] << text.section('=', 2);
    }
    return record;
}

std::vector<EventId> listed(const HitSet& hits, const Trace& trace) {
    std::vector<EventId> events;
    for (EventId event = 0; event < trace.events.size(); ++event) {
        if (hits.contains(event))
            events.push_back(event);
    }
    return events;
}

std::vector<EventId> hitsOf(Opened& opened, std::string_view text) {
    HitSet hits(opened.trace->events.size());
    EventFilter(text, opened.catalog).findAll(hits, opened.job);
    return listed(hits, *opened.trace);
}

class TestFilter : public QObject {
    Q_OBJECT

    Opened sample_{load(samplePath)};

    QString mistakeIn(std::string_view text) const {
        try {
            tablesForFilter(text, sample_.catalog);
        } catch (const FilterError& error) {
            return QString("%1+%2 %3").arg(error.offset).arg(error.length).arg(error.what());
        }
        return {};
    }

private slots:
    void eventsAgreeWithAScan() {
        Opened opened(load(eventfulSchedule(1, 1200)));
        const Trace& trace = *opened.trace;
        const auto reader = trace.source->makeReader();
        QList<Record> records;
        for (EventId event = 0; event < trace.events.size(); ++event)
            records << recordOf(trace, *reader, event);
        QList<Record> withShortName = records;
        for (Record& record : withShortName)
            record["pid"] = record.value("pid", record["tid"]);

        std::mt19937 random(2);
        int telling = 0;
        for (int round = 0; round < 400; ++round) {
            const Expression expression = randomExpression(random, records, round % 4);
            const std::string text = expression.text.toStdString();
            EventMatcher backwards((EventFilter(text, opened.catalog)));
            std::vector<EventId> expected;
            for (EventId event = trace.events.size(); event-- > 0;) {
                if (expression.holds(withShortName[event]))
                    expected.insert(expected.begin(), event);
                QVERIFY2(backwards.matches(event) == (!expected.empty() && expected[0] == event),
                         text.c_str());
            }
            QVERIFY2(hitsOf(opened, text) == expected, text.c_str());
            telling += !expected.empty() && expected.size() < trace.events.size() ? 1 : 0;
        }
        QVERIFY(telling > 250);
    }

    void otherTablesAgreeWithAScan() {
        const auto trace = load(eventfulSchedule(3, 1500));
        std::mt19937 random(4);
        for (const Table table :
             {Table::Slices, Table::Waits, Table::Spans, Table::States, Table::Counters, Table::Threads}) {
            RowChoice request = requestFor(table);
            const QStringList all = rowsOf(*trace, request);
            QList<Record> records(all.size());
            for (int row = 0; row < all.size(); ++row) {
                QStringList cells = all[row].split(',');
                for (const ColumnInfo& column : std::span(columnsOf(request.table)).first(cells.size()))
                    records[row][QString::fromStdString(column.name)] << cells.takeFirst();
            }
            QVERIFY(all.size() > 5);
            for (int round = 0; round < 60; ++round) {
                const Expression expression = randomExpression(random, records, round % 4);
                request.filter = expression.text.toStdString();
                QStringList expected;
                for (int row = 0; row < all.size(); ++row) {
                    if (expression.holds(records[row]))
                        expected << all[row];
                }
                QVERIFY2(rowsOf(*trace, request) == expected, request.filter.c_str());
            }
        }
    }

    void manyBlocksGiveTheSameOnAnyThreads() {
        Opened opened(load(busySchedule(5, 4, 140'000)));
        RowChoice request;
        request.filter = "cpu == 1 && next_pid == 104 || t107";
        const std::vector<EventId> hits = hitsOf(opened, request.filter);
        QVERIFY(hits.back() > HitSet::blockEvents);
        QVERIFY(csvOf(*opened.trace, request, 1) == csvOf(*opened.trace, request, 5));
        std::vector<EventId> exported;
        for (const QString& row : rowsOf(*opened.trace, request))
            exported.push_back(row.section(',', 0, 0).toUInt());
        QVERIFY(exported == hits);
    }

    void spellingsThatMeanTheSame() {
        const std::vector<std::vector<std::string_view>> groups{
            {"next_pid == 157", "next_pid=157", "next_pid == 0x9d", "next_pid==157.0", "next_pid ~ ^157$",
             "sched_switch next_pid=157", "next_pid > 156.5 AND next_pid<158"},
            {"prev_state == S", "prev_state == 1", "prev_state ~ \"^S\"", "prev_state='S'"},
            {"ts == 9.035372018", "ts_ns == 9035372018", "ts == 9035372.018us", "ts == +671.708523 ms"},
            {"comm == <idle>", "tid == 0", "(comm=<idle>)", "comm ~ (?i)^<(IDLE|x)>"},
            {"cpu == 1 || cpu == 2 && cpu == 3", "cpu=1", "!cpu != 1", "cpu == 1 && instance == \"\""}};
        for (const auto& group : groups) {
            const std::vector<EventId> expected = hitsOf(sample_, group[0]);
            QVERIFY2(!expected.empty(), group[0].data());
            for (const std::string_view text : group)
                QVERIFY2(hitsOf(sample_, text) == expected, text.data());
        }
    }

    void wordsMatchAsASearchDoes() {
        for (const std::string_view text : {"audio", "scan library", "<idle>", "TIMER", "B|153|"}) {
            QCOMPARE(bareWordsOf(text).value_or("none"), text);
            HitSet hits(sample_.trace->events.size());
            search(*sample_.trace, text, {}, hits, sample_.job);
            QVERIFY2(hits.count() > 0, text.data());
            QVERIFY2(hitsOf(sample_, text) == listed(hits, *sample_.trace), text.data());
        }
        for (const std::string_view text : {"Box<i>::run", "f(x)", "Foo::~Foo()", "file not found", "a->b",
                                            "don't", "go!", "Array<3>", "wait and"})
            QCOMPARE(bareWordsOf(text).value_or("none"), text);
        QCOMPARE(bareWordsOf("'a == \\'b'").value_or(""), "a == 'b");
        for (const std::string_view text : {"", "a || b", "cpu=1", "cpu ==", "not audio"})
            QVERIFY2(!bareWordsOf(text), text.data());
    }

    void wordsKeepTheirScope() {
        for (const SearchScope scope :
             {SearchScope{true, false, false}, {false, true, false}, {false, false, true}}) {
            for (const char* words : {"audio", "scan library"}) {
                HitSet hits(sample_.trace->events.size());
                search(*sample_.trace, words, scope, hits, sample_.job);
                QCOMPARE(rowsOf(*sample_.trace, {.filter = words, .scope = scope}).size(),
                         qsizetype(hits.count()));
            }
        }
        const auto spans = [&](SearchScope scope) {
            return rowsOf(*sample_.trace, {.table = Table::Spans, .filter = "scan library", .scope = scope})
                .size();
        };
        QVERIFY(spans({false, true, false}) > 0);
        QCOMPARE(spans({true, false, false}), 0);
    }

    void twoFiltersKeepWhatBothKeep() {
        const std::vector<std::string_view> filters{"(cpu==0)or(cpu==1)",
                                                    "cpu==1||cpu==2",
                                                    "tid != 0",
                                                    "",
                                                    "audio",
                                                    "B|153|",
                                                    "scan library",
                                                    "Box<i>::run",
                                                    "not cpu == 0",
                                                    "cpu==0 OR comm==a(",
                                                    "wait and",
                                                    "(audio)"};
        for (const std::string_view first : filters) {
            for (const std::string_view second : {"tid == 157", "cpu==0\tor\tcpu==3"}) {
                std::vector<EventId> expected;
                std::ranges::set_intersection(hitsOf(sample_, first), hitsOf(sample_, second),
                                              std::back_inserter(expected));
                QVERIFY2(hitsOf(sample_, bothFilters(first, second)) == expected, first.data());
            }
        }
        QCOMPARE(bothFilters("cpu=1 or cpu=2", "tid=3"), "(cpu=1 or cpu=2) && tid=3");
    }

    void mistakesPointAtTheirPlace() {
        QVERIFY(
            mistakeIn("cpu == 1 && nxt_pid == 2")
                .startsWith("12+7 No event of this trace has a field called nxt_pid. Did you mean next_pid"));
        QCOMPARE(mistakeIn("dur > 1ms && end_stat == S"),
                 "13+8 The slices table has no column called end_stat. Did you mean end_state?");
        QCOMPARE(mistakeIn("cpu == "), "7+0 Expected a value after ==.");
        QCOMPARE(mistakeIn("(cpu == 1"), "0+1 This bracket is never closed.");
        QCOMPARE(mistakeIn("cpu == 1)"), "8+1 This bracket closes nothing.");
        QCOMPARE(mistakeIn("comm == \"au"), "8+3 This quote is never closed.");
        QCOMPARE(mistakeIn("cpu == one"), "7+3 cpu needs a number.");
        QVERIFY(mistakeIn("dur > 1sec").startsWith("6+4 dur needs a number, which"));
        QVERIFY(mistakeIn("comm == Web Content").startsWith("12+7 Expected && or ||"));
        QVERIFY(mistakeIn("comm ~ \"(\"").startsWith("7+3 This is no regular expression"));
        QVERIFY(
            mistakeIn(std::string(100, '(') + "cpu == 1" + std::string(100, ')')).contains("nest at most"));
        QVERIFY(mistakeIn(std::string(9000, 'x')).startsWith("8192+808"));
        QVERIFY(
            EventFilter("event == sched_swich", sample_.catalog).warnings().at(0).ends_with("sched_switch?"));
    }

    void aNumberFieldIsNeverComparedAsText() {
        Opened opened(
            load(markers({"e: runtime=20000 v=1", "e: runtime=300000 v=b", "e: runtime=2500000 v=7s"})));
        for (const char* text : {"runtime > 1ms", "runtime > 1000us", "runtime > 1000\u00b5s",
                                 "runtime > 1000 \u03bcs", "v == 7s"})
            QVERIFY2(hitsOf(opened, text) == std::vector<EventId>{2}, text);
        for (const char* text :
             {"runtime > 1MS", "runtime > 1,5ms", "runtime <= 1msec", "runtime > '1MS'", "runtime < abc",
              "runtime != 1MS", "runtime == 2,5ms", "runtime == 20\u03bcsec"})
            QVERIFY_THROWS_EXCEPTION(FilterError, hitsOf(opened, text));
        QVERIFY(hitsOf(opened, "v < c") == std::vector<EventId>({1, 2}));
        QVERIFY(mistakeIn("next_prio > 1MS").startsWith("12+3 next_prio needs a number"));
    }

    void commonFieldsAreFields() {
        const Trace& trace = *sample_.trace;
        const auto reader = trace.source->makeReader();
        std::vector<EventId> expected;
        for (EventId event = 0; event < trace.events.size(); ++event) {
            const std::vector<FieldValue> fields = reader->commonFields(trace.events.address(event));
            if (std::ranges::find(fields, "common_preempt_count", &FieldValue::name)->text == "2")
                expected.push_back(event);
        }
        QVERIFY(!expected.empty() && hitsOf(sample_, "common_preempt_count == 2") == expected);
        QCOMPARE(sqlRows(sample_, "SELECT count(*) FROM events WHERE common_preempt_count = 2"),
                 QStringList(QString::number(expected.size())));
        QCOMPARE(sqlRows(sample_, "SELECT * FROM sched_switch WHERE common_flags >= 0"),
                 sqlRows(sample_, "SELECT * FROM sched_switch"));
        QVERIFY(mistakeIn("common_flag == 1").contains("Did you mean common_flags"));
    }

    void likelyMistakesAreNamed() {
        const auto doubts = [&](std::string_view text, Table table) {
            return listInWords(table == Table::Events ? doubtsAbout(text, sample_.catalog)
                                                      : doubtsAbout(text, *sample_.trace, table),
                               "and");
        };
        QCOMPARE(doubts("cpu == 1 && !(comm == audoi)", Table::Events),
                 "comm is never audoi in this trace. Did you mean audio?");
        QCOMPARE(doubts("kind != wakup", Table::Waits),
                 "kind is never wakup in this trace. Did you mean wakeup?");
        QVERIFY(doubts("event == sched_swich", Table::Events).ends_with("sched_switch?"));
        QVERIFY(doubts("dur > 1.5", Table::Waits).starts_with("dur is compared with 1.5 nanoseconds."));
        QVERIFY(doubts("ts >= 9", Table::Events).starts_with("ts is compared with 9 nanoseconds."));
        QCOMPARE(
            doubts("ts > 0 && ts > 9.0 && ts < 9035372018 && comm == <idle> && comm ~ audoi", Table::Events),
            "");
        QCOMPARE(
            doubts("dur > 1.5ms && dur > 100 && state == R && state != Running && comm != ''", Table::States),
            "");
        QCOMPARE(mistakeIn("next_pid == 1 && dur > 1ms"),
                 "17+3 No event of this trace has a field called dur. It is a column of the slices, waits, "
                 "spans, states, findings, activations, flows and frames tables.");
    }

    void anyTextIsAFilterOrAnError() {
        const QStringList pieces =
            QString("cpu,comm,next_pid,ts, , ,==,<,>,~,!,&&,||,(,),\",',\\,1,-,ms,0x,.,+,or,é").split(',');
        std::mt19937 random(6);
        for (int round = 0; round < 5000; ++round) {
            std::string text;
            for (auto count = random() % 9; count > 0; --count)
                text += pieces[random() % pieces.size()].toStdString();
            const QString mistake = mistakeIn(text);
            QVERIFY(mistake.section('+', 0, 0).toULong() <= text.size());
            const FilterCompletions completions =
                completeFilter(text, random() % (text.size() + 1), sample_.catalog);
            QVERIFY(completions.offset + completions.length <= text.size());
            QCOMPARE(parseFilter("comm == " + quotedForFilter(text)).value.text, text);
        }
    }

    void knowsItsTablesAndJudgesSingleRows() {
        const std::string_view text = "dur > 6ms && comm == audio";
        QVERIFY(tablesForFilter(text, sample_.catalog) ==
                std::vector({Table::Slices, Table::Waits, Table::States, Table::Findings,
                             tableCalled("activations").value_or(Table::Events)}));
        QVERIFY(tablesForFilter("next_pid == 1", sample_.catalog) == std::vector({Table::Events}));
        const StateRef worst = worstWaits(*sample_.trace, {}, 1, Job()).at(0);
        const RowFilter filter(text, *sample_.trace, Table::Waits);
        QVERIFY(filter.matches({LaneRef::states(worst.thread), worst.index}));
        QVERIFY(!filter.matches({LaneRef::states(worst.thread), worst.index + 1}));
    }

    void completesNamesAndValues() {
        const auto completed = [&](std::string text, std::size_t cursor) {
            const FilterCompletions found = completeFilter(text, cursor, sample_.catalog);
            return text.replace(found.offset, found.length, found.candidates.at(0));
        };
        QCOMPARE(completed("cpu=1 && next_pi", 16), "cpu=1 && next_pid");
        QCOMPARE(completed("event==sched_sxx && cpu=1", 14), "event==sched_switch && cpu=1");
        QCOMPARE(completed("comm == \"<id", 12), "comm == \"<idle>\"");
        QCOMPARE(completed("event == ", 9), "event == cpu_idle");
        QCOMPARE(completed("(blocked_f)", 10), "(blocked_function)");
    }
};

const Suite<TestFilter> suite("filter");

} // namespace wakeline::testing::filter_suite

#include "tst_filter.moc"
