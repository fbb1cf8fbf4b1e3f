//! The player's choices: kept apart, and never overwritten.

use crate::catalogue::laid_out;
use crate::folder::*;

const CHOICES: &str = "# mine\nCycles = 99,000 # slower\nscale = 2\narguments = -a 50%\nfullscreen = yes\n\
    [sblaster]\nirq = 10\n[dosbox-x sdl]\noutput=surface\n[autoexec]\nkeyb fr\nmount e /music\n";

#[test]
fn they_go_over_the_catalogue_and_the_shop_however_they_were_saved() {
    let utf16 = "\u{FEFF}".encode_utf16().chain(CHOICES.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [
        CHOICES.into(),
        format!("\u{FEFF}{}", CHOICES.replace('\n', " \r\n\r\n")).into(),
        [b"; caf\xE9\n", CHOICES.as_bytes()].concat(),
        utf16.collect::<Vec<u8>>(),
    ] {
        let game = laid_out("Battle Arena Toshinden").with("sst1.ini", &bytes);
        let game = game.with("dosbox.conf", "[sblaster]\nirq=5\n[autoexec]\ncd tsd\ntsd -fx");
        game.succeeds(&["--force"]);
        let settings = ["output=surface", "fullscreen=true", "cycles=fixed 99000"];
        game.assert_has("sst1.conf", &settings);
        let commands = ["mount e /music", r"cd \TSD", "keyb fr", r"C:\TSD\TSD.EXE -fx -a 50%%"];
        game.assert_has(
            "sst1.conf",
            &[&["voodoo_plugin_options=filter=on scale = 2", "irq=10"][..], &commands].concat(),
        );
        game.succeeds(&["--for", "staging"]);
        game.assert_has(
            "sst1-staging.conf",
            &["cpu_cycles=99000", "windowresolution=1280x960", "irq=10"],
        );
        assert!(
            !game.text("sst1-staging.conf").contains("surface") && game.read("sst1.ini") == bytes
        );
    }
}

#[test]
fn a_slip_is_refused_with_its_line() {
    for (text, cause) in [
        (&b"scael = 2"[..], "did you mean scale"),
        (b"cycles = fast", "cycles must be max or a number"),
        (b"[sblastr]\nirq=5", "[dosbox-x sblastr]"),
        (b"[sblaster]\nirq 5", "no setting"),
        (b"[sblaster]\nscale=2", "before the first section"),
        (b"arguments = > file", "cannot pass on"),
        (b"cd = \xE9.iso", "not UTF-8"),
    ] {
        Folder::gog("game").with("sst1.ini", text).refuses(&[], &["sst1.ini", cause]);
    }
}

#[test]
fn what_is_named_is_kept_and_only_force_replaces_it() {
    let game = Folder::gog("game")
        .with("sst1.ini", "# mine\ngamma=2\n[gus]\ngus=true")
        .with("a.iso", "")
        .with("b.iso", "");
    game.succeeds(&["--cd", "a.iso"]);
    assert!(game.succeeds(&[]).contains("a.iso"));
    game.refuses(&["--cd", "b.iso"], &["sst1.ini keeps another cd, a.iso", "--force"]);
    game.succeeds(&["--cd", "b.iso", "--force"]);
    assert_eq!(game.text("sst1.ini"), "# mine\ngamma=2\ncd = b.iso\n[gus]\ngus=true\n");
}

#[test]
fn the_configuration_follows_the_folder() {
    let game = Folder::gog("game");
    game.succeeds(&[]);
    assert!(!game.succeeds(&[]).contains("Wrote"));
    let resaved = format!("\u{FEFF}{}", game.text("sst1.conf").replace('\n', "\r\n"));
    let game = game.with("sst1.conf", resaved).with("dosbox.conf", "[sblaster]\nirq=5");
    assert!(!game.succeeds(&[]).contains("earlier"));
    game.assert_has("sst1.conf", &["irq=5"]);
}

#[test]
fn edits_of_the_configuration_move_to_the_choices() {
    let game = Folder::gog("game");
    game.succeeds(&[]);
    let edited = (game.text("sst1.conf").replace("cycles=max", "cycles=77000"))
        .replace("aspect=true", "aspect=false\n# why\n[gus]\ngus=true")
        .replace("filter=on", "gamma=2 filter=off")
        .replace("\nc:\n", "\nset MINE=1\nc:\n")
        .replace("RGFX.EXE", "RGFX.EXE -x");
    let game = game.with("sst1.conf", &edited);
    for args in [&[][..], &["--force"]] {
        game.succeeds(args);
        let options = "voodoo_plugin_options=filter=on gamma=2 filter=off";
        let lines = [
            "aspect=false",
            "cycles=fixed 77000",
            options,
            "gus=true",
            "set MINE=1",
            r"C:\REDGUARD\RGFX.EXE -x",
        ];
        game.assert_has("sst1.conf", &lines);
        assert_eq!(game.text("sst1.ini").matches("MINE").count(), 1);
    }
    assert_eq!(game.text("sst1/earlier/sst1.conf.1"), edited);
}

#[test]
fn a_command_that_is_changed_there_replaces_the_kept_one() {
    let game = Folder::gog("game").with("sst1.ini", "[autoexec]\nkeyb fr\nset A=1\n");
    game.succeeds(&[]);
    let edited = game.text("sst1.conf").replace("keyb fr", "keyb gr");
    let game = game.with("sst1.conf", edited);
    game.succeeds(&[]);
    game.assert_has("sst1.conf", &["set A=1", "keyb gr"]);
    assert!(!game.text("sst1.conf").contains("keyb fr"));
}

#[test]
fn an_automatic_scale_gets_the_largest_window_that_staging_fills() {
    let game = laid_out("Battle Arena Toshinden").with("sst1.ini", "scale = auto");
    game.succeeds(&["--force", "--for", "staging"]);
    game.assert_has(
        "sst1-staging.conf",
        &["voodoo_plugin_options=filter=on scale = auto", "windowresolution=1280x960"],
    );
}
