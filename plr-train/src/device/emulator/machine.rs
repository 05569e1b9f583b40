//! The QEMU machine that stands in for each core.

use std::path::Path;
use std::process::Command;

use crate::base::cores::Core;

/// A range of memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub start: usize,
    pub bytes: usize,
}

/// What QEMU gives a core.
pub(super) struct Machine {
    pub name: &'static str,
    pub flash: Region,
    pub ram: Region,
    pub tick_mhz: usize,
}

impl Core {
    /// The command that runs `elf` on this core's machine, with semihosting.
    pub fn qemu(self, elf: &Path) -> Command {
        let mut command = Command::new(if self == Self::Rv32 {
            "qemu-system-riscv32"
        } else {
            "qemu-system-arm"
        });
        command.args(["-M", self.machine().name, "-nic", "none", "-display", "none"]);
        if self == Self::Rv32 {
            // The Ibex has just the extensions M and C, so any other instruction faults.
            command.args(["-cpu", "lowrisc-ibex", "-bios", "none"]);
        }
        command.args(["-serial", "null", "-monitor", "none"]);
        command.args(["-semihosting-config", "enable=on,target=native", "-kernel"]).arg(elf);
        command
    }

    /// The `memory.x` of a firmware for this core's machine that may take `flash_bytes`, or all the
    /// flash if there is less.
    #[doc(hidden)]
    pub fn memory_map(self, flash_bytes: usize) -> String {
        let Machine { flash, ram, .. } = self.machine();
        let region = |name, start: usize, bytes: usize| {
            format!("  {name} : ORIGIN = {start:#010x}, LENGTH = {}K\n", bytes / 1024)
        };
        let flash = region("FLASH", flash.start, flash_bytes.min(flash.bytes));
        let mut map = format!("MEMORY\n{{\n{flash}{}}}\n", region("RAM", ram.start, ram.bytes));
        if self == Self::Rv32 {
            let in_flash = ["TEXT", "RODATA"].map(|part| (part, "FLASH"));
            let in_ram = ["DATA", "BSS", "HEAP", "STACK"].map(|part| (part, "RAM"));
            for (part, region) in in_flash.into_iter().chain(in_ram) {
                map += &format!("REGION_ALIAS(\"REGION_{part}\", {region});\n");
            }
        }
        map
    }

    pub(super) const fn machine(self) -> Machine {
        let (name, flash_start, flash_kb, ram_start, ram_kb, tick_mhz) = match self {
            Self::M0 => ("microbit", 0, 256, 0x2000_0000, 16, 16),
            Self::M3 => ("mps2-an385", 0, 4096, 0x2000_0000, 4096, 25),
            Self::M4 => ("mps2-an386", 0, 4096, 0x2000_0000, 4096, 25),
            Self::M7 => ("mps2-an500", 0, 4096, 0x2000_0000, 4096, 25),
            Self::M33 => ("mps2-an505", 0x1000_0000, 4096, 0x3800_0000, 4096, 20),
            Self::M55 => ("mps3-an547", 0, 512, 0x2000_0000, 512, 32),
            // All its memory is RAM, and its cycle counter reads nanoseconds.
            Self::Rv32 => ("virt", 0x8000_0000, 4096, 0x8040_0000, 4096, 1000),
        };
        Machine {
            name,
            flash: Region { start: flash_start, bytes: flash_kb * 1024 },
            ram: Region { start: ram_start, bytes: ram_kb * 1024 },
            tick_mhz,
        }
    }

    /// The bytes above which a picture goes to the harness row by row.
    pub(crate) fn largest_whole_picture(self) -> usize {
        (self.machine().ram.bytes / 4).min(64 * 1024)
    }
}
