//! `sst1 setup`: the program, the overlay and the files written.

use std::fs;

use crate::folder::*;

fn mount_cd(name: &str) -> String {
    format!("imgmount d \"./{name}\" -t iso")
}

fn redguard_commands(cue_sheet: &str) -> [String; 5] {
    [&mount_cd(cue_sheet), SET_PATH, "c:", r"cd \REDGUARD", r"C:\REDGUARD\RGFX.EXE"].map(Into::into)
}

#[test]
fn gog_redguard_gets_the_real_overlay_its_cd_and_its_settings() {
    let game = Folder::gog("Jeux vidéo");
    game.succeeds(&[]);
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real());
    assert_eq!(game.commands("sst1.conf"), redguard_commands("game.ins"));
    let text = game.text("sst1.conf");
    for line in [
        "memsize=63",
        "core=dynamic",
        "cputype=pentium",
        "voodoo_card=plugin",
        "aspect=true",
        "output=opengl",
        "joysticktype=none",
        "cycles=max",
        "ignore undefined msr=true",
        "windowresolution=original",
        "voodoo_plugin_options=filter=on",
        ROOT_DRIVE,
    ] {
        assert!(text.lines().any(|found| found == line), "{line}");
    }
}

#[test]
fn any_letter_case_works() {
    let game = Folder::named("game")
        .with("GAME.INS", "cue sheet")
        .with("redguard/rgfx.exe", "packed")
        .with("DosBox/GLIDE2X_EMU.OVL", real());
    game.succeeds(&[]);
    assert_eq!(game.commands("sst1.conf"), redguard_commands("GAME.INS"));
}

#[test]
fn content_decides_which_overlay_is_real() {
    let game = Folder::gog_without_overlay("game")
        .with("DOSBOX/glide2x_emu.ovl", forwarder())
        .with("DOSBOX/voodoo2.ovl", executable("LE", "_GRGLIDEINIT@0 SSTV2_VGA_PASS"))
        .with("extras/3dfx/driver.ovl", real());
    game.succeeds(&[]);
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real());
}

#[test]
fn without_a_real_overlay_it_says_which_is_needed_and_where_gog_keeps_it() {
    let game = Folder::gog_without_overlay("game").with("empty.ovl", "").with("short.ovl", "MZ");
    game.refuses(&[], &["GLIDE2X.OVL", "DOSBOX/glide2x_emu.ovl", "only forwards"]);
    game.refuses(&["--overlay", "game/DOSBOX/glide2x.ovl"], &["only forwards"]);
    game.refuses(&["--overlay", "game/game.gog"], &["game.gog is not a Glide overlay"]);

    let game = game.with("../download.bin", real());
    game.succeeds(&["--overlay", "download.bin"]);
    fs::remove_file(game.top.join("../download.bin")).unwrap();
    fs::remove_file(game.top.join("sst1/GLIDE2X.OVL")).unwrap();
    game.succeeds(&[]);
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real());
}

#[test]
fn other_cards_overlays_are_refused_by_name() {
    for (texts, card) in [
        ("SST_VGA_PASS SSTV2_DUALHEAD Voodoo Rush", "Voodoo Rush"),
        ("SST_VGA_PASS Voodoo2 InitCode", "Voodoo 2"),
        ("SSTV2_SWAP SSTH3_GRXCLOCK", "Banshee"),
    ] {
        let overlay = executable("LE", &format!("_GRGLIDEINIT@0 {texts}"));
        let game = Folder::gog_without_overlay("game").with("Redguard/GLIDE2X.OVL", overlay);
        game.refuses(&[], &[card, "not for this card", "196 to 383 KB"]);
        game.refuses(&["--overlay", "Redguard/GLIDE2X.OVL"], &[card]);
        let last = executable("LE", "_GRGLIDEINIT@0 SST_VGA_PASS SSTV2_DUALHEAD Voodoo Graphics");
        assert!(game.with("x/248.ovl", last).succeeds(&[]).contains("248.ovl"));
    }
}

#[test]
fn a_forwarder_beside_the_game_stays_and_its_opening_is_redirected() {
    let game = Folder::gog("game").with("Redguard/glide2x.ovl", forwarder());
    game.succeeds(&[]);
    game.assert_has("sst1.conf", &[r"X:\OVERLAY.COM X:\GLIDE2X.OVL", r"C:\REDGUARD\RGFX.EXE"]);
    assert!(!game.text("sst1.conf").contains("-t overlay"));
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real());
    assert_eq!(game.read("sst1/OVERLAY.COM"), include_bytes!("../../hosts/dos/OVERLAY.COM"));
}

