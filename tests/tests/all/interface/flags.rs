//! Every command's arguments, flags, aliases and possible values.

use std::fs;
use std::path::Path;

use plr_tests::command::{checkout, plr_train, succeeds};

use super::snapshot::{self, Items};

#[test]
fn every_command_has_its_recorded_flags() {
    let help = succeeds(&mut plr_train("-h"));
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let mut commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    commands.retain(|&command| command != "help");

    for file in fs::read_dir(snapshot::folder("flags")).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(name == "plr-train" || commands.contains(&name), "the command `{name}` is gone");
    }
    snapshot::check("flags", "plr-train", &listed_in(&help));

    let aliases = aliases_in(&checkout().join("plr-train/src"));
    for command in commands {
        let mut items = listed_in(&succeeds(plr_train(command).arg("-h")));
        items.extend(accepted_aliases(command, &items, &aliases));
        snapshot::check("flags", command, &items);
        let has_keys = snapshot::folder("keys").join(format!("{command}.txt")).exists();
        let is_recording = std::env::var_os("PLR_RECORD_INTERFACE").is_some();
        assert!(
            has_keys || is_recording || !items.contains("--json takes no value"),
            "`{command}` prints JSON, so it needs a test in json_keys.rs"
        );
    }
}

/// What a short help text lists.
fn listed_in(help: &str) -> Items {
    let mut items = Items::new();
    let mut flag = "";
    let mut arguments = 0;
    // A description that has a line of its own is indented further than any flag.
    for line in help.lines().filter(|line| line.starts_with("  ")) {
        let is_entry = !line.starts_with("       ");
        let usage = line.trim_start().split("  ").next().unwrap();
        if is_entry && usage.starts_with('-') {
            let (short, long) = usage.split_once(", ").unwrap_or(("", usage));
            let (name, value) = long.split_at(long.find([' ', '[', '=']).unwrap_or(long.len()));
            flag = name;
            let takes = match value.trim_start().chars().next() {
                None => "takes no value",
                Some('[') => "may take a value",
                Some(_) => "takes a value",
            };
            items.insert(format!("{flag} {takes}"));
            if !short.is_empty() {
                items.insert(format!("{flag} is also {short}"));
            }
        } else if is_entry && usage.starts_with(['<', '[']) {
            arguments += 1;
            items.insert(format!("argument {arguments}"));
            if usage.ends_with("...") {
                items.insert(format!("argument {arguments} repeats"));
            }
        }
        if let Some((_, rest)) = line.split_once("[possible values: ") {
            let values = rest.split_once(']').unwrap().0.split(", ");
            items.extend(values.map(|value| format!("{flag}={value}")));
        }
    }
    items
}

/// The words that may be aliases. No help text shows those, so they come from the source.
fn aliases_in(path: &Path) -> Items {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.flat_map(|entry| aliases_in(&entry.unwrap().path())).collect();
    }
    let source = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let single = source.split("alias = ").skip(1).filter_map(|rest| rest.split([',', ')']).next());
    let lists = source.split("aliases = ").skip(1).filter_map(|rest| rest.split(']').next());
    let quoted = single.chain(lists).flat_map(|text| text.split('"').skip(1).step_by(2));
    quoted.map(str::to_owned).collect()
}

/// Those of the `aliases` that the command takes as a flag, or as a value of a `listed` flag.
fn accepted_aliases(command: &str, listed: &Items, aliases: &Items) -> Items {
    // The command lacks its arguments, so it always ends with one complaint or another.
    let passes = |argument: &str, complaint: &str| {
        let output = plr_train(command).arg(argument).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{command} {argument}");
        !String::from_utf8_lossy(&output.stderr).contains(complaint)
    };
    let with_choices: Items =
        listed.iter().filter_map(|item| Some(item.split_once('=')?.0.to_owned())).collect();
    let mut items = Items::new();
    for alias in aliases {
        if passes(&format!("--{alias}"), "unexpected argument") {
            items.insert(format!("--{alias} is accepted"));
        }
        let choices = with_choices.iter().map(|flag| format!("{flag}={alias}"));
        items.extend(choices.filter(|choice| passes(choice, "invalid value")));
    }
    items
}
