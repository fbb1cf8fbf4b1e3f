//! `sst1 export`.

mod document;
mod mesh;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use sst1::inspect::scene::Scene;

use crate::console::print;
use crate::input::{CardArgs, Trace, name_range_error};
use crate::output::{counted, write_whole};
use mesh::Camera;

/// Write a frame as a glTF scene, for Blender or any other modelling program
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sst1 export game.bus.zst --frame 120 --fov 75 -o scene.glb")]
pub struct Args {
    /// The trace, plain or compressed with zstd
    trace: PathBuf,
    /// The frame, counted from 0
    #[arg(long, value_name = "N")]
    frame: u64,
    /// The file to write, as binary glTF
    #[arg(short, long, value_name = "FILE.glb")]
    output: PathBuf,
    /// The game's angle of view from left to right, which a trace does not hold
    #[arg(long, value_name = "DEGREES", default_value = "90", value_parser = angle)]
    fov: f32,
    /// Leave the attributes _FOGLEVEL and _FOGCOLOR out
    #[arg(long)]
    no_fog: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    card: CardArgs,
}

fn angle(text: &str) -> Result<f32, &'static str> {
    let degrees = text.trim().parse().ok().filter(|degrees| (1.0..=179.0).contains(degrees));
    degrees.ok_or("it is a number of degrees from 1 to 179")
}

pub fn run(args: Args) -> Result<()> {
    let is_text = args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("gltf"));
    ensure!(!is_text, "{}: the scene is binary glTF, so name it .glb", args.output.display());
    let mut trace = Trace::open(&args.trace)?;
    let mut replay = trace.replay(&args.card.options()?)?;
    replay.run_to(args.frame, &mut trace)?;
    let scene = Scene::rip(&mut replay, &mut trace)
        .map_err(|error| name_range_error(error, &trace.name))?;
    let Some(scene) = scene else { return Err(trace.lacks_frame(args.frame, &replay)) };
    trace.progress.finish_and_clear();
    let [width, height] = scene.size;
    ensure!(
        width * height > 0,
        "{}: frame {} is {width}x{height}, so it has no camera",
        trace.name,
        args.frame
    );

    let camera = Camera::new(scene.size, args.fov);
    write_whole(&args.output, &[&args.trace], |file| {
        document::write(&scene, &camera, !args.no_fog, file)
    })?;

    let name = args.output.display().to_string();
    let objects_2d = scene.objects.iter().filter(|object| object.is_2d).count();
    let triangles: usize = scene.objects.iter().map(|object| object.triangles.len()).sum();
    let report = if args.json {
        let losses = scene.losses.iter().map(|(loss, count)| {
            json!({ "kind": format!("{loss:?}"), "triangles": count, "text": loss.to_string() })
        });
        json!({
            "frame": args.frame, "output": name, "objects": scene.objects.len(), "objects_2d": objects_2d,
            "triangles": triangles, "textures": scene.images.len(), "losses": losses.collect::<Value>(),
        })
        .to_string()
    } else {
        let [objects, triangles, textures] = [
            (scene.objects.len(), "object"),
            (triangles, "triangle"),
            (scene.images.len(), "texture"),
        ]
        .map(|(count, noun)| counted(count as u64, noun));
        let mut text = format!("{name}: {objects} ({objects_2d} of 2D), {triangles}, {textures}");
        if !scene.losses.is_empty() {
            text += "\nTriangles that glTF cannot express as the card draws them:";
        }
        scene.losses.iter().fold(text, |text, (loss, count)| format!("{text}\n{count:8}  {loss}"))
    };
    print(report).map(drop)
}
