//! A card's results in words, or as JSON.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::{Value as Json, json};
use sst1::trace::Record;
use sst1::trace::text::Line;

use super::comparison::{Comparison, Pair, Pixel};
use super::parting::{Parting, partings};
use super::results::{Outcome, Results};
use super::suite::Test;
use super::{WINDOW, pack};
use crate::workbench::pixel::{stage_json, stage_text};

/// The PC's timer, in periods a microsecond.
const TIMER_MHZ: f64 = 1.193_182;

enum Verdict<'a> {
    Compared(Comparison<'a>),
    /// In microseconds for each access.
    Timed(f64),
    /// Why there is nothing to compare.
    Missing(&'static str),
}

const HUNG: &str = "hung";

struct Row<'a> {
    name: &'a str,
    test: Option<&'a Test>,
    verdict: Verdict<'a>,
    partings: Vec<Parting>,
}

pub struct Report<'a> {
    results: &'a Results,
    rows: Vec<Row<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(tests: &'a [Test], results: &'a Results) -> Result<Self> {
        let mut rows = Vec::new();
        for entry in &results.entries {
            let name = &entry.name;
            let test =
                tests.iter().find(|it| it.name == *name && pack::identity(it) == entry.identity);
            let verdict = match (&entry.outcome, test) {
                (Outcome::Hung, _) => Verdict::Missing(HUNG),
                (Outcome::Skipped, _) => Verdict::Missing("skipped"),
                (Outcome::Values(values), Some(test)) => {
                    Verdict::Compared(Comparison::new(test, values)?)
                }
                (&Outcome::Took(periods), Some(&Test { repeats: Some(repeats), .. })) => {
                    Verdict::Timed(f64::from(periods) / TIMER_MHZ / f64::from(repeats))
                }
                _ => Verdict::Missing("from another release"),
            };
            rows.push(Row { name, test, verdict, partings: Vec::new() });
        }
        let unseen =
            tests.iter().filter(|test| results.entries.iter().all(|it| it.name != test.name));
        rows.extend(unseen.map(|test| Row {
            name: &test.name,
            test: Some(test),
            verdict: Verdict::Missing("not run"),
            partings: Vec::new(),
        }));

        let mut stages = HashSet::new();
        let firsts =
            rows.iter().filter_map(Row::comparison).filter(|it| stages.insert(&it.test.stage));
        let faults: Vec<_> = firsts.filter(|it| it.pixels_differ()).map(|it| it.test).collect();
        for row in &mut rows {
            if let Some(comparison) = row.comparison().filter(|it| it.pixels_differ()) {
                row.partings = partings(comparison, &faults)?;
            }
        }
        Ok(Self { results, rows })
    }

    /// Whether the run was finished, and no test differs or hung.
    pub fn agrees(&self) -> bool {
        self.results.is_finished
            && self.rows.iter().all(|row| !["differs", HUNG].contains(&row.word()))
    }

    pub fn text(&self) -> String {
        let card = self.results.card.iter().map(|(name, value)| format!("{name}={value}"));
        let mut text = format!("Card: {}\n", card.collect::<Vec<_>>().join(" "));
        for word in ["same", "differs", HUNG, "skipped", "not run", "from another release"] {
            let rows = self.rows.iter().filter(|row| row.word() == word);
            let names: Vec<_> = rows.map(|row| row.name).collect();
            match word {
                "same" => text += &format!("\n{:4} same as sst1", names.len()),
                "differs" => text += &format!("\n{:4} {word}", names.len()),
                _ if names.is_empty() => {}
                _ => text += &format!("\n{:4} {word}: {}", names.len(), names.join(" ")),
            }
        }
        if !self.results.is_finished {
            text +=
                "\n\nThe run did not finish. CARDTEST goes on from there when it is started again.";
        }
        text.extend(self.rows.iter().filter_map(Row::difference));
        let questions: String = self.rows.iter().filter_map(Row::question).collect();
        let times: String = self.rows.iter().filter_map(Row::time).collect();
        for (title, lines) in [("Open questions", questions), ("Microseconds for each", times)] {
            if !lines.is_empty() {
                text += &format!("\n\n{title}{lines}");
            }
        }
        text
    }

    pub fn json(&self) -> String {
        let card: Json = self.results.card.iter().cloned().collect();
        let head = json!({ "card": card, "finished": self.results.is_finished });
        let lines = [head].into_iter().chain(self.rows.iter().map(Row::json));
        lines.map(|line| line.to_string()).collect::<Vec<_>>().join("\n")
    }
}

