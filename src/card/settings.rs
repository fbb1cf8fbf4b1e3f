//! What the user and the host change in mid-game.

use super::Card;
use crate::{OptionError, Options};

impl Card {
    /// Puts the options in `text` on top of the card's, as in `color=24 gamma=1.3`. The guest cannot
    /// tell. On an error nothing changes.
    ///
    /// Only [some](crate::OptionInfo::changeable) can change; the others may be named with the value
    /// that they have. The value `next` steps through an option's values, for a key.
    pub fn set_options(&mut self, text: &str) -> Result<(), OptionError> {
        let options = self.options.changed(text, self.device.renderer.scale())?;
        let keys = options.differences(&self.options);
        self.options = options;
        if keys.iter().any(|key| ["scale", "color", "downsample", "crisp_2d"].contains(key)) {
            self.watch.start_afresh(keys.contains(&"scale"));
        }
        // Even the same scale is tried again, in case there is more memory now.
        if keys.is_empty() {
            self.follow_scale();
        } else {
            self.device.follow_monitor(&self.options);
            self.follow_scale();
            self.announce(&keys);
        }
        Ok(())
    }

    /// Changes [`Options::scale`] in mid-game, to a number up to [`Options::MAX_SCALE`]. Where memory
    /// is short, the card takes the largest scale that fits and gives a [`Warning`](crate::Warning).
    pub fn set_scale(&mut self, scale: u32) -> Result<(), OptionError> {
        self.set_options(&format!("scale={scale}"))
    }

    /// The options as they are now.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes [`Options::largest_picture`].
    pub fn set_largest_picture(&mut self, width: u32, height: u32) {
        if std::mem::replace(&mut self.options.largest_picture, [width, height]) != [width, height]
        {
            self.follow_host();
        }
    }

    /// Changes [`Options::screen_size`].
    pub fn set_screen_size(&mut self, width: u32, height: u32) {
        if std::mem::replace(&mut self.options.screen_size, [width, height]) != [width, height]
            && self.options.has_auto_scale()
        {
            self.follow_host();
        }
    }

    /// Changes [`Options::fixed_speed`].
    pub fn set_fixed_speed(&mut self, fixed: bool) {
        self.options.fixed_speed = fixed;
    }

    fn follow_host(&mut self) {
        self.device.follow_monitor(&self.options);
        self.follow_governor();
    }

    /// Draws at the scale that the options or the governor ask for, as far as the memory allows.
    pub(super) fn follow_scale(&mut self) {
        let scale = self.governed_scale().unwrap_or(self.options.scale);
        self.device.follow_enhancement(&Options { scale, ..self.options.clone() });
    }
}
