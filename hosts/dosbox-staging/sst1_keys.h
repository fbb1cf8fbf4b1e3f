// The card's keys for those who have saved a mapper file. DOSBox Staging's mapper includes this.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_KEYS_H
#define SST1_KEYS_H

#include <algorithm>
#include <string>
#include <vector>

namespace sst1 {

// Adds the default bindings of our keys to a mapper file's lines, unless it names them already.
template <class Handlers> void addKeys(const Handlers &handlers, std::vector<std::string> &lines) {
    for (const auto &handler : handlers) {
        const std::string name = handler->GetName();
        const auto names = [&](const std::string &line) { return line.find(name) != line.npos; };
        if (name.find("sst1") == name.npos || std::any_of(lines.begin(), lines.end(), names)) continue;
        char line[512] = "";
        handler->MakeDefaultBind(line);
        lines.emplace_back(line);
    }
}

} // namespace sst1

#endif
