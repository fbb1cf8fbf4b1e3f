//! Goes through a frame, and makes an object of each draw.

use std::collections::{BTreeMap, BTreeSet};

use super::corner::Corner;
use super::depth::{self, Clues};
use super::images::{Image, Images};
use super::layer::{KnownLayers, Layer, Layers};
use super::material::{KnownImages, Shader, linear};
use super::{Alpha, Loss, Material, Object, Sampler, Scene, Vertex};
use crate::chip::{Chip, Color, Fbi, Place};
use crate::device::Command;
use crate::inspect::{Draw, DrawKind, Draws, OutOfRange, Outline, reach};
use crate::regs::{AlphaMode, BlendFactor, Comparison, FbzColorPath, FbzMode, OtherSource};
use crate::trace::Record;
use crate::{Card, Event, Frame, Replay};

/// An object on its way.
#[derive(Default)]
pub(super) struct Piece {
    pub object: Object,
    /// Those of each of its triangles.
    pub corners: Vec<[Corner; 3]>,
    pub clues: Clues,
    /// How many pixels it has written.
    pub written: u64,
    /// Its texture's TMU, if that divides by W.
    mapping: Option<Option<usize>>,
    /// What holds for all of its triangles, and how many others there were.
    pub losses: BTreeSet<Loss>,
    dropped: BTreeMap<Loss, u64>,
}

/// The draw that is being read.
struct Open {
    number: usize,
    fbi: Fbi,
    layers: Layers,
    corners: Vec<[Corner; 3]>,
    /// What the LFB has written, by row and column.
    pixels: BTreeMap<[u32; 2], Color>,
}

#[derive(Default)]
struct Ripper {
    open: Option<Open>,
    pieces: Vec<Piece>,
    triangles: usize,
    images: Images,
    known_layers: KnownLayers,
    known_images: KnownImages,
    losses: BTreeMap<Loss, u64>,
    /// For each row, the columns that the frame has drawn into.
    reached: BTreeMap<i32, Vec<bool>>,
}

impl Scene {
    /// Performs `records` up to the end of the frame that is being drawn, and gives that.
    pub fn rip<E: From<OutOfRange>>(
        replay: &mut Replay,
        records: &mut impl Iterator<Item = Result<Record, E>>,
    ) -> Result<Option<Self>, E> {
        let (mut draws, mut ripper) = (Draws::default(), Ripper::default());
        loop {
            let written = draws.list().last().map(|draw| (draws.list().len(), draw.written));
            match draws.next_event(replay, records)? {
                None => return Ok(None),
                Some(Event::Frame { .. }) => break,
                Some(Event::Drawn) => ripper.take(replay.card(), &draws, written)?,
                Some(_) => {}
            }
        }
        ripper.close(draws.list())?;
        ripper.add_leftovers(replay.frame())?;
        depth::place(&mut ripper.pieces);

        let (mut losses, display) = (ripper.losses, replay.card().display());
        ripper.pieces.retain(|piece| {
            let whole = piece.losses.iter().map(|loss| (*loss, piece.corners.len() as u64));
            for (loss, count) in whole.chain(piece.dropped.clone()).filter(|it| it.1 > 0) {
                *losses.entry(loss).or_default() += count;
            }
            !piece.corners.is_empty()
        });
        let objects = ripper.pieces.into_iter().map(|piece| piece.object).collect();
        Ok(Some(Self {
            size: [display.width, display.height],
            objects,
            images: ripper.images.list,
            losses,
        }))
    }
}

impl Ripper {
    /// Takes the commands that have just drawn. `before` has the draws until then, and what the last had written.
    fn take(
        &mut self,
        card: &mut Card,
        draws: &Draws,
        before: Option<(usize, u64)>,
    ) -> Result<(), OutOfRange> {
        let number = draws.list().len() - 1;
        let draw = &draws.list()[number];
        if self.open.as_ref().is_none_or(|open| open.number != number) {
            self.close(draws.list())?;
            let layers = match draw.kind {
                DrawKind::Triangles => {
                    Layers::of(card.chip(), &mut self.known_layers, &mut self.images)?
                }
                _ => Layers::default(),
            };
            let (fbi, corners, pixels) = (card.chip().fbi.clone(), Vec::new(), BTreeMap::new());
            self.open = Some(Open { number, fbi, layers, corners, pixels });
        }
        let has_written =
            draw.written > before.filter(|it| it.0 == number + 1).map_or(0, |it| it.1);
        for &command in draws.latest() {
            self.note_reach(card.chip(), command);
            let loss = match command {
                Command::Triangle { .. } | Command::FastFill => self.take_shape(card, command)?,
                Command::DirectPixel { rgb: None, .. } => None,
                _ if has_written => self.take_pixel(card, command),
                _ => None,
            };
            loss.into_iter().for_each(|loss| *self.losses.entry(loss).or_default() += 1);
        }
        Ok(())
    }

