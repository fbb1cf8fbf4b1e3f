//! The emulators that have an adapter.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Emulator {
    #[default]
    DosboxX,
    #[value(alias = "staging")]
    DosboxStaging,
}

impl Emulator {
    pub const ALL: [Self; 2] = [Self::DosboxX, Self::DosboxStaging];

    /// As the command line and the player's choices have it.
    pub fn name(self) -> &'static str {
        match self {
            Self::DosboxX => "dosbox-x",
            Self::DosboxStaging => "dosbox-staging",
        }
    }

    /// Each has its own, since they name their settings differently.
    pub fn config_name(self) -> &'static str {
        match self {
            Self::DosboxX => "sst1.conf",
            Self::DosboxStaging => "sst1-staging.conf",
        }
    }

    /// What its program is called, without `.exe`. The first name is the one that its build gives.
    pub fn program_names(self) -> &'static [&'static str] {
        match self {
            Self::DosboxX => &["dosbox-x"],
            Self::DosboxStaging => &["dosbox", "dosbox-staging"],
        }
    }

    /// A text that only its adapter puts into a program. Compilers keep a format in one piece.
    pub fn adapter_mark(self) -> &'static str {
        match self {
            Self::DosboxX => "sst1: no Voodoo card: %s",
            Self::DosboxStaging => "sst1: DOSBox Staging has no Voodoo card: %s",
        }
    }

    pub fn supported_versions(self) -> &'static str {
        match self {
            Self::DosboxX => {
                "DOSBox-X 2025.05.03 to 2026.08.02 and its master branch of August 2026"
            }
            Self::DosboxStaging => {
                "DOSBox Staging 0.82.1 to 0.83 and its main branch of August 2026"
            }
        }
    }
}

impl fmt::Display for Emulator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DosboxX => "DOSBox-X",
            Self::DosboxStaging => "DOSBox Staging",
        })
    }
}
