//! Turns the mode registers into the few steps that they really need.
//!
//! Planning follows the chip from the TMUs to the write. A combiner that passes an input through
//! adds no step and just hands that input's plane on; then steps whose result is unused are dropped.

use std::array::from_fn;

use super::plane::{ColorPlanes, Plane};
use super::step::{Channel, CoarseWrites, Constant, Output, PlaneSet, Product, Sampling, Step};
use crate::chip::{Chip, Color};
use crate::enhancement::{Opacity, Surface};
use crate::regs::*;

/// All that a program depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Modes {
    mode: FbzMode,
    color_path: FbzColorPath,
    alpha_mode: AlphaMode,
    fog_mode: FogMode,
    has_aux: bool,
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Lfb,
    /// A triangle whose texture is this ARGB constant.
    Untextured(u32),
    /// A triangle, with each TMU's mode and whether its LOD fraction is zeroed.
    Textured([Option<(TextureMode, bool)>; 2]),
}

impl Modes {
    /// For pixels from the LFB if `lfb`, otherwise for triangles.
    #[inline]
    pub fn of(chip: &Chip, lfb: bool) -> Self {
        let unit = |i: usize| {
            chip.tmus.get(i).map(|tmu| (tmu.mode, tmu.lod.contains(TextureLod::ZERO_FRACTION)))
        };
        Self {
            mode: chip.fbi.mode.with_target(Buffer::Front),
            color_path: chip.fbi.color_path,
            alpha_mode: chip.fbi.alpha_mode.with_reference(0),
            fog_mode: chip.fbi.fog_mode,
            has_aux: chip.aux_buffer().is_some(),
            source: match (lfb, chip.textured(), chip.report_tmus) {
                (true, ..) => Source::Lfb,
                (_, false, _) => Source::Untextured(0),
                (_, _, true) => Source::Untextured(chip.tmu_report().into()),
                _ => Source::Textured([unit(0), unit(1)]),
            },
        }
    }
}

/// What a program is planned to draw into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Target {
    pub surface: Surface,
    /// In these rows the aux buffer lies beyond the memory, so nothing is written to it.
    pub drops_aux: bool,
}

impl Target {
    #[inline(always)]
    pub fn of(surface: Surface) -> Self {
        Self { surface, drops_aux: false }
    }
}

pub(crate) struct Program {
    pub surface: Surface,
    /// The [surface's](Surface::scale). Every position but a vertex's counts in such parts.
    pub scale: u8,
    pub steps: Vec<Step>,
    /// `Always` if the test is off.
    pub depth_test: Comparison,
    /// A step can reject a pixel that has passed that.
    pub rejects_late: bool,
    /// No step can, so a depth is written as soon as it passes.
    pub writes_depth_early: bool,
    pub tests_or_writes_depth: bool,
    /// Whether a step reads [`Plane::Z16`], any plane from W, [`Plane::W8`] and [`Plane::DEPTH`].
    pub keeps_z: bool,
    pub keeps_w: bool,
    pub keeps_w8: bool,
    pub keeps_depth: bool,
    /// The steps change only the colour, and use nothing that a later depth test changes.
    pub can_wait: bool,
    /// It writes a colour that owes nothing to the one beneath.
    pub is_opaque: bool,
    /// It is opaque and waits in the backlog, which then marks what it covers.
    pub is_marked_early: bool,
    /// A triangle reads what the last one writes to aux in a late step, so they cannot share a list.
    pub isolates: bool,
    /// Whether each TMU's texture is used.
    pub uses_texture: [bool; 2],
}

impl Program {
    pub fn new(modes: &Modes, Target { surface, drops_aux }: Target) -> Self {
        let mut modes = *modes;
        modes.mode.set(FbzMode::WRITE_AUX, modes.mode.contains(FbzMode::WRITE_AUX) && !drops_aux);
        let mut program = Self::plan(&modes, surface);
        if surface != Surface::Pixels {
            program.steps.retain(|step| *step != Step::CountWritten);
        }
        if surface.shades_coarsely() {
            program.write_coarsely();
        }
        program
    }

    /// Makes the depth test and the writes one last step, which does them for each sample.
    fn write_coarsely(&mut self) {
        let aux = self.writes_depth_early.then_some((Plane::DEPTH, false));
        let mut writes = CoarseWrites { depth_test: self.depth_test, color: None, aux };
        self.steps.retain(|step| {
            match *step {
                Step::WriteColor(inputs) => writes.color = Some(inputs),
                Step::WriteAux { value, add_stored_alpha } => {
                    writes.aux = Some((value, add_stored_alpha))
                }
                _ => return true,
            }
            false
        });
        self.steps.push(Step::WriteCoarse(writes));
        self.keeps_depth |= self.tests_or_writes_depth;
        self.depth_test = Comparison::Always;
        [self.writes_depth_early, self.tests_or_writes_depth, self.can_wait] = [false; 3];
    }

