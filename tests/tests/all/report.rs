//! The report, as Chromium shows it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::{fs, thread};

use plr_tests::command::{self, fails, plr_train, succeeds};
use plr_train::data::Dataset;
use plr_train::{Report, Settings, Trainer};
use serde_json::Value;

const HOSTILE: [&str; 3] =
    ["<script>alert(1)</script>", "\"><img src=/beacon.png>", "</title></svg><b>&amp;"];

/// Opens each page in a frame, and writes down what the browser made of it.
const PROBE: &str = r#"<!doctype html><link rel=icon href="data:,"><body><script>
const examine = frame => {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const isDrawn = mark => { const box = mark.getBoundingClientRect(); return box.width + box.height > 4; };
  return {
    sections: all("section").map(section => section.id).join(" "),
    plots: all(".plot svg").length,
    drawn: all(".plot svg").filter(svg =>
      [...svg.querySelectorAll('[stroke="\#2563C9"], [fill="\#2563C9"]')].some(isDrawn)).length,
    drawings: all("svg.edges, svg.profile, svg.map").filter(svg => svg.getBBox().width > 0).length,
    pictures: all("img").filter(image => image.naturalWidth > 0).length,
    broken: all("img").filter(image => image.naturalWidth == 0).length,
    injected: all("script, b").length,
    requests: frame.contentWindow.performance.getEntriesByType("resource").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    text: page.body.textContent,
    map: all("svg.map text").map(text => text.textContent).join(" "),
  };
};
onload = () => {
  const findings = JSON.stringify([...document.querySelectorAll("iframe")].map(examine));
  document.body.textContent = "FOUND" + [...new TextEncoder().encode(findings)].join(" ") + "FOUND";
};
</script>"#;

/// Serves the probe at `/` and the pages at `/0`, `/1` and so on, for as long as the tests run.
fn serve(pages: Vec<String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    let frames: String =
        (0..pages.len()).map(|at| format!("<iframe width=900 src=/{at}></iframe>")).collect();
    let probe = format!("{PROBE}{frames}");
    thread::spawn(move || {
        thread::scope(|scope| {
            for mut stream in listener.incoming().flatten() {
                let (pages, probe) = (&pages, &probe);
                scope.spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                    let path = head.first()?.split(' ').nth(1)?.strip_prefix('/')?;
                    let page =
                        path.parse().ok().and_then(|at: usize| pages.get(at)).unwrap_or(probe);
                    write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}").ok()
                });
            }
        })
    });
    address
}

fn in_chromium(pages: Vec<String>) -> Vec<Value> {
    let exists = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let program = ["chromium", "chromium-browser", "google-chrome"].into_iter().find(exists);
    let mut chromium =
        Command::new(program.expect("no Chromium; run scripts/install-tools --tests"));
    let profile = tempfile::tempdir().unwrap();
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
    ]);
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium's sandbox refuses to run as root.
    if fs::metadata(&profile).unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    let dom = succeeds(chromium.arg("--dump-dom").arg(serve(pages)));
    let bytes = dom.split("FOUND").nth(1).unwrap().split(' ').map(|byte| byte.parse().expect(&dom));
    serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap()
}

fn briefly() -> Settings {
    let mut settings = Settings::default();
    (settings.hidden, settings.iterations) = (Some(8), Some(3));
    settings
}

/// The report of a run on some digits, under these labels.
fn of_digits(label: impl Fn(usize, usize) -> String, settings: &Settings) -> String {
    let all = plr_train::example::digits();
    let pixels = (0..600).flat_map(|at| all.original(at).unwrap().1).collect();
    let labels: Vec<String> = (0..600).map(|at| label(at, all.labels()[at])).collect();
    let data = Dataset::from_pictures(all.original(0).unwrap().0, pixels, &labels).unwrap();
    let trained = Trainer::new(&data, settings).run().unwrap();
    Report::of_training(&trained, &data).titled(HOSTILE[2]).to_html()
}

#[test]
fn chromium_draws_the_plots_requests_nothing_and_shows_labels_as_text() {
    let mut searching = briefly();
    (searching.budget, searching.hidden) = (Some(700), None);
    let searched = of_digits(|_, digit| HOSTILE[digit % 3].into(), &searching);
    let many = of_digits(|at, digit| format!("{}<b>", 10 * digit + at / 60), &briefly());
    let values = (0..400).map(|at| (at * at % 17) as f32).collect();
    let table = Dataset::from_table(4, values, &HOSTILE[..2].repeat(50)).unwrap();
    let model = Trainer::new(&table, &briefly()).run().unwrap().model;
    let evaluated = Report::of_model(&model, &table).unwrap().to_html();

    // The page's policy would hide a request, so it is taken out. The last page has the faults
    // that the others must not have, which shows that the probe can find them.
    let faulty = format!("{evaluated}{}", HOSTILE[1..].concat());
    let pages = [searched, many, evaluated, faulty].map(|page| {
        assert!(page.contains("Content-Security-Policy\" content=\"default-src 'none'"));
        page.replace("Content-Security-Policy", "none")
    });
    let found = in_chromium(pages.to_vec());
    let [searched, many, evaluated, faulty] = &found[..] else { panic!("{found:?}") };
    assert!(
        faulty["requests"] == 1 && faulty["injected"] == 1 && faulty["broken"] == 1,
        "{faulty}"
    );

    let common = "confusion classes mistakes verdicts novelty front-end";
    for (page, rest, plots) in [
        (searched, "solver search footprint", 8),
        (many, "solver footprint", 7),
        (evaluated, "footprint", 3),
    ] {
        assert_eq!(page["sections"], format!("{common} {rest}"));
        assert!(page["plots"] == plots && page["drawn"] == plots, "{page}");
        assert!(
            ["requests", "injected", "broken", "overflow"].iter().all(|key| page[key] == 0),
            "{page}"
        );
        assert!(
            page["drawings"].as_u64() > Some(0) || page["pictures"].as_u64() > Some(0),
            "{page}"
        );
    }
    assert!(HOSTILE.iter().all(|label| searched["text"].as_str().unwrap().contains(label)));
    assert!(
        many["map"].as_str().unwrap().contains("98<b>") && many["pictures"].as_u64() >= Some(31),
        "{many}"
    );
}

#[test]
fn train_and_eval_write_the_page_and_check_its_path_first() {
    let folder = tempfile::tempdir().unwrap();
    let run = |subcommand, before: &str, after: &str| {
        let mut run = plr_train(subcommand);
        run.current_dir(&folder)
            .args(before.split(' '))
            .args(command::digits())
            .args(after.split(' '));
        run
    };
    let train = |rest| run("train", "--hidden 12 --iterations 2 -o m.plr", rest);
    let page = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fails(&mut train("--report missing/r.html"), "cannot write missing/r.html");
    fails(&mut train("--report m.plr"), "would replace");
    assert!(!folder.path().join("m.plr").exists());

    succeeds(&mut train("--holdout 0 --report train.html"));
    assert!(
        page("train.html").contains("not measured")
            && page("train.html").contains("Singular values")
    );
    fails(&mut run("eval", "m.plr", "--report ./m.plr"), "would replace");
    let figures = command::json(&mut run("eval", "m.plr", "--report eval.html"));
    for share in [&figures["accuracy"], &figures["interval"][0], &figures["interval"][1]] {
        assert!(page("eval.html").contains(&format!("{:.2}", 100.0 * share.as_f64().unwrap())));
    }
    assert!(
        page("eval.html").contains("<h1>m.plr</h1>")
            && !page("eval.html").contains("Singular values")
    );
}
