//! `sst1 run` in real emulators, with `probe.asm` in each game's place.
//!
//! `SST1_EMULATORS` lists the patched programs, as PATH does. They need a display, and the tests
//! need `nasm`, `genisoimage` and a built library.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use assert_cmd::Command;
use assert_cmd::assert::Assert;

use crate::catalogue::laid_out;
use crate::folder::*;

fn emulators() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("SST1_EMULATORS").expect("SST1_EMULATORS")).collect()
}

fn with_probe(game: Folder, program: &str) -> Folder {
    let (game, source) =
        (game.with(program, ""), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/player/probe.asm"));
    Command::new("nasm")
        .args(["-f", "bin", source, "-o"])
        .arg(game.top.join(program))
        .assert()
        .success();
    game
}

/// An image whose DISC.TXT has its name.
fn with_image(game: Folder, image: &str) -> Folder {
    let name = Path::new(image).file_name().unwrap().to_str().unwrap();
    let game = game.with("../disc/DISC.TXT", name).with(image, "");
    let mut make = Command::new("genisoimage");
    make.current_dir(&game.top).args(["-quiet", "-o", image, "../disc"]).assert().success();
    game
}

/// It spells its image in capitals.
fn with_sheet(game: Folder, sheet: &str, image: &str) -> Folder {
    let name = Path::new(image).file_name().unwrap().to_ascii_uppercase();
    let text = format!(
        "FILE \"{}\" BINARY\r\n TRACK 01 MODE1/2048\r\n INDEX 01 00:00:00\r\n",
        name.display()
    );
    with_image(game, image).with(sheet, text)
}

fn run(game: &Folder, emulator: &Path, args: &[&str]) -> Assert {
    let mut run = game.command(SST1, "run");
    run.arg("--emulator").arg(emulator).args(args).env("SDL_AUDIODRIVER", "dummy");
    run.timeout(Duration::from_secs(60)).assert()
}

/// Checks the lines that the probe has saved in `folder`.
fn assert_sees(game: &Folder, args: &[&str], folder: &str, lines: &[&str]) {
    for emulator in emulators() {
        let said = said(run(game, &emulator, args).success());
        assert!(said.contains("is the Voodoo card"), "{said}");
        let mut files = fs::read_dir(game.top.join(folder)).unwrap().map(|it| it.unwrap().path());
        let save =
            files.find(|it| it.file_name().unwrap().eq_ignore_ascii_case("save.txt")).expect(&said);
        let seen = fs::read_to_string(&save).unwrap();
        for line in lines {
            assert!(seen.lines().any(|it| it == *line), "{emulator:?}: {line}:\n{seen}\n{said}");
        }
        fs::remove_file(save).unwrap();
    }
}

#[test]
#[ignore = "needs patched emulators"]
fn redguard_from_gog_with_a_stand_in_beside_it() {
    let shops = "[autoexec]\nmount C \"..\"\nimgmount d \"..\\game.ins\" -t iso -ide 2m\nc:\ncd Redguard\nRGFX.EXE\nexit";
    let game = Folder::gog("Jeux vidéo")
        .with("Redguard/glide2x.ovl", forwarder())
        .with("rg_single.conf", shops);
    let game = with_sheet(with_probe(game, "Redguard/RGFX.EXE"), "game.ins", "game.gog");
    let overlay = format!("overlay={}", real().len());
    let lines = [r"folder=\REDGUARD", "arguments=", "free=512", "irq=7", "disc=game.gog", &overlay];
    assert_sees(&game, &[], "Redguard", &lines);
    assert_eq!(game.read("Redguard/glide2x.ovl"), forwarder());
}

#[test]
#[ignore = "needs patched emulators"]
fn games_of_the_catalogue_without_a_configuration() {
    for (title, program, lines) in [
        ("Blood", "3DFX.EXE", &[r"folder=\", "BUILD_640X480=1", "BUILD_GAMMA=1", "irq=7"][..]),
        ("Battle Arena Toshinden", "TSD/TSD.EXE", &[r"folder=\TSD", "arguments= -fx"]),
        ("Prost Grand Prix", "PROST/PGP.EXE", &[r"folder=\PROST", "irq=5"]),
        ("Screamer Rally", "SR/STRT3FX.EXE", &[r"folder=\SR", "ems=0", "irq=7"]),
        ("Archimedean Dynasty", "BLUEBYTE/AD/AD3DFX.EXE", &[r"folder=\BLUEBYTE\AD", "ems=1"]),
        ("Pył", "PYL/PYL.EXE", &[r"folder=\PYL", "arguments= -V1"]),
    ] {
        let game = with_image(with_probe(laid_out(title), program), "Cédérom/été.iso");
        let folder = program.rsplit_once('/').unwrap_or_default().0;
        assert_sees(&game, &[], folder, &[lines, &["free=512", "disc=été.iso"]].concat());
    }
}

#[test]
#[ignore = "needs patched emulators"]
fn nascar_in_the_top_folder_with_two_discs_and_the_players_arguments() {
    let game = with_probe(Folder::named("Course à 2").with("glide2x.ovl", real()), "NAS3DFX.EXE");
    let game = with_sheet(with_sheet(game, "é/cd2.cue", "é/cd2.bin"), "é/cd1.cue", "é/cd1.bin");
    let lines = [
        r"folder=\GAME",
        "N2FXLOAD=0xffffffff",
        "disc=cd1.bin",
        "free=512",
        "arguments= 50% /? \"a b\"",
    ];
    assert_sees(&game, &["--", "50%", "/?", "a b"], "", &lines);
}

#[test]
#[ignore = "needs patched emulators"]
fn carmageddons_add_on_from_a_menu_saves_into_the_shops_layer() {
    let shops = "[sblaster]\nirq=5\n[autoexec]\nmount c .. -freesize 700\nmount c ..\\cloud_saves -t overlay\nc:\n\
        set TEAM=a b\nchoice /c12\nif errorlevel 2 goto splat\nimgmount d ..\\CARMA\\GAME.DAT -t iso\ncd carma\n3dfx\nexit\n\
        :splat\nimgmount d ..\\carsplat\\splat.dat -t iso\ncd carsplat\ncarm3dfx.bat -hires";
    let game = Folder::named("game").with("glide2x.ovl", real()).with("dosbox.conf", shops);
    let game = game.with("cloud_saves/CARSPLAT/a", "").with("CARSPLAT/CARM3DFX.BAT", "3dfx %1\r\n");
    let game = with_probe(with_probe(game, "CARMA/3DFX.EXE"), "CARSPLAT/3DFX.EXE");
    let game = with_sheet(game, "CARMA/GAME.DAT", "CARMA/game.gog");
    let game = with_sheet(game, "CARSPLAT/SPLAT.DAT", "CARSPLAT/splat.gog");
    let lines = [
        r"folder=\CARSPLAT",
        "arguments= -hires",
        "TEAM=a b",
        "irq=5",
        "disc=splat.gog",
        "free=700",
    ];
    assert_sees(&game, &["--program", "CARSPLAT/CARM3DFX.BAT"], "cloud_saves/CARSPLAT", &lines);
}

#[test]
#[ignore = "needs patched emulators"]
fn a_batch_file_cannot_mount_the_hosts_folders() {
    let batch = "set M=mount\r\nfor %%a in (1) do %M% d ../disc\r\ngo\r\n";
    let game = Folder::named("game").with("../disc/DISC.TXT", "private").with("run.bat", batch);
    let game = with_probe(game.with("dosbox.conf", "[autoexec]\nmount c .\nc:\nrun"), "GO.EXE");
    assert_sees(&game, &[], "", &["disc="]);
    assert_sees(&game, &["--program", "run.bat"], "", &["disc="]);
}

#[test]
#[ignore = "needs patched emulators"]
fn a_failed_start_has_its_cause() {
    let game = with_probe(Folder::named("game"), "GO3DFX.EXE");
    let broken = with_probe(Folder::named("game").with("a.iso", "no image"), "GO3DFX.EXE");
    let old = Folder::named("game").with("../card.so", "sst1_get_api").with("go.exe", linked());
    for emulator in emulators() {
        assert_says(run(&game, &emulator, &["--", "!"]).code(2), &["  Unable to load DLL"]);
        assert_says(run(&broken, &emulator, &[]).code(2), &["could not mount D:"]);
        assert_says(
            run(&old, &emulator, &["--library", "card.so"]).code(2),
            &["no Voodoo card: cannot open"],
        );
    }
}
