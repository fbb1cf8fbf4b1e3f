//! Options that change in mid-game.

use super::text::for_each_item;
use super::{Gamma, OptionError, Options};

/// They act on the picture alone, so the guest cannot tell.
pub(super) const CHANGEABLE: [&str; 8] =
    ["scale", "color", "downsample", "crisp_2d", "gamma", "filter", "messages", "stats"];

/// What `gamma=next` goes through after `off`.
const GAMMA_STEPS: [f64; 3] = [1.3, 1.7, 2.2];

impl Options {
    /// These options with those of `text` on top. `scale` is the one in use.
    pub(crate) fn changed(&self, text: &str, scale: u32) -> Result<Self, OptionError> {
        let mut options = self.clone();
        for_each_item(text, |key, value| {
            let is_next = value.eq_ignore_ascii_case("next");
            if !CHANGEABLE.contains(&key) {
                // A host may pass all of its settings again.
                if !is_next && options.set(key, value).is_ok() && options.same(self, key) {
                    return Ok(());
                }
                return Err(OptionError(format!(
                    "{key} cannot change in mid-game; only {} can",
                    CHANGEABLE.join(", ")
                )));
            }
            let next = is_next.then(|| options.next(key, scale));
            options.set(key, next.as_deref().unwrap_or(value))
        })?;
        options.check()?;
        Ok(options)
    }

    /// The changeable options in which they differ.
    pub(crate) fn differences(&self, other: &Self) -> Vec<&'static str> {
        CHANGEABLE.into_iter().filter(|key| !self.same(other, key)).collect()
    }

    fn next(&self, key: &str, scale: u32) -> String {
        let gamma = |least: f64| GAMMA_STEPS.iter().find(|&&step| step > least).map(f64::to_string);
        match (key, self.gamma) {
            ("gamma", Gamma::Off) => gamma(0.0),
            ("gamma", Gamma::Value(value)) => gamma(value).or(Some("game".into())),
            // After a scale that did not fit into memory, no larger one will.
            ("scale", _) if scale < self.scale && !self.has_auto_scale() => Some("auto".into()),
            _ => None,
        }
        .unwrap_or_else(|| self.word(key, 1).into())
    }

    /// One changeable option in the text form.
    pub(crate) fn item(&self, key: &str) -> String {
        match (key, self.gamma) {
            ("gamma", Gamma::Value(gamma)) => format!("gamma={gamma}"),
            _ => format!("{key}={}", self.word(key, 0)),
        }
    }
}
