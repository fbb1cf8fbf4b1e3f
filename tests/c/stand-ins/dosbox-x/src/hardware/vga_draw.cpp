// Neither asks whether VGA has the monitor.
void VGA_RenderOnDemandUpTo(void) {
    drawVgaLine();
}

void VGA_RenderOnDemandComplete(void) {
    drawVgaLine();
}
