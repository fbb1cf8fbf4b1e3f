//! What is wrong with a frame, and its report.

use serde_json::{Value, json};

use super::difference::{CHANNELS, Channel, Difference, Pixel};
use super::frames::{Buffers, Image};

pub enum Finding {
    /// The side with this index lacks the frame.
    Missing(usize),
    Sizes([[u32; 2]; 2]),
    /// In the colour buffer, the aux buffer or both.
    Words(Box<[Option<Unequal>; 2]>),
}

pub struct Unequal {
    pub images: [Image; 2],
    pub channels: &'static [Channel],
    difference: Difference,
}

impl Finding {
    /// Compares the buffers that both sides have. `size` is for those that do not give theirs.
    pub fn between(
        sides: [Buffers; 2],
        size: Option<[u32; 2]>,
    ) -> Result<Option<Self>, &'static str> {
        let by_picture = goes_by_picture(&sides);
        let lacks_color = sides.iter().any(|it| it.color.is_none() && it.picture.is_some());
        let mut sides = sides.map(|it| [if by_picture { it.picture } else { it.color }, it.aux]);
        if !(0..2).any(|buffer| sides.iter().all(|side| side[buffer].is_some())) {
            return Err(if lacks_color {
                "is enhanced on one side only: name the scale at which a trace is to be drawn"
            } else {
                "has only its colours on one side, and only its aux buffer on the other"
            });
        }
        let images = sides.iter().flatten().flatten();
        let known = images.filter(|image| image.is_size_known).map(|image| image.size);
        for size in size.into_iter().chain(known).collect::<Vec<_>>() {
            sides.iter_mut().flatten().flatten().for_each(|image| image.adopt(size));
        }
        let mut found = [None, None];
        for (buffer, channels) in
            [CHANNELS[if by_picture { 2 } else { 0 }], CHANNELS[1]].into_iter().enumerate()
        {
            let Some((a, b)) = sides[0][buffer].take().zip(sides[1][buffer].take()) else {
                continue;
            };
            if a.size != b.size {
                return Ok(Some(Self::Sizes([a.size, b.size])));
            }
            let images = [a, b];
            found[buffer] = Difference::between(&images, channels).map(|difference| Unequal {
                images,
                channels,
                difference,
            });
        }
        Ok(found.iter().any(Option::is_some).then(|| Self::Words(Box::new(found))))
    }

    pub fn text(&self, names @ [a, b]: &[String; 2]) -> String {
        match self {
            Self::Missing(side) => format!("  {} ends before it", names[*side]),
            Self::Sizes([[a_width, a_height], [b_width, b_height]]) => {
                format!("  it is {a_width}x{a_height} in {a}, and {b_width}x{b_height} in {b}")
            }
            Self::Words(buffers) => {
                let [color, aux] = &**buffers;
                let aux = aux.iter().map(|it| format!("In the aux buffer:\n{}", it.text(names)));
                color.iter().map(|it| it.text(names)).chain(aux).collect::<Vec<_>>().join("\n")
            }
        }
    }

    pub fn json(&self, frame: u64) -> Value {
        match self {
            Self::Missing(side) => json!({ "frame": frame, "missing_in": (["a", "b"][*side]) }),
            Self::Sizes(sizes) => json!({ "frame": frame, "sizes": sizes }),
            Self::Words(buffers) => {
                let [color, aux] = &**buffers;
                let mut object = color.as_ref().map_or(json!({}), |it| json!(it.difference));
                object["frame"] = frame.into();
                if let Some(aux) = aux {
                    object["aux"] = json!(aux.difference);
                }
                object
            }
        }
    }
}

/// Whether all 8 bits of the sides' pictures count, and not their colour buffers.
fn goes_by_picture([a, b]: &[Buffers; 2]) -> bool {
    let colors = a.color.as_ref().zip(b.color.as_ref()).filter(|(a, b)| a.size == b.size);
    let Some((left, right)) = a.picture.as_ref().zip(b.picture.as_ref()) else { return false };
    match colors {
        // Where the card's own pixels differ, that is the cause.
        Some((first, second)) if a.is_drawn && b.is_drawn => first.words == second.words,
        Some(_) => left.size == right.size && !(a.is_widened && b.is_widened),
        None => true,
    }
}

impl Unequal {
    fn text(&self, [a, b]: &[String; 2]) -> String {
        let Difference { pixels, bounds, largest, mean, first, worst } = &self.difference;
        let ([left, top, right, bottom], all) = (bounds, self.images[0].words.len());
        let width =
            2 + self.channels.iter().map(|it| it.greatest.count_ones() as usize).sum::<usize>() / 4;
        let pixel = |at: &Pixel| {
            format!("{} {}: {:#0width$x} in {a}, {:#0width$x} in {b}", at.x, at.y, at.a, at.b)
        };
        let channels = |steps: &dyn Fn(usize) -> String| {
            let channels = self.channels.iter().enumerate();
            let parts =
                channels.map(|(i, it)| format!("{} {} of {}", it.name, steps(i), it.greatest));
            parts.collect::<Vec<_>>().join(", ")
        };
        [
            format!("  pixels    {pixels} of {all}, from {left} {top} to {right} {bottom}"),
            format!("  largest   {}", channels(&|i| largest[i].to_string())),
            format!("  mean      {}", channels(&|i| format!("{:.1}", mean[i]))),
            format!("  first     {}", pixel(first)),
            format!("  worst     {}", pixel(worst)),
        ]
        .join("\n")
    }
}
