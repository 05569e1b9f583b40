/* Programs are linked with --orphan-handling=error, so every section has its place here. */
ENTRY(reset)
SECTIONS
{
  .text : {
    KEEP(*(.vectors)) *(.text* .rodata* .srodata*)
    *(.glue_7* .vfp11_veneer .v4_bx .iplt .rel.iplt .igot.plt)
  } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data* .sdata*) . = ALIGN(8); data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss* .sbss* COMMON) . = ALIGN(8); end = .; } > RAM
  data_image = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);

  .ARM.attributes 0 : { *(.ARM.attributes) }
  .riscv.attributes 0 : { *(.riscv.attributes) }
  .symtab 0 : { *(.symtab) }
  .strtab 0 : { *(.strtab) }
  .shstrtab 0 : { *(.shstrtab) }
  /* Nothing here unwinds, or has constructors. rustup's prebuilt `core` has an .eh_frame. */
  /DISCARD/ : { *(.eh_frame* .ARM.extab* .init_array* .fini_array* .comment .debug* .note*) }
}
