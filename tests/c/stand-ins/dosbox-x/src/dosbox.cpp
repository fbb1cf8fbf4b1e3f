const char *voodoo_settings[] = {
    nullptr};

void addSettings(Section_prop *secprop) {
    Property *Pstring;
    secprop->Add_bool("voodoo_maxmem");
}
