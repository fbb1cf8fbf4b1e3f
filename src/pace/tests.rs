//! A model of a computer, which feeds the judges its times.

use std::time::Duration;

use super::*;
use crate::stopwatch::Load;

const FRAME: f64 = 1.0 / 60.0;

/// Times are milliseconds for a frame of a game that asks for 60 a second.
#[derive(Clone, Copy)]
struct Computer {
    emulation: f64,
    /// At each scale.
    drawing: [f64; 4],
    /// For the two threads.
    cores: f64,
    fixed_speed: bool,
}

const FAST: Computer =
    Computer { emulation: 8.0, drawing: [1.0, 3.4, 5.7, 8.9], cores: 2.0, fixed_speed: false };

impl Computer {
    fn slower(self, factor: f64) -> Self {
        Self { drawing: self.drawing.map(|it| factor * it), ..self }
    }

    /// The other thread draws on what the emulation leaves of the cores, and the host's helps it.
    fn period(&self, scale: u32) -> Period {
        let (emulation, drawing) = (self.emulation / 1e3, self.drawing[scale as usize - 1] / 1e3);
        let busy = emulation.max((emulation + drawing) / self.cores);
        let [waited, crowded] =
            if self.cores < 2.0 { [0.0, drawing] } else { [busy - emulation, 0.0] };
        let frames = 0.25 / busy.max(FRAME);
        Period {
            real: 0.25,
            emulated: if self.fixed_speed { frames * FRAME } else { 0.25 },
            frames,
            due: frames * FRAME,
            waited: frames * waited,
            drawn: frames * (drawing - waited + crowded),
            crowded: frames * crowded,
            workers: 1.0,
            fixed_speed: self.fixed_speed,
        }
    }

    /// Each new scale, with the second at which it comes.
    fn run(&self, governor: &mut Governor, seconds: u32, ceiling: u32) -> Vec<(f64, u32)> {
        let steps = (1..=4 * seconds).filter_map(|quarter| {
            let scale = governor.scale(ceiling);
            governor.take(self.period(scale), ceiling, false);
            let next = governor.scale(ceiling);
            (next != scale).then_some((f64::from(quarter) / 4.0, next))
        });
        steps.collect()
    }
}

#[test]
fn a_fast_computer_stays_at_what_the_screen_shows() {
    for ceiling in 1..=4 {
        let governor = &mut Governor::default();
        assert_eq!(FAST.run(governor, 600, ceiling), []);
        assert_eq!(governor.scale(ceiling), ceiling);
    }
}

#[test]
fn a_slow_one_finds_its_scale_within_a_second_and_keeps_it() {
    for fixed_speed in [false, true] {
        for (factor, scale) in [(4.0, 3), (6.0, 2), (12.0, 1), (100.0, 1)] {
            let computer = Computer { fixed_speed, ..FAST.slower(factor) };
            assert_eq!(computer.run(&mut Governor::default(), 600, 4), [(1.0, scale)], "{factor}");
        }
    }
}

#[test]
fn a_core_is_taken_away_and_given_back() {
    let (governor, computer) = (&mut Governor::default(), FAST.slower(2.0));
    assert_eq!(computer.run(governor, 10, 4), []);
    assert_eq!(Computer { cores: 1.0, ..computer }.run(governor, 60, 4), [(0.75, 2)]);
    let steps = computer.run(governor, 600, 4);
    assert!(matches!(steps[..], [(..=6.0, 3), (..=10.0, 4)]), "{steps:?}");
}

#[test]
fn a_hitch_changes_nothing() {
    let governor = &mut Governor::default();
    for quarter in 0..1000 {
        let computer = if quarter % 4 < 2 { FAST } else { FAST.slower(50.0) };
        governor.take(computer.period(4), 4, false);
    }
    assert_eq!(governor.scale(4), 4);
}

#[test]
fn the_scale_stays_where_the_emulated_cpu_is_the_limit() {
    for fixed_speed in [false, true] {
        let computer = Computer { emulation: 40.0, fixed_speed, ..FAST.slower(3.0) };
        assert_eq!(computer.period(4).limit(), Limit::Cpu);
        assert_eq!(computer.run(&mut Governor::default(), 600, 4), []);
    }
}

