//! `sst1 run`, with scripts in place of the emulators.

use std::env::consts;
use std::fs;
use std::time::{Duration, SystemTime};

use assert_cmd::Command;

use crate::folder::*;

const DOSBOX_X: &str = include_str!("../../hosts/dosbox-x/sst1_adapter.h");
const STAGING: &str = include_str!("../../hosts/dosbox-staging/sst1_adapter.h");

/// Adds a script that holds an adapter's text, as a built emulator does. It logs where it runs, its
/// arguments and the last file that they name, and then does what `$THEN` says.
fn with_emulator(game: Folder, path: &str, adapter: &str) -> Folder {
    let script = "#!/bin/sh\necho \"$0 in $PWD\"\nfor last; do echo \"<$last>\"; done\n\
        while IFS= read -r line; do printf '%s\\n' \"$line\"; done < \"$last\"\neval \"$THEN\"\nexit\n";
    with_script(game, path, &format!("{script}{adapter}"))
}

fn with_script(game: Folder, path: &str, script: &str) -> Folder {
    let game = game.with("../script", script).with(path, "");
    // Another test's fork could inherit a file that this process writes, and keep it busy.
    let mut install = Command::new("install");
    install.current_dir(&game.top).args(["../script", path]).assert().success();
    game
}

fn game() -> Folder {
    Folder::gog("a game").with("../card.so", "sst1_get_api")
}

const LIBRARY: [&str; 2] = ["--library", "card.so"];

/// Gives what was said, and then the log without its comments.
fn run(game: &Folder, args: &[&str]) -> String {
    let said = said(game.sst1("run", &[&LIBRARY, args].concat()).success());
    let log = game.text("sst1/emulator.log");
    log.lines().filter(|line| !line.starts_with('#')).fold(said, |text, line| text + line + "\n")
}

#[test]
fn it_sets_the_game_up_and_remembers_the_emulator() {
    let game = with_emulator(game(), "../my build", DOSBOX_X);
    let top = game.top.canonicalize().unwrap();
    let started = format!("my build in {0}\n<-conf>\n<{0}/sst1-run.conf>\n", top.display());
    let said = run(&game, &["--emulator", "my build"]);
    assert!(said.contains("sst1.conf\n") && said.contains(&started), "{said}");
    let said = run(&game, &[]);
    assert!(!said.contains("Wrote ") && said.contains(&started), "{said}");
    assert!(!fs::exists(top.join("sst1-run.conf")).unwrap());
    let before_the_game = said.split("[autoexec]").nth(1).unwrap().split("RGFX").next().unwrap();
    assert!(!before_the_game.contains('>'), "a redirection spoils saved states: {said}");
}

