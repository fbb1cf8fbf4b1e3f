# Builds SCENE.EXE and CARDTEST.EXE, DOS/4GW programs that load 3dfx's GLIDE2X.OVL.
# Needs gcc for x86, binutils, make and nasm. SST1 is the program that packs the tests.

OUT ?= ../../target/dos
SST1 ?= cargo run --quiet --locked --package sst1 --bin sst1 --
CFLAGS = -m32 -march=pentium -std=c11 -O2 -Wall -Wextra -Werror -ffreestanding -fpie \
	-fvisibility=hidden -fno-stack-protector -fcf-protection=none -fno-asynchronous-unwind-tables
COMMON = start.o dos.o overlay.o glide.o

.PHONY: all always
.SECONDARY:
all: $(OUT)/SCENE.EXE $(OUT)/CARDTEST.EXE

$(OUT)/SCENE.elf: $(addprefix $(OUT)/,$(COMMON) scene/scene.o scene/main.o)
$(OUT)/CARDTEST.elf: $(addprefix $(OUT)/,$(COMMON) $(addprefix cardtest/,bus.o results.o main.o tests.o))
$(OUT)/cardtest/tests.o: $(OUT)/tests.bin

$(OUT)/tests.bin: always
	@mkdir -p $(@D)
	$(SST1) cardtest --pack $@

$(OUT)/%.EXE: image.asm stub.asm $(OUT)/%.flat
	nasm -f bin -DFLAT='"$(OUT)/$*.flat"' -o $@ $<

$(OUT)/%.flat: $(OUT)/%.elf
	objcopy -O binary $< $@

$(OUT)/%.elf: flat.ld
	ld -m elf_i386 -pie --no-dynamic-linker --no-warn-rwx-segments -z noexecstack -o $@ -T $^

$(OUT)/%.o: %.c $(wildcard *.h */*.h)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

$(OUT)/%.o: %.asm
	@mkdir -p $(@D)
	nasm -f elf32 -i $(OUT)/ -o $@ $<
