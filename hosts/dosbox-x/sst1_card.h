// Opens the sst1 library and owns one card.
// SPDX-License-Identifier: MIT OR Apache-2.0
#ifndef SST1_CARD_H
#define SST1_CARD_H

#include <stdexcept>
#include <string>

#include "SDL.h"
#include "sst1.h"

namespace sst1 {

class Card {
public:
    // An empty path leaves the search to the system. Throws std::runtime_error with the cause.
    Card(const std::string &path, const char *options) : api(*openLibrary(path)) {
        sst1_config config = {};
        config.size = sizeof config;
        config.options = options;
        char error[512] = "";
        if (api.create(&config, &handle, error, sizeof error) != SST1_OK)
            throw std::runtime_error(std::string("voodoo_plugin_options: ") + error);
    }

    ~Card() { api.destroy(handle); }

    Card(const Card &) = delete;
    Card &operator=(const Card &) = delete;

    const sst1_api api; // a copy, which saves a load in every access
    sst1_card *handle = nullptr;

private:
    static std::string libraryName(const std::string &path) {
        // The system would search for a bare name too, and not in the working directory.
        if (!path.empty())
            return path.find_first_of("/\\") == std::string::npos ? "./" + path : path;
#if defined(_WIN32)
        return "sst1.dll";
#elif defined(__APPLE__)
        return "libsst1.dylib";
#else
        return "libsst1.so";
#endif
    }

    static const sst1_api *openLibrary(const std::string &path) {
        const std::string name = libraryName(path);
        void *library = SDL_LoadObject(name.c_str());
        if (!library)
            throw std::runtime_error("cannot open " + name + "; check voodoo_plugin (" +
                                     SDL_GetError() + ")");

        const auto getApi =
            reinterpret_cast<sst1_get_api_fn>(SDL_LoadFunction(library, "sst1_get_api"));
        const sst1_api *table = getApi ? getApi(SST1_ABI_VERSION) : nullptr;
        if (table && table->size >= sizeof *table) return table;

        SDL_UnloadObject(library);
        if (!getApi) throw std::runtime_error(name + " is not the sst1 library");
        throw std::runtime_error(name + " does not offer version " +
                                 std::to_string(SST1_ABI_VERSION) +
                                 " of the sst1 ABI; use the library that came with the patch");
    }
};

} // namespace sst1

#endif
