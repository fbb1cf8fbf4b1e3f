//! What each emulator's source needs: the adapter's headers, and a few lines at known places.

use std::path::Path;

use anyhow::{Result, bail};

use crate::launcher::emulator::Emulator;
use crate::launcher::setup::folder::{mentions, read};

macro_rules! header {
    ($folder:literal, $name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name)))
    };
}

const COMMON_HEADERS: [(&str, &str); 3] = [
    header!("include", "sst1.h"),
    header!("hosts/common", "sst1_host.h"),
    header!("hosts/common", "sst1_dosbox.h"),
];

const HOST_KEY: (&str, &str) = header!("hosts/common", "sst1_host_key.h");

const OLD_VOODOO: &str = "src/hardware/voodoo.cpp";
const NEW_VOODOO: &str = "src/hardware/video/voodoo.cpp";

const INCLUDE: &[&str] = &["#include \"sst1_adapter.h\""];
const POWER_OFF: &[&str] = &["\tsst1::powerOff();"];

pub struct Recipe {
    pub emulator: Emulator,
    /// Where the tree says how to build it.
    pub instructions: &'static str,
    /// Paths and contents.
    pub headers: Vec<(String, &'static str)>,
    /// File by file.
    pub insertions: Vec<Insertion>,
}

pub struct Insertion {
    pub file: &'static str,
    pub place: Place,
    pub lines: &'static [&'static str],
}

