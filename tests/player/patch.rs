//! `sst1 patch`, on trees that have little but the anchors.

use std::fs;

use crate::folder::*;

const SETTINGS: &str = "src/dosbox.cpp";
const VOODOO: &str = "src/hardware/voodoo.cpp";
const VGA: &str = "src/hardware/vga_draw.cpp";
const STATES: &str = "src/misc/savestates.cpp";
/// What both emulators have in their mapper.
const MAPPER: &str = "class CHandlerEvent;\nvoid CBindGroup::ActivateBindList() {\n\
    it->ActivateBind(value, 0);\n}\nvoid CBindGroup::DeactivateBindList() {\n}\n";

pub fn dosbox_x() -> Folder {
    let voodoo = "#include \"voodoo_interface.h\"\nPageHandler* VOODOO_GetPageHandler() {\n}\n\
        void VOODOO_Destroy()\n{\n}\nvoodoo_dev = new VOODOO();\nvoid VOODOO_Init() {\n}";
    Folder::named("dosbox-x")
        .with(SETTINGS, b"// caf\xE9\nvoodoo_settings[] = {\n};\nAdd_bool(\"voodoo_maxmem\");\n")
        .with(VOODOO, voodoo)
        .with(
            VGA,
            "void VGA_RenderOnDemandUpTo(void) {\n}\nvoid VGA_RenderOnDemandComplete(void) {\n}",
        )
        .with("src/gui/sdl_mapper.cpp", MAPPER)
        .with("src/gui/sdlmain.cpp", "{\nwidth1 = 0;\n}\n")
        .with(STATES, "\u{FEFF}mixed\n{\r\nunzLocateFile(zf,i->first.c_str());\r\n}\r\n")
}

fn staging(file: &str, settings: &str) -> Folder {
    let text = "<SDL_cpuinfo.h>\nPageHandler* VOODOO_PCI_GetLFBPageHandler() {\n}\n\
        memsize_pref = 4;\nvoid VOODOO_Destroy()\n{\n}\n";
    let mapper = if file == VOODOO { "src/gui/sdl_mapper.cpp" } else { "src/gui/mapper.cpp" };
    Folder::named("staging")
        .with(file, format!("{text}{settings}\n"))
        .with("src/cpu/cpu.cpp", "void CPU_Exception(int which)\n{\n}\n")
        .with(mapper, format!("{MAPPER}for (auto &line : lines) {{}}\n"))
}

fn trees() -> [Folder; 3] {
    let new = staging("src/hardware/video/voodoo.cpp", "_settings(*section);");
    [dosbox_x(), staging(VOODOO, "_settings(*sec);"), new]
}

#[test]
fn it_only_adds_does_nothing_the_second_time_and_undoes_every_byte() {
    for (tree, name) in trees().into_iter().zip(["DOSBox-X", "Staging", "Staging"]) {
        let clean = tree.files();
        assert_says(tree.sst1("patch", &["--undo"]).success(), &["is not patched"]);
        assert_says(tree.sst1("patch", &[]).success(), &[name, ".md there says"]);
        let patched = tree.files();
        for (path, bytes) in &clean {
            let lines = patched[path].split_inclusive(|&byte| byte == b'\n');
            let old: Vec<_> =
                lines.filter(|it| !it.trim_ascii().ends_with(b"sst1 patch")).collect();
            assert!(patched[path] != *bytes && old.concat() == *bytes, "{path:?}");
        }

        let times = || patched.keys().map(|path| path.metadata().unwrap().modified().unwrap());
        let before: Vec<_> = times().collect();
        assert_says(tree.sst1("patch", &[]).success(), &["patched already"]);
        assert!(tree.files() == patched && times().eq(before));

        tree.sst1("patch", &["--undo"]).success();
        assert!(tree.files() == clean);
    }
}

#[test]
fn every_header_that_an_adapter_includes_of_ours_is_installed() {
    for tree in trees() {
        tree.sst1("patch", &[]).success();
        let mut includes = 0;
        for (path, bytes) in tree.files() {
            for line in String::from_utf8_lossy(&bytes).split("#include \"sst1").skip(1) {
                let name = format!("sst1{}", line.split('"').next().unwrap());
                assert!(path.with_file_name(&name).is_file(), "{name}");
                includes += 1;
            }
        }
        assert!(includes >= 5);
    }
}

#[test]
fn lines_go_inside_the_braces_and_end_as_their_neighbours_do() {
    let tree = dosbox_x();
    tree.sst1("patch", &[]).success();
    let voodoo = tree.text(VOODOO).replace(" // sst1 patch", "");
    for place in [
        "VOODOO_GetPageHandler() {\n\tif (PageHandler *window = sst1::window())",
        "VOODOO_Destroy()\n{\n\tsst1::powerOff();\n}",
        "sst1::powerOn(voodoo_current_lfb);\nvoodoo_dev = ",
        "VOODOO_Init() {\n\tsst1::init();\n}",
    ] {
        assert!(voodoo.contains(place), "{place}: {voodoo}");
    }
    let states = tree.text(STATES);
    assert_eq!(states.matches("sst1 patch\r\n").count(), 6);
    assert_eq!(states.matches('\n').count(), states.matches('\r').count() + 1);
}