    fn plan(modes: &Modes, surface: Surface) -> Self {
        let Modes { mode, has_aux, .. } = *modes;
        let mut plan = Plan::new();
        let (color, tests) = plan.shade(modes);
        let stored_alpha = plan.output(modes, color, surface.has_true_color());

        let writes_aux = has_aux && mode.contains(FbzMode::WRITE_AUX);
        let writes_depth = writes_aux && !mode.contains(FbzMode::AUX_IS_ALPHA);
        if writes_depth && tests {
            plan.steps.push(Step::WriteAux { value: Plane::DEPTH, add_stored_alpha: false });
        }
        let writes_depth_early = writes_depth && !tests;

        let mut used = PlaneSet::default();
        let mut steps: Vec<_> =
            plan.steps.iter().rev().filter_map(|step| step.trim(&mut used)).collect();
        steps.reverse();
        let mut uses_texture = [false; 2];
        for step in &mut steps {
            if let Step::Texture(Sampling { unit, after_other_unit, .. }) = step {
                *after_other_unit = uses_texture[1];
                uses_texture[*unit] = true;
            }
        }

        let depth_test = match mode.depth_function() {
            _ if !mode.contains(FbzMode::DEPTH_TEST) => Comparison::Always,
            function if has_aux || function == Comparison::Never => function,
            _ => Comparison::Always,
        };
        let tests_depth = !matches!(depth_test, Comparison::Always | Comparison::Never);
        let writes_opaquely = |step: &Step| matches!(step, Step::WriteColor(it) if !it.blends);
        let writes_aux_late = writes_aux && !writes_depth_early;
        let is_opaque = steps.iter().any(writes_opaquely);
        let can_wait = !(tests || stored_alpha || writes_aux_late);
        Self {
            surface,
            scale: surface.scale() as u8,
            is_opaque,
            can_wait,
            is_marked_early: is_opaque && can_wait && modes.source != Source::Lfb,
            steps,
            depth_test,
            rejects_late: tests,
            writes_depth_early,
            tests_or_writes_depth: tests_depth || writes_depth,
            keeps_z: used.has(Plane::Z16),
            keeps_w: used.has(Plane::W8) || used.has(Plane::FLOATING_W),
            keeps_w8: used.has(Plane::W8),
            keeps_depth: used.has(Plane::DEPTH),
            isolates: writes_aux_late && (tests_depth || stored_alpha),
            uses_texture,
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.steps.capacity() * size_of::<Step>()
    }
}

/// The steps so far. Each method adds some, and gives the planes that hold their result.
struct Plan {
    steps: Vec<Step>,
    next_plane: Plane,
    zero: Plane,
    full: Plane,
}

/// The inputs of a TMU's or the FBI's combiners.
struct Inputs {
    other: ColorPlanes,
    local: ColorPlanes,
    factor4: Plane,
    factor5: ColorPlanes,
    flip: Option<Plane>,
}

impl Plan {
    fn new() -> Self {
        let mut plan = Self {
            steps: Vec::new(),
            next_plane: Plane::FIRST_FREE,
            zero: Plane::MASK,
            full: Plane::MASK,
        };
        [plan.zero, plan.full] = [0, 255].map(|byte| plan.constant(Constant::Byte(byte)));
        plan
    }

    fn add(&mut self, step: impl FnOnce(Plane) -> Step) -> Plane {
        let to = self.next_plane;
        assert!(usize::from(to.0) < Plane::COUNT, "the longest program fits the planes");
        self.next_plane.0 += 1;
        self.steps.push(step(to));
        to
    }

    fn constant(&mut self, value: Constant) -> Plane {
        self.add(|to| Step::Constant { to, value })
    }

    fn bits(&mut self, from: Plane, shift: u8, mask: u8, scale: u8) -> Plane {
        self.add(|to| Step::Bits { to, from, shift, mask, scale })
    }

