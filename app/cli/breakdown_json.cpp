#include "app/cli/breakdown_json.h"

#include "model/analysis/binder.h"
#include "model/analysis/breakdown_text.h"
#include "model/trace/labels.h"

namespace wakeline {

Json jsonOfBreakdown(const Trace& trace, const Breakdown& breakdown) {
    Json json{{"parts", Json::array()}, {"spans", Json::array()}};
    for (const Breakdown::Part& part : breakdown.parts)
        json["parts"].push_back({{"kind", kindName(part.kind)},
                                 {"tid", tidOf(trace, part.thread)},
                                 {"name", part.name},
                                 {"description", labelOfPart(trace, breakdown, part)},
                                 {"dur_ns", part.duration}});
    for (const auto& [ref, self] : breakdown.spans) {
        const Span span = spanAt(trace, ref);
        json["spans"].push_back({{"ts_ns", span.times.start},
                                 {"dur_ns", span.times.length()},
                                 {"tid", tidOf(trace, span.thread)},
                                 {"name", span.name},
                                 {"self_ns", self}});
    }
    return json;
}

Json jsonOfCall(const Trace& trace, const CallExplanation& explanation) {
    const Span call = spanAt(trace, explanation.call);
    const ThreadId server = peerOf(trace, explanation.call);
    Json json{{"ts_ns", call.times.start},
              {"dur_ns", call.times.length()},
              {"name", call.name},
              {"complete", call.complete},
              {"server", server == noThread ? Json() : Json(nameOfProcessOf(trace, server))},
              {"server_tid", tidOf(trace, explanation.service ? server : noThread)},
              {"summary", sayWhatCallWaitedFor(trace, explanation)}};
    json.update(jsonOfBreakdown(trace, explanation.breakdown));
    return json;
}

} // namespace wakeline
