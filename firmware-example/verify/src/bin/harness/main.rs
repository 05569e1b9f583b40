//! Classifies the samples in the host's file `job` and writes the file `answers`, through
//! semihosting. `plr-train`'s `device::job` describes both.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod classify;
#[cfg(target_os = "none")]
mod job;
#[cfg(any(entry = "stream", entry = "loaded"))]
mod listen;
#[cfg(target_os = "none")]
mod machine;
#[cfg(target_os = "none")]
#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod processor;

#[cfg(target_os = "none")]
#[cfg_attr(target_arch = "arm", cortex_m_rt::entry)]
#[cfg_attr(target_arch = "riscv32", riscv_rt::entry)]
fn main() -> ! {
    let (mut job, settings) = job::Job::open();
    classify::all(&mut job, machine::Machine::take(&settings));
    semihosting::process::exit(0)
}

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("this is firmware; `plr-train verify --qemu` builds and runs it");
    std::process::exit(2);
}
