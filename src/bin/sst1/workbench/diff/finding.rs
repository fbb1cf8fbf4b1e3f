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
    pub fn between(mut sides: [Buffers; 2], size: Option<[u32; 2]>) -> Option<Self> {
        let images = sides.iter().flatten().flatten();
        let known = images.filter(|image| image.is_size_known).map(|image| image.size);
        for size in size.into_iter().chain(known).collect::<Vec<_>>() {
            sides.iter_mut().flatten().flatten().for_each(|image| image.adopt(size));
        }
        let mut found = [None, None];
        for (buffer, channels) in CHANNELS.into_iter().enumerate() {
            let Some((a, b)) = sides[0][buffer].take().zip(sides[1][buffer].take()) else {
                continue;
            };
            if a.size != b.size {
                return Some(Self::Sizes([a.size, b.size]));
            }
            let images = [a, b];
            found[buffer] = Difference::between(&images, channels).map(|difference| Unequal {
                images,
                channels,
                difference,
            });
        }
        found.iter().any(Option::is_some).then(|| Self::Words(Box::new(found)))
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

impl Unequal {
    fn text(&self, [a, b]: &[String; 2]) -> String {
        let Difference { pixels, bounds, largest, mean, first, worst } = &self.difference;
        let ([left, top, right, bottom], all) = (bounds, self.images[0].words.len());
        let pixel =
            |at: &Pixel| format!("{} {}: {:#06x} in {a}, {:#06x} in {b}", at.x, at.y, at.a, at.b);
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
