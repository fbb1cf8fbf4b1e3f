; SCREEN.COM: prints the text on the screen, so that `sst1 run` can tell why a game has stopped.
; SPDX-License-Identifier: MIT OR Apache-2.0
        cpu 186
        org 0x100

        mov ah, 0x0F                    ; in a graphics mode it prints only the line ends
        int 0x10
        mov bl, al
        push 0xB800
        pop es
        xor si, si
        mov bp, 25
row:    mov cx, 80
column: mov dl, [es:si]
        add si, 2
        cmp bl, 3
        ja blank
        cmp dl, ' '                     ; signed, so that frames and accents go too
        jge print
blank:  mov dl, ' '
print:  mov ah, 2
        int 0x21
        loop column
        mov dl, 10
        mov ah, 2
        int 0x21
        dec bp
        jnz row
        mov ax, 0x4C00
        int 0x21
