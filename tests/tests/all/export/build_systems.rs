//! What an export gives CMake, Zephyr, ESP-IDF, PlatformIO and Arduino.

use std::fs;

use plr_tests::c_program::{Bench, Chip, WARNINGS, source, tool};
use plr_tests::command::succeeds;
use serde_json::{Value, json};

use super::for_every_core;
use super::programs::samples;

#[test]
fn cmake_builds_an_assembly_file_and_an_archive_into_one_program() {
    let mut bench = for_every_core(Chip::HARD);
    let expected = samples(&mut bench);
    let mut cmake = tool("cmake");
    cmake.current_dir(bench.dir()).arg("-S").arg(source("")).args(["-B", "build"]).args([
        "-DCMAKE_SYSTEM_NAME=Generic".to_owned(),
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY".to_owned(),
        "-DCMAKE_C_COMPILER=arm-none-eabi-gcc".to_owned(),
        format!("-DCMAKE_C_FLAGS=-std=c99 {}", WARNINGS.join(" ")),
        format!("-DCMAKE_EXE_LINKER_FLAGS={} -Wl,--gc-sections", bench.link_flags().join(" ")),
        format!("-DCORE={}", Chip::HARD.flags.replace(' ', ";")),
        format!("-DEXPORTS={}", bench.dir().display()),
    ]);
    succeeds(&mut cmake);
    succeeds(tool("cmake").current_dir(bench.dir()).args(["--build", "build"]));
    assert_eq!(bench.run(&bench.dir().join("build/firmware/firmware")), expected);

    // Stand-ins show what the other systems are given.
    let dir = bench.dir().canonicalize().unwrap();
    let given = |name: &str, system: &str| {
        let mut cmake = tool("cmake");
        cmake.arg(format!("-DEXPORT={}", dir.join(name).display())).arg(format!("-D{system}=1"));
        succeeds(cmake.arg("-P").arg(source("systems.cmake"))).replace(dir.to_str().unwrap(), "")
    };
    assert_eq!(given("digits", "ESP_PLATFORM"), "-- component SRCS;digits.S;INCLUDE_DIRS;.\n");
    assert_eq!(given("sensor", "ESP_PLATFORM"), "-- component INCLUDE_DIRS;.\n");
    let zephyr = |name| given(name, "ZEPHYR_CURRENT_MODULE_DIR");
    assert!(zephyr("digits").ends_with("zephyr_library_sources /digits/digits.S\n"));
    assert!(zephyr("sensor").ends_with("zephyr_library_import sensor;/sensor/libsensor.a\n"));

    let platformio = |name: &str| {
        let manifest = fs::read(dir.join(name).join("library.json")).unwrap();
        serde_json::from_slice::<Value>(&manifest).unwrap()["build"].take()
    };
    assert_eq!(platformio("digits"), json!({"srcFilter": ["-<*>", "+<digits.S>"]}));
    assert_eq!(platformio("sensor"), json!({"srcFilter": ["-<*>"], "flags": ["-L.", "-lsensor"]}));
}

#[test]
fn an_arduino_library_is_source_and_its_sketch_runs_on_a_stand_in() {
    let model = include_bytes!("../../../golden/v2/sound-filters.plr");
    // The second flags are those that the docs of 0.1.0 gave, and the UNO R4 has hard floats.
    let flags = ["", "--cpu m4 --float-abi soft"];
    for (chip, flags) in [Chip::M0, Chip::HARD].into_iter().zip(flags) {
        let mut bench = Bench::new(chip);
        let earlier = bench.dir().join("words/src/cortex-m4/libwords.a");
        fs::create_dir_all(earlier.parent().unwrap()).unwrap();
        fs::write(&earlier, "!<arch>\nwords_0.o/ of another model").unwrap();
        bench.export("words", model, &format!("{flags} --for arduino"));
        assert!(!earlier.exists());
        let dir = bench.dir();
        let properties = fs::read_to_string(dir.join("words/library.properties")).unwrap();
        let required = "name=words version= author= maintainer= sentence= \
                        paragraph= category= url= architectures=";
        for start in required.split(' ') {
            assert!(properties.lines().any(|line| line.starts_with(start)), "{start}");
        }
        assert!(!properties.contains("precompiled"));

        // As the SAMD's core does, this names no processor.
        let mut assembler = tool("arm-none-eabi-gcc");
        succeeds(assembler.current_dir(dir).args(["-c", "-DARDUINO=10607", "words/src/words.S"]));
        let mut gcc = bench.compiler("arm-none-eabi-gcc");
        gcc.args(bench.link_flags()).args(["-fno-exceptions", "-Iwords/src", "-o", "sketch.elf"]);
        gcc.args(["startup.c", "arduino.cpp"].map(source));
        succeeds(gcc.args(["-Iwords/examples/Classify", "words.o"]));
        assert_eq!(bench.run(&dir.join("sketch.elf")), "the self-test passed\n");
    }
}