#[test]
fn a_missing_or_doubled_anchor_changes_nothing_and_names_the_file_and_the_versions() {
    let twice = "unzLocateFile(zf,i->first.c_str()\n".repeat(2);
    for (text, fault) in [("an older design\n", "no line has"), (&twice, "2 lines have")] {
        let tree = dosbox_x().with(STATES, text);
        tree.refuses_to("patch", &[], &[STATES, fault, "2025.05.03", "nothing was changed"]);
    }
    let tree = dosbox_x();
    fs::remove_file(tree.top.join(SETTINGS)).unwrap();
    tree.refuses_to("patch", &[], &["src/dosbox.cpp is missing", "2025.05.03"]);
    staging(VOODOO, "").refuses_to("patch", &[], &[VOODOO, "_settings(", "Staging 0.82"]);
    Folder::named("empty").refuses_to("patch", &[], &["DOSBox-X 2025", "Staging 0.82"]);
}

/// What formatters do to lines: split them, split their strings, wrap the comment and add braces.
#[test]
fn undoing_takes_out_whole_statements_after_a_formatter() {
    let formats: [&[(&str, &str)]; 4] = [
        &[
            ("(\"voodoo_plugin\",", "(\n        \"voodoo_plugin\", "),
            ("window()) ", "window())\n\t\t"),
        ],
        &[("If empty, the ", "If empty, \"\n        \"the ")],
        &[("init(); // sst1 patch", "init(); // sst1\n\t// patch")],
        &[("()) return; // sst1 patch", "()) {\n\t\treturn; // sst1 patch\n\t}")],
    ];
    for changes in formats {
        let tree = dosbox_x();
        let clean = tree.files();
        tree.sst1("patch", &[]).success();
        let patched = tree.files();
        for again in [true, false] {
            for path in clean.keys() {
                // A character for each byte, since one file is no UTF-8.
                let text: String = patched[path].iter().copied().map(char::from).collect();
                let text = changes.iter().fold(text, |text, (old, new)| text.replace(old, new));
                fs::write(path, text.chars().map(|it| it as u8).collect::<Vec<_>>()).unwrap();
            }
            assert!(tree.files() != patched, "{changes:?}");
            tree.sst1("patch", if again { &[] } else { &["--undo"] }).success();
            assert!(tree.files() == *if again { &patched } else { &clean }, "{changes:?}");
        }
    }
}

#[test]
fn half_of_a_statement_is_never_left_behind() {
    for (lines, advice) in [
        ("gone(1,\n    2); // sst1 patch\n", "2); // sst1 patch"),
        ("if (gone)\n    return; // sst1 patch\n", "return; // sst1 patch"),
        ("if (gone) { // sst1 patch\n}\n", "take them out by hand"),
    ] {
        let tree = dosbox_x();
        let text = format!("{lines}{}", tree.text(VOODOO));
        tree.with(VOODOO, text).refuses_to("patch", &["--undo"], &[VOODOO, advice, "by hand"]);
    }
}

#[test]
fn a_users_own_headers_outlast_patching_and_undoing() {
    let own = ["src/hardware/sst1_card.h", "src/hardware/sst1_host.h"];
    let tree = dosbox_x().with(own[0], "mine");
    tree.sst1("patch", &[]).success();
    let tree = tree.with(own[1], "mine");
    tree.sst1("patch", &["--undo"]).success();
    assert_eq!(own.map(|file| tree.text(file)), ["mine"; 2]);
}

#[test]
fn the_lines_of_another_release_are_replaced_and_a_strangers_are_kept() {
    let tree = dosbox_x();
    let other = format!("sst1::gone(); // sst1 patch\n{}", tree.text(VOODOO));
    let tree = tree.with(VOODOO, other);
    tree.sst1("patch", &[]).success();
    assert!(!tree.text(VOODOO).contains("gone"));

    let own = format!("sst1::mine();\n{}", tree.text(VOODOO));
    tree.with(VOODOO, own).refuses_to("patch", &["--undo"], &[VOODOO, "sst1::mine"]);

    let tree = dosbox_x().with("src/hardware/sst1.h", "mine");
    tree.refuses_to("patch", &[], &["src/hardware/sst1.h is in the way"]);
    tree.sst1("patch", &["--undo"]).success();
    assert_eq!(tree.text("src/hardware/sst1.h"), "mine");
}

/// A link that leads into no folder is the last file to be written, and cannot be.
#[cfg(unix)]
#[test]
fn a_failure_to_write_takes_back_what_was_written() {
    let tree = dosbox_x();
    std::os::unix::fs::symlink("gone/file", tree.top.join("src/hardware/sst1_states.h")).unwrap();
    tree.refuses_to("patch", &[], &["sst1_states.h", "nothing was changed"]);
}
