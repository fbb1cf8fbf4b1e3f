//! Files of results from cards that differ in known ways.

use serde_json::Value;

use super::super::report::Report;
use super::super::{model, pack, results, suite};
use super::{edited, named};
use crate::input::decode_text;

type Edits<'a> = &'a [(&'a str, &'a str)];

fn file(tests: &[(&str, Edits)]) -> String {
    let mut text = "cardtest 1\r\n# A comment\r\ncard tmus=1 glide=2.42\r\n".to_owned();
    for (name, edits) in tests {
        text += &format!("test {name} {:x}\r\n", pack::identity(&named(name)));
        let values = model::values(&edited(name, edits)).unwrap();
        text.extend(
            values.chunk_by(|a, b| a == b).map(|run| format!("v {:x}*{}\r\n", run[0], run.len())),
        );
        text += &format!("differs {:x}\r\n", pack::checksum(&values));
    }
    text + "end\r\n"
}

/// The text, the objects of the tests in the file, and whether all agree.
fn read(bytes: &[u8]) -> anyhow::Result<(String, Vec<Value>, bool)> {
    let (tests, results) = (suite::built_in()?, results::parse(decode_text(bytes))?);
    let report = Report::new(&tests, &results)?;
    let json = report.json();
    let objects = json.lines().skip(1).take(results.entries.len()).map(serde_json::from_str);
    Ok((report.text(), objects.collect::<Result<_, _>>()?, report.agrees()))
}

/// The stages at which the last test's pixels part.
fn stages(tests: &[(&str, Edits)]) -> Vec<String> {
    let (_, objects, agrees) = read(file(tests).as_bytes()).unwrap();
    let pixels = objects.last().unwrap()["pixels"].as_array().unwrap();
    let mut stages: Vec<String> =
        pixels.iter().map(|it| it["stage"].as_str().unwrap().into()).collect();
    stages.dedup();
    assert!(!agrees);
    stages
}

#[test]
fn a_difference_is_traced_to_its_stage() {
    assert_eq!(stages(&[("clip-right", &[("end=11", "end=10")])]), ["clip"]);
    assert_eq!(stages(&[("clip-right", &[("end=11", "end=12")])]), ["clip"]);
    assert_eq!(stages(&[("edges", &[("5.3125", "6.3125")])]), ["coverage"]);
    assert_eq!(stages(&[("fill", &[("end=13", "end=14")])]), ["fill"]);
    assert_eq!(stages(&[("alpha-functions", &[("=128", "=127")])]), ["alpha test"]);
    // The counters tell which test has rejected it.
    assert_eq!(stages(&[("lfb-pipeline", &[("0x3FFF9C5E", "0x3FFFF800")])]), ["chroma key"]);

    let (fog, iterator): (Edits, Edits) =
        (&[("E0C010", "D0C010")], &[("use gradients", "use gradients\nwrite dRdX 12\n#: use")]);
    assert_eq!(stages(&[("gradients", &[]), ("fog-alpha", fog)]), ["fog"]);
    assert_eq!(stages(&[("gradients", iterator), ("fog-alpha", iterator)]), ["inputs"]);
}

#[test]
fn the_report_has_the_pixels_the_stages_and_the_answers() {
    let tests: [(&str, Edits); 4] = [
        ("fill", &[]),
        ("clip-right", &[("end=11", "end=12")]),
        ("aux-without-test", &[(" WRITE_AUX", "")]),
        ("trilinear-unsplit", &[("dSdX 45", "dSdX 200")]),
    ];
    let (text, objects, _) = read(file(&tests).as_bytes()).unwrap();
    for wanted in [
        "Card: tmus=1 glide=2.42\n\n   1 same as sst1\n   3 differs\n",
        "fbiPixelsOut is 96, and 88 in sst1\n",
        "\n    ...........c....\n",
        "8 part at the stage \"clip\": it rejects the pixel in sst1. The first is 11 0:\n",
        "card                 colour 0xffff [31, 63, 31], aux 0x4000\n",
        " It is not\n",
        " None of the known answers\n",
    ] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
    assert_eq!([&objects[2]["answer"], &objects[3]["answer"]], [&"It is not".into(), &Value::Null]);
}

#[test]
fn a_hang_a_time_and_another_releases_test_are_named() {
    let tests = suite::built_in().unwrap();
    let identity = pack::identity(tests.iter().find(|test| test.name == "time-fill").unwrap());
    let clean = file(&[("fill", &[])]);
    let more = format!(
        "test edges 1\r\n\r\ntest time-fill {identity:x}\r\ntook 11932\r\ntest clip 1\r\nsame 0\r\n"
    );
    let (text, objects, agrees) = read(clean.replace("end\r\n", &more).as_bytes()).unwrap();
    let verdicts: Vec<_> = objects.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, ["same", "hung", "timed", "from another release"]);
    assert!(text.contains("1 hung: edges") && text.contains("did not finish") && !agrees, "{text}");
    assert!(text.contains("1250.019  A fast fill of 640×480"), "{text}");
    assert!(read(clean.as_bytes()).unwrap().2);
}

#[test]
fn a_file_reads_the_same_however_it_travelled() {
    let clean = file(&[("fill", &[]), ("clip-right", &[("end=11", "end=12")])]);
    let utf16: Vec<_> =
        format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.replace("\r\n", "\n"),
        clean.replace("\r\n", "\r"),
        clean.replace("\r\n", " \n\n\t").replace(' ', "\u{A0} "),
        format!("\u{FEFF}{}\x1a", clean.to_uppercase()),
        clean.trim_end().into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read(&bytes).unwrap(), read(clean.as_bytes()).unwrap());
    }
}

#[test]
fn a_damaged_file_is_refused_with_the_cause() {
    let clean = file(&[("fill", &[])]);
    for (text, cause) in [
        (String::new(), "not from CARDTEST.EXE"),
        (clean.replace("cardtest 1", "cardtest 2"), "a later sst1"),
        (clean.replacen("220c220c", "220c220d", 1), "are damaged"),
        (clean.replacen("*4", "*99999999999", 1), "line 5: a test has at most"),
        (clean.replacen("v ", "w ", 1), "line 5: CARDTEST.EXE writes no line"),
        ("cardtest 1\nskipped".into(), "no test comes before"),
        (clean.clone() + &"\n".repeat(1 << 20), "over 1 MiB"),
    ] {
        let error = format!("{:#}", read(text.as_bytes()).unwrap_err());
        assert!(error.contains(cause), "{cause}: {error}");
    }
}
