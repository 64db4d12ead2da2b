//! Times `soft` alone, on frames that are saved from a demo: `cargo xtask bench soft [DEMO [VARIANTS]]`.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::time::Instant;

use temblor::Launch;
use temblor::headless::Headless;
use temblor_renderer::table::Canvas;
use temblor_renderer::*;
use temblor_scene::{LinkedRenderer, RendererCode, RendererSource};
use temblor_services::{Circumstances, CommandLine, Folders};
use temblor_soft::{Assets, Instructions, Soft};

/// One frame in this many is saved.
const STRIDE: usize = 16;
const ROUNDS: usize = 5;

/// A name, the threads, the instructions, and a change of the options.
type Variant = (&'static str, usize, Instructions, Option<fn(&mut Options)>);

const VARIANTS: [Variant; 8] = [
    ("1 thread", 1, Instructions::Best, None),
    ("2 threads", 2, Instructions::Best, None),
    ("2 threads, AVX2", 2, Instructions::Avx2, None),
    ("2 threads, portable", 2, Instructions::Portable, None),
    ("2 threads, point sampling", 2, Instructions::Best, Some(|options| options.point_sampling = true)),
    ("2 threads, render scale 0.5", 2, Instructions::Best, Some(|options| options.render_scale = 0.5)),
    ("2 threads, gamma", 2, Instructions::Best, Some(|options| options.gamma = 1.3)),
    ("2 threads, retro", 2, Instructions::Best, Some(|options| options.retro = true)),
];

fn main() -> Result {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let (mut assets, frames) = record(&arguments.next().unwrap_or("demo088-test1".into()))?;
    let variants = &VARIANTS[..arguments.next().map_or(Ok(VARIANTS.len()), |count| count.parse())?.min(VARIANTS.len())];
    let mut pixels =
        vec![0; frames.first().map(|frame| frame.width * frame.height).ok_or("the demo has no frames")? as usize];

    let (mut times, mut first_pictures) = (vec![Vec::new(); variants.len()], None);
    for _ in 0..ROUNDS {
        for (&(name, threads, instructions, change), times) in variants.iter().zip(&mut times) {
            let (mut soft, mut options) = (Soft::with(Some(threads), instructions)?, Options::default());
            change.inspect(|change| change(&mut options));
            soft.assets = assets;
            // The first time through also fills its buffers.
            let mut pictures = DefaultHasher::new();
            for frame in &frames {
                soft.paint(&frame.lend(&options, &Cell::default()), &mut pixels);
                pixels.hash(&mut pictures);
            }
            if change.is_none() && *first_pictures.get_or_insert(pictures.finish()) != pictures.finish() {
                return Err(format!("{name} draws other pictures").into());
            }
            let started = Instant::now();
            frames.iter().for_each(|frame| soft.paint(&frame.lend(&options, &Cell::default()), &mut pixels));
            times.push(started.elapsed().as_secs_f64() * 1e3 / frames.len() as f64);
            assets = soft.assets;
        }
    }

    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    println!(
        "{} frames, {ROUNDS} rounds\n\n| With | Median ms a frame | Least | Most | Times as fast as the first |\n|---|---|---|---|---|",
        frames.len()
    );
    for ((name, ..), own) in variants.iter().zip(&times) {
        let (median, ratio) = (own[ROUNDS / 2], times[0][ROUNDS / 2] / own[ROUNDS / 2]);
        println!("| {name} | {median:.2} | {:.2} | {:.2} | {ratio:.2} |", own[0], own[ROUNDS - 1]);
    }
    Ok(())
}

fn record(demo: &str) -> Result<(Assets, Vec<Saved>)> {
    let home = tempfile::tempdir()?;
    let folders =
        Folders { data: vec![temblor_fixtures::data_folder()], home: Some(home.path().into()), ..Folders::default() };
    let (commands, _) = CommandLine::split(["+renderer", "null", "+set", "timedemo", "1", "+demo", demo]);
    let mut game = Headless::new(Launch::new(folders, Circumstances::new(commands, Some(0)), |_| ())?)?;
    game.finish_script()?;
    let code = RendererCode::Linked(LinkedRenderer::of::<Recorder>());
    game.engine.client().scene().replace_renderer(&RendererSource {
        name: "recorder".into(),
        code,
        cache: home.path().into(),
    })?;
    game.finish_demos()?;
    Ok(std::mem::take(&mut recording()))
}

/// The host makes the renderer, so nothing can be handed to it.
fn recording() -> MutexGuard<'static, (Assets, Vec<Saved>)> {
    static RECORDING: LazyLock<Mutex<(Assets, Vec<Saved>)>> = LazyLock::new(Mutex::default);
    RECORDING.lock().expect("no panic so far")
}

#[derive(Default)]
struct Recorder {
    frames: usize,
    /// Only the first level is kept.
    is_done: bool,
}

impl Recorder {
    fn keep(&self, add: impl FnOnce(&mut Assets)) -> Result {
        if !self.is_done {
            add(&mut recording().0);
        }
        Ok(())
    }
}

impl Renderer for Recorder {
    const CANVAS: Canvas = Canvas::Nothing;

    fn new(_: &Host) -> Result<Self> {
        Ok(Self::default())
    }

    fn clear_assets(&mut self) -> Result {
        self.is_done = !recording().1.is_empty();
        self.keep(|assets| *assets = Assets::default())
    }

    fn add_image(&mut self, image: &Image) -> Result {
        self.keep(|assets| assets.add_image(image))
    }

    fn add_material(&mut self, material: &Material) -> Result {
        self.keep(|assets| assets.add_material(material))
    }

    fn add_mesh(&mut self, mesh: &Mesh) -> Result {
        self.keep(|assets| assets.add_mesh(mesh))
    }

    fn set_lightmaps(&mut self, lightmaps: &Lightmaps) -> Result {
        self.keep(|assets| assets.set_lightmaps(lightmaps))
    }

    fn draw(&mut self, _: &Host, frame: &Frame, _: &mut [u32]) -> Result {
        self.frames += 1;
        if !self.is_done && frame.world_views > 0 && self.frames.is_multiple_of(STRIDE) {
            recording().1.push(Saved::from(frame));
        }
        Ok(())
    }
}

macro_rules! saved {
    ($($list:ident: $record:ty,)*) => {
        struct Saved {
            width: u32,
            height: u32,
            world_views: u32,
            $($list: Vec<$record>,)*
        }

        impl Saved {
            fn from(frame: &Frame) -> Self {
                let Frame { width, height, world_views, .. } = *frame;
                Self { width, height, world_views, $($list: frame.$list.iter().copied().collect(),)* }
            }

            fn lend<'a>(&'a self, options: &'a Options, tally: &'a Cell<Tally>) -> Frame<'a> {
                let Self { width, height, world_views, .. } = *self;
                Frame { size: StructSize::of::<Frame>(), width, height, world_views, options, tally, $($list: self.$list[..].into(),)* }
            }
        }
    };
}

saved! {
    views: View,
    draws: Draw,
    surfaces: Span,
    instances: Instance,
    fogs: Fog,
    lights: Light,
    vertices: Vertex,
    indexes: u32,
    light_styles: f32,
    films: Film,
    film_texels: Rgba,
}
