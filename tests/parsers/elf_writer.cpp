#include "tests/parsers/elf_writer.h"

#include <elf.h>

namespace wakeline::testing {
namespace {

template <typename Record>
std::string bytesOfRecord(const Record& record) {
    return {reinterpret_cast<const char*>(&record), sizeof record};
}

} // namespace

std::string ElfWriter::bytes() const {
    enum Section : std::uint8_t { Text = 1, Note, Symbols, Names, SectionCount };
    std::string names(1, '\0');
    const auto placeOfName = [&](const std::string& name) {
        names += name + '\0';
        return static_cast<Elf64_Word>(names.size() - name.size() - 1);
    };
    std::string symbols = bytesOfRecord(Elf64_Sym{});
    for (const Function& one : functions)
        symbols += bytesOfRecord(Elf64_Sym{placeOfName(one.name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC), 0,
                                           Text, codeAddress + one.offset, one.size});

    std::string file(codeOffset, '\0');
    std::string sections = bytesOfRecord(Elf64_Shdr{});
    const auto addSection = [&](const char* name, Elf64_Word type, const std::string& content) {
        const bool isCode = type == SHT_PROGBITS;
        const Elf64_Word place = placeOfName(name);
        sections += bytesOfRecord(Elf64_Shdr{place, type, isCode ? SHF_ALLOC | SHF_EXECINSTR : 0U,
                                             isCode ? codeAddress : 0, file.size(), content.size(),
                                             type == SHT_SYMTAB ? unsigned{Names} : 0U, 0, 4,
                                             type == SHT_SYMTAB ? sizeof(Elf64_Sym) : 0});
        file += content;
        file.resize((file.size() + 7) / 8 * 8);
    };
    addSection(".text", SHT_PROGBITS, code);
    addSection(".note.gnu.build-id", SHT_NOTE,
               bytesOfRecord(Elf64_Nhdr{4, 20, NT_GNU_BUILD_ID}) + "GNU" + '\0' + buildId);
    addSection(".symtab", SHT_SYMTAB, symbols);
    addSection(".strtab", SHT_STRTAB, names);

    const std::uint64_t loaded = codeOffset + code.size();
    const std::string head =
        bytesOfRecord(Elf64_Ehdr{{0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                                 ET_EXEC,
                                 EM_X86_64,
                                 EV_CURRENT,
                                 codeAddress,
                                 sizeof(Elf64_Ehdr),
                                 file.size(),
                                 0,
                                 sizeof(Elf64_Ehdr),
                                 sizeof(Elf64_Phdr),
                                 1,
                                 sizeof(Elf64_Shdr),
                                 SectionCount,
                                 Names}) +
        bytesOfRecord(Elf64_Phdr{PT_LOAD, PF_R | PF_X, 0, base, base, loaded, loaded, 4096});
    return file.replace(0, head.size(), head) + sections;
}

} // namespace wakeline::testing
