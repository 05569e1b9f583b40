//! Several sensors over the same seconds, in files, sheets or the rows of one table.

use plr_train::data::{Expected, Labels, read_like};
use plr_train::unstable::Samples;

use crate::as_recorded::{axes, clean, cut, lines, load, windows};
use crate::files::{row, workbook_of};
use crate::{Scratch, assert_mentions, assert_refused, noise, plain};

#[test]
fn several_sensors_over_the_same_seconds_are_one_recording() {
    let gyroscope = |at: usize| axes(at + 500);
    let whole = lines("time_ms,a,b,c,d,e,f", 200, |at| {
        format!("{},{},{}", 20 * at, axes(at), gyroscope(at))
    });
    let right = load(&whole, &windows(50, 50)).unwrap();
    let both = |at| format!("{},ACC,{}\n{},GYR,{}", 20 * at, axes(at), 20 * at + 3, gyroscope(at));
    assert_eq!(load(&lines("time_ms,type,x,y,z", 200, both), &windows(50, 50)).unwrap(), right);
    let dated = |at: usize| {
        let time = format!("2024-03-01 10:15:{:06.3}", at as f64 / 50.0);
        format!("{time},ACC,{},walk\n{time},GYR,{},walk", axes(at), gyroscope(at))
    };
    assert_eq!(load(&lines("when,type,x,y,z,label", 200, dated), &windows(50, 50)).unwrap(), right);
    let numbered = |at| both(at).replace("ACC", "0").replace("GYR", "1");
    assert_eq!(
        load(&lines("time_ms,sensor,x,y,z", 200, numbered), &windows(50, 50)).unwrap(),
        right
    );
    for (name, [first, second]) in
        [("id", ["1", "2"]), ("addr", ["0x68", "0x69"]), ("position", ["ankle", "wrist"])]
    {
        let row =
            |at| format!("{0},{first},{1}\n{0},{second},{2}", 20 * at, axes(at), gyroscope(at));
        let text = lines(&format!("time_ms,{name},x,y,z"), 200, row);
        assert_eq!(load(&text, &windows(50, 50)).unwrap(), right, "{name}");
    }
    let worn = |at| dated(at).replace("ACC", "ankle").replace("GYR", "wrist");
    assert_eq!(load(&lines("when,place,x,y,z,label", 200, worn), &windows(50, 50)).unwrap(), right);
    let packets =
        lines("time_ms,packet_id,x,y,z", 200, |at| format!("{},{},{}", 20 * at, at % 8, axes(at)));
    assert_eq!(
        load(&packets, &windows(50, 50)).unwrap(),
        load(&clean(), &windows(50, 50)).unwrap()
    );
    let sentences =
        |at| format!("$ACC,{0},{1}*5A\n$GYR,{0},{2}*3C", 20 * at, axes(at), gyroscope(at));
    assert_eq!(
        load(&(lines("", 200, sentences) + "$GYR,4000,1,2,3*"), &windows(50, 50)).unwrap(),
        right
    );
    for names in [
        ["walk/1/Accelerometer.csv", "walk/1/Gyroscope.csv"],
        ["walk_acc.csv", "walk_gyro.csv"],
        ["walkAccelerometer.csv", "walkGyroscope.csv"],
        ["walk_accdata.csv", "walk_gyrodata.csv"],
        ["walk Acceleration.csv", "walk Angular Velocity.csv"],
        ["walk_Accelerometer_12.500Hz.csv", "walk_Gyroscope_25.000Hz.csv"],
    ] {
        let scratch = Scratch::new();
        scratch.write(names[0], clean());
        scratch.write(
            names[1],
            lines("time_ms,x,y,z", 200, |at| format!("{},{}", 20 * at, gyroscope(at))),
        );
        if names[0].contains('/') {
            scratch.write("walk/1/Battery.csv", "time_ms,level\n0,0.9\n9000,0.8\n");
            scratch.write("walk/1/meta/device.csv", "property,value\nbuild,901\n");
        }
        let data = scratch.read("", &windows(50, 50)).unwrap().data;
        assert_eq!(data, right, "{names:?}");
        let again = read_like(&[scratch.path("")], &plain(), &Expected::of(&data), Labels::Ignored);
        assert_eq!(again.unwrap().data.samples(), right.samples());
        let sensor = data.schema().column_names().unwrap()[5].strip_suffix(".z").unwrap();
        assert_eq!(
            cut(&scratch.read("", &windows(50, 50).columns([sensor])).unwrap().data).channels,
            3
        );
    }
}

