//! Each known answer's values, worked out from what it says.

use super::super::comparison::Comparison;
use super::super::model;
use super::{compared, edited, named};

const BACKGROUND: u32 = 0x220C;
const MATRIX: [[i32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// Holds the answers, in order, to those values.
#[track_caller]
fn check(name: &str, values: &[Vec<u32>]) {
    let answers: Vec<_> = named(name).answers.into_iter().map(|answer| answer.values).collect();
    assert_eq!(answers, values, "{name}");
}

/// The test's own reads on a card that behaves as sst1 does with these edits.
fn like(name: &str, edits: &[(&str, &str)]) -> Vec<u32> {
    let test = edited(name, edits);
    model::values(&test).unwrap()[..test.answers[0].values.len()].into()
}

/// The reads of `columns` pixels from each of `rows`.
fn reads(
    columns: usize,
    rows: std::ops::Range<usize>,
    pixel: impl Fn(usize, usize) -> u32,
) -> Vec<u32> {
    let pixel = &pixel;
    rows.flat_map(|y| (0..columns).step_by(2).map(move |x| pixel(x + 1, y) << 16 | pixel(x, y)))
        .collect()
}

fn cut([r, g, b]: [i32; 3]) -> u32 {
    (r >> 3 << 11 | g >> 2 << 5 | b >> 3) as u32
}

fn dither([r, g, b]: [i32; 3], threshold: i32) -> u32 {
    let [r, b] = [r, b].map(|c| (2 * c - (c >> 4) + (c >> 7) + threshold) >> 4);
    (r << 11 | (4 * g - (g >> 4) + (g >> 6) + threshold) >> 4 << 5 | b) as u32
}

#[test]
fn each_answer_is_told_from_the_others() {
    let questions: Vec<_> =
        compared().into_iter().filter(|test| !test.answers.is_empty()).collect();
    assert_eq!(questions.len(), 13);
    for test in &questions {
        let mut values = model::values(test).unwrap();
        assert!(test.answers.len() > 1);
        for answer in &test.answers {
            values[..answer.values.len()].copy_from_slice(&answer.values);
            let found = Comparison::new(test, &values).unwrap().answer();
            assert!(
                found.is_some_and(|it| std::ptr::eq(it, answer)),
                "{}: {}",
                test.name,
                answer.text
            );
        }
        values[0] ^= 0x0821;
        assert!(Comparison::new(test, &values).unwrap().answer().is_none(), "{}", test.name);
    }
}

#[test]
fn answers_that_another_trace_can_imitate() {
    let imitate = |name, others: &[&[(&str, &str)]]| {
        let all = [&[][..]].into_iter().chain(others.iter().copied());
        check(name, &all.map(|edits| like(name, edits)).collect::<Vec<_>>());
    };
    let pattern = 0xC5A1_F03B_u32;
    let stipples = [
        pattern.rotate_left(1),
        pattern.reverse_bits() << 16,
        pattern.reverse_bits(),
        pattern.swap_bytes(),
    ];
    let [early, backwards, right, by_row] = stipples.map(|it| format!("{it:#x}"));
    let old = "0xC5A1F03B";
    imitate("stipple-phase", &[&[(old, &early)], &[(old, &backwards)], &[(old, &right)]]);
    imitate("stipple-flipped", &[&[(old, &by_row)]]);
    imitate("aux-without-test", &[&[(" WRITE_AUX", "")]]);
    imitate("trilinear-unsplit", &[&[("maximum=20", "maximum=24")], &[("TRILINEAR ", "")]]);
    imitate("packed-download-unit", &[&[("PACKED_DOWNLOAD ", "")]]);
    let local = "color_combiner[ZERO_OTHER,addend=Local]";
    let as_registers = format!("LOCAL_IS_COLOR0 {local}\nwrite color0 0xFF00FF");
    imitate(
        "lfb-combiner",
        &[&[(local, &as_registers)], &[(local, "0"), ("color_combiner[INVERT]", "0")]],
    );
}

#[test]
fn answers_on_counters_and_buffers() {
    // The pixels of each draw, and which of depth, chroma key and alpha they fail.
    let draws = [(16, [0, 1]), (32, [0, 2]), (64, [1, 2])];
    let count = |rises: &dyn Fn(usize, [usize; 2]) -> bool| -> Vec<u32> {
        let sum = |test| draws.iter().filter(|it| rises(test, it.1)).map(|it| it.0).sum();
        (0..3).map(sum).collect()
    };
    let first = |order: [usize; 3]| {
        count(&|test, fails| order.iter().find(|it| fails.contains(it)) == Some(&test))
    };
    let each = count(&|test, fails| fails.contains(&test));
    check("failure-order", &[first([0, 1, 2]), first([1, 0, 2]), first([1, 2, 0]), each]);

    let [plain, depth] = [BACKGROUND, 0x1234].map(|word| word * 0x1_0001);
    let own = like("three-buffers", &[("#: needs THREE_BUFFERS", "")]);
    let shared = |buffer| {
        (0..4).map(|read| if [0, buffer].contains(&read) { depth } else { plain }).collect()
    };
    check("three-buffers", &[vec![!0, plain, plain, plain], own, shared(1), shared(2), shared(3)]);
}

#[test]
fn answers_on_blending() {
    let accesses = named("blend-rounding").accesses;
    let colors = accesses.iter().filter(|it| it.record.address() == sst1::regs::offset::COLOR1);
    let colors: Vec<_> =
        colors.skip(1).map(|it| it.record.value().to_be_bytes().map(i32::from)).collect();
    let blend = |round: fn(i32, i32) -> i32| {
        reads(2, 0..4, |_, y| {
            let ([alpha, new @ ..], old) = (colors[y], [24, 60, 16]);
            cut([0, 1, 2].map(|i| round(new[i] * (alpha + 1), old[i] * (256 - alpha))))
        })
    };
    check("blend-rounding", &[blend(|a, b| (a >> 8) + (b >> 8)), blend(|a, b| (a + b) >> 8)]);

    let subtract = |widens: bool, change: fn(i32) -> i32, sign: i32| {
        reads(4, 0..4, |x, y| {
            let (threshold, new) = (MATRIX[y][x], [x + 4 * y, y + 4 * x, 5]);
            let channel = |i: usize| {
                let (old, bits) = [(20, 5), (41, 6), (9, 5)][i];
                let old = old << (8 - bits) | (old * i32::from(widens)) >> (2 * bits - 8);
                old + sign * (change(threshold) >> (bits - 4)) + new[i] as i32
            };
            dither([0, 1, 2].map(channel), threshold)
        })
    };
    let rest = |threshold| 15 - threshold;
    let all = [
        subtract(false, rest, 1),
        subtract(true, rest, 1),
        subtract(true, |it| it, -1),
        subtract(true, rest, 0),
    ];
    check("dither-subtraction", &all);
}

#[test]
fn answers_on_dither_and_filtering() {
    let matrix = |it: [[i32; 2]; 2]| {
        reads(2, 0..4, |x, y| dither([[7, 0, 3], [1, 0, 5]][y / 2], it[y % 2][x]))
    };
    check(
        "dither-matrix",
        &[[[2, 10], [14, 6]], [[0, 8], [12, 4]], [[8, 10], [11, 9]]].map(matrix),
    );

    let filter = |before: i32, after: i32| {
        reads(2, 0..4, |_, y| {
            let mix = |[a, b]: [i32; 2]| a * before + (((b - a) * before * [3, 7, 10, 13][y]) >> 4);
            cut([[1, 15], [14, 2], [6, 13]].map(|texels| after * mix(texels)))
        })
    };
    check("bilinear-widening", &[filter(17, 1), filter(16, 1), filter(1, 17)]);

    let levels = |sixteenths: &dyn Fn(usize, usize) -> i32| {
        reads(2, 2..8, |x, y| {
            let lod = 34.2_f32.log2() + (y / 2) as f32 / 4.0 + sixteenths(x, y) as f32 / 16.0;
            if lod < 6.0 { 0xF800 } else { 0x07E0 }
        })
    };
    let [own, across, down] =
        [[0, 2, 3, 1], [0, 3, 2, 1], [0, 1, 2, 3]].map(|it| levels(&|x, y| 4 * it[y % 2 * 2 + x]));
    check(
        "lod-dither-order",
        &[own, across, down, levels(&|x, y| MATRIX[y % 4][x]), levels(&|_, _| 0)],
    );
}
