//! The `plr-train` command.

fn main() -> std::process::ExitCode {
    plr_train::unstable::main()
}
