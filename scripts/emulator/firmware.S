/* A 64 KiB ROM that stands in for a BIOS and a boot loader. Bochs has already put the kernel and
 * the initramfs in memory, so this only enters Linux by the PVH protocol: flat 32-bit protected
 * mode, with %ebx pointing at a description of the machine.
 *
 * emulate-avx512.sh defines ENTRY, IMAGE, INITRAMFS, INITRAMFS_SIZE, MEMORY and KERNEL_OPTIONS. */
#define ADDRESS(label) (0xf0000 + label - rom)

        .code16
rom:    lgdtl %cs:gdt_pointer - rom
        mov $1, %eax
        mov %eax, %cr0
        ljmpl $8, $ADDRESS(protected)

        .code32
protected:
        mov $16, %eax
        mov %eax, %ds
        mov %eax, %es
        mov %eax, %ss

        /* Bochs loads the image in one piece, but hands out its memory in order of first use.
         * The two agree only if the image is touched from start to end before anything else. */
        mov $IMAGE, %esi
1:      mov (%esi), %eax
        add $4096, %esi
        cmp $INITRAMFS + INITRAMFS_SIZE + 4096, %esi
        jb 1b

        mov $ADDRESS(start_info), %ebx
        mov $ENTRY, %eax
        jmp *%eax

        .balign 8
gdt:    .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff
gdt_pointer:
        .word gdt_pointer - gdt - 1
        .long ADDRESS(gdt)

        .balign 8
start_info:
        .long 0x336ec578, 1, 0, 1                       /* magic, version, flags, module count */
        .quad ADDRESS(module), ADDRESS(options), 0      /* no ACPI tables */
        .quad ADDRESS(memory_map), 2
module: .quad INITRAMFS, INITRAMFS_SIZE, 0, 0
memory_map:
        .quad 0, 0x9f000, 1                             /* start, size, 1 for RAM */
        .quad 0x100000, MEMORY - 0x100000, 1
options:
        .asciz KERNEL_OPTIONS

        .code16
        .org 0xfff0                                     /* where the CPU starts */
        ljmp $0xf000, $0
        .org 0x10000
