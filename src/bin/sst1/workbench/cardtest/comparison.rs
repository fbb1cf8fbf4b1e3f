//! What a card gave for a test, beside what sst1 gives.

use anyhow::{Result, ensure};
use sst1::trace::Record;

use super::script::{self, Part};
use super::suite::{Answer, Test};
use super::{WINDOW, model};

/// The card's value and sst1's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair<T> {
    pub card: T,
    pub sst1: T,
}

impl<T: PartialEq> Pair<T> {
    pub fn differs(&self) -> bool {
        self.card != self.sst1
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Pixel {
    pub at: [i64; 2],
    pub color: Pair<u16>,
    pub aux: Pair<u16>,
}

impl Pixel {
    pub fn differs(&self) -> bool {
        self.color.differs() || self.aux.differs()
    }
}

pub struct Comparison<'a> {
    pub test: &'a Test,
    /// The window's, row by row.
    pub pixels: Vec<Pixel>,
    /// The test's own reads.
    pub reads: Vec<(Record, Pair<u32>)>,
    pub counters: Vec<(Record, Pair<u32>)>,
}

impl<'a> Comparison<'a> {
    pub fn new(test: &'a Test, values: &[u32]) -> Result<Self> {
        let (reads, own) = (script::reads(test), model::values(test)?);
        ensure!(
            values.len() == own.len(),
            "{} has {} values, and not {}",
            test.name,
            values.len(),
            own.len()
        );
        let of = |wanted| -> Vec<_> {
            let pairs = values.iter().zip(&own).map(|(&card, &sst1)| Pair { card, sst1 });
            let all = reads.iter().zip(pairs).filter(|((_, part), _)| *part == wanted);
            all.map(|((access, _), pair)| (access.record, pair)).collect()
        };
        let words = |part| {
            let halves = |(_, pair): (_, Pair<u32>)| {
                [0, 16].map(|low| Pair {
                    card: (pair.card >> low) as u16,
                    sst1: (pair.sst1 >> low) as u16,
                })
            };
            of(part).into_iter().flat_map(halves)
        };
        let width = i64::from(WINDOW[0]);
        let pixels = (0..).zip(words(Part::Color).zip(words(Part::Aux)));
        let pixels = pixels.map(|(index, (color, aux))| Pixel {
            at: [index % width, index / width],
            color,
            aux,
        });
        Ok(Self {
            test,
            pixels: pixels.collect(),
            reads: of(Part::Own),
            counters: of(Part::Counters),
        })
    }

    pub fn differs(&self) -> bool {
        self.pixels_differ()
            || self.reads.iter().chain(&self.counters).any(|(_, pair)| pair.differs())
    }

    pub fn pixels_differ(&self) -> bool {
        self.pixels.iter().any(Pixel::differs)
    }

    /// The known answer that the card gave to an open question.
    pub fn answer(&self) -> Option<&'a Answer> {
        let values: Vec<_> = self.reads.iter().map(|(_, pair)| pair.card).collect();
        self.test.answers.iter().find(|answer| answer.values == values)
    }
}
