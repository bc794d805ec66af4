/* The end of an image's SECTIONS, after the link request's own. The first pattern that matches
   wins, so writable sections come first and the catch-alls go by flags. */
/DISCARD/ : {
  *(.discard .discard.* .altinstructions .altinstr_replacement .export_symbol .modinfo)
  *(.smp_locks .eh_frame .note .note.* .comment)
}

.bss ALIGN(4096) : { *(.bss .bss.* COMMON) }
__bug_table ALIGN(4096) : {
  __start___bug_table = .;
  *(__bug_table)
  __stop___bug_table = .;
}
.data : { INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_WRITE & !SHF_EXECINSTR) *(*) }

/* Services patch these trampolines. A store to a page with code is slow, so data keeps away. */
. = ALIGN(4096);
__pmusim_code_start = .;
.static_call.text : { *(.static_call.text) }

. = ALIGN(4096);
__pmusim_constant_start = .;
.text : { INPUT_SECTION_FLAGS(SHF_ALLOC & SHF_EXECINSTR) *(*) }
. = ALIGN(4096);
__pmusim_code_end = .;

__ex_table : {
  __start___ex_table = .;
  *(__ex_table)
  __stop___ex_table = .;
}
.pmusim ALIGN(4) : {
  __pmusim_points_start = .;
  *(.pmusim.points)
  __pmusim_points_end = .;
  __pmusim_marks_start = .;
  *(.pmusim.marks)
  __pmusim_marks_end = .;
  __pmusim_frameless_start = .;
  *(.pmusim.frameless)
  __pmusim_frameless_end = .;
}
.rodata : { INPUT_SECTION_FLAGS(SHF_ALLOC) *(*) }
. = ALIGN(4096);
__pmusim_constant_end = .;