#[test]
fn another_program_runs_once_on_the_games_drives() {
    let game =
        with_emulator(game(), "../bin/dosbox-x", DOSBOX_X).with("Redguard/SETUP.EXE", plain());
    let game = game.with("sst1.ini", "arguments = -mine").with("other/setup.exe", plain());
    let disc = r#"imgmount d "./game.ins" -t iso"#;
    for name in ["setup", r"redguard\setup.exe"] {
        let lines = ["cycles=fixed 30000", disc, r"cd \REDGUARD", r"C:\REDGUARD\SETUP.EXE"];
        assert_has_lines(&run(&game, &["--program", name]), &lines);
    }
    assert_has_lines(&run(&game, &[]), &["cycles=max", r"C:\REDGUARD\RGFX.EXE -mine"]);
    assert_has_lines(&run(&game, &["--", "-a", "b c"]), &[r#"C:\REDGUARD\RGFX.EXE -a "b c""#]);
    let said = run(&game, &["--prompt"]);
    assert!(said.contains(disc) && said.ends_with("c:\ncd \\REDGUARD\n"), "{said}");
    assert_eq!(game.text("sst1.ini"), "arguments = -mine");
}

#[test]
fn what_a_game_cannot_do_without_is_named_only_once() {
    let game = Folder::named("game").with("../card.so", "sst1_get_api").with("setup.exe", plain());
    let game = with_emulator(game, "../bin/dosbox-x", DOSBOX_X).with("a.exe", plain());
    assert!(run(&game, &["--prompt"]).ends_with("c:\ncd \\\n"));
    run(&game, &["--program", "setup.exe"]);
    game.sst1("run", &LIBRARY).code(2);
    let game = game.with("../3dfx.ovl", real());
    run(&game, &["--program", "a.exe", "--overlay", "3dfx.ovl"]);
    assert_has_lines(&run(&game, &[]), &[SET_PATH, r"C:\A.EXE"]);
}

#[test]
fn staging_on_the_path_gets_its_own_configuration_and_an_unpatched_one_is_passed_over() {
    let game = with_emulator(game(), "../bin/dosbox", STAGING).with("../bin/dosbox-x", "plain");
    let said = run(&game, &["--fullscreen"]);
    for part in [
        "<--nolocalconf>",
        "<--exit>",
        "/sst1-staging.conf\n",
        "fullscreen=true",
        "dosbox-x was built",
    ] {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn it_finds_what_was_built_in_the_tree_that_was_patched() {
    let (game, tree) = (game(), crate::patch::dosbox_x());
    game.bare_command(SST1).arg("patch").arg(&tree.top).assert().success();
    game.refuses_to("run", &LIBRARY, &["no emulator has been built in", "sst1 patch"]);
    let built = tree.top.join("src/dosbox-x");
    let game = with_emulator(game, built.to_str().unwrap(), DOSBOX_X);
    assert!(run(&game, &[]).contains("src/dosbox-x in "));
}

#[test]
fn options_and_cycles_count_for_one_run_unless_they_are_kept() {
    let game = with_emulator(game(), "../bin/dosbox-x", DOSBOX_X)
        .with("sst1.ini", "gamma=2 crisp_2d=off\n");
    let said = run(
        &game,
        &["GAMMA=1,3", "record=my trace.bus", "max_fps", "=", "30", "cycles=max", "limit", "5000"],
    );
    let trace = game.outside.path().canonicalize().unwrap().join("my trace.bus");
    let options = format!(
        "=filter=on gamma=2 crisp_2d=off gamma = 1,3 record = \"{}\" max_fps = 30\n",
        trace.display()
    );
    assert!(said.contains(&options) && said.contains("cycles=max limit 5000\n"), "{said}");
    assert_eq!(game.text("sst1.ini"), "gamma=2 crisp_2d=off\n");

    run(&game, &["--keep", "scale=3", "cycles=4000", "--fullscreen", "--", "-x"]);
    run(&game, &["--keep", "scale=2"]);
    let kept = "gamma=2 crisp_2d=off\ncycles = 4000\nfullscreen = on\narguments = -x\nscale = 2\n";
    assert_eq!(game.text("sst1.ini"), kept);
    let lines = ["fullscreen=true", "cycles=fixed 4000", r"C:\REDGUARD\RGFX.EXE -x"];
    assert_has_lines(&run(&game, &[]), &lines);
    game.assert_has("sst1.conf", &lines);
}

#[test]
fn a_failed_start_gives_its_cause_and_not_the_log() {
    let game = with_emulator(game(), "../bin/dosbox-x", DOSBOX_X);
    let has_card = "echo 'LOG: sst1: version 1 is the Voodoo card'";
    for (then, causes) in [
        (
            "echo 'E_Exit: no video'; echo bye; exit 3",
            &["DOSBox-X has failed", "3", "no video", "emulator.log"][..],
        ),
        (
            "echo 'LOG: sst1: no Voodoo card: it is too old'; while :; do :; done",
            &["no Voodoo card: it is too old"],
        ),
        (
            "printf '  \\nUnable to load DLL  \\n' > sst1/SCREEN.TXT",
            &["with an error", "  Unable to load DLL\n"],
        ),
        (&format!("{has_card}; echo d > sst1/DRIVES.TXT"), &["could not mount D:"]),
    ] {
        let said = said(game.command(SST1, "run").args(LIBRARY).env("THEN", then).assert().code(2));
        assert!(causes.iter().all(|it| said.contains(it)) && !said.contains("memsize"), "{said}");
    }
    let run = |then: &str| {
        said(game.command(SST1, "run").args(LIBRARY).env("THEN", then).assert().success())
    };
    assert!(run(has_card).contains("has not used the card"));
    assert!(
        run(&format!("{has_card}; echo '12:00 | sst1: showing 640x480'"))
            .ends_with("sst1: showing 640x480\n")
    );
}

#[test]
fn each_mistake_says_what_to_do_before_anything_is_written() {
    let game = game().with("../plain", "an emulator").with("../wrapper", "#!/bin/sh");
    game.refuses_to("run", &[], &["no emulator", "sst1 patch", "--emulator"]);
    game.refuses_to("run", &["--emulator", "plain"], &["without the sst1 adapter", "sst1 patch"]);
    game.refuses_to("run", &["--emulator", "wrapper"], &["is a script"]);
    game.refuses_to("run", &["--emulator", "absent"], &["cannot open absent"]);

    let game = with_emulator(game, "../bin/dosbox-x", DOSBOX_X);
    game.refuses_to("run", &["--library", "plain"], &["plain is not sst1's shared library"]);
    game.refuses_to("run", &["gama=2"], &["did you mean gamma"]);
    game.refuses_to("run", &["threads=999"], &["from 1 to 256"]);
    game.refuses_to("run", &["record=absent/a.bus"], &["no such folder"]);
    game.refuses_to("run", &["gamma=2\n[autoexec]"], &["control character"]);
    game.refuses_to("run", &["cycles=fast"], &["cycles must be"]);
    game.refuses_to("run", &["--", "a|b"], &["cannot pass on"]);
}

#[test]
fn the_library_is_built_once_for_each_installed_program() {
    let game = with_emulator(game(), "../bin/dosbox-x", DOSBOX_X);
    let installed = game.copy_of_sst1();
    let run = |game: &Folder, args: &[&str]| game.command(&installed, "run").args(args).assert();
    assert_says(run(&game, &[]).code(2), &["cannot start cargo", "--library"]);
    run(&game, &LIBRARY).success();
    assert_says(run(&game, &[]).success(), &["card.so"]);

    // Its last argument is the folder to build in.
    let name = format!("{}sst1{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let cargo = format!(
        "#!/bin/sh\nfor to; do :; done\n/bin/mkdir -p $to/release\necho sst1_get_api > $to/release/{name}\n"
    );
    let game = with_script(game, "../bin/cargo", &cargo);
    for days in [1, 2] {
        let upgraded = SystemTime::now() + Duration::from_secs(days * 86_400);
        fs::File::open(&installed).unwrap().set_modified(upgraded).unwrap();
        assert_says(run(&game, &[]).success(), &["Building "]);
        assert!(!said(run(&game, &[]).success()).contains("Building "));
        assert!(game.text("sst1/emulator.log").contains(&format!("{name}\nvoodoo_plugin_options")));
    }
}
