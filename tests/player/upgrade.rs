//! Folders that f496dc1 has set up. Its configurations are kept as it wrote them.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::catalogue::laid_out;
use crate::folder::*;

const DOSBOX_X: &str = include_str!("../fixtures/setup-1.conf");
const STAGING: &str = include_str!("../fixtures/setup-1-staging.conf");
const LAYER: &str = "mount c \"./sst1/drive_c\" -t overlay\n";

/// Redguard, with a stand-in beside it.
fn game(config: &str) -> Folder {
    Folder::gog("game")
        .with("Redguard/glide2x.ovl", forwarder())
        .with("sst1/drive_c/REDGUARD/GLIDE2X.OVL", real())
        .with("sst1.conf", config.replace("\r\n", "\n"))
}

fn own_lines(game: &Folder) -> Vec<String> {
    game.text("sst1.ini")
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
        .map(String::from)
        .collect()
}

#[test]
fn an_unedited_one_gets_todays_settings() {
    let old = game(DOSBOX_X).with("sst1-staging.conf", STAGING);
    old.setup(&[]).success();
    let new = Folder::gog("game").with("Redguard/glide2x.ovl", forwarder());
    for (emulator, config) in [("dosbox-x", "sst1.conf"), ("staging", "sst1-staging.conf")] {
        new.succeeds(&["--for", emulator]);
        assert_eq!(old.text(config), new.text(config));
    }
    assert_eq!(own_lines(&old), [""; 0]);
}

#[test]
fn its_edits_and_choices_stay() {
    let edited = (DOSBOX_X.replace("fixed 150000", "fixed 90000").replace("1024x768", "800x600"))
        .replace("_options=", "_options=scale=2 color=24")
        .replace("imgmount d \"./game.ins\"", "mount e /music\nimgmount d \"./other.iso\"")
        .replace(r"C:\REDGUARD\RGFX.EXE", "set MINE=1\nC:\\REDGUARD\\MOD.EXE -x");
    let other = [real(), b"another version".into()].concat();
    let game = game(&edited).with("other.iso", "").with("Redguard/MOD.EXE", glide_game());
    let game = game.with("sst1/drive_c/REDGUARD/GLIDE2X.OVL", &other);
    for args in [&[][..], &["--force"]] {
        game.setup(args).success();
        game.assert_has("sst1.conf", &["windowresolution=800x600", "cycles=fixed 90000"]);
        let (options, disc) = (
            "voodoo_plugin_options=filter=on scale=2 color=24",
            r#"imgmount d "./other.iso" -t iso"#,
        );
        game.assert_has(
            "sst1.conf",
            &[options, disc, "mount e /music", "set MINE=1", r"C:\REDGUARD\MOD.EXE -x"],
        );
        assert!(
            game.read("sst1/GLIDE2X.OVL") == other && !game.text("sst1.conf").contains("drive_c")
        );
    }
}

#[test]
fn dosbox_xs_saved_states_keep_their_memory_and_their_layer() {
    let game = game(DOSBOX_X).with("save/1.sav", "state").with("rg.conf", "[dosbox]\nmemsize=100");
    let game = game.with("sst1-staging.conf", STAGING).with("sst1/drive_c/1.SAV", "saved");
    let layer = r#"mount c "./sst1/drive_c" -t overlay -freesize 512"#;
    for _ in 0..2 {
        game.setup(&[]).success();
        game.assert_has("sst1.conf", &["memsize=63", ROOT_DRIVE, layer]);
        assert_eq!(game.text("sst1-staging.conf").matches(layer).count(), 1);
        assert_eq!(game.text("sst1/drive_c/1.SAV"), "saved");
    }
    let choices = game.text("sst1.ini").replace(layer, "");
    let game = game.with("sst1.ini", choices);
    game.setup(&[]).success();
    assert!(game.text("1.SAV") == "saved" && !game.text("sst1.conf").contains("drive_c"));
}

#[test]
fn each_emulator_keeps_its_own_edits() {
    let game = game(&DOSBOX_X.replace("150000", "50000"));
    let game = game.with("sst1-staging.conf", STAGING.replace("150000", "90000"));
    game.setup(&[]).success();
    game.assert_has("sst1.conf", &["cycles=fixed 50000"]);
    game.assert_has("sst1-staging.conf", &["cpu_cycles=90000"]);
}

