//! The C boundary, tried from C: this builds the hosts beside it and runs them on the library.
//!
//! `SST1_C_RUNNER` is a command to run them under, such as valgrind. `SST1_LOAD_CYCLES` says how
//! often the library is loaded and unloaded.
#![cfg(unix)]

mod adapter;

use std::env::{self, consts};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use sst1::regs::offset::*;
use sst1::trace::{Compression, Op, Record};
use sst1::{Backend, Width};
use sst1_test_support::game;
use tempfile::{TempDir, tempdir};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

static HOST: LazyLock<PathBuf> = LazyLock::new(|| {
    let parts = ["host", "additions", "arguments", "frames", "layout", "manners", "process"];
    compile("c-tests", &parts.map(|part| format!("tests/c/{part}.c").into()))
});
static GAME: LazyLock<Vec<u8>> = LazyLock::new(|| game::trace(&game::play(6), Compression::None));

/// Cargo builds no C library for a test, so this asks it to.
fn library() -> PathBuf {
    static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        let profile = folder.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
        succeed(
            Command::new(env!("CARGO"))
                .current_dir(ROOT)
                .args(["build", "--quiet", "--package", "sst1-capi", "--profile", &profile])
                .arg("--target-dir")
                .arg(folder.parent().unwrap()),
        );
        folder.join(format!("{}sst1{}", consts::DLL_PREFIX, consts::DLL_SUFFIX))
    });
    LIBRARY.clone()
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{errors}", output.status);
    eprint!("{errors}");
    output
}

/// The command in the environment variable `name`, or else `default`, followed by `arguments`.
fn command(name: &str, default: &str, arguments: &[&Path]) -> Command {
    let text = env::var(name).unwrap_or(default.into());
    let mut words = text.split_whitespace().map(Path::new).chain(arguments.iter().copied());
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    command
}

fn compile(name: &str, inputs: &[PathBuf]) -> PathBuf {
    compile_with(command("CC", "cc", &[]).arg("-std=gnu11"), name, inputs)
}

fn compile_with(compiler: &mut Command, name: &str, inputs: &[PathBuf]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    // Tests in other processes may be running the last one.
    let scratch = tempfile::tempdir_in(folder).unwrap();
    let fresh = scratch.path().join(name);
    succeed(
        compiler
            .current_dir(ROOT)
            .args(["-O1", "-g", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
            .args(inputs)
            .args(["-pthread", "-rdynamic", "-ldl", "-lm", "-o"])
            .arg(&fresh),
    );
    fs::rename(fresh, folder.join(name)).unwrap();
    folder.join(name)
}

/// Runs one of the host's tests in a new folder, and gives what it printed and that folder.
fn run_on(trace: &[u8], test: &str, argument: &str) -> (String, TempDir) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("input.bus"), trace).unwrap();
    let mut host = command("SST1_C_RUNNER", "", &[&HOST, &library()]);
    let output = succeed(host.args([test, "input.bus", argument]).current_dir(&folder));
    (String::from_utf8(output.stdout).unwrap(), folder)
}

/// Declares tests that are wholly in C, each with the arguments to run it on.
macro_rules! in_c {
    ($($name:ident: $arguments:expr;)*) => {$(
        #[test]
        fn $name() {
            for argument in $arguments {
                run_on(&GAME, stringify!($name), argument.as_ref());
            }
        }
    )*};
}

fn on_every_backend(options: &str) -> impl Iterator<Item = String> {
    Backend::available().map(move |backend| format!("vsync=off backend={backend} {options}"))
}

