//! Kinds of work that must not cost more than they explain: `cargo bench`, or `cargo bench -- lfb`.
//!
//! Each runs on one thread and on two. Throughput counts the triangles, pixels or fills. The
//! [`frames`] run on one thread, at three scales.

mod frames;
mod workloads;

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use sst1::{Card, Options, PixelFormat, Target};
use workloads::Workload;

fn card(workload: &Workload, adjust: impl FnOnce(&mut Options)) -> Card {
    let mut options = Options::default();
    (options.board, options.vsync) = (workload.board, false);
    adjust(&mut options);
    let mut card = Card::new(&options).expect("the options are valid");
    workload.set_up.iter().for_each(|&record| _ = card.perform(record));
    card
}

fn drawing(criterion: &mut Criterion) {
    for (name, make) in workloads::ALL {
        let workload = make();
        let mut group = criterion.benchmark_group(*name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(workload.elements));
        for threads in [1, 2] {
            let mut card = card(&workload, |options| options.threads = NonZeroUsize::new(threads));
            group.bench_function(threads.to_string(), |bencher| {
                bencher.iter(|| {
                    workload.records.iter().for_each(|&record| _ = black_box(card.perform(record)));
                    card.finish();
                });
            });
        }
    }
}

fn enhanced(criterion: &mut Criterion) {
    for (name, make) in frames::ALL {
        let (workload, mut pixels) = (make(), Vec::new());
        let mut group = criterion.benchmark_group(format!("frame, {name}"));
        group.sampling_mode(SamplingMode::Flat);
        for scale in [1, 2, 4] {
            let mut card = card(&workload, |options| {
                (options.threads, options.largest_picture) = (NonZeroUsize::new(1), [4096; 2]);
                (options.scale, options.true_color) = (scale, scale > 1);
            });
            group.bench_function(format!("scale {scale}"), |bencher| {
                bencher.iter(|| frames::play(&mut card, &workload.records, &mut pixels));
            });
        }
    }
}

fn scan_out(criterion: &mut Criterion) {
    let workload = workloads::ALL[0].1();
    let mut pixels = vec![0; 640 * 480 * 4];
    for (name, filter) in [("gamma", sst1::Filter::Off), ("gamma and filter", sst1::Filter::Clean)]
    {
        let mut card = card(&workload, |options| {
            (options.gamma, options.filter) = (sst1::Gamma::Value(1.7), filter)
        });
        workload.records.iter().for_each(|&record| _ = card.perform(record));
        criterion.bench_function(&format!("scan-out/{name}"), |bencher| {
            bencher.iter(|| {
                card.scan_out(Target {
                    format: PixelFormat::Xrgb8888,
                    lines: 0..480,
                    pixels: &mut pixels,
                    pitch: 640 * 4,
                })
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    drawing(&mut criterion);
    enhanced(&mut criterion);
    scan_out(&mut criterion);
    criterion.final_summary();
}
