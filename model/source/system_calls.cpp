#include "model/source/system_calls.h"

#include <seccomp.h>

#include <cstdlib>
#include <memory>

namespace wakeline {
namespace {

/// libseccomp's token, or 0.
std::uint32_t architectureOf(std::string_view machine) {
    if (machine.size() == 4 && machine.starts_with('i') && machine.ends_with("86"))
        return SCMP_ARCH_X86;
    if (machine == "arm64")
        return SCMP_ARCH_AARCH64;
    // A 32-bit recorder on a 64-bit kernel says armv8l, which leaves open whose numbers the trace has.
    if (machine.starts_with("armv"))
        return machine == "armv8l" ? 0 : SCMP_ARCH_ARM;
    return seccomp_arch_resolve_name(std::string(machine).c_str());
}

} // namespace

std::string nameOfSystemCall(std::string_view machine, std::int32_t number) {
    // The token 0 would mean this machine, and negative numbers are libseccomp's own inventions.
    const std::uint32_t architecture = architectureOf(machine);
    if (architecture == 0 || number < 0)
        return {};
    const std::unique_ptr<char, void (*)(void*)> name(seccomp_syscall_resolve_num_arch(architecture, number),
                                                      std::free);
    return name ? std::string("sys_").append(name.get()) : std::string();
}

} // namespace wakeline
