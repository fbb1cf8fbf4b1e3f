//! `sst1 setup`: the CD and the other drives.

use crate::folder::*;

/// As GOG writes it, for a DOSBox that starts in the subfolder DOSBOX.
const GOG: &str = "[ipx]\r\nmount x ..\r\n[autoexec]\r\n# mount y ..\r\n@ECHO OFF\r\n\
    mount C \"..\\Data\"\r\n@Mount c \"..\\cloud_saves\" -t overlay\r\n\
    imgmount d \"..\\CD 1.ins\" \"..\\cd 2.ins\" -t iso -fs iso > nul\r\nc:\r\ngo.exe\r\nexit\r\n";

fn game() -> Folder {
    Folder::named("game").with("data/go.exe", executable("LE", "SST_VGA_PASS"))
}

fn gog_game() -> Folder {
    game().with("cloud_saves/a.sav", "").with("cd 1.ins", "").with("cd 2.ins", "")
}

fn mounts(game: &Folder) -> Vec<String> {
    game.autoexec("sst1.conf")
        .into_iter()
        .filter(|line| line.contains("mount ") && line != OWN_DRIVE)
        .collect()
}

const GOG_MOUNTS: [&str; 3] = [
    r#"mount c "./data" -freesize 512"#,
    r#"imgmount d "./cd 1.ins" "./cd 2.ins" -t iso"#,
    r#"mount c "./cloud_saves" -t overlay -freesize 512"#,
];

