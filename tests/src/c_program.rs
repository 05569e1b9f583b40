//! Exports models, and builds C programs around them with Arm's GCC, as a firmware's team would.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use plr_infer::{Prediction, Verdict};
use plr_train::device::Core;
use tempfile::TempDir;

use crate::command::{checkout, plr_train, succeeds};
use crate::device::or_fail;

/// Every warning that a careful team turns on.
pub const WARNINGS: [&str; 7] =
    ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Werror"];

/// A core, and how its firmware is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Chip {
    /// The core.
    pub core: Core,
    /// GCC's flags.
    pub flags: &'static str,
}

impl Chip {
    /// A Cortex-M0.
    pub const M0: Self = Self { core: Core::M0, flags: "-mcpu=cortex-m0" };
    /// A Cortex-M4 that uses its FPU, but passes floats in integer registers.
    pub const SOFTFP: Self =
        Self { core: Core::M4, flags: "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp" };
    /// A Cortex-M4 with hard floats.
    pub const HARD: Self =
        Self { core: Core::M4, flags: "-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=hard" };
}

/// A command for one of the tools that `scripts/install-tools --tests` installs.
#[track_caller]
pub fn tool(program: &str) -> Command {
    let is_installed = Command::new(program).arg("--version").output().is_ok();
    assert!(is_installed, "{program} is missing; run scripts/install-tools --tests");
    Command::new(program)
}

/// A file of `tests/c`.
pub fn source(name: &str) -> PathBuf {
    checkout().join("tests/c").join(name)
}

/// The line that `SHOW` in `check.h` prints for this prediction.
pub fn shown<S: AsRef<[i32]>>(prediction: &Prediction<'_, S>) -> String {
    let verdicts = [Verdict::Class, Verdict::Unsure, Verdict::Unknown];
    let verdict = verdicts.iter().position(|&verdict| verdict == prediction.verdict());
    format!(
        "{} {} {} {} {} {}\n",
        prediction.label(),
        prediction.class(),
        prediction.confidence(),
        verdict.expect("one of three verdicts"),
        prediction.novelty(),
        joined(prediction.scores(), " ")
    )
}

fn joined(values: &[impl Display], between: &str) -> String {
    values.iter().map(ToString::to_string).collect::<Vec<_>>().join(between)
}

/// A folder with exports, each in a folder of its name, and the chip to build for.
pub struct Bench {
    chip: Chip,
    dir: TempDir,
    names: Vec<String>,
    inputs: String,
}

impl Bench {
    /// A folder with no exports yet.
    pub fn new(chip: Chip) -> Self {
        Self::within(&std::env::temp_dir(), chip)
    }

    /// The same, inside `parent`.
    pub fn within(parent: &Path, chip: Chip) -> Self {
        let dir = or_fail(tempfile::tempdir_in(parent));
        or_fail(fs::write(dir.path().join("inputs.h"), ""));
        let mut bench =
            Self { chip, dir, names: Vec::new(), inputs: "#include <stdint.h>\n".into() };
        bench.set_chip(chip);
        bench
    }

    /// Builds for another chip from now on.
    pub fn set_chip(&mut self, chip: Chip) {
        let sections = or_fail(fs::read_to_string(source("sections.x")));
        or_fail(fs::write(self.dir().join("link.x"), chip.core.memory_map(usize::MAX) + &sections));
        self.chip = chip;
    }

    /// The folder.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// Runs `plr-train export` with these further flags.
    pub fn export(&mut self, name: &str, model: &[u8], flags: &str) {
        let file = format!("{name}.plr");
        or_fail(fs::write(self.dir().join(&file), model));
        let mut command = plr_train("export");
        succeeds(
            command
                .current_dir(self.dir())
                .args([&file, "-o", name])
                .args(flags.split_whitespace()),
        );
        self.names.push(name.to_owned());
    }

    /// Takes a copy of each export of `other`, which saves building it again.
    pub fn copy_exports(&mut self, other: &Self) {
        for name in &other.names {
            let paths = [name.clone(), format!("{name}.plr")].map(|path| other.dir().join(path));
            succeeds(Command::new("cp").arg("-R").args(paths).arg(self.dir()));
            self.names.push(name.clone());
        }
    }

    /// Each export's archive or assembly file.
    pub fn libraries(&self) -> Vec<PathBuf> {
        let files =
            self.names.iter().flat_map(|it| [format!("{it}/lib{it}.a"), format!("{it}/{it}.S")]);
        files.map(|file| self.dir().join(file)).filter(|path| path.exists()).collect()
    }

    /// Adds an array to `inputs.h`. `declaration` is its type and its name.
    pub fn input(&mut self, declaration: &str, values: &[impl Display]) {
        let values = joined(values, ",");
        self.inputs +=
            &format!("const {declaration}[] __attribute__((aligned(4))) = {{{values}}};\n");
        or_fail(fs::write(self.dir().join("inputs.h"), &self.inputs));
    }

    /// A compiler, with the chip's flags, all warnings, and each export's header.
    pub fn compiler(&self, program: &str) -> Command {
        let mut command = tool(program);
        command.current_dir(self.dir()).args(self.chip.flags.split(' ')).args(WARNINGS);
        command.args(["-O2", "-I."]).args(self.names.iter().map(|name| format!("-I{name}")));
        command
    }

    /// The flags that link a program with `startup.c`.
    pub fn link_flags(&self) -> [String; 5] {
        let script = format!("-T{}", self.dir().join("link.x").display());
        let orphans = "-Wl,--orphan-handling=error";
        ["-nostartfiles", "--specs=nano.specs", "--specs=rdimon.specs", &script, orphans]
            .map(str::to_owned)
    }

    /// Builds a program with every export, without `--gc-sections`, and returns its ELF file.
    pub fn build(&self, program: &Path) -> PathBuf {
        let mut gcc = self.compiler("arm-none-eabi-gcc");
        gcc.args(["-std=c99", "-Wl,--fatal-warnings", "-o", "program.elf"]).args(self.link_flags());
        gcc.arg(source("startup.c")).arg(program);
        succeeds(gcc.args(self.libraries()));
        self.dir().join("program.elf")
    }

    /// What an ELF file prints under QEMU.
    #[track_caller]
    pub fn run(&self, elf: &Path) -> String {
        succeeds(&mut self.chip.core.qemu(elf))
    }
}