    /// Everything up to the alpha test. Also says whether a test can reject pixels.
    fn shade(&mut self, modes: &Modes) -> (ColorPlanes, bool) {
        let Modes { mode, color_path: path, alpha_mode, .. } = *modes;
        let zero = [self.zero; 4];
        let texture = match modes.source {
            Source::Lfb | Source::Untextured(0) => zero,
            Source::Untextured(argb) => {
                let Color { r, g, b, a } = argb.into();
                [r, g, b, a].map(|byte| self.constant(Constant::Byte(byte)))
            }
            Source::Textured(units) => (0..2).rev().fold(zero, |upstream, unit| {
                units[unit].map_or(upstream, |(mode, zero_fraction)| {
                    self.tmu(unit, mode, zero_fraction, upstream)
                })
            }),
        };
        if modes.source != Source::Lfb {
            self.steps.extend([Step::IterateColor, Step::IterateAlpha]);
        }
        let color0: ColorPlanes = from_fn(|i| self.constant(Constant::Color0 { channel: i as u8 }));
        let color1: ColorPlanes = from_fn(|i| self.constant(Constant::Color1 { channel: i as u8 }));

        let other: ColorPlanes =
            from_fn(|i| match if i < 3 { path.other_color() } else { path.other_alpha() } {
                _ if modes.source == Source::Lfb => Plane::ITERATED[i],
                OtherSource::Iterated => Plane::ITERATED[i],
                OtherSource::Texture => texture[i],
                OtherSource::Color1 => color1[i],
                OtherSource::Zero => zero[i],
            });
        let local =
            from_fn(|i| match (i, path.local_alpha()) {
                (3, LocalAlpha::Iterated) => Plane::ITERATED[3],
                (3, LocalAlpha::Color0) => color0[3],
                (3, LocalAlpha::Z) => self.bits(Plane::Z16, 8, 255, 1),
                (3, LocalAlpha::W) => Plane::W8,
                _ if path.contains(FbzColorPath::TEXTURE_PICKS_LOCAL) => self.add(|to| {
                    Step::Pick { to, alpha: texture[3], set: color0[i], clear: Plane::ITERATED[i] }
                }),
                _ if path.contains(FbzColorPath::LOCAL_IS_COLOR0) => color0[i],
                _ => Plane::ITERATED[i],
            });
        let factor5 = [texture[0], texture[1], texture[2], self.zero];
        let inputs = Inputs { other, local, factor4: texture[3], factor5, flip: None };
        let color = self.combine(&inputs, path.color_combiner(), path.alpha_combiner());

        let before_tests = self.steps.len();
        if mode.contains(FbzMode::CHROMA_KEY) {
            self.steps.push(Step::ChromaKey { color: rgb(other) });
        }
        if mode.contains(FbzMode::ALPHA_MASK) {
            self.steps.push(Step::AlphaMask { alpha: other[3] });
        }
        if alpha_mode.contains(AlphaMode::TEST) && alpha_mode.function() != Comparison::Always {
            self.steps.push(Step::AlphaTest { alpha: color[3] });
        }
        let tests = self.steps.len() > before_tests;
        self.steps.extend(tests.then_some(Step::CountWritten));
        (color, tests)
    }

    fn tmu(
        &mut self,
        unit: usize,
        mode: TextureMode,
        zero_fraction: bool,
        upstream: ColorPlanes,
    ) -> ColorPlanes {
        use TexelFormat::*;
        self.steps.push(Step::Texture(Sampling {
            unit,
            color: true,
            alpha: true,
            after_other_unit: false,
        }));
        let [r, g, b, a] = Plane::texel(unit);
        let local = match mode.format() {
            Reserved8 | Reserved16 => [self.zero; 4],
            Alpha8 => [r; 4],
            Intensity8 => [r, r, r, self.full],
            Rgb332 | Yiq422 | Palette8 | Rgb565 => [r, g, b, self.full],
            _ => [r, g, b, a],
        };
        let inputs = Inputs {
            other: upstream,
            local,
            factor4: self.add(|to| Step::Detail { to, unit }),
            factor5: [if zero_fraction {
                self.zero
            } else {
                self.bits(Plane::lod(unit), 0, 255, 1)
            }; 4],
            flip: mode
                .contains(TextureMode::TRILINEAR)
                .then(|| self.bits(Plane::lod(unit), 8, 1, 255)),
        };
        self.combine(&inputs, mode.color_combiner(), mode.alpha_combiner())
    }