#[test]
fn gogs_mounts_are_taken_however_its_file_was_saved() {
    let utf16 = "\u{FEFF}".encode_utf16().chain(GOG.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [
        GOG.into(),
        GOG.replace("\r\n", "\n").into(),
        GOG.replace("\r\n", "  \r").replace("[autoexec]", " [AUTOEXEC]").into(),
        format!("\u{FEFF}{}", &GOG[GOG.find("[auto").unwrap()..]).into(),
        [b"# caf\xE9\r\n", GOG.as_bytes()].concat(),
        utf16.collect::<Vec<u8>>(),
    ] {
        let game = gog_game()
            .with("dosboxGo.conf", "[cpu]\ncycles=max\n[autoexec]\n")
            .with("dosboxGo_client.conf", "[autoexec]\nmount c ..")
            .with("dosboxGo_single.conf", bytes);
        assert!(game.succeeds(&[]).contains("cd 2.ins"));
        assert_eq!(mounts(&game), GOG_MOUNTS);
        assert!(game.text("sst1.conf").contains("c:\ncd \\\nC:\\GO.EXE\n"));
    }
}

#[test]
fn paths_count_from_wherever_they_all_exist() {
    let from_top = GOG.replace("..\\", "").replace('\\', "/");
    for (name, text) in [
        ("dosbox.conf", &from_top[..]),
        ("DOSBox-0.74/dosbox.conf", &from_top),
        ("DOSBox-0.74/DOSBOX.CONF", GOG),
    ] {
        let game = gog_game().with(name, text);
        game.succeeds(&[]);
        assert_eq!(mounts(&game), GOG_MOUNTS, "{name}");
    }
}

#[test]
fn the_game_may_be_on_another_letter_and_the_cd_a_folder() {
    let text = "[autoexec]\nmount e data\nmount d: cd -t cdrom -label \"DISC 1\" -usecd 0\ne:\ngo";
    let game = Folder::named("game")
        .with("data/go.exe", glide_game())
        .with("cd/glide2x.ovl", real())
        .with("other.iso", "")
        .with("dosbox.conf", text);
    game.succeeds(&[]);
    assert_eq!(
        mounts(&game),
        [
            ROOT_DRIVE,
            r#"mount e "./data" -freesize 512"#,
            r#"mount d "./cd" -t cdrom -label "DISC 1""#
        ]
    );
    game.assert_has("sst1.conf", &[SET_PATH, "e:", r"cd \", r"E:\GO.EXE"]);
}

#[test]
fn a_named_cd_takes_the_place_of_the_shops() {
    let game = gog_game().with("dosbox.conf", GOG).with("mine.iso", "");
    game.succeeds(&["--cd", "mine.iso"]);
    assert_eq!(mounts(&game), [GOG_MOUNTS[0], r#"imgmount d "./mine.iso" -t iso"#, GOG_MOUNTS[2]]);
}

#[test]
fn a_drive_c_without_the_game_is_left_out_with_its_layer() {
    let game = gog_game().with("bin/a", "").with("dosbox.conf", GOG.replace("Data", "bin"));
    assert!(game.succeeds(&[]).contains("the shop's C: is left out"));
    assert_eq!(mounts(&game), [ROOT_DRIVE, GOG_MOUNTS[1]]);
}

#[test]
fn what_a_shops_file_says_stays_text_and_inside_the_folder() {
    let text = "[autoexec]\n\
        mount c .\n\
        del *.*\n\
        mount d /\n\
        mount e ../../private\n\
        mount f C:\\Windows\n\
        mount g|del data\n\
        mount z data\n\
        imgmount h disk.img -size 512,63,16,20\n\
        mount i data -t cdrom -label %PATH%\n\
        mount j data -t \"dir|del\"\n\
        imgmount k \"50% & more.iso\" -t iso | del *.*\n";
    let game = game().with("dosbox.conf", text).with("../private/a", "");
    let game = game.with("disk.img", "").with("50% & more.iso", "");
    let said = game.succeeds(&[]);
    let kept = [r#"mount i "./data" -t cdrom"#, r#"imgmount k "./50%% & more.iso" -t iso"#];
    assert_eq!(mounts(&game), [&[ROOT_DRIVE][..], &kept].concat());
    assert_eq!(said.matches("left out").count(), 8, "{said}");
    assert!(!game.text("sst1.conf").contains("del"));
}

#[test]
fn a_lone_cue_sheet_or_image_is_the_cd() {
    let iso = |at: usize| [vec![0; at], b"\x01CD001".into()].concat();
    let cue_sheet = b"FILE \"a.bin\" BINARY\r\n TRACK 01 MODE1/2352\r\n  INDEX 01 00:00:00";
    for (name, bytes) in [
        ("cd/A.CUE", Vec::new()),
        ("a.inst", cue_sheet.into()),
        ("a.iso", Vec::new()),
        ("a.gog", iso(16 * 2048)),
        ("a.img", iso(16 * 2352 + 24)),
    ] {
        let game = game().with("data/music.ins", "drums").with("data/level.bin", [1; 40_000]);
        let game = game.with(name, bytes);
        assert!(game.succeeds(&[]).contains("CD: "));
        assert_eq!(mounts(&game)[1..], [format!("imgmount d \"./{name}\" -t iso")]);
    }

    let game = game().with("a.cue", cue_sheet).with("a.bin", iso(16 * 2352 + 16));
    game.succeeds(&[]);
    assert_eq!(mounts(&game)[1..], [r#"imgmount d "./a.cue" -t iso"#]);
}

#[test]
fn several_cds_are_named_and_none_is_mounted() {
    let game = game().with("one.cue", "").with("two.cue", "");
    let said = game.succeeds(&[]);
    assert!(["--cd", "one.cue", "two.cue"].iter().all(|part| said.contains(part)), "{said}");
    assert_eq!(mounts(&game), [ROOT_DRIVE]);
}

#[test]
fn the_discs_of_one_game_are_mounted_in_order() {
    let game = game().with_disc("cd/Disc 10.cue").with_disc("cd/Disc 2.cue");
    game.succeeds(&[]);
    assert_eq!(mounts(&game)[1], r#"imgmount d "./cd/Disc 2.cue" "./cd/Disc 10.cue" -t iso"#);
    game.succeeds(&["--cd", "cd/Disc 10.cue", "--cd", "cd/Disc 2.cue"]);
    assert_eq!(mounts(&game)[1], r#"imgmount d "./cd/Disc 10.cue" "./cd/Disc 2.cue" -t iso"#);
}

#[test]
fn a_disc_is_mounted_however_its_line_is_written() {
    for line in [
        r"imgmount d cd\a.cue -ide 2m -t iso",
        r"imgmount d cd\a.cue -ide -t cdrom",
        r"IMGMOUNT.COM D: -ide CD\A.CUE -fs iso",
        r"Z:\imgmount d c:\cd\a.cue",
        "c:\ncd cd\nimgmount d a.cue -t iso",
        "imgmount d b.cue -t iso\nimgmount -u d\nimgmount d cd/a.cue -t iso",
    ] {
        let game = game().with_disc("cd/a.cue").with_disc("b.cue");
        let game = game.with("dosbox.conf", format!("[autoexec]\nmount c .\n{line}"));
        game.succeeds(&[]);
        assert_eq!(mounts(&game)[1..], [r#"imgmount d "./cd/a.cue" -t iso"#], "{line}");
    }
}

/// The sheet that D: gets.
fn mounted_sheet(game: &Folder) -> String {
    let line = &mounts(game)[1];
    assert!(line.is_ascii(), "{line}");
    game.text(line.split('"').nth(1).unwrap()).replace('\\', "/")
}

#[test]
fn a_sheet_that_an_emulator_would_misread_gets_a_corrected_copy() {
    let sheet =
        |name: &str| format!("FILE \"{name}\" BINARY\n TRACK 01 MODE1/2352\n  INDEX 01 00:00:00\n");
    let marked = format!("\u{FEFF}{}", sheet("a.bin"));
    for (path, text, image) in [
        ("cd/a.cue", sheet(r"Music\A.BIN"), "cd/music/a.bin"),
        ("cd/a.cue", sheet(r"D:\rips\a.bin"), "cd/a.bin"),
        ("cd/a.cue", marked, "cd/a.bin"),
        ("Été/é.cue", sheet("é.bin"), "Été/é.bin"),
    ] {
        let game = game().with(path, text).with(image, "image");
        game.succeeds(&[]);
        // Some disks take any letter case.
        if !game.top.join("DATA").exists() {
            assert_eq!(mounted_sheet(&game), sheet(&format!("../{image}")));
        }
    }
    let game = game().with("é.iso", [vec![0; 16 * 2048], b"\x01CD001".into()].concat());
    game.succeeds(&[]);
    assert!(mounted_sheet(&game).starts_with("FILE \"../é.iso\" BINARY\n  TRACK 01 MODE1/2048\n"));
}

#[test]
fn a_sheet_may_not_reach_outside_and_a_missing_track_is_named() {
    let sheet = |name: &str| format!("FILE \"{name}\" BINARY\n TRACK 01 AUDIO\n INDEX 01 00:00:00");
    for config in ["", "[autoexec]\nimgmount d a.cue -t iso"] {
        let game = game().with("a.cue", sheet("../private")).with("../private", "");
        let game = game.with("dosbox.conf", config);
        assert!(game.succeeds(&[]).contains("outside the game's folder"));
        assert_eq!(mounts(&game), [ROOT_DRIVE]);
    }
    assert!(
        game()
            .with("a.cue", sheet("gone.bin"))
            .succeeds(&[])
            .contains("\"gone.bin\", and that is missing")
    );
}

#[cfg(unix)]
#[test]
fn staging_reaches_a_folder_with_an_accent_through_a_link() {
    let text = "[autoexec]\nmount c data\nmount d Cédérom -t cdrom\nc:\ngo";
    let game = game().with("Cédérom/film", "frames").with("dosbox.conf", text);
    game.succeeds(&["--for", "staging"]);
    let line = &game.commands("sst1-staging.conf")[1];
    assert!(
        line.is_ascii()
            && game.text(&format!("{}/film", line.split('"').nth(1).unwrap())) == "frames"
    );
}
