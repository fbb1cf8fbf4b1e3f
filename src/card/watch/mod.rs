//! The card's eye on real time: it feeds the judges of the pace, and tells the player.

use std::time::{Duration, Instant};

use super::Card;
use crate::Warning;
use crate::notices::{Notices, Topic};
use crate::pace::{Alarm, Governor, Limit, Meter, Period, Tally};
use crate::stopwatch::Load;

/// It outlasts resets and loaded states, as the computer does.
#[derive(Default)]
pub(super) struct Watch {
    /// When the host last looked at the display after a retrace.
    last: Option<Instant>,
    meter: Meter,
    governor: Governor,
    alarm: Alarm,
    pub notices: Notices,
}

impl Watch {
    /// What was measured, and any complaint, holds for other options.
    pub fn start_afresh(&mut self, has_new_scale: bool) {
        (self.meter, self.alarm) = Default::default();
        self.notices.withdraw(Topic::Pace);
        if has_new_scale {
            self.governor = Governor::default();
        }
    }
}

impl Card {
    pub(super) fn is_watched(&self) -> bool {
        self.options.messages || self.options.stats || self.options.has_auto_scale()
    }

    fn take_load(&mut self) -> Load {
        let (options, renderer) = (&self.options, &mut self.device.renderer);
        // The card's own picture has no setting to blame, so its drawing is not timed unasked.
        let blames = options.messages && renderer.is_enhanced();
        renderer.take_load(blames || options.stats || options.has_auto_scale())
    }

    /// The host looks at the display.
    #[inline(never)]
    pub(super) fn keep_watch(&mut self) {
        if self.device.tally.emulated_ns > 0 {
            let (tally, load) = (std::mem::take(&mut self.device.tally), self.take_load());
            let now = Instant::now();
            if let Some(last) = self.watch.last.replace(now) {
                self.take_times(now - last, tally, load);
            }
            self.watch.notices.pass(tally.emulated_ns);
        }
        self.follow_recording();
    }

    fn take_times(&mut self, real: Duration, tally: Tally, load: Load) {
        let Some(period) = self.watch.meter.take(real, tally, load, self.options.fixed_speed)
        else {
            return;
        };
        tracing::trace!(?period, limit = ?period.limit(), scale = self.device.renderer.scale());
        let scale = self.device.renderer.scale();
        if self.governed_scale() == Some(scale) {
            self.watch.governor.take(period, self.device.ceiling(), self.options.true_color);
        }
        let governor_can_help = self.options.has_auto_scale() && scale > 1;
        if self.options.messages
            && !(governor_can_help && period.limit() == Limit::Drawing)
            && let Some(limit) = self.watch.alarm.take(period)
        {
            let warning =
                Warning::TooSlow { scale: (limit == Limit::Drawing && scale > 1).then_some(scale) };
            self.tell(Topic::Pace, warning.to_string());
            self.device.renderer.warnings().give(warning);
        }
        self.show_figures();
    }

    pub(super) fn governed_scale(&self) -> Option<u32> {
        self.options.has_auto_scale().then(|| self.watch.governor.scale(self.device.ceiling()))
    }

    /// Takes over the governor's scale, and says whether that is a change.
    pub(super) fn follow_governor(&mut self) -> bool {
        let before = self.device.renderer.scale();
        let Some(wanted) = self.governed_scale().filter(|&it| it != before) else { return false };
        self.follow_scale();
        let taken = self.device.renderer.scale();
        if taken < wanted {
            self.watch.governor.keep_within(taken);
        }
        taken != before
    }

    /// The host has all of this frame, so a new scale now shows in no half of one.
    pub(super) fn end_picture(&mut self) {
        if self.follow_governor() {
            self.tell(Topic::Setting, self.describe_scale());
            self.show_figures();
        }
    }

    /// These options have changed.
    pub(super) fn announce(&mut self, keys: &[&str]) {
        // What has passed so far must not count against the new message, nor as the new pace.
        let tally = std::mem::take(&mut self.device.tally);
        self.watch.notices.pass(if self.options.messages { tally.emulated_ns } else { u64::MAX });
        self.take_load();
        self.watch.last = None;

        // The figures speak for themselves.
        let items = keys.iter().filter(|&&key| key != "stats").map(|&key| match key {
            "scale" => self.describe_scale(),
            key => self.options.item(key),
        });
        let text = items.collect::<Vec<_>>().join("  ");
        if !text.is_empty() {
            self.tell(Topic::Setting, text);
        }
        self.show_figures();
        self.follow_recording();
    }

    fn describe_scale(&self) -> String {
        let (item, scale) = (self.options.item("scale"), self.device.renderer.scale());
        if self.options.has_auto_scale() {
            format!("{item} ({scale})")
        } else if scale < self.options.scale {
            format!("scale={scale} (too little memory for {})", self.options.scale)
        } else {
            item
        }
    }

    pub(super) fn show_figures(&mut self) {
        let figures = self.options.stats.then(|| {
            let (rate, limit) = self.watch.meter.recent().map_or(("--".into(), ""), pace_in_words);
            format!("{rate} fps  {}  {}{limit}", self.describe_scale(), self.options.item("color"))
        });
        self.watch.notices.set_figures(figures);
    }

    /// A recording can also end by itself.
    pub(super) fn follow_recording(&mut self) {
        let dot = self.options.messages && self.is_recording();
        if self.watch.notices.set_dot(dot) && !dot {
            self.tell(Topic::Recording, "the recording has ended".into());
        }
    }

    pub(super) fn tell(&mut self, topic: Topic, text: String) {
        if self.options.messages {
            self.watch.notices.post(topic, text);
        }
    }
}

fn pace_in_words(period: Period) -> (String, &'static str) {
    let limit = match period.limit() {
        _ if period.is_still() => "",
        Limit::Nothing => "  full speed",
        Limit::Cpu => "  limit: emulated CPU",
        Limit::Drawing => "  limit: drawing",
    };
    (format!("{:.0}", period.frames / period.real), limit)
}

#[cfg(test)]
mod tests;