#[test]
fn a_workbook_may_have_a_sheet_for_each_sensor() {
    let sheet = |name: &str, table: &str| {
        let rows = table.lines().zip(1..).map(|(it, n)| row(n, &Vec::from_iter(it.split(','))));
        (format!("name=\"{name}\""), rows.collect(), "")
    };
    let gyroscope = |start: usize| {
        lines("time_ms,x,y,z", 200, |at| format!("{},{}", start + 20 * at, axes(at + 500)))
    };
    let workbook = |second: &str| {
        workbook_of(&[
            sheet("Gyroscope", second),
            sheet("Accelerometer", &(clean() + "4000,1,1,1\n4020,2,2,2\n4040,3,3,3\n")),
            sheet("Metadata Device", "property,value\nbuild,901"),
        ])
    };
    let scratch = Scratch::new();
    let read_all = |name: &str, second: &str| {
        let file = scratch.write(&format!("{name}/walk/1.xlsx"), workbook(second));
        (file, scratch.read(name, &windows(50, 50)))
    };
    let (file, joined) = read_all("whole", &gyroscope(0));
    let joined = joined.unwrap();
    let whole = lines("time_ms,a,b,c,d,e,f", 200, |at| {
        format!("{},{},{}", 20 * at, axes(at), axes(at + 500))
    });
    assert_eq!(joined.data.samples(), load(&whole, &windows(50, 50)).unwrap().samples());
    assert_eq!(joined.data.schema().column_names().unwrap()[5], "Gyroscope.z");
    assert_mentions(&joined.notes, "\"Metadata Device\"");
    let (apart, refused) = read_all("apart", &gyroscope(60_000));
    assert_refused(refused, "share no time");

    // Later files are read as the training files were: joined, one sensor, or the largest sheet.
    let chosen = scratch.read("whole", &windows(50, 50).columns(["Gyroscope"])).unwrap().data;
    assert_eq!(chosen.samples(), load(&gyroscope(0), &windows(50, 50)).unwrap().samples());
    let largest = load(&clean(), &windows(50, 50)).unwrap();
    for (data, file) in
        [(&joined.data, &file), (&chosen, &file), (&largest, &file), (&largest, &apart)]
    {
        let later = read_like(file, &plain(), &Expected::of(data), Labels::Ignored);
        assert_eq!(later.unwrap().data.samples(), data.samples());
    }
}

#[test]
fn sensors_that_cannot_be_paired_are_not_read_as_one() {
    let lettered = Scratch::new();
    for name in ["up/0_a.csv", "up/0_g.csv", "down/0_a.csv", "down/0_g.csv"] {
        lettered.write(name, clean());
    }
    assert_refused(lettered.read("", &windows(50, 50)), "end in a and g");
    // With other letters they count the takes.
    lettered.write("up/0_b.csv", clean());
    assert_eq!(cut(&lettered.read("", &windows(50, 50)).unwrap().data).channels, 3);
    let scratch = Scratch::new();
    scratch.write("up/accel_1001.csv", clean());
    scratch.write("up/gyro_1002.csv", clean());
    assert_refused(scratch.read("", &windows(50, 50)), "another sensor");
    let in_turn = |at| format!("{},0,{}\n{}", noise(at, 4), 98.0 + noise(at, 5), axes(at));
    assert_refused(load(&lines("", 100, in_turn), &windows(50, 50)), "two sensors in turn");
    let in_turn = |at| format!("{0},{0},{0}\n{1}", 99.0 * noise(at, 4), axes(at));
    assert_refused(load(&lines("", 100, in_turn), &windows(50, 50)), "two sensors in turn");
    let mains = |at: usize| format!("{}", [9.0, -9.0][at % 2] + noise(at, 1));
    assert_eq!(load(&lines("", 100, mains), &windows(50, 50)).unwrap().len(), 2);
    let toggling = |at| format!("{},{},{}", noise(at, 4), at % 2, axes(at));
    assert_eq!(load(&lines("", 100, toggling), &windows(50, 50)).unwrap().len(), 2);
}

#[test]
fn a_slower_sensor_is_read_between_its_readings() {
    let scratch = Scratch::new();
    scratch.write(
        "up/Accelerometer.csv",
        lines("time_ms,x", 200, |at| format!("{},{}", 20 * at, noise(at, 1))),
    );
    scratch.write(
        "up/Gyroscope.csv",
        lines("time_ms,x", 50, |at| format!("{},{}", 1000 + 40 * at, 1000 + 40 * at)),
    );
    let loaded = scratch.read("", &windows(50, 50)).unwrap();
    let Samples::Signals(found) = loaded.data.samples() else { panic!("no signals") };
    assert_eq!(found.get(0).values()[8..12], [noise(51, 1), 1020.0, noise(52, 1), 1040.0]);
    assert_mentions(&loaded.notes, "left out 95 rows");
}
