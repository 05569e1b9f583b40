//! The QEMU machine that stands in for each core.

use std::path::Path;
use std::process::Command;

use crate::base::cores::{Architecture, Core, Machine};

impl Core {
    /// The command that runs `elf` on this core's machine, with semihosting.
    pub fn qemu(self, elf: &Path) -> Command {
        let (program, options): (_, &[&str]) = match self.spec().architecture {
            Architecture::Arm => ("qemu-system-arm", &[]),
            // The Ibex has just the extensions M and C, so any other instruction faults.
            Architecture::RiscV => {
                ("qemu-system-riscv32", &["-cpu", "lowrisc-ibex", "-bios", "none"])
            }
        };
        let mut command = Command::new(program);
        command.args(["-M", self.spec().machine.name, "-nic", "none", "-display", "none"]);
        command.args(options);
        command.args(["-serial", "null", "-monitor", "none"]);
        command.args(["-semihosting-config", "enable=on,target=native", "-kernel"]).arg(elf);
        command
    }

    /// The `memory.x` of a firmware for this core's machine that may take `flash_bytes`, or all the
    /// flash if there is less.
    #[doc(hidden)]
    pub fn memory_map(self, flash_bytes: usize) -> String {
        let Machine { flash, ram, .. } = self.spec().machine;
        let region = |name, start: usize, bytes: usize| {
            format!("  {name} : ORIGIN = {start:#010x}, LENGTH = {}K\n", bytes / 1024)
        };
        let flash = region("FLASH", flash.start, flash_bytes.min(flash.bytes));
        let mut map = format!("MEMORY\n{{\n{flash}{}}}\n", region("RAM", ram.start, ram.bytes));
        if self.spec().architecture == Architecture::RiscV {
            let in_flash = ["TEXT", "RODATA"].map(|part| (part, "FLASH"));
            let in_ram = ["DATA", "BSS", "HEAP", "STACK"].map(|part| (part, "RAM"));
            for (part, region) in in_flash.into_iter().chain(in_ram) {
                map += &format!("REGION_ALIAS(\"REGION_{part}\", {region});\n");
            }
        }
        map
    }

    /// The bytes above which a picture goes to the harness row by row.
    pub(crate) fn largest_whole_picture(self) -> usize {
        (self.spec().machine.ram.bytes / 4).min(64 * 1024)
    }
}