#[test]
fn waiting_is_free_for_a_cpu_of_fixed_speed_until_its_time_lags() {
    let half_rate = Period { frames: 7.5, due: 0.125, waited: 0.1, ..FAST.period(4) };
    assert_eq!(half_rate.limit(), Limit::Drawing);
    let fixed = Period { fixed_speed: true, ..half_rate };
    assert_eq!(fixed.limit(), Limit::Cpu);
    assert_eq!(Period { emulated: 0.2, ..fixed }.limit(), Limit::Drawing);
    // This game asks for no more than 30 frames a second.
    assert_eq!(Period { due: 0.25, ..half_rate }.limit(), Limit::Nothing);
}

/// Its load at scale 1 promises what scale 2 does not keep.
const DECEPTIVE: Computer = Computer { drawing: [4.0, 40.0, 80.0, 160.0], ..FAST };

#[test]
fn each_failed_try_makes_the_next_wait_longer() {
    let steps = DECEPTIVE.run(&mut Governor::default(), 400, 2);
    let waits: Vec<_> = steps.chunks_exact(2).map(|pair| (pair[1].0 - pair[0].0) as u32).collect();
    assert_eq!(waits, [6, 15, 45, 135, 135]);
    assert!(steps[1..].chunks_exact(2).all(|pair| pair[1] == (pair[0].0 + 1.0, 1)), "{steps:?}");
}

#[test]
fn a_much_lighter_load_ends_the_wait_and_a_lasting_success_forgets_it() {
    let governor = &mut Governor::default();
    DECEPTIVE.run(governor, 80, 2);
    let steps = FAST.run(governor, 100, 2);
    assert!(matches!(steps[..], [(..=6.0, 2)]), "{steps:?}");
    assert_eq!(DECEPTIVE.run(governor, 7, 2), [(0.75, 1), (7.0, 2)]);
}

#[test]
fn no_try_is_made_on_a_still_picture_or_beyond_the_memory() {
    let governor = &mut Governor::default();
    FAST.slower(100.0).run(governor, 2, 4);
    let still = Period { real: 0.25, emulated: 0.25, ..Period::default() };
    (0..1000).for_each(|_| governor.take(still, 4, false));
    assert_eq!(governor.scale(4), 1);
    governor.keep_within(2);
    assert!(matches!(FAST.run(governor, 600, 4)[..], [(_, 2)]));
}

#[test]
fn the_alarm_rings_once_and_again_only_after_a_recovery() {
    let mut alarm = Alarm::default();
    let mut rings = |computer: Computer, seconds: u32| -> Vec<_> {
        (0..4 * seconds).filter_map(|_| alarm.take(computer.period(4))).collect()
    };
    let (slow, slow_cpu) = (FAST.slower(8.0), Computer { emulation: 40.0, ..FAST });
    // A game that is slow on its emulated CPU is not the computer's fault.
    assert_eq!([rings(FAST, 60), rings(slow_cpu, 60), rings(slow, 1), rings(FAST, 5)], [[]; 4]);
    assert_eq!(rings(slow, 60), [Limit::Drawing]);
    assert_eq!([rings(FAST, 12), rings(slow, 12), rings(FAST, 33)], [[]; 3]);
    assert_eq!(rings(Computer { fixed_speed: true, ..slow_cpu }, 60), [Limit::Cpu]);
}

#[test]
fn the_meter_leaves_out_a_pause_but_no_long_wait() {
    let (mut meter, ms) = (Meter::default(), Duration::from_millis);
    let tally = Tally { emulated_ns: 20_000_000, frames: 1, due_ns: 20_000_000 };
    let mut take = |real, load| meter.take(ms(real), tally, load, false);
    let crowded = Load { waited: ms(1), drawn: ms(10), crowded: ms(4), workers: 2 };
    assert!((0..12).all(|_| take(20, crowded).is_none()) && take(60_000, crowded).is_none());
    let period = take(20, crowded).unwrap();
    let times = [period.real, period.cost_share() * period.real, period.drawing()]
        .map(|it| (1e3 * it).round());
    assert_eq!((times, period.limit()), ([260.0, 39.0, 143.0], Limit::Nothing));
    let long_wait = take(900, Load { waited: ms(880), ..crowded });
    assert_eq!(long_wait.unwrap().limit(), Limit::Drawing);
    assert_eq!(meter.recent().unwrap().frames, 14.0);
}
