/* A small Cortex-M4, within the memory of the board that QEMU emulates. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 32K
  RAM : ORIGIN = 0x20000000, LENGTH = 4K
}
