//! The adapters in stand-in emulators, which have the traps of the real ones.

use super::*;

const STAND_INS: &str = "tests/c/stand-ins";

static NEUTRAL: LazyLock<PathBuf> = LazyLock::new(|| {
    let flags = ["-std=c++11", "-pedantic", "-Wshadow", "-Ihosts/common"];
    let source = [Path::new(STAND_INS).join("neutral.cpp")];
    compile_with(command("CXX", "c++", &[]).args(flags), "neutral", &source)
});

/// One for each build that has traps of its own.
static DOSBOX_X: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    ["-DLIKE_VISUAL_STUDIO", "-DMACOSX"].map(|system| patched("dosbox-x", &["-std=c++11", system]))
});
static STAGING: LazyLock<PathBuf> = LazyLock::new(|| patched("staging", &["-std=c++20"]));

/// A shared library that is not ours.
static FOREIGN: LazyLock<PathBuf> =
    LazyLock::new(|| compile("foreign", &["-shared", "-xc", "/dev/null"].map(PathBuf::from)));

/// Builds a copy of a stand-in's source, after `sst1 patch`.
fn patched(emulator: &str, flags: &[&str]) -> PathBuf {
    let (folder, source) = (tempdir().unwrap(), Path::new(ROOT).join(STAND_INS).join(emulator));
    let tree = folder.path().join("tree");
    succeed(Command::new("cp").arg("-R").args([&source, &tree]));
    let mut sst1 = Command::new(env!("CARGO_BIN_EXE_sst1"));
    sst1.envs(["HOME", "XDG_CONFIG_HOME"].map(|name| (name, folder.path())));
    succeed(sst1.arg("patch").arg(&tree));

    // `emulator.h` has what is in all of these.
    let headers = "../capture/capture SDL SDL_cpuinfo control cpu dos_inc logging mapper mem menu \
                   paging pci_bus pic regs render sdlmain setup vga voodoo voodoo_interface";
    let include = tree.join("include");
    for name in headers.split(' ') {
        let header = include.join(format!("{name}.h"));
        fs::create_dir_all(header.parent().unwrap()).unwrap();
        fs::write(header, "").unwrap();
    }
    let mut compiler = command("CXX", "c++", &[]);
    compiler.args(flags).args(["-I", STAND_INS, "-I"]).arg(include);
    compile_with(&mut compiler, &format!("{emulator}{}", flags.concat()), &[tree.join("tests.cpp")])
}

macro_rules! in_cpp {
    ($emulators:expr => $($name:ident,)*) => {$(
        #[test]
        fn $name() {
            for emulator in $emulators {
                let mut emulator = command("SST1_C_RUNNER", "", &[emulator, &library()]);
                let folder = tempdir().unwrap();
                emulator.env("FOREIGN_LIBRARY", &*FOREIGN).current_dir(&folder);
                succeed(emulator.arg(stringify!($name)));
            }
        }
    )*};
}

in_cpp! { [&*NEUTRAL] =>
    each_refusal_names_its_cause,
    the_window_follows_configuration_space,
    the_monitor_follows_the_mode,
    a_stall_holds_the_cpu_until_the_retrace,
    a_wait_is_skipped_but_no_interrupt,
    a_loop_that_works_keeps_its_turns_at_any_speed,
    swaps_that_never_wait_are_held_to_the_refresh_rate,
    a_delay_loop_takes_its_own_time,
    a_recording_shows_a_mark,
    an_abandoned_picture_gives_way_to_the_prompt,
    the_key_steps_through_the_scales_that_fit,
    an_automatic_scale_follows_the_screen,
    a_message_comes_and_goes_over_a_still_picture,
}

in_cpp! { &*DOSBOX_X =>
    vga_draws_no_line_while_the_card_has_the_monitor,
    every_scale_goes_to_the_full_screen,
    truetype_output_gives_way_to_the_picture,
    the_mode_returns_when_the_emulator_has_changed_its_output,
    a_state_brings_the_picture_back_and_one_without_the_card_resets_it,
}

in_cpp! { DOSBOX_X.iter().chain([&*STAGING]) =>
    our_keys_never_reach_the_game,
    the_host_key_alone_is_typed_when_it_goes_up,
    a_letter_is_the_games_without_the_host_key,
    an_automatic_scale_follows_the_window,
    a_still_picture_is_seldom_read_again_yet_always_returns,
}

in_cpp! { [&*STAGING] =>
    the_emulators_own_shortcuts_on_the_host_key_stay,
    an_access_of_64_bits_is_two_of_32,
    the_memory_type_registers_read_as_zero_and_other_faults_stay,
    a_saved_mapper_file_keeps_its_keys_and_gains_ours,
}
