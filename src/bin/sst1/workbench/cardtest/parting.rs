//! Where a card's pixel parts from sst1's. A card shows only the pixel's end, so this is inferred.

use anyhow::Result;
use sst1::inspect::{History, Source, Touch};
use sst1::regs::offset::{FBI_AFUNC_FAIL, FBI_CHROMA_FAIL, FBI_ZFUNC_FAIL};

use super::comparison::{Comparison, Pixel};
use super::model;
use super::suite::Test;

/// The stages that can reject a pixel, and the counters that then rise.
const REJECTING: [(&str, Option<u32>); 5] = [
    ("stipple", None),
    ("depth test", Some(FBI_ZFUNC_FAIL)),
    ("chroma key", Some(FBI_CHROMA_FAIL)),
    ("alpha mask", Some(FBI_AFUNC_FAIL)),
    ("alpha test", Some(FBI_AFUNC_FAIL)),
];

pub struct Parting {
    pub pixel: Pixel,
    pub stage: String,
    pub reason: String,
    /// The test's last command there.
    pub touch: Option<Touch>,
}

/// One for each pixel that differs. `faults` are the stages' first tests, where their pixels differ.
pub fn partings(comparison: &Comparison, faults: &[&Test]) -> Result<Vec<Parting>> {
    let pixels: Vec<_> = comparison.pixels.iter().copied().filter(Pixel::differs).collect();
    let places: Vec<_> = pixels.iter().map(|pixel| pixel.at).collect();
    let parting = |(pixel, mut history): (Pixel, History)| {
        // Tests draw row by row through the clip rectangle.
        if history.touches.iter().any(|touch| touch.rejected_by() != Some("clip")) {
            history.touches.retain(|touch| touch.rejected_by() != Some("clip"));
        }
        let (stage, reason) = infer(comparison, faults, pixel, &history);
        Parting { pixel, stage: stage.into(), reason, touch: history.touches.pop() }
    };
    Ok(pixels.into_iter().zip(model::histories(comparison.test, &places)?).map(parting).collect())
}

fn infer<'a>(
    comparison: &Comparison<'a>,
    faults: &[&'a Test],
    pixel: Pixel,
    history: &History,
) -> (&'a str, String) {
    let test = comparison.test;
    let Some((last, earlier)) = history.touches.split_last() else {
        let is_triangles = pixel.color.differs() && !["fill", "LFB"].contains(&&*test.stage);
        let stage = if is_triangles { "coverage" } else { &test.stage };
        return (stage, "no command reaches the pixel in sst1".into());
    };
    if let Some(stage) = last.rejected_by() {
        return (stage, "it rejects the pixel in sst1".into());
    }

    let passes = |stage: &str| last.stages.iter().any(|it| it.name == stage);
    let before = earlier.iter().rev().find_map(|touch| touch.stored).unwrap_or(history.before);
    if pixel.color.differs() && pixel.color.card == before {
        let has_risen = |counter| {
            let mut counters = comparison.counters.iter();
            counters.any(|(read, pair)| Some(read.address()) == counter && pair.card > pair.sst1)
        };
        let mut tests = REJECTING.into_iter().filter(|&(stage, _)| passes(stage));
        let counted = tests.clone().find(|&(_, counter)| has_risen(counter));
        let aimed_at = || tests.find(|&(stage, _)| stage == test.stage);
        if let Some((stage, _)) = counted.or_else(aimed_at) {
            return (stage, "the card left the pixel as it was".into());
        }
    }

    let start = matches!(last.source, Source::Triangle(_)).then_some("coverage");
    let path = start.into_iter().chain(last.stages.iter().map(|stage| stage.name));
    let path = path.take_while(|&stage| stage != test.stage);
    let mut wrong = path.filter_map(|stage| faults.iter().find(|fault| fault.stage == stage));
    match wrong.next() {
        Some(fault) => (&fault.stage, format!("its first test, {}, differs too", fault.name)),
        None => (
            &test.stage,
            "the test aims at it, and no stage before it fails its own first test".into(),
        ),
    }
}