    fn note_reach(&mut self, chip: &Chip, command: Command) {
        const SIDE: i32 = 1024;
        let has_color = match command {
            Command::DirectPixel { rgb, .. } => rgb.is_some(),
            Command::DirectByte { .. } => true,
            _ => chip.fbi.mode.contains(FbzMode::WRITE_COLOR),
        };
        reach::for_each_span(chip, command, |reach::Span { row, kept, .. }| {
            let [start, end] = [kept.start, kept.end].map(|x| x.clamp(0, SIDE) as usize);
            if has_color && start < end {
                self.reached.entry(row).or_insert_with(|| vec![false; SIDE as usize])[start..end]
                    .fill(true);
            }
        });
    }

    /// A game need not draw again what has not changed, such as a status bar.
    fn add_leftovers(&mut self, frame: &Frame) -> Result<(), OutOfRange> {
        let places = (0..frame.height).flat_map(|y| (0..frame.width).map(move |x| [y, x]));
        let is_left = |&([y, x], _): &([u32; 2], &u16)| {
            self.reached.get(&(y as i32)).and_then(|row| row.get(x as usize)) != Some(&true)
        };
        let left = places.zip(&frame.pixels).filter(is_left);
        if left.clone().all(|(_, &word)| word == 0) {
            return Ok(());
        }
        let pixels = left.map(|(at, &word)| (at, Color::from_rgb565(word.into()))).collect();
        let object = Object {
            description: "pixels that the frame leaves as they were".into(),
            ..Object::default()
        };
        self.add_pixels(Piece { object, ..Piece::default() }, &pixels)?;
        self.pieces.rotate_right(1);
        Ok(())
    }

    fn take_shape(
        &mut self,
        card: &mut Card,
        command: Command,
    ) -> Result<Option<Loss>, OutOfRange> {
        let (size, chip) = (card.display(), card.chip());
        let (Some(Open { fbi, corners, .. }), before) = (&mut self.open, self.triangles) else {
            return Ok(None);
        };
        if before >= Scene::MAX_TRIANGLES {
            return Err(OutOfRange::TooManyTriangles);
        }
        self.triangles += 1;
        let Some(Outline::Triangle(_)) = Outline::of(chip, command) else {
            if let (Some(Outline::Rectangle(ends)), [Some(_), _]) =
                (Outline::of(chip, command), chip.fill_targets())
            {
                corners.extend(Corner::rectangle(ends));
            }
            return Ok(None);
        };
        let never_passes = fbi.mode.contains(FbzMode::DEPTH_TEST)
            && fbi.mode.depth_function() == Comparison::Never;
        if never_passes || !fbi.mode.contains(FbzMode::WRITE_COLOR) {
            return Ok(Some(Loss::NoColor));
        }
        let Some(triangle) = Corner::all_of(chip) else { return Ok(Some(Loss::NoPlace)) };
        corners.push(triangle);
        let mut is_cut = false;
        reach::for_each_span(chip, command, |reach::Span { row, columns, kept }| {
            let shown = columns.start.max(0)..columns.end.min(size.width as i32);
            is_cut |= (0..size.height as i32).contains(&row) && kept.len() < shown.len();
        });
        Ok(is_cut.then_some(Loss::Clipping))
    }

    fn take_pixel(&mut self, card: &mut Card, command: Command) -> Option<Loss> {
        let ([buffer, _], open) = (reach::buffers(card.chip(), command), self.open.as_mut()?);
        let Outline::Rectangle([[x, y], _]) = Outline::of(card.chip(), command)? else {
            return None;
        };
        let address =
            card.chip().layout().word(Place { buffer: buffer?, x: x as i32, row: y as i32 });
        open.pixels.insert([y as u32, x as u32], Color::from_rgb565(card.word(address).into()));
        None
    }

    fn close(&mut self, draws: &[Draw]) -> Result<(), OutOfRange> {
        let Some(open) = self.open.take() else { return Ok(()) };
        let (draw, Open { number, fbi, layers, corners, pixels }) = (&draws[open.number], open);
        if !pixels.is_empty() {
            return self.add_pixels(Piece::new(number, draw, Vec::new()), &pixels);
        } else if corners.is_empty() {
            return Ok(());
        }
        let mut piece = Piece::new(number, draw, corners);
        if draw.kind == DrawKind::Fills {
            let color = linear(Color { a: 255, ..fbi.color1.into() });
            piece.paint(|corner| Vertex { at: corner.at, color, ..Vertex::default() });
            self.pieces.push(piece);
            return Ok(());
        }
        piece.clues = Clues::of(&fbi, layers.base.as_ref());
        self.shade(&mut piece, &fbi, layers.base.as_ref())?;
        let second =
            layers.second.as_ref().filter(|_| piece.object.material.alpha == Alpha::Opaque);
        if layers.lack_one || second.is_some() != layers.second.is_some() {
            piece.losses.insert(Loss::SecondTexture);
        }
        let mut pass = second.map(|_| Piece {
            clues: piece.clues,
            ..Piece::new(number, draw, piece.corners.clone())
        });
        self.pieces.push(piece);
        if let Some(pass) = &mut pass {
            let color_path = FbzColorPath::TEXTURE.with_other_color(OtherSource::Texture);
            let alpha_mode = AlphaMode::BLEND.with_destination_color(BlendFactor::Color);
            (pass.written, pass.object.is_second_texture) = (0, true);
            self.shade(
                pass,
                &Fbi { color_path, alpha_mode, mode: FbzMode::empty(), ..fbi },
                second,
            )?;
        }
        self.pieces.extend(pass);
        Ok(())
    }

