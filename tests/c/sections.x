ENTRY(reset)
SECTIONS
{
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data*) . = ALIGN(8); data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss*) *(COMMON) . = ALIGN(8); end = .; } > RAM
  data_image = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
