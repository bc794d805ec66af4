/* Built with -nostdlib -static, it retires 2,000,004 instructions, of which 1,000,000 are branches.
 */
__asm__(
    ".globl _start\n"
    "_start: mov $1000000, %ecx\n"
    "1: dec %ecx\n"
    "jnz 1b\n"
    "mov $60, %eax\n"
    "xor %edi, %edi\n"
    "syscall");
