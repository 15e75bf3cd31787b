#include "app/cli/command_job.h"

#include "app/cli/terminal.h"
#include "app/files/output_file.h"

#include <fmt/core.h>

namespace wakeline {

std::string listOfMachines(const Machines& machines) {
    std::vector<std::string> names;
    for (const Shared<Trace>& trace : machines)
        names.push_back('"' + trace->machine.name + '"');
    return listInWords(names, "and");
}

Machines CommandJob::load(const std::string& path) {
    TraceRequest request = arguments_.trace();
    request.path = path;
    return load(request);
}

Machines CommandJob::load(const TraceRequest& request) {
    resetProgress();
    line_.setActivity("Reading");
    Machines machines = request.load(*this);
    resetProgress();
    line_.setActivity("Working");
    std::ranges::copy(inputsOf(machines), std::back_inserter(inputs_));
    if (const std::string apart = sayIfApart(machines); !apart.empty())
        printWarning(apart + (request.with.empty() ? "" : " --offset moves one."));
    if (arguments_.machine.empty())
        return machines;
    for (const Shared<Trace>& trace : machines) {
        if (trace->machine.name == arguments_.machine)
            return {trace};
    }
    throw Error(fmt::format("{} has no machine \"{}\". {}", request.path, arguments_.machine,
                            machines.size() == 1 ? "It holds only one, which needs no --machine."
                                                 : "There are " + listOfMachines(machines) + '.'));
}

std::shared_ptr<const Trace> CommandJob::loadOne(std::size_t which) {
    const Machines machines = load(which);
    if (machines.size() > 1)
        printWarning(fmt::format("This covers only the first of the machines {}. --machine chooses another.",
                                 listOfMachines(machines)));
    return machines.front();
}

} // namespace wakeline
