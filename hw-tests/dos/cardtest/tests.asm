global first_test:data hidden

section .rodata align=4
first_test:
    incbin "tests.bin"