in_c! {
    only_the_headers_version_is_offered: [env!("CARGO_PKG_VERSION")];
    short_structs_are_refused_and_long_ones_accepted: [""];
    display_fields_mean_what_the_header_says: [""];
    a_null_card_is_an_empty_slot: [""];
    null_pointers_are_refused_with_a_message: [""];
    create_names_what_it_refuses: [""];
    an_error_is_cut_to_its_buffer_between_characters: [""];
    only_the_newest_messages_are_kept: [""];
    odd_widths_and_offsets_are_harmless: [""];
    a_target_that_does_not_fit_is_left_alone: [""];
    bands_at_any_alignment_equal_the_whole_picture:
        ["", "filter=on gamma=1.7", "filter=card", "scale=3"].into_iter().flat_map(on_every_backend);
    time_may_jump_by_any_amount: [""];
    a_stall_is_reported_unless_the_host_cannot_stall: [""];
    a_refused_state_leaves_the_card_as_it_was: [""];
    scan_out_touches_only_the_lines_asked_for: on_every_backend("filter=on");
    a_run_of_writes_equals_its_writes: [""];
    no_state_is_larger_than_the_bound: ["board=4mb", "board=12mb"];
    every_listed_option_is_taken: [""];
    the_users_options_go_over_the_hosts_defaults: [""];
    a_locked_init_register_warns_once: [""];
    a_wait_is_reported_and_never_stalls: [""];
    memories_are_read_and_loaded_past_the_registers: on_every_backend("threads=3");
    only_a_host_that_asks_gets_a_larger_picture: ["scale=4", "scale=4 color=24"];
    options_change_in_mid_game_or_not_at_all: [""];
    an_automatic_scale_starts_at_what_the_screen_shows: [""];
    the_rounding_mode_changes_no_pixel_and_is_kept:
        ["threads=1 gamma=1.3", "threads=3 filter=on", "scale=3"].into_iter().flat_map(on_every_backend);
    two_cards_run_at_once: ["vsync=off threads=3"];
    two_cards_take_turns_and_calls_come_from_any_thread: ["vsync=off threads=3"];
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod process {
    use sst1::regs::{LFB_BASE, WINDOW_SIZE};

    use super::*;

    fn cycles() -> [String; 1] {
        [env::var("SST1_LOAD_CYCLES").unwrap_or("200".into())]
    }

    in_c! {
        threads_start_with_the_drawing_and_end_with_the_card: [""];
        it_draws_however_few_threads_can_be_started: [""];
        an_idle_cards_threads_sleep: [""];
        short_memory_lowers_the_scale_and_changes_no_pixel: ["", "color=24"];
        the_cards_threads_take_no_signal: [""];
        a_child_cannot_use_the_parents_threads_and_does_not_hang: [""];
        a_child_can_use_a_card_without_threads: [""];
        load_cycles_leave_nothing_behind: cycles();
        load_cycles_on_passing_threads_leave_nothing_behind: cycles();
        load_cycles_with_an_emulation_thread_leave_nothing_behind: cycles();
    }

    #[test]
    fn a_child_leaves_the_parents_recording_alone() {
        for options in ["threads=1", "threads=3"] {
            let (_, folder) = run_on(&GAME, "fork_while_recording", options);
            let recording = fs::read(folder.path().join("parent.bus")).unwrap();
            assert_eq!(game::frames(&recording), game::frames(&GAME), "{options}");
        }
    }

    /// Wild floats and modes of every kind come after the game's frames.
    #[test]
    fn floating_point_traps_change_nothing() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut records = game::play(3);
        let mut write =
            |address, value| records.push(Record::new(Op::Write(Width::Word), address, value));
        for _ in 0..2000 {
            for _ in 0..8 {
                write(FLOAT + START_R + 4 * random.u32(..24), random.u32(..));
            }
            let mode = random.choice([
                FBZ_COLOR_PATH,
                FOG_MODE,
                ALPHA_MODE,
                LFB_MODE,
                TEXTURE_MODE,
                T_LOD,
            ]);
            write(mode.unwrap(), random.u32(..));
            write(random.u32(LFB_BASE..WINDOW_SIZE) & !3, random.u32(..));
            (VERTEX_AX..START_R).step_by(4).for_each(|vertex| write(vertex, random.u32(..300)));
            write(TRIANGLE_CMD, 0);
        }
        write(SWAPBUFFER_CMD, 1);
        let trace = game::trace(&records, Compression::None);
        for options in [
            "threads=1 gamma=1.3",
            "threads=3 filter=on record=traps.bus.zst",
            "scale=auto messages=on",
        ] {
            on_every_backend(options)
                .for_each(|options| _ = run_on(&trace, "trap_everything", &options));
        }
    }

    #[test]
    fn a_host_built_on_the_first_release_still_runs() {
        let host = compile("released-host", &["tests/released/host.c".into(), library()]);
        let folder = tempdir().unwrap();
        succeed(command("SST1_C_RUNNER", "", &[&host]).current_dir(&folder));
    }

    #[test]
    fn the_library_exports_only_what_the_header_declares() {
        let listing = succeed(Command::new("nm").args(["-D", "--defined-only"]).arg(library()));
        let listing = String::from_utf8(listing.stdout).unwrap();
        let names: Vec<_> = listing.lines().filter_map(|line| line.split(' ').nth(2)).collect();
        assert_eq!(names, ["sst1_get_api"]);
    }
}

#[test]
fn a_c_host_replays_the_game_on_every_backend() {
    let expected = game::frames(&GAME);
    assert_eq!(expected.lines().count(), 6);
    for options in on_every_backend("threads=1").chain(on_every_backend("threads=5")) {
        assert_eq!(run_on(&GAME, "replay", &options).0, expected, "{options}");
    }
}