    fn shade(
        &mut self,
        piece: &mut Piece,
        fbi: &Fbi,
        layer: Option<&Layer>,
    ) -> Result<(), OutOfRange> {
        let (corners, known) =
            (piece.corners.as_flattened(), (&mut self.known_images, &mut self.images));
        let shader = Shader::new(fbi, layer, corners);
        piece.object.material = shader.material(corners, known, &mut piece.losses)?;
        piece.losses.extend(layer.filter(|it| it.sampler.has_mipmaps).map(|_| Loss::Mipmaps));
        piece.mapping = layer.map(|it| it.has_perspective.then_some(it.unit));
        piece.paint(|corner| {
            let (uv, (fog_level, fog_color)) = (layer.map(|it| it.uv(corner)), shader.fog(corner));
            let (at, color) = (corner.at, shader.color(corner));
            Vertex { at, distance: 0.0, uv: uv.unwrap_or_default(), color, fog_level, fog_color }
        });
        Ok(())
    }

    /// Makes a picture of them.
    fn add_pixels(
        &mut self,
        mut piece: Piece,
        pixels: &BTreeMap<[u32; 2], Color>,
    ) -> Result<(), OutOfRange> {
        let ends = |axis: usize| {
            pixels.keys().fold([u32::MAX, 0], |[a, b], at| [a.min(at[axis]), b.max(at[axis] + 1)])
        };
        let ([top, bottom], [left, right]) = (ends(0), ends(1));
        let size = [right - left, bottom - top];
        self.images.charge(size)?;
        let places = (top..bottom).flat_map(|y| (left..right).map(move |x| [y, x]));
        let image = Image::new(size, places.map(|at| pixels.get(&at).copied().unwrap_or_default()));
        let sampler = Sampler { clamps: [true; 2], ..Sampler::default() };
        piece.object.material = Material {
            texture: Some((self.images.index(image), sampler)),
            alpha: Alpha::Mask(128),
        };
        let ends = [[left, top], [right, bottom]].map(|end| end.map(|at| at as f32));
        piece.corners = Corner::rectangle(ends).into();
        piece.paint(|&Corner { at, .. }| {
            let uv = [0, 1].map(|axis| f32::from(at[axis] == ends[1][axis]));
            Vertex { at, uv, color: [1.0; 4], ..Vertex::default() }
        });
        self.pieces.push(piece);
        Ok(())
    }
}

impl Piece {
    fn new(number: usize, draw: &Draw, corners: Vec<[Corner; 3]>) -> Self {
        let description = match draw.kind {
            DrawKind::Triangles => draw.mode.clone().unwrap_or_default(),
            DrawKind::Fills => "fill".into(),
            DrawKind::Lfb => "LFB writes".into(),
        };
        let object = Object {
            draw: Some(number),
            record: draw.first_record,
            description,
            ..Object::default()
        };
        Self { object, corners, written: draw.written, ..Self::default() }
    }

    fn paint(&mut self, vertex: impl Fn(&Corner) -> Vertex) {
        self.object.triangles = self.corners.iter().map(|it| it.each_ref().map(&vertex)).collect();
    }

    pub fn vertices(&mut self) -> impl Iterator<Item = (&mut Vertex, &Corner)> {
        self.object.triangles.as_flattened_mut().iter_mut().zip(self.corners.as_flattened())
    }

    /// Drops each triangle with a vertex that it does not `keep`.
    pub fn retain(&mut self, loss: Loss, keeps: impl Fn(&Vertex) -> bool) {
        let (all, count) = (self.object.triangles.iter().zip(&self.corners), self.corners.len());
        (self.object.triangles, self.corners) =
            all.filter(|(it, _)| it.iter().all(&keeps)).map(|(a, b)| (*a, *b)).unzip();
        *self.dropped.entry(loss).or_default() += (count - self.corners.len()) as u64;
    }

    /// Whether its texture does not follow the distances.
    pub fn has_other_mapping(&self) -> bool {
        let Some(unit) = self.mapping else { return false };
        self.object.triangles.iter().zip(&self.corners).any(|(vertices, corners)| {
            let ratios = [0, 1, 2]
                .map(|i| vertices[i].distance * unit.map_or(1.0, |it| corners[i].tmus[it][2]));
            ratios.iter().any(|ratio| (ratio / ratios[0] - 1.0).abs() > 0.05)
        })
    }
}
