//! The options' text form, as people type it.

use std::path::Path;

use sst1::{Backend, Board, Card, Gamma, Options};

use crate::assert_names;

fn parse(text: &str) -> Options {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str) -> String {
    match text.parse() {
        Ok(options) => Card::new(&options).err().expect(text).to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn any_way_of_typing_gives_the_clean_result() {
    let clean = parse("board=12mb backend=portable threads=3 vsync=off gamma=1.5 filter=on");
    assert_eq!((clean.board, clean.backend), (Board::TwelveMegabytes, Some(Backend::Portable)));
    assert_eq!((clean.threads.unwrap().get(), clean.gamma), (3, Gamma::Value(1.5)));
    assert!(!clean.vsync && clean.filter == sst1::Filter::Clean);
    for text in [
        "BOARD=12MB Backend=Portable THREADS=3 VSync=Off GAMMA=1.5 Filter=ON",
        "board=12mb,backend=portable,threads=3,vsync=0,gamma=1,5,filter=1",
        " board = 12mb, backend =portable ,threads= 3,, vsync=false gamma=1.50 filter=true\r\n",
        "board=\"12mb\"\tbackend='portable'\u{A0}threads=“3”\nvsync=no gamma=\"1,5\" filter=yes",
        "board=4mb threads=9 board=12mb backend=portable threads=3 vsync=off gamma=1.5 filter=on",
    ] {
        assert_eq!(parse(text), clean, "{text:?}");
    }
    assert_eq!(
        parse("Scale=2x, COLOR=24 filter=on filter=Card"),
        parse("scale=2 color=24 filter=card")
    );
    for text in ["", " , ", "board=4mb backend=auto threads=auto vsync=on gamma=game filter=off"] {
        assert_eq!(parse(text), Options::default(), "{text:?}");
    }
}

#[test]
fn a_path_is_taken_as_typed() {
    for (value, path) in [
        (r"C:\Traces\new.BUS", r"C:\Traces\new.BUS"),
        (r#""C:\My Games\Über, 1=2\t.bus.zst""#, r"C:\My Games\Über, 1=2\t.bus.zst"),
        (r#""\\server\share\""#, r"\\server\share\"),
        (r#""Bob's game.bus""#, "Bob's game.bus"),
        ("Bob's.bus", "Bob's.bus"),
        ("'my game.bus'", "my game.bus"),
        ("“my game.bus”", "my game.bus"),
        ("a=b.bus", "a=b.bus"),
    ] {
        let options = parse(&format!("record={value} filter=on"));
        assert_eq!(options.record.as_deref(), Some(Path::new(path)));
        assert_eq!(options.filter, sst1::Filter::Clean);
    }
}

#[test]
fn a_mistyped_word_names_the_nearest_valid_one() {
    for (text, nearest) in [
        ("thread=2", "threads"),
        ("--threads=2", "threads"),
        ("gama=2", "gamma"),
        ("v-sync=off", "vsync"),
        ("recrod=a.bus", "record"),
        ("record=a.bus fitler=on", "filter"),
        ("backend=avx-512", "avx512"),
        ("backend=refrence", "reference"),
        ("board=12", "12mb"),
        ("vsync=of", "off"),
    ] {
        assert_names(refusal(text), &format!("did you mean {nearest}?"));
    }
}

#[test]
fn a_bad_value_names_the_cause() {
    for (text, cause) in [
        ("threads=0", "from 1 to 256"),
        ("threads=257", "from 1 to 256"),
        ("threads=-1", "\"-1\""),
        ("threads=99999999999999999999999", "from 1 to 256"),
        ("max_fps=1001", "from 1 to 1000"),
        ("max_fps=29.97", "a whole number"),
        ("scale=0", "from 1 to 4"),
        ("scale=5", "from 1 to 4"),
        ("scale=4294967295", "auto or a whole number"),
        ("scale=next", "auto or a whole number"),
        ("scale=1.5", "a whole number"),
        ("color=32", "24"),
        ("gamma=0", "from 0.25 to 4"),
        ("gamma=NaN", "from 0.25 to 4"),
        ("gamma=inf", "from 0.25 to 4"),
        ("filter", "filter needs a value"),
        ("filter on", "filter needs a value"),
        ("record=\"\"", "record needs a value"),
        ("record= threads=2", "record needs a value"),
        ("record = threads = 2", "record needs a value"),
        ("record=\"my game.bus", "closing quote"),
        (r"record=C:\My Games\a.bus", "in double quotes"),
        (&"filter=on ".repeat(1000), "8192 bytes"),
    ] {
        assert_names(refusal(text), cause);
    }
}

#[test]
fn a_backend_that_the_cpu_lacks_is_named() {
    let lacking = [Backend::Neon, Backend::Avx512].into_iter().find(|b| !b.is_available()).unwrap();
    assert_names(refusal(&format!("backend={lacking}")), &format!("lacks the {lacking} back end"));
}

#[test]
fn the_list_has_the_defaults_and_the_manuals_table_has_the_list() {
    let manual = include_str!("../../docs/options.md");
    let rows: Vec<_> = manual.lines().filter_map(|line| line.strip_prefix("| `")).collect();
    assert_eq!(rows.len(), Options::list().len());
    for (option, row) in Options::list().into_iter().zip(rows) {
        let cells: Vec<_> = row.split(" | ").map(|cell| cell.trim_matches('`')).collect();
        assert_eq!([cells[0], cells[2]], [option.key, option.default.unwrap_or("none")]);
        assert!(option.values.iter().all(|value| cells[1].contains(value)), "{row}");
        if let Some(default) = option.default {
            let spelled_out: Options = format!("{}={default}", option.key).parse().unwrap();
            assert_eq!(spelled_out, Options::default());
        }
    }
}