#[test]
fn a_search_tells_the_3dfx_program_from_its_software_twin() {
    let with_dxe = |text| executable("", text);
    for (software, glide, name) in [
        (with_dxe("dxe: bad .dxe"), with_dxe("gl.dxe"), "GAMEFX.EXE"),
        (with_dxe("dxe: bad .dxe"), with_dxe("gl.dxe glBegin"), "PORT.EXE"),
        (plain(), plain(), "GAME3DFX.EXE"),
    ] {
        let game = Folder::named("game").with("GAME.EXE", software).with(name, glide);
        let game = game.with("glide3x.dxe", "").with("SET3DFX.EXE", linked());
        game.with("WIN3DFX.EXE", executable("PE", ""))
            .succeeds(&[])
            .find(&format!("{name}\n"))
            .expect(name);
    }
}

#[test]
fn another_game_is_known_by_its_use_of_glide() {
    let game = Folder::named("game")
        .with("install.exe", executable("LE", "copying"))
        .with("dosbox.exe", executable("PE", "glide2x.dll"))
        .with("race3dfx.exe", glide_game())
        .with("3dfx.ovl", [real(), b"another version".into()].concat())
        .with("Glide2x.ovl", real());
    game.succeeds(&[]);
    assert_eq!(game.commands("sst1.conf"), [SET_PATH, "c:", r"cd \", r"C:\RACE3DFX.EXE"]);
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real(), "the one beside the game goes first");
}

#[test]
fn an_unclear_program_must_be_named() {
    let game = Folder::named("game").with("glide2x.ovl", real()).with("../away.exe", glide_game());
    game.refuses(&[], &["--program"]);
    let game = game.with("one.exe", glide_game()).with("two.exe", glide_game());
    game.refuses(&[], &["--program", "one.exe", "two.exe"]);
    game.refuses(&["--program", "three.exe"], &["three.exe"]);
    game.refuses(&["--program", "away.exe"], &["is outside"]);
    game.refuses(&["--program", "glide2x.ovl"], &[".BAT"]);

    let game = game.with("bin/del.bat", "one");
    game.succeeds(&["--program", "BIN/DEL.BAT"]);
    assert_eq!(game.commands("sst1.conf"), [SET_PATH, "c:", r"cd \BIN", r"call C:\BIN\DEL.BAT"]);
}

#[test]
fn drive_c_begins_at_the_last_folder_that_dos_cannot_name() {
    let game = Folder::named("game").with("Été 97/bin/go.exe", glide_game()).with("a.ovl", real());
    game.succeeds(&[]);
    assert_eq!(game.commands("Été 97/sst1.conf"), [SET_PATH, "c:", r"cd \BIN", r"C:\BIN\GO.EXE"]);
    assert_eq!(game.read("Été 97/sst1/GLIDE2X.OVL"), real());
}

#[test]
fn missing_inputs_are_named() {
    let game = Folder::gog("game");
    game.refuses(&["--library", "nowhere.so"], &["nowhere.so"]);
    game.refuses(&["--cd", "game"], &["not a file"]);
    fs::remove_file(game.top.join("game.ins")).unwrap();
    game.refuses(&[], &["game.ins", "--cd"]);
    fs::remove_dir_all(&game.top).unwrap();
    game.refuses(&[], &["cannot open"]);
}

#[test]
fn a_percent_sign_names_no_variable() {
    let game = Folder::gog("game").with("100% é %PATH%.iso", "image");
    game.succeeds(&["--cd", "game/100% é %PATH%.iso"]);
    assert_eq!(game.commands("sst1.conf")[0], mount_cd("100%% é %%PATH%%.iso"));
}

#[cfg(unix)]
#[test]
fn no_path_adds_a_command() {
    let game = Folder::gog("it's \"$(odd)\"\n[autoexec]\ndir > x");
    let said = game.succeeds(&[]);
    assert_eq!(game.commands("sst1.conf"), redguard_commands("game.ins"));
    let config = game.top.canonicalize().unwrap().join("sst1.conf");
    let (_, command) = said.split_once("DOSBox-X:\n").unwrap();
    assert_eq!(shlex::split(command).unwrap(), ["dosbox-x", "-conf", config.to_str().unwrap()]);

    for (option, name, cause) in [
        ("--library", "a\ndir.so", "control character"),
        ("--cd", "a\rdir.iso", "control character"),
        ("--cd", "a\" | dir \".iso", "double quote"),
        ("--program", "a|dir.exe", "no DOS name"),
        ("--program", "%a%.exe", "no DOS name"),
    ] {
        let game = Folder::gog("game").with(name, "contents");
        game.refuses(&[option, &format!("game/{name}")], &[cause]);
    }
}

#[test]
fn staging_gets_a_configuration_of_its_own() {
    let game = Folder::gog("game");
    game.succeeds(&[]);
    assert!(game.succeeds(&["--for", "dosbox-staging"]).contains("dosbox --working-dir "));
    assert_eq!(game.commands("sst1-staging.conf"), game.commands("sst1.conf"));
    let text = game.text("sst1-staging.conf");
    for line in [
        "cpu_cycles=max",
        "cycles=max",
        "windowresolution=640x480",
        "integer_scaling=off",
        "glshader=sharp",
        "voodoo_card=plugin",
    ] {
        assert!(text.lines().any(|found| found == line), "{line}");
    }
    assert!(!text.contains("glide="), "only DOSBox-X has that setting");
}

#[test]
fn a_game_with_its_own_glide_needs_no_overlay() {
    for contents in ["getenv SST_VGA_PASS", "dlopen glide3x.DXE", "dlopen gl.dxe"] {
        let game = Folder::named("game")
            .with("cwsdpmi.exe", executable("", "a DPMI host"))
            .with("glide3x.dxe", "SST_VGA_PASS")
            .with("glide2x.ovl", forwarder())
            .with("go.exe", executable("", contents));
        assert!(!game.succeeds(&[]).contains("verlay"));
        assert_eq!(game.commands("sst1.conf"), ["c:", r"cd \", r"C:\GO.EXE"]);
        assert!(!game.text("sst1.conf").contains("joystick"));
    }
}

#[test]
fn a_program_that_shows_nothing_needs_the_overlay_only_if_another_does() {
    let game = Folder::named("game").with("go.bat", "packed").with("packed.exe", "UPX!");
    assert!(game.succeeds(&["--program", "go.bat"]).contains("may need none"));
    let game = game.with("real.exe", glide_game());
    game.refuses(&["--program", "go.bat"], &["no real Glide overlay"]);
}

#[test]
fn a_game_that_loads_the_overlay_goes_before_the_tools_that_have_glide_linked_in() {
    let game = Folder::named("game")
        .with("detect.exe", executable("LE", "SST_VGA_PASS"))
        .with("go.exe", glide_game())
        .with("glide2x.ovl", real());
    game.succeeds(&[]);
    assert_eq!(game.commands("sst1.conf")[3], r"C:\GO.EXE");
}

#[test]
fn named_files_count_from_the_games_folder_too() {
    let game = Folder::gog_without_overlay("game").with("x/3dfx.bin", real()).with("x/b.iso", "");
    game.succeeds(&["--overlay", "X/3DFX.BIN", "--cd", "x/b.iso"]);
    assert_eq!(game.read("sst1/GLIDE2X.OVL"), real());
    assert!(game.commands("sst1.conf")[0].contains("b.iso"));
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_and_links_that_lead_nowhere_new_are_not() {
    let game = Folder::named("game")
        .with("../elsewhere/go.exe", glide_game())
        .with("drivers/glide2x.ovl", real());
    let links = [("../elsewhere", "bin"), ("/", "z"), ("gone", "broken"), ("drivers", "again")];
    for (target, link) in links.into_iter().chain([(".", "bin/loop")]) {
        std::os::unix::fs::symlink(target, game.top.join(link)).unwrap();
    }
    for args in [&[][..], &["--program", "bin/go.exe"], &["--program", "elsewhere/go.exe"]] {
        game.succeeds(args);
        assert_eq!(game.commands("sst1.conf"), [SET_PATH, "c:", r"cd \BIN", r"C:\BIN\GO.EXE"]);
    }
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_skipped_and_named() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let game = Folder::named("game")
        .with("lost+found/a", "")
        .with("locked.exe", glide_game())
        .with("go.exe", glide_game())
        .with("glide2x.ovl", real());
    let set_mode = |path: &str, mode| {
        fs::set_permissions(game.top.join(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    [("..", 0o777), (".", 0o777), ("lost+found", 0), ("locked.exe", 0)]
        .into_iter()
        .for_each(|(path, mode)| set_mode(path, mode));
    let mut setup = std::process::Command::new(game.copy_of_sst1());
    // Root can read everything.
    if game.top.metadata().unwrap().uid() == 0 {
        setup.uid(65534);
    }
    setup.arg("setup").arg(&game.top);
    let run = assert_cmd::Command::from_std(setup).assert();
    set_mode("lost+found", 0o700);
    assert_says(run.success(), &["skipped", "lost+found", "locked.exe"]);
    assert_eq!(game.commands("sst1.conf")[3], r"C:\GO.EXE");
}