    fn combine(&mut self, inputs: &Inputs, color: Combiner, alpha: Combiner) -> ColorPlanes {
        let Inputs { other, local, flip, .. } = *inputs;
        let first_step = self.steps.len();
        from_fn(|i| {
            if let (3, &[Step::Modulate(r), Step::Modulate(g), Step::Modulate(b)]) =
                (i, &self.steps[first_step..])
            {
                self.steps.truncate(first_step);
                self.steps.push(Step::ModulateColor([r, g, b]));
            }
            let control = if i < 3 { color } else { alpha };
            self.channel(Channel {
                to: self.next_plane,
                minuend: if control.contains(Combiner::ZERO_OTHER) { self.zero } else { other[i] },
                subtrahend: if control.contains(Combiner::SUBTRACT_LOCAL) {
                    local[i]
                } else {
                    self.zero
                },
                factor: match control.factor() {
                    Factor::Zero => self.zero,
                    Factor::Local => local[i],
                    Factor::OtherAlpha => other[3],
                    Factor::LocalAlpha => local[3],
                    Factor::DetailOrTextureAlpha => inputs.factor4,
                    Factor::LodOrTextureColor => inputs.factor5[i],
                },
                invert_factor: !control.contains(Combiner::KEEP_FACTOR),
                flip,
                addend: match control.addend() {
                    Addend::Zero => self.zero,
                    Addend::Reserved if i < 3 => self.zero,
                    Addend::Local => local[i],
                    Addend::LocalAlpha | Addend::Reserved => local[3],
                },
                invert: control.contains(Combiner::INVERT),
            })
        })
    }

    /// The cheapest form of one channel of a combiner.
    fn channel(&mut self, channel: Channel) -> Plane {
        let Channel { minuend, subtrahend, factor, invert_factor, flip, addend, invert, .. } =
            channel;
        let (none, all) =
            if invert_factor { (self.full, self.zero) } else { (self.zero, self.full) };
        let only_scales = !invert && flip.is_none() && subtrahend == self.zero;
        if !invert && minuend == subtrahend || only_scales && factor == none {
            addend
        } else if only_scales && addend == self.zero && factor == all {
            minuend
        } else if only_scales && addend == self.zero && !invert_factor {
            self.add(|to| Step::Modulate(Product { to, value: minuend, factor }))
        } else {
            self.add(|to| Step::Combine(Channel { to, ..channel }))
        }
    }

    /// Fog, blending and the writes of colour and alpha. Says whether they read a stored alpha.
    fn output(&mut self, modes: &Modes, combined: ColorPlanes, true_color: bool) -> bool {
        use BlendFactor::*;
        let Modes { mode, alpha_mode, .. } = *modes;
        let color = self.fog(modes, rgb(combined));
        let factors = [alpha_mode.source_color(), alpha_mode.destination_color()];
        let blend = alpha_mode.contains(AlphaMode::BLEND);
        let alpha_plane = modes.has_aux && mode.contains(FbzMode::AUX_IS_ALPHA);

        if mode.contains(FbzMode::WRITE_COLOR) {
            let blends = blend && factors != [One, Zero];
            let uses_alpha = factors[0] == SaturateOrUnfogged
                || factors.iter().any(|factor| matches!(factor, SourceAlpha | InverseSourceAlpha));
            // Inputs that are not used name a plane that is computed anyway.
            self.steps.push(Step::WriteColor(Output {
                color,
                before_fog: if blends && factors[1] == SaturateOrUnfogged {
                    rgb(combined)
                } else {
                    color
                },
                alpha: if blends && uses_alpha { combined[3] } else { color[0] },
                blends,
                stored_alpha: alpha_plane,
                true_color,
                opacity: Opacity::of(alpha_mode),
            }));
        }
        if alpha_plane && mode.contains(FbzMode::WRITE_AUX) {
            let value =
                if blend && alpha_mode.source_alpha() != One { self.zero } else { combined[3] };
            self.steps.push(Step::WriteAux {
                value,
                add_stored_alpha: blend && alpha_mode.destination_alpha() == One,
            });
        }
        alpha_plane && blend
    }

    fn fog(&mut self, modes: &Modes, color: [Plane; 3]) -> [Plane; 3] {
        let mode = modes.fog_mode;
        if !mode.contains(FogMode::ENABLE) {
            return color;
        }
        let color = if mode.contains(FogMode::ZERO_PIXEL_COLOR) { [self.zero; 3] } else { color };
        let density = if mode.contains(FogMode::CONSTANT) {
            color[0]
        } else if mode.contains(FogMode::FROM_Z) {
            self.bits(Plane::Z16, 8, 255, 1)
        } else if !mode.contains(FogMode::FROM_ALPHA) {
            self.steps.push(Step::FogTable);
            Plane::FOG_DENSITY
        } else if modes.source == Source::Lfb {
            self.constant(Constant::ZaAlpha)
        } else {
            Plane::ITERATED[3]
        };
        self.steps.push(Step::Fog { color, density });
        Plane::FOGGED
    }
}

fn rgb([r, g, b, _]: ColorPlanes) -> [Plane; 3] {
    [r, g, b]
}
