/* QEMU's micro:bit, without the lower half of its RAM, where `exact-ram` runs its inference. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 256K
  RAM : ORIGIN = 0x20002000, LENGTH = 8K
}