#[test]
fn a_start_of_the_players_own_stays_whole() {
    let own = "loadfix C:\\REDGUARD\\RGFX.EXE\necho bye";
    let game = game(&DOSBOX_X.replace(r"C:\REDGUARD\RGFX.EXE", own));
    game.setup(&[]).success();
    let text = game.text("sst1.conf");
    assert!(
        text.ends_with(&format!("cd \\REDGUARD\n{own}\nif errorlevel 1 pause\nexit\n")),
        "{text}"
    );
    assert_eq!(text.matches("RGFX").count(), 1);
    let game = game.with("SETUP.EXE", plain());
    game.succeeds(&["--program", "setup"]);
    assert!(
        game.text("sst1.conf").contains("SETUP.EXE") && !game.text("sst1.conf").contains("RGFX")
    );
}

#[test]
fn a_program_that_was_found_wrongly_or_run_once_does_not_stay() {
    for program in ["FIGHT3.EXE", "SETUP.EXE"] {
        let old = DOSBOX_X.replace(LAYER, "").replace("imgmount d \"./game.ins\" -t iso\n", "");
        let old = old.replace("REDGUARD", r"BLUEBYTE\AD").replace("RGFX.EXE", program);
        let game = laid_out("Archimedean Dynasty").with("BLUEBYTE/AD/SETUP.EXE", plain());
        // Its search went by the mention of Glide alone.
        assert!(game.with("sst1.conf", old).succeeds(&[]).contains("AD3DFX.EXE"), "{program}");
    }
}

#[test]
fn saved_games_come_out_of_the_layer_and_none_is_lost() {
    // `--force` could drop the layer from the configuration.
    for config in [DOSBOX_X.into(), DOSBOX_X.replace(LAYER, "")] {
        let game = game(&config)
            .with("Redguard/Saves/1.sav", "older")
            .with("Redguard/Saves/2.sav", "played since with the shop's launcher")
            .with("sst1/drive_c/REDGUARD/SAVES/1.SAV", "newer")
            .with("sst1/drive_c/REDGUARD/SAVES/2.SAV", "yesterday's")
            .with("sst1/drive_c/REDGUARD/SAVES/NEW/3.SAV", "only here")
            .with("sst1/drive_c/REDGUARD/DBOVERLAY_DEL_LOG.TXT", "");
        let stale =
            File::options().write(true).open(game.top.join("sst1/drive_c/REDGUARD/SAVES/2.SAV"));
        stale.unwrap().set_modified(SystemTime::now() - Duration::from_secs(86_400)).unwrap();
        let before = game.files();
        assert_says(
            game.setup(&[]).success(),
            &["Saved games are now in", "2.sav, which is newer"],
        );

        let saves = ["1.sav", "2.sav", "NEW/3.SAV"]
            .map(|name| game.text(&format!("Redguard/Saves/{name}")));
        assert_eq!(saves, ["newer", "played since with the shop's launcher", "only here"]);
        assert_eq!(game.read("Redguard/glide2x.ovl"), forwarder());
        assert!(!game.top.join("Redguard/DBOVERLAY_DEL_LOG.TXT").exists());
        let after = game.files();
        assert!(before.values().all(|old| after.values().any(|new| new == old)));
        assert!(!game.succeeds(&[]).contains("Wrote"));
    }
}

#[test]
fn they_go_into_the_shops_layer_if_it_has_one() {
    let shops = "[autoexec]\nmount c ..\nimgmount d ..\\game.ins -t iso\nmount c ..\\cloud_saves -t overlay\nc:\ncd redguard\nrgfx";
    let game = game(DOSBOX_X).with("dosbox.conf", shops).with("cloud_saves/a", "");
    let game = game.with("sst1/drive_c/REDGUARD/1.SAV", "saved");
    game.setup(&[]).success();
    assert_eq!(game.text("cloud_saves/REDGUARD/1.SAV"), "saved");
    game.assert_has("sst1.conf", &[r#"mount c "./cloud_saves" -t overlay -freesize 512"#]);
}
