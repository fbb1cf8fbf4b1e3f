//! Every command among pipes, full disks, links and signals.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::{Desk, FOG};

/// Each command that writes a file, and that file.
const WRITERS: [(&str, &str); 10] = [
    ("export fog.bus --frame 0 -o out/fog.glb", "out/fog.glb"),
    ("replay fog.bus --video out/fog.y4m", "out/fog.y4m"),
    ("replay fog.bus --crc --png out", "out/0001.png"),
    ("info fog.bus --frame 0 --each --fog out/fog.csv", "out/fog.csv"),
    ("diff fog.bus other.bus -o out/diff.png", "out/diff.png"),
    ("cut fog.bus --frames 1 -o out/cut.bus", "out/cut.bus"),
    ("dump fog.bus -o out/dump.txt", "out/dump.txt"),
    ("assemble fog.txt -o out/fog.bus", "out/fog.bus"),
    ("demo --scene title --frames 2 -o out/demo.bus", "out/demo.bus"),
    ("setup out --program GAME.EXE --force", "out/sst1.conf"),
];
const READERS: [&str; 9] = [
    "replay fog.bus --video -",
    "cardtest --list",
    "replay fog.bus --crc",
    "bench fog.bus fog.bus",
    "info fog.bus --each",
    "diff fog.bus fog.bus",
    "pixel fog.bus --frame 0 1 1",
    "dump fog.bus",
    "--help",
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("other.bus", &crate::Trace::parse(&FOG.replace("color1 0x0000FF", "color1 0")));
    fs::write(desk.path("fog.txt"), FOG).unwrap();
    fs::create_dir(desk.path("out")).unwrap();
    fs::write(desk.path("out/GAME.EXE"), "MZ").unwrap();
    let overlay = [&b"MZ"[..], &[0; 0x3A], b"\x40\0\0\0LE_GRGLIDEINIT@0 SST_VGA_PASS"].concat();
    fs::write(desk.path("out/GLIDE2X.OVL"), overlay).unwrap();
    desk
}

fn usual_status(line: &str) -> Option<i32> {
    Some(line.contains("other.bus").into())
}

fn full() -> File {
    File::create("/dev/full").unwrap()
}

#[test]
fn a_closed_pipe_stops_no_file_and_changes_no_status() {
    let desk = desk();
    for (line, file) in WRITERS.into_iter().chain(READERS.map(|line| (line, "fog.bus"))) {
        let (_, closed) = std::io::pipe().unwrap();
        let output = desk.command(line).stdout(closed).output().unwrap();
        assert_eq!(output.status.code(), usual_status(line), "{line}: {output:?}");
        assert!(desk.path(file).is_file(), "{line}");
    }
}

#[test]
fn a_full_standard_output_is_an_error_that_names_it() {
    let desk = desk();
    let printing =
        WRITERS.map(|(line, _)| line).into_iter().filter(|line| !line.starts_with("dump"));
    for line in printing.chain(READERS) {
        let output = desk.command(line).stdout(full()).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert!(message.contains("cannot write to standard output: No space"), "{line}: {message}");
    }
}

#[test]
fn a_full_standard_error_changes_no_status() {
    let desk = desk();
    let usual = WRITERS.map(|(line, _)| (line, usual_status(line)));
    for (line, status) in usual.into_iter().chain([("replay nothing", Some(2)), ("what", Some(2))])
    {
        let output = desk.command(line).arg("-v").stderr(full()).output().unwrap();
        assert_eq!(output.status.code(), status, "{line}");
    }
}

#[test]
fn an_output_goes_through_links_and_keeps_its_mode() {
    for (line, file) in WRITERS {
        let desk = desk();
        let (link, real) = (desk.path(file), desk.path("real"));
        symlink("../between", &link).unwrap();
        symlink("real", desk.path("between")).unwrap();
        desk.run(line, usual_status(line).unwrap());
        let contents = fs::read(&real).unwrap();

        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
        desk.run(line, usual_status(line).unwrap());
        assert!(link.is_symlink() && fs::read(&real).unwrap() == contents, "{line}");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600, "{line}");
    }
    let desk = desk();
    symlink("loop", desk.path("loop")).unwrap();
    desk.refuses("dump fog.bus -o loop", "cannot write loop: Too many levels of symbolic links");
}

#[test]
fn a_signal_leaves_the_old_file_and_no_other() {
    let desk = desk();
    let trace = fs::read(desk.path("fog.bus")).unwrap();
    let nop = [0x20, 1, 0, 0, 0, 0, 0, 0].repeat(1 << 17);
    for (line, start, more) in [
        ("dump /dev/stdin -o new/file", &trace[..], &nop[..]),
        ("cut /dev/stdin --frames 0.. -o new/file", &trace, &nop),
        ("assemble /dev/stdin -o new/file", FOG.as_bytes(), &b"write nopCMD\n".repeat(1 << 17)),
    ] {
        for signal in [Signal::SIGTERM, Signal::SIGKILL] {
            fs::create_dir_all(desk.path("new")).unwrap();
            fs::write(desk.path("new/file"), "old").unwrap();
            let mut child = desk.command(line).stdin(Stdio::piped()).spawn().unwrap();
            // That is more than a pipe holds, so the command is well into its output.
            let mut input = child.stdin.take().unwrap();
            input.write_all(&[start, more].concat()).unwrap();
            kill(Pid::from_raw(child.id() as i32), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal as i32), "{line}");
            assert_eq!(fs::read_dir(desk.path("new")).unwrap().count(), 1, "{line}");
            assert_eq!(fs::read(desk.path("new/file")).unwrap(), b"old", "{line}");
        }
    }
}
