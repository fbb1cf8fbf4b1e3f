//! `sst1 replay` and `sst1 bench`: results, exit statuses and messages.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sst1::Backend;
use sst1::regs::LFB_BASE;
use sst1::trace::{Compression, Op, Record};
use tempfile::TempDir;

use crate::traces::{bad_traces, opening_with};
use crate::{assert_names, card_after, game, states};

const PROGRAM: &str = env!("CARGO_BIN_EXE_sst1");

static RECORDS: LazyLock<Vec<Record>> = LazyLock::new(|| game::play(5));
static TRACE: LazyLock<Vec<u8>> = LazyLock::new(|| game::trace(&RECORDS, Compression::None));
static FRAMES: LazyLock<String> = LazyLock::new(|| game::frames(&TRACE));

/// A folder to run in, which starts with `game.bus` and `game.crc`.
struct Folder(TempDir);

struct Run {
    status: Option<i32>,
    results: String,
    messages: String,
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.put("game.bus", &*TRACE).put("game.crc", &*FRAMES);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn names_in(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap().map(Result::unwrap);
        let mut names: Vec<_> = entries.map(|e| e.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn run(&self, arguments: &str) -> Run {
        self.finish(Command::new(PROGRAM).args(arguments.split_whitespace()))
    }

    /// Runs under the shell's `ulimit` with `limit`. Writing too large a file then fails.
    #[cfg(target_os = "linux")]
    fn run_within(&self, limit: &str, arguments: &str) -> Run {
        let script = format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {arguments}");
        self.finish(Command::new("sh").args(["-c", &script, PROGRAM]))
    }

    fn finish(&self, command: &mut Command) -> Run {
        let output = command.current_dir(&self.0).output().unwrap();
        let [results, messages] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code(), results, messages }
    }
}

impl Run {
    #[track_caller]
    fn succeeds(self) -> String {
        assert_eq!((self.status, &*self.messages), (Some(0), ""));
        self.results
    }

