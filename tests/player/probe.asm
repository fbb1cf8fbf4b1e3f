; Stands in for a game: writes what DOS gives it into SAVE.TXT, in the current folder.
        cpu 386
        org 0x100

%macro say 1+
        call print
        db %1, 0
%endmacro

        mov ah, 0x3C
        xor cx, cx
        mov dx, save
        int 0x21
        mov [file], ax

        say "folder=\"
        mov ah, 0x47
        xor dl, dl
        mov si, buffer
        int 0x21
        call string

        say 10, "arguments="
        movzx bx, byte [0x80]
        mov [0x81 + bx], bh
        mov si, 0x81
        call string

        say 10, "free="
        mov ah, 0x36
        xor dl, dl
        int 0x21
        movzx eax, ax
        movzx ebx, bx
        movzx ecx, cx
        imul eax, ebx
        imul eax, ecx
        shr eax, 20
        call number

        say 10, "irq="                  ; from the mixer of a Sound Blaster 16: 2 for 5, 4 for 7
        mov dx, 0x224
        mov al, 0x80
        out dx, al
        inc dx
        in al, dx
        and eax, 15
        lea eax, [eax + 3]
        call number

        say 10, "ems="
        mov ax, 0x3D00
        mov dx, ems
        int 0x21
        setnc al
        movzx eax, al
        call number

        say 10, "disc="
        mov dx, disc
        call contents

        say 10, "overlay="              ; its size, if it opens from here
        mov byte [overlay], 'G'         ; or a search would take the probe for a user of Glide
        mov ax, 0x3D00
        mov dx, overlay
        int 0x21
        jc variables
        mov bx, ax
        mov ax, 0x4202
        xor cx, cx
        xor dx, dx
        int 0x21
        shl edx, 16
        mov dx, ax
        mov eax, edx
        call number

variables:
        mov es, [0x2C]
        xor si, si
.line:  mov al, 10
.next:  call put
        es lodsb
        test al, al
        jnz .next
        cmp [es:si], al
        jne .line
        say 10
        mov ah, 0x3E
        mov bx, [file]
        int 0x21
        mov ax, 0x4C00
        cmp byte [0x82], '!'            ; then it fails as a game does
        jne .end
        mov ah, 9
        mov dx, complaint
        int 0x21
        mov ax, 0x4C01
.end:   int 0x21

contents:
        mov ax, 0x3D00
        int 0x21
        jc .none
        mov bx, ax
        mov ah, 0x3F
        mov cx, 60
        mov dx, buffer
        int 0x21
        mov bx, ax
        mov byte [buffer + bx], 0
        mov si, buffer
        call string
.none:  ret

print:  pop si
        call string
        jmp si

string: lodsb
        test al, al
        jz .end
        call put
        jmp string
.end:   ret

number: xor edx, edx
        mov ecx, 10
        div ecx
        push dx
        test eax, eax
        jz .digit
        call number
.digit: pop ax
        add al, '0'
put:    pusha
        mov [letter], al
        mov ah, 0x40
        mov bx, [file]
        mov cx, 1
        mov dx, letter
        int 0x21
        popa
        ret

save:   db "SAVE.TXT", 0
ems:    db "EMMXXXX0", 0
disc:   db "D:\DISC.TXT", 0
overlay: db "?lide2x.ovl", 0
complaint: db "Unable to load DLL", 13, 10, "$"
file:   dw 0
letter: db 0
buffer:
