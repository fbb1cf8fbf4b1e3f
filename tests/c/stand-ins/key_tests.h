// What holds for the keys in both patched stand-ins.
#pragma once

inline void our_keys_never_reach_the_game() {
    for (const char letter : std::string("kgnte")) {
        const std::vector<uint32_t> before = monitor;
        // Both keys repeat, and the host key is the first to go up.
        down(F12), down(F12), down(letter), down(letter), up(F12), down(letter), up(letter);
        pause(20);
        CHECK(monitor != before);
    }
    CHECK(render.src.width == 1280 && count(RED) > 0);
    shortcut('v');
    pause(200);
    CHECK(!vga.draw.vga_override && typed.empty());
}

inline void the_host_key_alone_is_typed_when_it_goes_up() {
    down(F12), pause(500), down(F12);
    CHECK(typed.empty());
    up(F12), pause(100);
    CHECK(typed == "+f12");
    tap(F12), pause(200);
    CHECK(typed == "+f12-f12+f12-f12");
}

inline void a_letter_is_the_games_without_the_host_key() {
    tap('e');
    shortcut('w');
    down(F12), loseFocus(), tap('e');
    pause(200);
    CHECK(typed == "+e-e+w-w+e-e" && count(WHITE) == 640 * 480);
}