#[test]
fn a_c_host_replays_the_projects_traces() {
    let paths = fs::read_dir(Path::new(ROOT).join("traces")).unwrap().map(|e| e.unwrap().path());
    let lists: Vec<_> = paths.filter(|path| path.extension() == Some("crc".as_ref())).collect();
    assert!(!lists.is_empty());
    for list in lists {
        let trace = zstd::decode_all(fs::File::open(list.with_extension("bus.zst")).unwrap());
        let (frames, _) = run_on(&trace.unwrap(), "replay", "vsync=off");
        let expected = fs::read_to_string(&list).unwrap();
        assert!(frames.lines().eq(expected.lines()), "{}:\n{frames}", list.display());
    }
}

fn crcs(lines: &str) -> Vec<&str> {
    lines.lines().map(|line| line.split(' ').nth(1).unwrap()).collect()
}

#[test]
fn a_c_host_records_from_power_on_and_from_the_middle() {
    let all = game::frames(&GAME);
    let (_, folder) = run_on(&GAME, "replay", "vsync=off record=\"é, 1.bus.zst\"");
    assert_eq!(game::frames(&fs::read(folder.path().join("é, 1.bus.zst")).unwrap()), all);

    let (_, folder) = run_on(&GAME, "record_the_middle", "middle.bus");
    let middle = game::frames(&fs::read(folder.path().join("middle.bus")).unwrap());
    assert_eq!(crcs(&middle), crcs(&all)[2..4]);
}

#[test]
fn a_full_disk_ends_the_recording_and_what_was_written_replays() {
    // Noise written where no frame shows it makes the trace large, packed or not.
    let mut random = fastrand::Rng::with_seed(1);
    let mut records = Vec::new();
    for record in game::play(6) {
        records.push(record);
        if record.address() == SWAPBUFFER_CMD {
            let noise = || Record::new(Op::Write(Width::Word), CHROMA_KEY, random.u32(..));
            records.extend(std::iter::repeat_with(noise).take(30_000));
        }
    }
    let trace = game::trace(&records, Compression::None);
    let all = game::frames(&trace);

    for name in ["full.bus", "full.bus.zst"] {
        let (shown, folder) = run_on(&trace, "fill_the_disk", name);
        assert_eq!(shown, all, "the game goes on");
        let kept = game::frames(&fs::read(folder.path().join(name)).unwrap());
        assert!(all.starts_with(&kept) && (2..6).contains(&kept.lines().count()), "{kept}");
        assert!(!folder.path().join("start.bus").exists());
        assert_eq!(game::frames(&fs::read(folder.path().join("stop.bus")).unwrap()), "");
    }
}

#[test]
fn the_example_host_shows_its_triangle() {
    let host = compile("example-host", &["examples/host.c".into(), library()]);
    let folder = tempdir().unwrap();
    let path = folder.path().join("triangle.ppm");
    let report = succeed(&mut command("SST1_C_RUNNER", "", &[&host, &path])).stdout;
    let report = String::from_utf8(report).unwrap();
    assert!(report.starts_with("swaps pending: 1\n") && report.ends_with("after 16.67 ms\n"));

    let picture = fs::read(&path).unwrap();
    let (pixels, _) = picture.strip_prefix(b"P6\n640 480\n255\n").unwrap().as_chunks::<3>();
    assert_eq!(pixels.len(), 640 * 480);
    let at = |x: usize, y: usize| pixels[640 * y + x];
    assert_eq!([at(0, 0), at(320, 42), at(320, 439)], [[0, 0, 255], [255, 0, 0], [255, 255, 0]]);

    let refusal = Command::new(&host).arg(&path).arg("bord=12mb").output().unwrap();
    assert_eq!(refusal.status.code(), Some(1));
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("did you mean board"));
}

#[test]
fn the_example_testbench_draws_with_what_it_loads() {
    let testbench = compile("testbench", &["examples/testbench.c".into(), library()]);
    let report = succeed(&mut command("SST1_C_RUNNER", "", &[&testbench])).stdout;
    let expected = "pixel 0: colour f800, depth 1000\n\
                    pixel 1: colour 0000, depth 0800\n\
                    pixel 2: colour 001f, depth 1000\n";
    assert_eq!(String::from_utf8(report).unwrap(), expected);
}

#[test]
fn the_manual_quotes_the_examples_exactly() {
    let read = |name| fs::read_to_string(Path::new(ROOT).join(name)).unwrap();
    let (manual, example) =
        (read("docs/embedding.md"), read("examples/host.c") + &read("examples/testbench.c"));
    let blocks: Vec<_> = manual.split("```").filter_map(|part| part.strip_prefix("c\n")).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        assert!(example.contains(block), "{block}");
    }
}