/// By a text that one line of the file has.
#[derive(Clone, Copy)]
pub enum Place {
    Before(&'static str),
    /// And after an opening brace that stands alone on the next line.
    After(&'static str),
}

use Place::{After, Before};

impl Recipe {
    pub fn for_tree(tree: &Path) -> Result<Self> {
        let old = tree.join(OLD_VOODOO);
        Ok(if tree.join(NEW_VOODOO).is_file() {
            Self::staging_0_83()
        } else if !old.is_file() {
            let [x, staging] = Emulator::ALL.map(Emulator::supported_versions);
            bail!(
                "{} has no {OLD_VOODOO}, so it is not the top of an emulator's source.\n\
                 sst1 patches {x}, and {staging}.",
                tree.display()
            )
        } else if mentions(&read(&old)?, "VOODOO_PCI_GetLFBPageHandler") {
            Self::staging_0_82()
        } else {
            Self::dosbox_x()
        })
    }

    /// The emulator's files that change.
    pub fn files(&self) -> impl Iterator<Item = &'static str> {
        self.insertions.chunk_by(|one, next| one.file == next.file).map(|run| run[0].file)
    }

    fn dosbox_x() -> Self {
        const SETTINGS: &str = "src/dosbox.cpp";
        const VGA: &str = "src/hardware/vga_draw.cpp";
        const MAPPER: &str = "src/gui/sdl_mapper.cpp";
        const NO_VGA: &[&str] =
            &["\tbool sst1_hasMonitor(void);", "\tif (sst1_hasMonitor()) return;"];
        let mut insertions = vec![
            at(SETTINGS, After("voodoo_settings[]"), &[r#"        "plugin","#]),
            at(
                SETTINGS,
                Before("Add_bool(\"voodoo_maxmem\""),
                &[
                    r#"    Pstring = secprop->Add_path("voodoo_plugin",Property::Changeable::OnlyAtStart,"");"#,
                    r#"    Pstring->Set_help("The sst1 library, for voodoo_card=plugin. If empty, the system searches for it.");"#,
                    "    Pstring->SetBasic(true);",
                    r#"    Pstring = secprop->Add_string("voodoo_plugin_options",Property::Changeable::OnlyAtStart,"");"#,
                    r#"    Pstring->Set_help("Options for the sst1 library, such as: board=12mb gamma=off");"#,
                    "    Pstring->SetBasic(true);",
                ],
            ),
            at(OLD_VOODOO, After("#include \"voodoo_interface.h\""), INCLUDE),
            at(
                OLD_VOODOO,
                After("PageHandler* VOODOO_GetPageHandler("),
                &["\tif (PageHandler *window = sst1::window()) return window;"],
            ),
            at(OLD_VOODOO, After("void VOODOO_Destroy("), POWER_OFF),
            at(
                OLD_VOODOO,
                Before("voodoo_dev = new VOODOO("),
                &["\t\tsst1::powerOn(voodoo_current_lfb);"],
            ),
            at(OLD_VOODOO, After("void VOODOO_Init("), &["\tsst1::init();"]),
            at(VGA, After("void VGA_RenderOnDemandUpTo(void) {"), NO_VGA),
            at(VGA, After("void VGA_RenderOnDemandComplete(void) {"), NO_VGA),
            at(
                "src/gui/sdlmain.cpp",
                Before("width1 = "),
                &[
                    "        void sst1_fullScreenLimit(int &, int &);",
                    "        sst1_fullScreenLimit(width, height);",
                ],
            ),
            at(
                "src/misc/savestates.cpp",
                Before("unzLocateFile(zf,i->first.c_str()"),
                &[
                    "\t\t/* A state saved without the sst1 card loads with the card reset. */",
                    "\t\tif (i->first.find(\"sst1\") != std::string::npos && unzLocateFile(zf,i->first.c_str(),1) != UNZ_OK) {",
                    "\t\t\tstd::istringstream nothing;",
                    "\t\t\ti->second.comp.setBytes(nothing);",
                    "\t\t\tcontinue;",
                    "\t\t}",
                ],
            ),
        ];
        insertions.extend(host_key(MAPPER));
        let own = [
            header!("hosts/dosbox-x", "sst1_adapter.h"),
            header!("hosts/dosbox-x", "sst1_output.h"),
            header!("hosts/dosbox-x", "sst1_states.h"),
        ];
        let mut headers = beside(OLD_VOODOO, &[&COMMON_HEADERS[..], &own].concat());
        headers.extend(beside(MAPPER, &[HOST_KEY]));
        Self { emulator: Emulator::DosboxX, instructions: "BUILD.md", headers, insertions }
    }

    fn staging_0_82() -> Self {
        let own = [at(OLD_VOODOO, After("_settings(*sec);"), &["\tsst1::addSettings(*sec);"])];
        Self::staging([OLD_VOODOO, "src/gui/sdl_mapper.cpp"], "BUILD.md", own)
    }

    fn staging_0_83() -> Self {
        let own = [
            at(NEW_VOODOO, After("_settings(*section);"), &["\tsst1::addSettings(*section);"]),
            at(NEW_VOODOO, After("void VOODOO_Destroy("), POWER_OFF),
        ];
        Self::staging([NEW_VOODOO, "src/gui/mapper.cpp"], "README.md", own)
    }

    fn staging(
        [voodoo, mapper]: [&'static str; 2],
        instructions: &'static str,
        own: impl IntoIterator<Item = Insertion>,
    ) -> Self {
        let mut insertions = Vec::from(host_key(mapper));
        insertions.extend([
            at(
                mapper,
                Before("->ActivateBind(value,"),
                &["\t\tif (sst1::HostKey::needsIt(**it, *list)) continue;"],
            ),
            at(mapper, Before("class CHandlerEvent;"), &["#include \"sst1_keys.h\""]),
            at(mapper, Before("&line : lines)"), &["\t\tsst1::addKeys(handlergroup, lines);"]),
            at(
                "src/cpu/cpu.cpp",
                After("void CPU_Exception("),
                &["\tbool sst1_skipsMsr(Bitu);", "\tif (sst1_skipsMsr(which)) return;"],
            ),
            at(voodoo, After("SDL_cpuinfo.h>"), INCLUDE),
            at(
                voodoo,
                After("PageHandler* VOODOO_PCI_GetLFBPageHandler("),
                &["\tif (PageHandler* window = sst1::window(page)) return window;"],
            ),
            at(voodoo, Before("memsize_pref = "), &["\tif (sst1::powerOn(*section)) return;"]),
        ]);
        insertions.extend(own);
        let adapter = [
            header!("hosts/dosbox-staging", "sst1_adapter.h"),
            header!("hosts/dosbox-staging", "sst1_versions.h"),
        ];
        let mut headers = beside(voodoo, &[&COMMON_HEADERS[..], &adapter].concat());
        headers.extend(beside(mapper, &[HOST_KEY, header!("hosts/dosbox-staging", "sst1_keys.h")]));
        Self { emulator: Emulator::DosboxStaging, instructions, headers, insertions }
    }
}

fn host_key(mapper: &'static str) -> [Insertion; 3] {
    [
        at(mapper, Before("class CHandlerEvent;"), &["#include \"sst1_host_key.h\""]),
        at(
            mapper,
            After("CBindGroup::ActivateBindList("),
            &["\tif (ev_trigger && sst1::hostKey.takesPress(*list, events, mapper.mods)) return;"],
        ),
        at(
            mapper,
            After("CBindGroup::DeactivateBindList("),
            &["\tsst1::hostKey.onRelease(*list);"],
        ),
    ]
}

fn at(file: &'static str, place: Place, lines: &'static [&'static str]) -> Insertion {
    Insertion { file, place, lines }
}

/// The headers, in the folder of the file that includes them.
fn beside(file: &str, headers: &[(&str, &'static str)]) -> Vec<(String, &'static str)> {
    let folder = file.trim_end_matches(|c| c != '/');
    headers.iter().map(|&(name, text)| (format!("{folder}{name}"), text)).collect()
}
