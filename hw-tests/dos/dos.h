/* The little of DOS, DPMI and the PC that the programs need. */
#ifndef DOS_H
#define DOS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void print(const char *text);
/* Prints value / 10^decimals. */
void print_number(uint32_t value, unsigned decimals);
/* Prints both texts and exits with status 1. */
_Noreturn void fail(const char *text, const char *detail);

/* What follows `prefix` in `text`, in any letter case, or null. */
const char *after(const char *text, const char *prefix);

/* Zeroed and page-aligned. */
void *allocate(size_t size);
/* A whole file with a zero after it, or null. The next call replaces it. */
const uint8_t *read_file(const char *path);
/* The same from the current directory or along PATH, and it stays. */
const uint8_t *find_and_read(const char *name);
/* Makes the file if need be, and has it on the disk before it returns. Exits if it cannot. */
void append_to_file(const char *path, const char *bytes, size_t size);

/* A word of the first such device's configuration space, or all ones. */
uint32_t pci_read(uint16_t vendor, uint16_t device, uint32_t offset);

/* Calls `code` while the environment has `variable` too, which is NAME=VALUE. */
void with_variable(const char *variable, void (*code)(void));

uint16_t psp_selector(void);
const char *command_line(void);

void start_clock(void);
/* 18.2 a second, since midnight. */
uint32_t bios_ticks(void);
/* In steps of about a microsecond; differences are good for an hour. */
uint32_t clock_counts(void);
#define CLOCK_HZ 1193182

#endif
