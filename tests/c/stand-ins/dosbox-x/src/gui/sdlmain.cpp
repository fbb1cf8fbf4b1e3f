// It refuses a picture that is larger than the desktop, whose size it only guesses on some systems.
bool goToFullScreen(int width = 1024, int height = 768) {
    const int width1 = int(render.src.width);
    return sdl.desktop.fullscreen = width1 <= width && int(render.src.height) <= height;
}
