//! A game starts as its shop's configuration starts it.

use crate::folder::*;

fn game(autoexec: &str) -> Folder {
    let text = format!("[autoexec]\r\nmount c .\r\nc:\r\n{}", autoexec.replace('\n', "\r\n"));
    Folder::named("game").with("glide2x.ovl", real()).with("play.conf", text)
}

#[test]
fn the_launcher_its_arguments_and_variables_are_kept() {
    let game = game("set A=1 2\nset b=%A%%%\nset GONE=1\nset gone=\nmouse\ncd bin\nloadfix -32 go /x -y %a% > nul\nexit")
        .with("MOUSE.COM", "")
        .with("bin/go.exe", plain())
        .with("bin/fight.exe", glide_game());
    game.succeeds(&[]);
    let start =
        ["c:", r"cd \", r"C:\MOUSE.COM", "c:", r"cd \BIN", r"loadfix -32 C:\BIN\GO.EXE /x -y 1 2"];
    assert_eq!(
        game.commands("sst1.conf"),
        [&["set A=1 2", "set B=1 2%%", SET_PATH][..], &start].concat()
    );
}

#[test]
fn the_machine_comes_from_the_file_that_goes_with_the_start() {
    let machine = "[sdl]\noutput=ddraw\n[dosbox]\nmemsize=31\ncaptures=/tmp\n[cpu]\ncore=normal\n\
        cycles=max 80% limit 90000\n[sblaster]\nIRQ = 5\n[gus]\ngus=true\n[dos]\nems=false\n[autoexec]\n";
    let start = "[sblaster]\nsbtype=sbpro2\n[autoexec]\nmount c .. -freesize 100\nc:\ngo.exe";
    let game = Folder::named("game")
        .with("go.exe", linked())
        .with("other.conf", "[dosbox]\nmemsize=4")
        .with("race.conf", machine)
        .with("race_3dfx.conf", start);
    let said = game.succeeds(&[]);
    assert!(said.contains("[sdl] captures core: they are for the shop's own emulator"), "{said}");
    let lines = ["memsize=31", "core=dynamic", "cycles=max limit 90000", "ems=false", "irq=5"];
    game.assert_has("sst1.conf", &lines);
    game.assert_has("sst1.conf", &["sbtype=sbpro2", "gus=true", "mount c . -freesize 100"]);
    assert!(!game.text("sst1.conf").contains("ddraw"));
}

const MENU: &str = "goto menu\n:set\ncd base\nsetup.exe\ncd ..\ngoto menu\n:menu\ncls\n\
    echo 1) software 2) 3dfx 3) add-on\nchoice /c1234 /s Which? /n\nif errorlevel 4 goto set\n\
    if errorlevel = 3 goto addon\nif errorlevel 2 goto glide\nif errorlevel 1 goto soft\n\
    :soft\nimgmount d base.cue -t iso\nset SOFT=1\ncd base\nplain\ngoto menu\n\
    :glide\nimgmount d base.cue -t iso\ncd base\nfast -hi\ngoto end\n\
    :addon\nimgmount d more.cue -t iso\ncd more\nfast -more\n:end\nexit";

fn with_menu(game: Folder) -> Folder {
    let game = game.with("base/plain.exe", plain()).with("base/setup.exe", plain());
    let game = game.with("base/fast.exe", glide_game()).with("more/fast.exe", glide_game());
    game.with_disc("base.cue").with_disc("more.cue")
}

#[test]
fn a_menu_gives_the_3dfx_branch_or_that_of_the_named_program() {
    for game in [game(MENU), game("call run").with("run.bat", MENU)].map(with_menu) {
        assert!(
            game.succeeds(&[]).contains(r"also starts C:\BASE\PLAIN.EXE, C:\MORE\FAST.EXE -more")
        );
        let disc = r#"imgmount d "./base.cue" -t iso"#;
        assert_eq!(
            game.commands("sst1.conf"),
            [disc, SET_PATH, "c:", r"cd \BASE", r"C:\BASE\FAST.EXE -hi"]
        );
        game.succeeds(&["--program", "more/fast.exe"]);
        game.assert_has("sst1.conf", &[&disc.replace("base", "more"), r"C:\MORE\FAST.EXE -more"]);
    }
}

#[test]
fn a_plain_batch_file_runs_as_it_is_but_can_mount_nothing() {
    let game = game("call env\ngo.bat 1")
        .with("env.bat", "set A=1\r\n\x1A")
        .with("go.bat", "copy a b\r\nrace %1\r\n")
        .with("race.exe", glide_game());
    game.succeeds(&[]);
    game.assert_has("sst1.conf", &[LOCK, "set A=1", r"call C:\GO.BAT 1"]);
}

#[test]
fn a_software_start_gives_way_to_its_3dfx_twin() {
    let game = game("imgmount d a.cue -t iso\nrace -vesa\n[cpu]\ncycles=9000\n[sblaster]\nirq=5")
        .with("race.exe", plain())
        .with("race3dfx.exe", glide_game())
        .with_disc("a.cue")
        .with_disc("other.cue");
    game.succeeds(&[]);
    game.assert_has(
        "sst1.conf",
        &["cycles=max", "irq=5", r#"imgmount d "./a.cue" -t iso"#, r"C:\RACE3DFX.EXE"],
    );
}

#[test]
fn a_collections_paths_short_names_and_programs_on_the_disc_are_followed() {
    let text = "[autoexec]\nmount c .\\games\\GAME\nimgmount d .\\games\\game\\a.cue -t cdrom\nc:\ncd longna~1\n";
    for (start, expected) in [("go", r"C:\LONGNA~1\GO.EXE"), (r"d:\run.exe", r"D:\RUN.EXE")] {
        let game =
            Folder::named("games").with("game/Long name/go.exe", plain()).with_disc("game/a.cue");
        let mut game = game.with("game/dosbox.conf", format!("{text}{start}"));
        game.top.push("game");
        game.succeeds(&[]);
        game.assert_has(
            "sst1.conf",
            &[ROOT_DRIVE, r#"imgmount d "./a.cue" -t iso"#, r"cd \LONGNA~1", expected],
        );
    }
}

#[test]
fn what_is_left_out_is_named_with_its_cause() {
    let lines = "config -set \"dosbox captures=/\"\ncopy a b\nstart notepad\nset /p A=\nset B=é\ncd gone\ngo \"|\"";
    let game = game(&format!("{lines}\ngo")).with("go.exe", linked());
    let said = game.succeeds(&[]);
    for line in lines.lines() {
        assert!(said.contains(&format!("left out of play.conf: {line:?}: ")), "{line}: {said}");
    }
    assert_eq!(game.commands("sst1.conf"), ["c:", r"cd \", r"C:\GO.EXE"]);
}

#[test]
fn an_encoding_that_is_not_read_is_named() {
    let text = "[autoexec]\nimgmount d \"é.cue\" -t iso\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for bytes in [utf16, text.chars().map(|it| it as u8).collect()] {
        let game = Folder::named("game").with("go.exe", linked()).with("dosbox.conf", bytes);
        let said = game.with_disc("é.cue").succeeds(&[]);
        assert!(said.contains("dosbox.conf") && said.contains("encoding is not UTF-8"), "{said}");
    }
}

#[test]
fn a_start_is_found_wherever_the_shop_has_put_it() {
    let start = "set A=1\ncd bin\ngo -x";
    let collection = format!("[autoexec]\nmount c .\\eXoDOS\\Game\nc:\n{start}");
    let launcher =
        r#"dosbox.exe -conf a.conf -c "mount c ." -c "c:" -c "set A=1" -c "cd bin" -c "go -x""#;
    for files in [
        &[("../!dos/game/dosbox.conf", &*collection)][..],
        &[
            ("a.conf", "[autoexec]\nmount c bin\nset A=1"),
            ("a_single.conf", "[autoexec]\nc:\ngo -x"),
        ],
        &[("Launch.bat", launcher)],
        &[
            ("RUN.BAT", &format!("choice /c12\nif errorlevel 2 exit\n{start}")),
            ("NETWORK.BAT", "bin\\go -net"),
        ],
    ] {
        let game = Folder::named("game").with("bin/go.exe", linked());
        let game = files.iter().fold(game, |game, (name, text)| game.with(name, text));
        game.succeeds(&[]);
        let commands = game.commands("sst1.conf");
        assert!(
            commands.contains(&"set A=1".into()) && commands.last().unwrap().ends_with("GO.EXE -x"),
            "{commands:?}"
        );
    }
}

#[test]
fn labels_extenders_and_settings_in_commands_count() {
    let menu = "cd bin\nchoice\nif errorlevel 2 goto 3dfx\n:soft\ndos4gw go.exe\nexit\n\
        :3dfx\nconfig -set \"sblaster irq=5\"\ncycles 50000\nDOS4GW.EXE go.exe -h";
    let game = game(menu).with("bin/go.exe", glide_game()).with("bin/dos4gw.exe", plain());
    assert!(game.succeeds(&[]).contains(r"also starts C:\BIN\GO.EXE;"));
    game.assert_has(
        "sst1.conf",
        &["cycles=fixed 50000", "irq=5", r"C:\BIN\DOS4GW.EXE C:\BIN\GO.EXE -h"],
    );
}

#[test]
fn a_named_batch_file_that_mounts_is_followed_and_stays_inside() {
    let game = game("")
        .with("a.bat", "imgmount d a.cue -t iso\nmount e ..\ngo -a")
        .with("go.exe", plain());
    let game = game.with_disc("a.cue").with_disc("other.cue");
    assert!(game.succeeds(&["--program", "a.bat"]).contains("left out of a.bat: \"mount e ..\""));
    game.assert_has("sst1.conf", &[r#"imgmount d "./a.cue" -t iso"#, LOCK, r"C:\GO.EXE -a"]);
}

#[test]
fn staging_finds_the_saved_games_in_a_shops_layer() {
    let game =
        game("mount c saves -t overlay\ngo").with("go.exe", linked()).with("saves/Game/a.sav", "1");
    game.setup(&["--for", "staging"]).success();
    assert_eq!(game.text("saves/GAME/A.SAV"), "1");
}

#[test]
fn endless_scripts_end() {
    let forks = "if errorlevel 1 cd a\nif errorlevel 2 cd ..\n".repeat(3000);
    for script in [":a\ngoto a", "call again", &forks] {
        let game = game(script).with("again.bat", "call again\ncall again\n".repeat(50));
        game.with("a/go.exe", linked()).setup(&[]).success();
    }
}
