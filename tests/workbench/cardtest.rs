//! `sst1 cardtest`. The tests of its parts are beside them.

use std::fs;

use serde_json::json;

use crate::{Desk, Trace};

/// Part of what `CARDTEST.EXE` wrote in a patched DOSBox-X.
const RESULTS: &str = include_str!("../fixtures/cardtest-1.txt");

#[test]
fn the_programs_own_file_is_read() {
    let desk = Desk::new();
    fs::write(desk.path("CARD001.TXT"), RESULTS).unwrap();
    let lines = desk.json_lines("cardtest CARD001.TXT");
    assert_eq!([&lines[0]["card"]["glide"], &lines[0]["finished"]], [&json!("2.42"), &json!(true)]);
    let verdicts: Vec<_> = lines[1..6].iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["same", "same", "skipped", "timed", "same"]);
    assert_eq!(lines[5]["answer"], "Each product");

    fs::write(desk.path("CARD001.TXT"), &RESULTS[..RESULTS.find("v ").unwrap()]).unwrap();
    assert!(desk.run("cardtest CARD001.TXT", 1)[0].contains("1 hung: fill\n"));
    desk.refuses("cardtest fog.bus", "fog.bus: it is not from CARDTEST.EXE");
}

#[test]
fn each_test_is_a_trace_whose_reads_come_true() {
    let desk = Desk::new();
    let [list, _] = desk.run("cardtest --list", 0);
    let names: Vec<_> = list.lines().map(|line| line.split(' ').next().unwrap()).collect();
    for name in ["gradients", "two-tmus", "lfb-argb8888", "three-buffers", "swap-waits"] {
        assert!(names.contains(&name));
        let trace = Trace::parse(&desk.run(&format!("cardtest --trace {name}"), 0)[0]);
        assert_eq!(trace.frames().last().unwrap().pixels[640 * 7 + 16], 0, "{name}");
    }
    desk.refuses("cardtest --trace nothing", "there is no test \"nothing\"");
}
