//! The figures that `sst1 info` gathers, and their two forms.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use sst1::inspect::{Survey, Work};
use sst1::{Board, Replay};

use crate::input::Trace;
use crate::output::counted;
use crate::workbench::range::Span;

/// Render modes past these are summed up in the text form.
const MODES_LISTED: usize = 12;
/// Later video modes are left out.
const MAX_VIDEO_MODES: usize = 256;

pub struct Summary {
    name: String,
    board: Board,
    opens_with_state: bool,
    span: Option<Span>,
    first_record: u64,
    frames: u64,
    video_modes: Vec<VideoUse>,
    work: [Spread; 5],
    written: Vec<(&'static str, usize, PathBuf)>,
}

#[derive(Serialize, PartialEq)]
struct VideoMode {
    width: u32,
    height: u32,
    hz: f64,
    color_buffers: u32,
}

#[derive(Serialize)]
struct VideoUse {
    #[serde(flatten)]
    mode: VideoMode,
    first_frame: u64,
    frames: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Spread {
    least: u64,
    mean: f64,
    most: u64,
    total: u64,
}

fn counts(work: Work) -> [(&'static str, u64); 5] {
    [
        ("triangles", work.triangles),
        ("triangle pixels", work.triangle_pixels),
        ("fill pixels", work.fill_pixels),
        ("LFB pixels", work.lfb_pixels),
        ("download bytes", work.download_bytes),
    ]
}

/// A name in the text form as a JSON key.
pub fn key(name: &str) -> String {
    name.replace(' ', "_").to_lowercase()
}

impl Summary {
    pub fn new(trace: &Trace, replay: &Replay, span: Option<Span>) -> Self {
        Self {
            name: trace.name.clone(),
            board: trace.start().board(),
            opens_with_state: trace.start().state().is_some(),
            span,
            first_record: replay.position(),
            frames: 0,
            video_modes: Vec::new(),
            work: Default::default(),
            written: Vec::new(),
        }
    }

    /// Takes in the frame that `survey` has just reached, and gives its counts.
    pub fn add_frame(&mut self, frame: u64, survey: &mut Survey) -> [(&'static str, u64); 5] {
        self.frames += 1;
        let display = survey.replay().card().display();
        let mode = VideoMode {
            width: display.width,
            height: display.height,
            hz: (100.0 * display.refresh.0 as f64 / display.refresh.1 as f64).round() / 100.0,
            color_buffers: survey.color_buffers(),
        };
        if let Some(known) = self.video_modes.iter_mut().find(|known| known.mode == mode) {
            known.frames += 1;
        } else if self.video_modes.len() < MAX_VIDEO_MODES {
            self.video_modes.push(VideoUse { mode, first_frame: frame, frames: 1 });
        }

        let counts = counts(survey.take_work());
        for (spread, (_, count)) in self.work.iter_mut().zip(counts) {
            spread.least = if self.frames == 1 { count } else { spread.least.min(count) };
            spread.most = spread.most.max(count);
            spread.total += count;
            spread.mean = spread.total as f64 / self.frames as f64;
        }
        counts
    }

    pub fn wrote(&mut self, what: &'static str, count: usize, path: PathBuf) {
        self.written.push((what, count, path));
    }

    fn spreads(&self) -> impl Iterator<Item = (&'static str, Spread)> {
        counts(Work::default()).map(|(name, _)| name).into_iter().zip(self.work)
    }

    pub fn text(&self, survey: &mut Survey) -> String {
        let end = survey.replay().position();
        let start = if self.opens_with_state { "a saved state" } else { "power-on" };
        let extent = match self.span.map(|span| (span.start, self.first_record)) {
            Some((frame, first)) if self.frames == 1 => {
                format!("frame {frame}, records {first}..{end}")
            }
            Some((frame, first)) => {
                format!("frames {frame}..{}, records {first}..{end}", frame + self.frames)
            }
            None => format!("{}, {end} records from {start}", counted(self.frames, "frame")),
        };
        let mut lines = vec![format!("{}: {extent}", self.name), format!("Board: {}", self.board)];
        for VideoUse { mode, first_frame, frames } in &self.video_modes {
            let VideoMode { width, height, hz, color_buffers } = mode;
            lines.push(format!(
                "Video: {width}x{height} at {hz} Hz, {color_buffers} colour buffers, \
                 {} from {first_frame} on",
                counted(*frames, "frame")
            ));
        }

        lines.push(format!(
            "\n{:18}{:>12}{:>12}{:>12}{:>14}",
            "Per frame", "least", "mean", "most", "total"
        ));
        for (name, Spread { least, mean, most, total }) in self.spreads() {
            lines.push(format!("  {name:16}{least:12}{mean:12.0}{most:12}{total:14}"));
        }

        let mut modes = shares(survey);
        if modes.len() > MODES_LISTED + 1 {
            let rest = modes.split_off(MODES_LISTED);
            let words = format!("{} other modes, which --json lists", rest.len());
            modes.push((words, 0, rest.iter().map(|(.., share)| share).sum()));
        }
        lines.extend((!modes.is_empty()).then(|| "\nRender modes, by share of pixels".into()));
        lines.extend(
            modes.iter().map(|(words, _, share)| format!("{:6.1}%  {words}", 100.0 * share)),
        );
        lines.extend((!self.written.is_empty()).then(String::new));
        for (what, count, path) in &self.written {
            lines.push(format!("{}: {}", path.display(), counted(*count as u64, what)));
        }
        lines.join("\n")
    }

    pub fn json(&self, survey: &mut Survey) -> Value {
        let modes = shares(survey).into_iter();
        let modes = modes
            .map(|(mode, pixels, share)| json!({ "mode": mode, "pixels": pixels, "share": share }));
        let written = self.written.iter().map(|(what, count, path)| {
            (key(what) + "s", json!({ "count": count, "path": path.display().to_string() }))
        });
        json!({
            "trace": self.name,
            "board": {
                "frame_buffer_bytes": self.board.frame_buffer_bytes(),
                "tmus": self.board.tmus(),
                "tmu_bytes": self.board.tmu_bytes(),
            },
            "opens_with_state": self.opens_with_state,
            "frames": self.frames,
            "first_record": self.first_record,
            "records": survey.replay().position() - self.first_record,
            "video_modes": self.video_modes,
            "per_frame": self.spreads().map(|(name, spread)| (key(name), json!(spread))).collect::<Value>(),
            "render_modes": modes.collect::<Value>(),
            "written": written.collect::<Value>(),
        })
    }
}

/// Each render mode's words, pixels and share of all pixels.
fn shares(survey: &mut Survey) -> Vec<(String, u64, f64)> {
    let modes = survey.modes();
    let total: u64 = modes.iter().map(|(_, pixels)| pixels).sum();
    modes.into_iter().map(|(words, pixels)| (words, pixels, pixels as f64 / total as f64)).collect()
}
