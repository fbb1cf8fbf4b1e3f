using Archive = std::map<std::string, std::string>;
enum { UNZ_OK = 1 };
int unzLocateFile(const Archive &archive, const char *name, int) { return int(archive.count(name)); }

Archive save() {
    Archive archive;
    for (auto &part : SaveState::instance().parts) {
        std::ostringstream bytes;
        part.second.comp.getBytes(bytes);
        archive[part.first] = bytes.str();
    }
    return archive;
}

void load(const Archive &zf) {
    auto &parts = SaveState::instance().parts;
    for (auto i = parts.begin(); i != parts.end(); i++) {
        CHECK(unzLocateFile(zf,i->first.c_str(),1) == UNZ_OK);
        std::istringstream bytes(zf.at(i->first));
        i->second.comp.setBytes(bytes);
    }
}