    #[track_caller]
    fn fails(self, status: i32, causes: &[&str]) -> String {
        assert_eq!(self.status, Some(status), "{causes:?}: {}", self.messages);
        causes.iter().for_each(|cause| assert_names(&self.messages, cause));
        self.results
    }
}

fn first_frames(count: usize) -> String {
    FRAMES.split_inclusive('\n').take(count).collect()
}

#[test]
fn crc_prints_exactly_the_lines_that_check_accepts() {
    let folder = Folder::new();
    assert_eq!(folder.run("replay game.bus --crc").succeeds(), *FRAMES);
    for backend in Backend::available() {
        let command = format!("replay game.bus --check game.crc --backend {backend} --threads 2");
        assert_names(folder.run(&command).succeeds(), "5 frames, all as expected");
    }
}

#[test]
fn a_trace_is_known_by_its_content() {
    let (folder, packed) = (Folder::new(), game::trace(&RECORDS, Compression::Zstd));
    for (name, bytes) in [("plain.zst", &*TRACE), ("packed.bus", &packed), ("Spiel-ä", &packed)] {
        assert_eq!(
            folder.put(name, bytes).run(&format!("replay {name} --crc")).succeeds(),
            *FRAMES
        );
    }
}

#[test]
fn a_mismatch_exits_with_1_and_names_the_first_difference() {
    let folder = Folder::new();
    let third = FRAMES.lines().nth(2).unwrap();
    for (list, cause) in [
        (FRAMES.replace(third, "2 00000000 256x192"), "frame 2 differs"),
        (FRAMES.replace("x192", "x190"), "frame 0 differs"),
        (first_frames(3), "frame 3 is not in other.crc"),
        (String::new(), "frame 0 is not in other.crc"),
        (FRAMES.clone() + "5 00000000 256x192\n", "the trace ends before it"),
    ] {
        let run = folder.put("other.crc", list).run("replay game.bus --check other.crc");
        assert_eq!(run.fails(1, &["game.bus", cause]), "");
    }

    let mut records = RECORDS.clone();
    let is_lfb_read = |r: &Record| matches!(r.op(), Op::Read(_)) && r.address() >= LFB_BASE;
    let place = records.iter().position(is_lfb_read).unwrap();
    let read = records[place];
    records[place] = Record::new(read.op(), read.address(), !read.value());
    folder.put("read.bus", game::trace(&records, Compression::None));
    let causes = [&format!("record {place}, before frame 3"), "read.bus"];
    folder.run("replay read.bus --check game.crc").fails(1, &causes);
    assert_eq!(folder.run("replay read.bus --crc").succeeds(), *FRAMES);
}

#[test]
fn a_bad_trace_exits_with_2_and_names_the_file_and_the_cause() {
    let folder = Folder::new();
    let whole_but_wrong = opening_with(states::wrap([2, 1, 2, 0], &[]), &[], Compression::Zstd);
    let cases = bad_traces().into_iter().chain([(whole_but_wrong, "saved state is damaged")]);
    for (bytes, cause) in cases {
        folder.put("bad.bus", bytes);
        for command in ["replay bad.bus --check game.crc", "bench bad.bus"] {
            assert_eq!(folder.run(command).fails(2, &["bad.bus", cause]), "");
        }
    }
    fs::create_dir(folder.path("folder.bus")).unwrap();
    for name in ["missing.bus", "folder.bus"] {
        folder.run(&format!("replay {name}")).fails(2, &[name, "os error"]);
    }
}

#[test]
fn a_cut_off_trace_yields_its_frames_first() {
    let folder = Folder::new();
    let part = &TRACE[..TRACE.len() / 16 * 8 + 3];
    // As a packer leaves it when it is stopped after a block.
    let mut packer = zstd::Encoder::new(Vec::new(), 3).unwrap();
    std::io::Write::write_all(&mut packer, part).unwrap();
    std::io::Write::flush(&mut packer).unwrap();
    for bytes in [part, packer.get_ref()] {
        let run = folder.put("cut.bus", bytes).run("replay cut.bus --crc --check game.crc --png p");
        assert_eq!(run.fails(2, &["cut.bus", "cut off"]), first_frames(2));
        assert_eq!(folder.names_in("p"), ["0000.png", "0001.png"]);
        fs::remove_dir_all(folder.path("p")).unwrap();
    }
}

#[test]
fn a_crc_file_reads_the_same_however_it_was_saved() {
    let folder = Folder::new();
    let windows = FRAMES.replace('\n', "\r\n");
    let utf16 = || format!("\u{FEFF}{windows}").encode_utf16().collect::<Vec<_>>().into_iter();
    for bytes in [
        format!("\u{FEFF}{windows}").into_bytes(),
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        FRAMES.to_uppercase().into_bytes(),
        FRAMES.trim_end().into(),
        format!("\n{}\n", FRAMES.replace('\n', " \n\n \t\n")).into_bytes(),
        FRAMES.replace(' ', " \t ").into_bytes(),
    ] {
        folder.put("saved.crc", bytes).run("replay game.bus --check saved.crc").succeeds();
    }
}

#[test]
fn a_bad_crc_file_exits_with_2_and_names_the_line() {
    let folder = Folder::new();
    for (bytes, cause) in [
        ((first_frames(2) + "\n2 what 256x192\n").into_bytes(), "line 4: not of the form"),
        (first_frames(1).repeat(2).into_bytes(), "line 2: frame 0 stands where frame 1 is due"),
        (TRACE.clone(), "line 1"),
    ] {
        let run = folder.put("bad.crc", bytes).run("replay game.bus --check bad.crc");
        run.fails(2, &["bad.crc", cause]);
    }
    folder.run("replay game.bus --check missing.crc").fails(2, &["missing.crc"]);
}

#[test]
fn bad_arguments_exit_with_2() {
    let folder = Folder::new();
    let lacking = [Backend::Neon, Backend::Avx512].into_iter().find(|b| !b.is_available()).unwrap();
    for (arguments, cause) in [
        ("", "Usage"),
        ("replay", "TRACE"),
        ("repaly game.bus", "replay"),
        ("replay game.bus --thraeds 2", "--threads"),
        ("replay game.bus --threads 0", "threads must be"),
        ("replay game.bus --threads 257", "from 1 to 256"),
        ("replay game.bus --backend avx-2", "did you mean avx2"),
        (&format!("replay game.bus --backend {lacking}"), "this CPU lacks"),
        (&format!("bench game.bus --backend {lacking}"), "this CPU lacks"),
        ("bench game.bus --runs 0", "--runs"),
        ("replay game.bus --scale 5", "scale must be auto or a whole number from 1 to 4"),
        ("bench game.bus --color 32", "16, 24"),
    ] {
        assert_eq!(folder.run(arguments).fails(2, &[cause]), "");
    }
}

#[test]
fn bench_prints_an_object_for_each_trace_with_all_its_frames() {
    let (folder, place) = (Folder::new(), RECORDS.len() / 2);
    // No retrace has come by then, so every swap is still ahead.
    let state = card_after("", &RECORDS[..place]).save_state();
    folder.put("middle.bus", opening_with(state, &RECORDS[place..], Compression::Zstd));
    let results = folder.run("bench game.bus middle.bus --runs 2 --json").succeeds();
    assert_eq!(results.lines().count(), 2);
    for (line, name) in results.lines().zip(["game.bus", "middle.bus"]) {
        let object: serde_json::Map<_, _> = serde_json::from_str(line).unwrap();
        let figures = ["trace", "frames", "seconds", "cpu_seconds", "fps"];
        assert!(object.keys().take(5).eq(figures), "{line}");
        assert!(object["trace"] == name && object["frames"] == 5, "{line}");
        let [seconds, fps] = ["seconds", "fps"].map(|key| object[key].as_f64().unwrap());
        assert!((seconds * fps - 5.0).abs() < 1e-6, "{line}");
    }
}

#[test]
fn bench_says_what_left_the_fast_path() {
    let folder = Folder::new();
    for (backend, queued, plain) in [("portable", 120, 0), ("reference", 0, 125)] {
        let line =
            folder.run(&format!("bench game.bus --runs 1 --json --backend {backend}")).succeeds();
        let object: serde_json::Value = serde_json::from_str(&line).unwrap();
        assert!(object["backend"] == backend && object["queued"]["triangles"] == queued, "{line}");
        assert!(
            object["detours"]["backend"] == plain && object["detours"]["overhang"] == 0,
            "{line}"
        );
        assert!(object["drains"]["lfb_read"] == u64::from(queued > 0), "{line}");
        assert!(object["evictions"]["memory"] == 0, "{line}");
    }
}

fn read_png(path: &Path) -> Vec<u8> {
    let file = std::io::BufReader::new(File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut channels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut channels).unwrap();
    channels
}

#[test]
fn png_writes_each_frame_and_nothing_else() {
    let folder = Folder::new();
    for _ in 0..2 {
        folder.run("replay game.bus --png a/b").succeeds();
    }
    assert_eq!(folder.names_in("a/b"), (0..5).map(|n| format!("{n:04}.png")).collect::<Vec<_>>());
    let last = card_after("vsync=off", &RECORDS).frame().to_rgb();
    assert!(read_png(&folder.path("a/b/0004.png")) == last);
}

#[test]
fn with_a_scale_png_is_enhanced_and_the_checksums_stay() {
    let folder = Folder::new();
    let crcs = folder.run("replay game.bus --scale 3 --color 24 --png a --crc").succeeds();
    assert_eq!(crcs, *FRAMES);
    folder.run("replay game.bus --scale 3 --downsample --png b --check game.crc").succeeds();
    let native = card_after("vsync=off", &RECORDS).frame().to_rgb();
    let [large, averaged] = ["a/0004.png", "b/0004.png"].map(|name| read_png(&folder.path(name)));
    assert!(large.len() == 9 * native.len() && averaged.len() == native.len());
    assert!(averaged != native);
}

#[test]
fn an_output_never_replaces_an_input() {
    let folder = Folder::new();
    folder.run("replay game.bus --png game.bus").fails(2, &["game.bus"]);
    folder.put("0001.png", &*TRACE).run("replay 0001.png --png .").fails(2, &["0001.png", "input"]);
    assert!(fs::read(folder.path("0001.png")).unwrap() == *TRACE);

    fs::remove_file(folder.path("0001.png")).unwrap();
    let run = folder.put("0002.png", &*FRAMES).run("replay game.bus --check 0002.png --png .");
    run.fails(2, &["0002.png", "input"]);
    assert_eq!(fs::read_to_string(folder.path("0002.png")).unwrap(), *FRAMES);
    assert!(fs::read(folder.path("game.bus")).unwrap() == *TRACE);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_leaves_the_old_output_and_no_part_of_the_new() {
    let folder = Folder::new();
    folder.put("0000.png", "old");
    let run = folder.run_within("-f 8", "replay game.bus --png .");
    run.fails(2, &["cannot write", "0000.png"]);
    assert_eq!(fs::read(folder.path("0000.png")).unwrap(), b"old");
    assert_eq!(folder.names_in("."), ["0000.png", "game.bus", "game.crc"]);
}

#[cfg(target_os = "linux")]
#[test]
fn huge_inputs_are_streamed_or_refused_under_a_memory_cap() {
    const CAP: &str = "-d 65536";
    let folder = Folder::new();
    // They hold zeros after `start`, and take no room on disk.
    let sparse = |name: &str, start: &[u8], length: u64| {
        folder.put(name, start);
        File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
    };
    let replay = |arguments| folder.run_within(CAP, &format!("replay --threads 1 {arguments}"));

    sparse("zeros", &[], 8 << 30);
    replay("zeros").fails(2, &["zeros", "not an sst1 bus trace"]);
    replay("game.bus --check zeros").fails(2, &["zeros", "line 1", "limit of 4096 bytes"]);
    let header = &b"SST1BUS\0\x02\0\0\0\x02\x01\x02\0"[..];
    sparse("state.bus", &[header, &(4u64 << 30).to_le_bytes()].concat(), 8 << 30);
    replay("state.bus").fails(2, &["state.bus", "limit of 16 MiB"]);

    let bomb = states::wrap([2, 1, 2, 0], &vec![0; 100 << 20]);
    folder.put("bomb.bus", opening_with(bomb, &[], Compression::None));
    replay("bomb.bus").fails(2, &["bomb.bus", "size limit"]);
    for (window_log, cause) in [(31, "limit of 128 MiB"), (27, "out of memory")] {
        folder.put("window.bus", [0x28, 0xB5, 0x2F, 0xFD, 0, (window_log - 10) << 3, 1, 0, 0]);
        replay("window.bus").fails(2, &["window.bus", cause]);
    }

    sparse("long.bus", &TRACE, 80 << 20);
    assert_eq!(replay("long.bus --crc").succeeds(), *FRAMES);
    folder.run_within(CAP, "bench long.bus").fails(2, &["long.bus", "does not fit in memory"]);
}