impl<'a> Row<'a> {
    fn comparison(&self) -> Option<&Comparison<'a>> {
        if let Verdict::Compared(comparison) = &self.verdict { Some(comparison) } else { None }
    }

    fn word(&self) -> &'static str {
        match &self.verdict {
            Verdict::Compared(comparison) if comparison.differs() => "differs",
            Verdict::Compared(_) => "same",
            Verdict::Timed(_) => "timed",
            Verdict::Missing(why) => why,
        }
    }

    fn difference(&self) -> Option<String> {
        let comparison = self.comparison().filter(|it| it.differs())?;
        let mut text = format!("\n\n{} differs. {}", self.name, comparison.test.about);
        for (read, Pair { card, sst1 }) in differing(&comparison.counters) {
            text += &format!("\n  {read} is {card}, and {sst1} in sst1");
        }
        for (read, Pair { card, sst1 }) in differing(&comparison.reads) {
            text += &format!("\n  {read} reads {card:#010x}, and {sst1:#010x} in sst1");
        }
        if self.partings.is_empty() {
            return Some(text);
        }
        text += "\n  Pixels that differ in colour (c), aux (a) or both (#):";
        for row in comparison.pixels.chunks(WINDOW[0] as usize) {
            let mark = |it: &Pixel| {
                ['.', 'c', 'a', '#']
                    [usize::from(it.color.differs()) + 2 * usize::from(it.aux.differs())]
            };
            text += &format!("\n    {}", row.iter().map(mark).collect::<String>());
        }
        let mut stages = HashSet::new();
        for Parting { pixel, stage, reason, touch } in
            self.partings.iter().filter(|it| stages.insert(&it.stage))
        {
            let count = self.partings.iter().filter(|it| it.stage == *stage).count();
            let (Pixel { color, aux, .. }, [x, y]) = (pixel, pixel.at);
            text += &format!(
                "\n  {count} part at the stage \"{stage}\": {reason}. The first is {x} {y}:"
            );
            for (who, color, aux) in
                [("card", color.card, aux.card), ("sst1", color.sst1, aux.sst1)]
            {
                let channels = [color >> 11, color >> 5 & 63, color & 31];
                text += &format!("\n    {who:20} colour {color:#06x} {channels:?}, aux {aux:#06x}");
            }
            let stages = touch.iter().flat_map(|touch| &touch.stages);
            text.extend(stages.map(|stage| format!("\n    {}", stage_text(stage))));
        }
        Some(text)
    }

    fn question(&self) -> Option<String> {
        let test = self.test.filter(|test| !test.answers.is_empty())?;
        let answer = match self.comparison().map(Comparison::answer) {
            Some(Some(answer)) if std::ptr::eq(answer, &test.answers[0]) => {
                format!("{}, as in sst1", answer.text)
            }
            Some(Some(answer)) => answer.text.clone(),
            Some(None) => "None of the known answers".into(),
            None => format!("No answer: {}", self.word()),
        };
        Some(format!("\n  {:24} {}\n  {:24} {answer}", self.name, test.about, ""))
    }

    fn time(&self) -> Option<String> {
        let (Verdict::Timed(microseconds), Some(test)) = (&self.verdict, self.test) else {
            return None;
        };
        Some(format!("\n  {microseconds:10.3}  {}", test.about))
    }

    fn json(&self) -> Json {
        let mut row = json!({ "test": self.name, "verdict": self.word() });
        if let Verdict::Timed(microseconds) = self.verdict {
            row["microseconds"] = microseconds.into();
        }
        let Some(comparison) = self.comparison() else { return row };
        let reads = |reads| -> Json {
            differing(reads)
                .map(|(read, it)| json!({ "read": read, "card": it.card, "sst1": it.sst1 }))
                .collect()
        };
        let pixel = |Parting { pixel, stage, reason, touch }: &Parting| {
            let stages = touch.iter().flat_map(|touch| &touch.stages).map(stage_json);
            json!({
                "x": pixel.at[0], "y": pixel.at[1], "stage": stage, "reason": reason,
                "card": { "color": pixel.color.card, "aux": pixel.aux.card },
                "sst1": { "color": pixel.color.sst1, "aux": pixel.aux.sst1, "stages": stages.collect::<Json>() },
            })
        };
        row["counters"] = reads(&comparison.counters);
        row["reads"] = reads(&comparison.reads);
        row["pixels"] = self.partings.iter().map(pixel).collect();
        if !comparison.test.answers.is_empty() {
            row["answer"] = comparison.answer().map(|answer| answer.text.as_str()).into();
        }
        row
    }
}

/// The reads that differ, by their addresses' names.
fn differing(reads: &[(Record, Pair<u32>)]) -> impl Iterator<Item = (String, Pair<u32>)> {
    reads
        .iter()
        .filter(|(_, pair)| pair.differs())
        .map(|&(read, pair)| (Line::new(read).target(), pair))
}
