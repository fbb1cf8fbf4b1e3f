; The executable: the real-mode stub, then a linear executable (LE) of one preloaded
; read-write-execute object, without fixups, that holds the flat image and the stack.

PAGE equ 4096
STACK equ 256 * 1024
PAGES equ (flat_end - flat + PAGE - 1) / PAGE
OBJECT_SIZE equ PAGES * PAGE + STACK
MAX_PAGES equ 255                       ; room in the tables

%include "stub.asm"

align 16, db 0
le:
    db "LE", 0, 0                       ; little-endian
    dd 0                                ; format level
    dw 2, 1                             ; 386, OS/2
    dd 0, 200h                          ; module version and flags
    dd PAGES
    dd 1, 0                             ; entry: object and offset
    dd 1, OBJECT_SIZE                   ; stack: object and offset
    dd PAGE, PAGE                       ; bytes in a page, and in the last
    dd imports_end - fixup_pages, 0     ; fixup section: size and checksum
    dd imports_end - objects, 0         ; loader section: the same
    dd objects - le, 1
    dd page_map - le, 0
    dd names - le, 0                    ; no resources
    dd names - le, entries - le
    dd 0, 0                             ; no directives
    dd fixup_pages - le, imports - le   ; no fixup records
    dd imports - le, 0, imports - le    ; no imports
    dd 0                                ; no page checksums
    dd flat - $$
    times 0C4h - ($ - le) db 0

objects:
    dd OBJECT_SIZE, 10000h, 2047h       ; size, base, and flags: 32-bit, preloaded, RWX
    dd 1, PAGES, 0
page_map:
%assign page 1
%rep MAX_PAGES
    db 0, 0, page, 0
%assign page page + 1
%endrep
names:
    db 4, "SST1", 0, 0, 0
entries:
    db 0
fixup_pages:
    times MAX_PAGES + 1 dd 0
imports:
    db 0
imports_end:

align 512, db 0
flat:
    incbin FLAT
flat_end:
    times PAGES * PAGE - (flat_end - flat) db 0
    times -(PAGES > MAX_PAGES) db 0     ; fails once the image outgrows the tables
