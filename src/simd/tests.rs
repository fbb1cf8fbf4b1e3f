//! Each operation of each instruction set that the CPU has, against [`Portable`].

use fastrand::Rng;
use zerocopy::{IntoBytes, transmute};

use super::portable::Portable;
use super::{Backend, InstructionSet, Lanes, Raw, Simd, TileSimd, dispatch};

const ROUNDS: usize = 500;

/// Makes one tile of an argument.
type Domain = fn(&mut Rng) -> Lanes;

/// Half of the lanes' pieces are values at which something saturates, carries or changes sign.
fn any(random: &mut Rng) -> Lanes {
    const EDGES: [u16; 10] = [0, 0, 0, 1, 255, 256, 0x7FFF, 0x8000, 0xFFFF, 0xFFFF];
    Lanes([(); 16].map(|()| EDGES.get(random.usize(..20)).copied().unwrap_or(random.u16(..))))
}

fn masks(random: &mut Rng) -> Lanes {
    Lanes([(); 16].map(|()| if random.bool() { !0 } else { 0 }))
}

/// Mostly no bit at all.
fn one_bit(random: &mut Rng) -> Lanes {
    let mut lanes = Lanes::default();
    lanes.0[random.usize(..16)] = u16::from(random.u8(..3) == 0) << random.u32(..16);
    lanes
}

/// Sometimes they are all close together.
fn halves_below<const END: u16>(random: &mut Rng) -> Lanes {
    let (first, spread) = (random.u16(..END), if random.bool() { END } else { 2 });
    Lanes([(); 16].map(|()| (first + random.u16(..spread)) % END))
}

fn words_below<const END: u32>(random: &mut Rng) -> Lanes {
    transmute!([(); 8].map(|()| random.u32(..END)))
}

fn counts(random: &mut Rng) -> Lanes {
    transmute!([(); 8].map(|()| random.i32(-40..40) << [0, 0, 8, 26][random.usize(..4)]))
}

fn weights(random: &mut Rng) -> Lanes {
    transmute!([(); 32].map(|()| random.u8(..=16)))
}

fn nibbles(random: &mut Rng) -> Lanes {
    transmute!([(); 32].map(|()| random.u8(..16)))
}

/// Within `i32` and never 0. Many are whole, or halves.
fn floats(random: &mut Rng) -> Lanes {
    transmute!([(); 8].map(|()| {
        let whole = (random.i32(..) >> random.u32(1..32)) | 1;
        whole as f32 / [1.0, 2.0, 16.0, 1e9][random.usize(..4)]
    }))
}

fn doubles(random: &mut Rng) -> Lanes {
    transmute!([(); 4].map(|()| (random.i64(..) >> random.u32(..64)) as f64 / 3.0))
}

/// What an operation gives, as tiles.
trait Tiles<S> {
    fn tile(&self, simd: S, tile: usize) -> Vec<[u16; 16]>;
}

impl<S: Simd, const N: usize> Tiles<S> for [S::V; N] {
    fn tile(&self, simd: S, tile: usize) -> Vec<[u16; 16]> {
        let mut tiles = [Lanes::default(); 2];
        self.iter().map(|&vector| (simd.store(&mut tiles, vector), tiles[tile].0).1).collect()
    }
}

/// Runs `$check` on each vector back end. `$random` goes on from round to round.
macro_rules! on_each_set {
    ($name:ident, |$simd:ident, $random:ident| $check:expr) => {
        #[test]
        fn $name() {
            fn check<S: Simd>($simd: S, $random: &mut Rng) {
                $check
            }
            for backend in Backend::available() {
                println!("on the {backend} back end");
                let (Some(set), mut random) = (InstructionSet::of(backend), Rng::with_seed(1)) else {
                    continue;
                };
                (0..ROUNDS).for_each(|_| dispatch!(set, simd => check(simd, &mut random)));
            }
        }
    };
}

/// A test for each operation that works tile by tile. `$vectors` is evaluated on both sides.
macro_rules! tile_by_tile {
    ($($name:ident($simd:tt $(, $argument:ident: $domain:expr)* $(; $number:ident = $value:expr)?) => $vectors:expr;)*) => {$(
        on_each_set!($name, |simd, random| {
            $(let $argument = [(); 2].map(|()| ($domain as Domain)(random));)*
            $(let $number = ($value as fn(&mut Rng) -> _)(random);)?
            let ours = {
                $(let $argument = simd.load(&$argument);)*
                let $simd = simd;
                $vectors
            };
            for tile in 0..S::TILES {
                $(let $argument = $argument[tile];)*
                let $simd = Portable;
                assert_eq!(ours.tile(simd, tile), $vectors.tile(Portable, 0), "{:x?}", ($($argument,)* $($number,)?));
            }
        });
    )*};
}

macro_rules! binary {
    ($($left:expr, $right:expr => $($name:ident)*;)*) => {
        tile_by_tile! { $($($name(_, a: $left, b: $right) => [a.$name(b)];)*)* }
    };
}

macro_rules! shifts {
    ($($end:literal => $($name:ident)*;)*) => {
        tile_by_tile! { $($($name(_, a: any; bits = |random| random.u32(..$end)) => [a.$name(bits)];)*)* }
    };
}

