//! What the player reads in the picture: messages, the line of figures and the recording's dot.
//!
//! They are drawn over the host's copy of the picture, and so reach nothing else.

mod canvas;

use std::ops::Range;

use crate::PixelFormat;
use crate::video::Byte;
use canvas::Canvas;

/// In emulated time, which stands still in a pause.
const MESSAGE_NS: u64 = 3_000_000_000;

/// A message takes the place of the last on its topic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    Setting,
    Recording,
    Pace,
}

struct Message {
    topic: Topic,
    text: String,
    left_ns: u64,
}

#[derive(Default)]
pub(crate) struct Notices {
    figures: Option<String>,
    messages: Vec<Message>,
    dot: bool,
    /// Rises whenever they look different.
    pub changes: u64,
}

impl Notices {
    pub fn post(&mut self, topic: Topic, text: String) {
        self.withdraw(topic);
        self.messages.push(Message { topic, text, left_ns: MESSAGE_NS });
        self.changes += 1;
    }

    pub fn withdraw(&mut self, topic: Topic) {
        self.changes += self.messages.extract_if(.., |it| it.topic == topic).count() as u64;
    }

    pub fn pass(&mut self, ns: u64) {
        let before = self.messages.len();
        self.messages.retain_mut(|message| {
            message.left_ns = message.left_ns.saturating_sub(ns);
            message.left_ns > 0
        });
        self.changes += u64::from(self.messages.len() != before);
    }

    pub fn set_figures(&mut self, figures: Option<String>) {
        self.changes += u64::from(self.figures != figures);
        self.figures = figures;
    }

    /// Says whether that is a change.
    pub fn set_dot(&mut self, dot: bool) -> bool {
        let differs = std::mem::replace(&mut self.dot, dot) != dot;
        self.changes += u64::from(differs);
        differs
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_none() && self.messages.is_empty() && !self.dot
    }

    /// From the top.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.figures.iter().chain(self.messages.iter().map(|it| &it.text)).map(String::as_str)
    }

    /// Draws over `outputs`, which are `lines` of a picture of `zoom` times the card's `size`.
    pub fn draw<B: Byte>(
        &self,
        format: PixelFormat,
        size: [u32; 2],
        zoom: u32,
        lines: Range<u32>,
        outputs: &mut [&mut [B]],
    ) {
        let mut canvas = Canvas { format, size, zoom, lines, outputs };
        canvas.write(self.texts());
        if self.dot {
            canvas.dot();
        }
    }
}
