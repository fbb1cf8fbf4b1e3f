int exceptions = 0;

void CPU_Exception(Bitu which) {
    exceptions++;
}
