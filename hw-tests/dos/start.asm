; The entry point, and the call that starts the overlay.
bits 32
extern main, relocations, relocations_end
global start, call_preserving_registers

section .start exec
start:                                  ; at offset 0 of the image
    jmp short .begin
    db "WATCOM"                         ; the DOS/4GW that games ship runs nothing without it
.begin:
    call .here
.here:
    pop ebx
    sub ebx, .here - start
    push ds
    pop es
    cld

    ; The image has R_386_RELATIVE entries only: an offset, then a type.
    call .bounds
    dd relocations - $, relocations_end - $
.bounds:
    pop eax
    mov esi, [eax]
    mov edi, [eax + 4]
    add esi, eax
    add edi, eax
.relocate:
    cmp esi, edi
    jae .run
    mov eax, [esi]
    add [ebx + eax], ebx
    add esi, 8
    jmp .relocate

.run:
    call main
    mov ah, 4Ch
    int 21h

section .text
call_preserving_registers:              ; void (void *code)
    mov eax, [esp + 4]
    pushad
    push ds
    push es
    push fs
    push gs
    call eax
    pop gs
    pop fs
    pop es
    pop ds
    popad
    ret
