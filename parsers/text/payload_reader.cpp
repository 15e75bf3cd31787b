#include "parsers/text/payload_reader.h"

#include "parsers/ftrace/fact_rules.h"

#include <fmt/core.h>

namespace wakeline::text {

const EventLine& PayloadReader::find(RecordAddress record) {
    const EventLine& event = walker_.event();
    const std::string& name = index_.kinds[record.type].name;
    try {
        walker_.seek(index_.bases[record.origin] + record.locator);
        // A leaf of function_graph is an entry and an exit, and perf has no tid for a thread that exits.
        if (!walker_.next() || walker_.kind() != LineWalker::Kind::Event ||
            (event.name != name && !(name == "funcgraph_exit" && isGraphEntry(event.name))) ||
            (event.tid != record.tid && event.tid != unknownTid && !index_.hostTids.differ()) ||
            event.cpu != index_.info.origins[record.origin].cpu)
            throwFileChanged();
    } catch (...) {
        rethrowNamingFile("read", index_.file->path());
    }
    return event;
}

void PayloadReader::appendText(RecordAddress record, std::string& out) {
    out += find(record).text;
    try {
        while (walker_.mayContinue() && walker_.next() &&
               (walker_.kind() == LineWalker::Kind::Frame || walker_.kind() == LineWalker::Kind::MoreText))
            out.append("\n").append(walker_.line());
    } catch (...) {
        rethrowNamingFile("read", index_.file->path());
    }
}

std::vector<FieldValue> PayloadReader::fields(RecordAddress record) {
    const EventKind& kind = index_.kinds[record.type];
    payload_.clear();
    if (isMessageEvent(kind.name) || kind.name.ends_with("_stack"))
        appendText(record, payload_);
    else
        payload_ = find(record).text;
    splitters_.try_emplace(record.type, kind.name).first->second.split(payload_, found_);

    std::vector<FieldValue> values;
    values.reserve(kind.fields.size());
    for (const std::string& name : kind.fields) {
        const TextField* field = findField(found_, name);
        values.push_back(field != nullptr ? field->value() : FieldValue{name, {}, false});
    }
    return values;
}

std::vector<FieldValue> PayloadReader::commonFields(RecordAddress record) {
    const EventLine& event = find(record);
    std::vector<FieldValue> values;
    if (!event.flags.empty())
        values.push_back({"common_flags", std::string(event.flags), false});
    if (record.tid != unknownTid)
        values.push_back({"common_pid", std::to_string(record.tid), true});
    return values;
}

std::string PayloadReader::message(RecordAddress record) {
    const EventKind& kind = index_.kinds[record.type];
    payload_.clear();
    if (kind.carriesMessage)
        appendText(record, payload_);
    return isMessageEvent(kind.name) ? std::string(Message::of(payload_).text) : payload_;
}

void PayloadReader::readStack(RecordAddress record, RecordedStack& out) {
    const EventKind& kind = index_.kinds[record.type];
    payload_.clear();
    appendText(record, payload_);
    if (index_.dialect.family == Dialect::Family::Perf)
        stackLines_.readPerf(payload_, kind.isSample, out);
    else
        StackLines::readFtrace(payload_, kind.name == "kernel_stack", out);
}

} // namespace wakeline::text
