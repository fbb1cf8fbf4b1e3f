; OVERLAY.COM FILE: stays resident, and opens FILE whenever a program opens a GLIDE2X.OVL to read it.
; So a game gets 3dfx's overlay, and the stand-in that the shop's launcher needs can stay beside it.
; SPDX-License-Identifier: MIT OR Apache-2.0
        cpu 186
        org 0x100
ARGUMENT equ 0x82                       ; in the PSP, after the length and a space

        jmp install

hook:   cmp ah, 0x3D
        jne .pass
        test al, 3
        jnz .pass
        pusha
        push es
        push cs
        pop es
        cld
        mov si, dx
.scan:  lodsb
        test al, al
        jnz .scan
        sub si, name_end - name + 1
        mov di, name
.next:  lodsb
        or al, 0x20                     ; small letters; the digit and the dot stay as they are
        scasb
        jne .done
        cmp di, name_end
        jne .next
.done:  pop es
        popa
        jne .pass

        push ds
        push dx
        push cs
        pop ds
        mov dx, ARGUMENT
        pushf
        call far [cs:old]
        pop dx
        pop ds
        sti
        retf 2                          ; with DOS's carry flag

.pass:  jmp far [cs:old]

old:    dd 0
name:   db "glide2x.ovl"
name_end:

install:
        mov bl, [0x80]
        xor bh, bh
        mov [0x81 + bx], bh
        mov ax, 0x3521
        int 0x21
        mov [old], bx
        mov [old + 2], es
        mov ax, 0x2521
        mov dx, hook
        int 0x21
        mov ax, 0x3100
        mov dx, (install - $$ + 0x100 + 15) / 16
        int 0x21