binary! {
    any, any => and or xor without add16 sub16 add_sat_i16 add_sat_u16 sub_sat_u16 mul16 mul_high_i16
        min_i16 max_i16 min_u16 max_u16 eq16 gt_i16 add32 sub32 mul32 min_i32 max_i32 min_u32 eq32 gt_i32
        add64 mul_low_halves dot_i16 pack_i16 pack_u16 low_halves high_halves;
    any, counts => shl_each32 shr_each_u32;
    any, words_below::<32> => shr_each_i32;
    any, weights => dot_u8;
    any, nibbles => shuffle8;
    floats, floats => add_f32 sub_f32 mul_f32 div_f32;
    doubles, doubles => add_f64 sub_f64;
}

shifts! {
    16 => shl16 shr_u16 shr_i16;
    32 => shr_u32 shr_i32;
}

tile_by_tile! {
    select(_, mask: masks, a: any, b: any) => [mask.select(a, b)];
    abs64(_, a: any) => [a.abs64()];
    i32_to_f32(_, a: any) => [a.i32_to_f32()];
    ceil_to_i32(_, a: floats) => [a.ceil_to_i32()];
    cross64(_, a: any) => a.cross64();
    zip16(_, a: any, b: any) => a.zip16(b);
    zip32(_, a: any, b: any) => a.zip32(b);
    split_channels(_, a: any, b: any, c: any, d: any) => Raw::split_channels([a, b, c, d]);
    splats(simd; n = |random| random.i64(..)) => [simd.splat16(n as u16), simd.splat32(n as u32), simd.splat64(n)];
    look_up_16(simd, index: halves_below::<16>; table = |random| random.u128(..).to_le_bytes())
        => [simd.look_up_16(&table, index)];
    look_up_64(simd, index: halves_below::<64>; table = |random| [(); 64].map(|()| random.u16(..)))
        => [simd.look_up_64(&table, index)];
}

on_each_set!(what_tells_the_tiles_apart, |simd, random| {
    let (tiles, bits, lane) = ([any(random), any(random)], random.u32(..), random.usize(..4));
    let (indices, tables) = (
        [(); 2].map(|()| words_below::<16>(random)),
        [[(); 16]; 2].map(|it| it.map(|()| random.u32(..))),
    );
    let ours = [
        simd.join(simd.tile().get(&tiles[0]), simd.tile().get(&tiles[1])),
        simd.spread64(&tiles, lane),
        simd.mask(bits),
        simd.spread32(&[bits, !bits]),
        simd.look_up_words(tables.each_ref(), simd.load(&indices)),
    ];
    for tile in 0..S::TILES {
        let expected = [
            tiles[tile],
            Portable.spread64(&tiles[tile..], lane),
            Portable.mask(bits >> (16 * tile)),
            Portable.splat32([bits, !bits][tile]),
            Portable.look_up_words([&tables[tile]; 2], indices[tile]),
        ];
        assert_eq!(ours.tile(simd, tile), expected.map(|lanes| lanes.0));
    }
});

on_each_set!(a_look_up_of_one_instruction_is_like_any_other, |simd, random| {
    let (table, indices) =
        ([(); 64].map(|()| random.u16(..)), [(); 2].map(|()| halves_below::<32>(random)));
    let expected = simd.look_up_64(&table, simd.load(&indices));
    let ours = simd.try_look_up_32(table.first_chunk().unwrap(), simd.load(&indices));
    assert!(ours.is_none_or(|it| !simd.any(it.xor(expected))));
});

on_each_set!(what_gives_a_number, |simd, random| {
    let (masks, sparse) = ([masks(random), masks(random)], [one_bit(random), one_bit(random)]);
    let bits = (0..S::TILES).map(|tile| Portable.bits(masks[tile]) << (16 * tile)).sum();
    assert_eq!(simd.bits(simd.load(&masks)), bits);
    assert_eq!(simd.any(simd.load(&sparse)), sparse[..S::TILES].iter().any(|&it| Portable.any(it)));
    assert_eq!(simd.tile().count(simd.tile().get(&masks[0])), Portable.count(masks[0]));
});

on_each_set!(what_works_on_one_tile, |simd, random| {
    fn all<T: TileSimd>(
        simd: T,
        [tile, index, offsets]: [Lanes; 3],
        table: &[u32; 20],
    ) -> [Lanes; 4] {
        let offsets = offsets.as_32();
        // SAFETY: the offsets are below 16, and the table has four words more.
        let gathered = unsafe {
            [
                simd.gather32(table.as_ptr(), offsets),
                simd.gather64(table.as_ptr(), *offsets.first_chunk().unwrap()),
            ]
        };
        let rows = simd.splat_rows(tile.0.first_chunk().unwrap());
        [rows, simd.permute(&tile, simd.get(&index)), gathered[0], gathered[1]]
            .map(|it| simd.lanes(it))
    }
    let inputs = [any(random), halves_below::<16>(random), words_below::<16>(random)];
    let table = [(); 20].map(|()| random.u32(..));
    assert_eq!(
        all(simd.tile(), inputs, &table).as_bytes(),
        all(Portable, inputs, &table).as_bytes()
    );
});
