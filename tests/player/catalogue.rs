//! Each game of the catalogue, in a folder of its layout.

use crate::folder::*;

/// The title, the files, and lines of the configuration in their order. Of the programs, one with a
/// `+` loads the overlay, and one with a `*` has Glide linked in.
pub const LAYOUTS: &[(&str, &str, &[&str])] = &[
    (
        "Archimedean Dynasty",
        "BLUEBYTE/AD/AD3DFX.EXE BLUEBYTE/AD/FIGHT3.EXE+",
        &["memsize=32", r"cd \BLUEBYTE\AD", r"C:\BLUEBYTE\AD\AD3DFX.EXE"],
    ),
    ("Battle Arena Toshinden", "TSD/TSD.EXE*", &["cycles=fixed 50000", r"C:\TSD\TSD.EXE -fx"]),
    (
        "Blood",
        "3DFX.EXE+ BLOOD.EXE SETUP.EXE",
        &["memsize=63", "set BUILD_640X480=1", "set BUILD_GAMMA=1", r"C:\3DFX.EXE"],
    ),
    (
        "Burnout: Championship Drag Racing",
        "BURNOUT/BURNOUT.EXE+",
        &[ROOT_DRIVE, r"C:\BURNOUT\BURNOUT.EXE"],
    ),
    (
        "Carmageddon",
        "CARMA/3DFX.EXE+ CARMA/CARMA.EXE CARSPLAT/3DFX.EXE+ GAME.CUE SPLAT.CUE",
        &["memsize=32", r#"imgmount d "./GAME.CUE" -t iso"#, r"C:\CARMA\3DFX.EXE"],
    ),
    (
        "Carmageddon: Splat Pack",
        "CARSPLAT/CARM3DFX.BAT CARSPLAT/VOODO2S.EXE+ GAME.CUE SPLAT.CUE",
        &[r#"imgmount d "./SPLAT.CUE" -t iso"#, r"call C:\CARSPLAT\CARM3DFX.BAT"],
    ),
    (
        "Descent II",
        "D2/DESCENT2.EXE D2/D2VOODOO.EXE*",
        &["ems=false", "voodoo_plugin_options=filter=on max_fps=60", r"C:\D2\D2VOODOO.EXE"],
    ),
    (
        "Dreams to Reality",
        "CRYO/DREAMS/DREAMSFX.EXE+ CD/D1.CUE CD/D2.CUE",
        &[
            "cycles=fixed 80000",
            r#"imgmount d "./CD/D1.CUE" "./CD/D2.CUE" -t iso"#,
            r"C:\CRYO\DREAMS\DREAMSFX.EXE",
        ],
    ),
    ("Dzzee", "DZZEEDOS.EXE DZZE3DFX.EXE", &[r"C:\DZZE3DFX.EXE"]),
    (
        "Extreme Assault",
        "BLUEBYTE/EXTREME/XA_3DFX.EXE+",
        &[ROOT_DRIVE, r"C:\BLUEBYTE\EXTREME\XA_3DFX.EXE"],
    ),
    (
        "Grand Theft Auto",
        "GTADOS/GTAFX.EXE+ GTADOS/GTA24.EXE",
        &["memsize=32", "voodoo_plugin_options=filter=on max_fps=30", r"C:\GTADOS\GTAFX.EXE"],
    ),
    (
        "Hexen II (Hammer of Thyrion)",
        "H2DOS.EXE GLH2DOS.EXE",
        &["memsize=128", r"C:\GLH2DOS.EXE -mem 64"],
    ),
    ("JetFighter III", "JF3/JF3.EXE JF3/JF3X.EXE+", &[SET_PATH, r"C:\JF3\JF3.EXE"]),
    ("JetFighter: Full Burn", "FB/FB.EXE FB/JFFBX.DAT", &[SET_PATH, r"C:\FB\FB.EXE"]),
    (
        "Lands of Lore 2",
        "WESTWOOD/LOLG/LOLG.EXE WESTWOOD/LOLG/LOLG.DAT",
        &[SET_PATH, r"C:\WESTWOOD\LOLG\LOLG.EXE"],
    ),
    (
        "NASCAR Racing 2",
        "N2/NASCAR2.EXE N2/NAS3DFX.EXE+ N2/GNS3DFX.EXE+",
        &["set N2FXLOAD=0xffffffff", r"C:\N2\NAS3DFX.EXE"],
    ),
    ("NASCAR Racing 2: Grand National", "N2/GNS3DFX.EXE+", &[r"C:\N2\GNS3DFX.EXE"]),
    ("Prost Grand Prix", "PROST/PGP.EXE+ PROST/3DFX.BAT", &["irq=5", r"C:\PROST\PGP.EXE"]),
    ("Pył", "PYL/PYL.EXE+", &[r"C:\PYL\PYL.EXE -V1"]),
    ("Quake (QDOS)", "QUAKE.EXE QDOS.EXE QDOSFX.EXE", &[r"C:\QDOSFX.EXE"]),
    (
        "Redguard",
        "Redguard/RGFX.EXE Redguard/RG.EXE game.ins",
        &["memsize=63", ROOT_DRIVE, r#"imgmount d "./game.ins" -t iso"#, r"C:\REDGUARD\RGFX.EXE"],
    ),
    ("Screamer 2", "S23DFX.EXE* S2_3DFX.EXE+", &["ems=false", r"C:\S2_3DFX.EXE"]),
    (
        "Screamer Rally",
        "SR/STRT3FX.EXE+",
        &[
            "cycles=fixed 125000",
            "ems=false",
            "voodoo_plugin_options=filter=on board=4mb",
            r"C:\SR\STRT3FX.EXE",
        ],
    ),
    (
        "Shadow Warrior",
        "SW/SW.EXE SW/SET3DFX.EXE+ SW/SW3DFX.EXE+",
        &[ROOT_DRIVE, r"C:\SW\SW3DFX.EXE"],
    ),
    ("Starfighter 3000", "SF3000/ANY.EXE*", &["cycles=fixed 70000", r"C:\SF3000\ANY.EXE"]),
    (
        "Tie Break Tennis (Extreme Tennis)",
        "TENNIS/TENNIS.EXE+",
        &["cycles=fixed 100000", r"C:\TENNIS\TENNIS.EXE"],
    ),
    (
        "Tomb Raider",
        "TOMBRAID/TOMB.EXE 3DPATCH/3DFX/TOMB.EXE*",
        &[r"cd \TOMBRAID", r"C:\3DPATCH\3DFX\TOMB.EXE"],
    ),
    ("UEFA Champions League 96/97", "UEFA/ANY.EXE*", &["cycles=fixed 110000", r"C:\UEFA\ANY.EXE"]),
    (
        "Whiplash (Fatal Racing)",
        "WHIPLASH/ANY.EXE*",
        &["cycles=fixed 70000", r"C:\WHIPLASH\ANY.EXE"],
    ),
    ("XCar", "ANY.EXE* XCAR.CFG", &["voodoo_plugin_options=filter=on board=4mb", r"C:\ANY.EXE"]),
];

pub fn laid_out(title: &str) -> Folder {
    let (_, files, _) = LAYOUTS.iter().find(|layout| layout.0 == title).unwrap();
    let game = Folder::named("game").with("drivers/glide2x.ovl", real());
    files.split(' ').fold(game, |game, file| match file.split_at(file.len() - 1) {
        (name, "+") => game.with(name, glide_game()),
        (name, "*") => game.with(name, linked()),
        _ if file.ends_with("CUE") || file.ends_with("ins") => game.with_disc(file),
        _ if file.ends_with("EXE") => game.with(file, plain()),
        _ => game.with(file, ""),
    })
}

#[test]
fn each_game_starts_from_a_folder_of_its_layout() {
    for (title, _, lines) in LAYOUTS {
        let game = laid_out(title);
        let said = game.succeeds(&[]);
        assert!(said.contains(&format!("Game: {title}, ")), "{title}: {said}");
        game.assert_has("sst1.conf", lines);
    }
}

#[test]
fn the_list_has_these_games_and_says_which_have_run() {
    let said = said(Folder::named("any").bare_command(SST1).arg("games").assert().success());
    let titles = said
        .lines()
        .filter_map(|it| it.strip_suffix(" (untried)").or(it.strip_suffix(" (has been run)")));
    assert!(titles.eq(LAYOUTS.iter().map(|layout| layout.0)), "{said}");
    for part in
        ["public notes", "Redguard (untried)", "Dzzee (has been run)", "TSD.EXE -fx", "By hand"]
    {
        assert!(said.contains(part), "{part}: {said}");
    }
}

#[test]
fn it_knows_better_than_a_shop_that_starts_the_software_version() {
    let machine = "[dosbox]\nmemsize=16\n[cpu]\ncycles=20000\n[sblaster]\nirq=5\n[autoexec]\nmount c . -freesize 100\nc:\n";
    for (title, start, lines) in [
        (
            "Blood",
            "blood -quick",
            &["memsize=63", "cycles=max", "irq=5", "set BUILD_GAMMA=1", r"C:\3DFX.EXE"][..],
        ),
        (
            "Battle Arena Toshinden",
            "cd tsd\ntsd -nointro",
            &["cycles=fixed 50000", r"C:\TSD\TSD.EXE -nointro -fx"],
        ),
        ("Redguard", "cd redguard\nrg", &["memsize=63", ROOT_DRIVE, r"C:\REDGUARD\RGFX.EXE"]),
        // The shop's word counts for the 3dfx version, but for the least that a game needs.
        (
            "Redguard",
            "cd redguard\nrgfx x",
            &["memsize=63", "cycles=fixed 20000", ROOT_DRIVE, r"C:\REDGUARD\RGFX.EXE x"],
        ),
    ] {
        let game = laid_out(title).with("dosbox.conf", format!("{machine}{start}"));
        game.succeeds(&[]);
        game.assert_has("sst1.conf", lines);
    }
}

#[test]
fn a_software_version_under_the_same_name_is_pointed_out() {
    let said = Folder::named("game").with("TOMB.EXE", plain()).succeeds(&[]);
    assert!(said.contains("TOMB.EXE seems to be the software version") && said.contains("3DPATCH"));
}

#[test]
fn a_game_that_lacks_its_3dfx_program_gets_its_advice() {
    let game = Folder::named("game").with("DESCENT2.EXE", plain());
    game.refuses(&[], &["Descent II without its 3dfx program", "GOG and Steam lack"]);
    assert!(
        game.with("a.conf", "[autoexec]\ndescent2").succeeds(&[]).contains("GOG and Steam lack")
    );
}

#[test]
fn a_set_up_program_gets_the_games_machine_and_is_not_kept() {
    let game = laid_out("Prost Grand Prix").with("PROST/SETUP.EXE", plain());
    game.succeeds(&["--program", "setup"]);
    game.assert_has("sst1.conf", &["cycles=fixed 30000", "irq=5", r"C:\PROST\SETUP.EXE"]);
    game.succeeds(&[]);
    game.assert_has("sst1.conf", &["cycles=max", r"C:\PROST\PGP.EXE"]);
}

#[test]
fn redguards_resolution_gets_its_board_or_a_clear_message() {
    for (number, choices, options, complains) in [
        (7, "", "filter=on", false),
        (8, "", "filter=on board=12mb", false),
        (8, "board=4mb", "filter=on board=12mb board=4mb", true),
        (12, "", "filter=on", true),
    ] {
        let system =
            format!("[screen]\r\nresolution = 1\r\n[3dfx]\r\nresolution = {number} ; Glide's\r\n");
        let game =
            laid_out("Redguard").with("Redguard/system.ini", system).with("sst1.ini", choices);
        let said = game.succeeds(&[]);
        assert_eq!(
            said.contains("system.ini asks for resolution") && said.contains("resolution = 7"),
            complains,
            "{said}"
        );
        game.assert_has("sst1.conf", &[&format!("voodoo_plugin_options={options}")]);
    }
}

#[cfg(unix)]
#[test]
fn a_game_that_fails_in_a_drives_root_gets_a_subfolder() {
    let game = Folder::named("game").with("NAS3DFX.EXE", glide_game()).with("glide2x.ovl", real());
    for _ in 0..2 {
        game.succeeds(&[]);
        game.assert_has(
            "sst1.conf",
            &[r#"mount c "./sst1/root" -freesize 512"#, r"cd \GAME", r"C:\GAME\NAS3DFX.EXE"],
        );
        assert_eq!(game.read("sst1/root/GAME/NAS3DFX.EXE"), glide_game());
    }
}
