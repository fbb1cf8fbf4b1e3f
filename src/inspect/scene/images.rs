//! The scene's images, each kept once.

use std::collections::HashMap;
use std::rc::Rc;

use super::Scene;
use crate::chip::Color;
use crate::inspect::OutOfRange;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Image {
    pub size: [u32; 2],
    /// Red, green, blue and alpha of each texel, from row 0 on.
    pub rgba: Rc<[u8]>,
}

impl Image {
    pub(super) fn new(size: [u32; 2], texels: impl Iterator<Item = Color>) -> Self {
        Self { size, rgba: texels.flat_map(|Color { r, g, b, a }| [r, g, b, a]).collect() }
    }

    pub(super) fn texels(&self) -> impl Iterator<Item = Color> + Clone {
        self.rgba.as_chunks().0.iter().map(|&[r, g, b, a]| Color { r, g, b, a })
    }

    /// Gives each texel that is `hidden` a visible neighbour's colour, so that filtering brings none
    /// of a chroma key in.
    pub(super) fn without(&self, hidden: &[bool]) -> Self {
        let (width, texels) = (self.size[0] as usize, self.texels().collect::<Vec<_>>());
        let texel = |at: usize| {
            let around = [0, 1, texels.len() - 1, width, texels.len() - width];
            let mut around = around.into_iter().map(|step| (at + step) % texels.len());
            let color = texels[around.find(|&it| !hidden[it]).unwrap_or(at)];
            Color { a: if hidden[at] { 0 } else { color.a }, ..color }
        };
        Self::new(self.size, (0..texels.len()).map(texel))
    }
}

#[derive(Default)]
pub(super) struct Images {
    pub list: Vec<Image>,
    indices: HashMap<Image, usize>,
    texels: usize,
}

impl Images {
    /// Is due before so many texels are worked on.
    pub fn charge(&mut self, [width, height]: [u32; 2]) -> Result<(), OutOfRange> {
        self.texels += (width * height) as usize;
        if self.texels > Scene::MAX_TEXELS { Err(OutOfRange::TooManyTexels) } else { Ok(()) }
    }

    pub fn index(&mut self, image: Image) -> usize {
        *self.indices.entry(image).or_insert_with_key(|image| {
            self.list.push(image.clone());
            self.list.len() - 1
        })
    }
}
