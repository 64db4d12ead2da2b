//! `temblor demo video`. The pictures go down a pipe to ffmpeg as they are drawn. The sound goes to a file, and a
//! second run of ffmpeg joins the two.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use temblor_console::{Lane, Origin};
use temblor_scene::Size;
use temblor_services::{Circumstances, CommandLine, Folders, terminal};
use tempfile::TempDir;

use crate::headless::Headless;
use crate::launch::Purpose;
use crate::{Engine, Launch, renderers};

/// These keep the version, the date and the number of cores out of the file.
const REPEATABLE: [&str; 8] = ["-fflags", "+bitexact", "-flags", "+bitexact", "-threads", "4", "-map_metadata", "-1"];
/// Not hidden: the folder is large, and after `kill -9` only the user can remove it.
const SCRATCH_PREFIX: &str = "unfinished-video-";

#[derive(clap::Args)]
pub struct Video {
    /// A demo's file, or the name of one in the game data
    demo: PathBuf,
    /// The file to write; its ending, such as .mp4, .mkv or .webm, chooses the format
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The picture's size; both sides must be even
    #[arg(long, value_name = "WxH", value_parser = super::size, default_value = "1280x720")]
    size: Size,
    /// Frames a second
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1000))]
    fps: u32,
    /// Where in the demo to begin, as SECONDS or MINUTES:SECONDS
    #[arg(long, value_name = "TIME", value_parser = time)]
    from: Option<i32>,
    /// Where to stop
    #[arg(long, value_name = "TIME", value_parser = time)]
    to: Option<i32>,
    /// The renderer: a name, or the path of a library
    #[arg(long, value_name = "NAME|PATH", default_value = renderers::DEFAULT)]
    renderer: String,
    /// An argument for ffmpeg's coding of the pictures, such as --ffmpeg=-crf --ffmpeg=18
    #[arg(long, value_name = "ARGUMENT", allow_hyphen_values = true)]
    ffmpeg: Vec<OsString>,
}

fn time(text: &str) -> Result<i32> {
    temblor_client::parse_demo_time(text).context("expected a time such as 90 or 1:30")
}

impl Video {
    /// The `+commands` run before the demo starts.
    pub(super) fn run(self, folders: &Folders, given: &CommandLine) -> Result<()> {
        ensure!(
            [self.size.width, self.size.height].iter().all(|side| side.is_multiple_of(2)),
            "--size: video formats need sides that are even"
        );
        ensure!(self.to.is_none_or(|to| to > self.from.unwrap_or(0)), "--to must be later than --from");
        let place = self.out.display();
        let format = self.out.extension().with_context(|| format!("{place}: the name needs an ending such as .mp4"))?;
        let beside = self.out.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let scratch = std::fs::create_dir_all(beside).and_then(|()| TempDir::with_prefix_in(SCRATCH_PREFIX, beside));
        let scratch = scratch.with_context(|| format!("{place}: cannot write there"))?;
        let [silent, whole] = ["silent", "whole"].map(|name| scratch.path().join(name).with_extension(format));
        let sound = scratch.path().join("sound.wav");

        let launch = self.launch(folders, given)?.with_sound_file(Some(sound.clone())).quitting_on_signals()?;
        let (signalled, mut encoder) = (launch.signalled.clone(), self.start_encoder(&silent)?);
        let filmed = self.film(launch, &mut encoder);
        drop(encoder.stdin.take());
        let is_encoded = encoder.wait()?.success();
        ensure!(!signalled.load(Ordering::Relaxed), "{place}: interrupted, so nothing was written");
        let (first_frame, frames) = filmed?;
        ensure!(is_encoded, "{place}: ffmpeg could not write the pictures");

        let mut join = ffmpeg();
        join.arg("-i").arg(silent).args(["-ss", &format!("{:.6}", first_frame.as_secs_f64()), "-i"]).arg(sound);
        join.args(["-c:v", "copy", "-t", &format!("{:.6}", f64::from(frames) / f64::from(self.fps))]).args(REPEATABLE);
        ensure!(join.arg(&whole).stdin(Stdio::null()).status()?.success(), "{place}: ffmpeg could not add the sound");
        std::fs::rename(whole, &self.out).with_context(|| format!("{place}: cannot write"))?;
        log::info!("Wrote {place}: {frames} frames");
        Ok(())
    }

    fn start_encoder(&self, file: &Path) -> Result<Child> {
        let (Size { width, height }, mut command) = (self.size, ffmpeg());
        command.args(
            format!("-f rawvideo -pixel_format rgb24 -video_size {width}x{height} -framerate {} -i -", self.fps)
                .split(' '),
        );
        // Players take a large picture with no tags for BT.709 and a small one for BT.601, so it is tagged.
        command.args("-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p".split(' '));
        let started = command.args(REPEATABLE).args(&self.ffmpeg).arg(file).stdin(Stdio::piped()).spawn();
        started.context("cannot run ffmpeg, which makes the video: install it, or put it on the PATH")
    }

    fn launch(&self, folders: &Folders, given: &CommandLine) -> Result<Launch> {
        let mut command_line = super::for_demo(given, &self.demo, self.size, &self.renderer);
        command_line.prepend(&["set", "con_notifytime", "0"].into_iter().collect());
        let circumstances = Circumstances { command_line, ..Circumstances::default() };
        Ok(Launch::new(folders.clone(), circumstances, terminal::echo)?.for_purpose(Purpose::Video))
    }

    /// Gives the time in the sound at which the first picture was drawn, and the number of pictures.
    fn film(&self, launch: Launch, encoder: &mut Child) -> Result<(Duration, u32)> {
        let Headless { mut engine, .. } = Headless::new(launch)?;
        let mut clock = (0..).map(|frame: u32| Duration::from_secs(frame.into()) / self.fps);
        let mut step =
            |engine: &mut Engine| clock.next().map_or(Ok(Duration::ZERO), |now| engine.frame(now).map(|()| now));
        let mut now = step(&mut engine)?;
        while engine.is_scripted() && !engine.services.is_quitting() {
            now = step(&mut engine)?;
        }
        if let Some((from, (_, length))) = self.from.zip(engine.client().demo_position()) {
            ensure!(
                from < length,
                "{}: --from is past its end, at {:.1} s",
                self.demo.display(),
                f64::from(length) / 1000.0
            );
            engine.services.console().append(Lane::Typed, Origin::User, format!("seek {}", f64::from(from) / 1000.0));
        }
        let (pipe, mut frames, first_frame) =
            (encoder.stdin.as_mut().context("ffmpeg has no input")?, 0_u32, now + Duration::from_secs(1) / self.fps);
        engine.wants_pictures = true;
        let milliseconds = self.to.map(|to| u64::from(to.abs_diff(self.from.unwrap_or(0))));
        let wanted = milliseconds.map_or(u64::MAX, |span| (span * u64::from(self.fps)).div_ceil(1000));
        while !engine.services.is_quitting() && u64::from(frames) < wanted {
            step(&mut engine)?;
            let Some((time, length)) = engine.client().demo_position() else { break };
            let picture = engine.picture.take().context("the renderer has failed")?;
            pipe.write_all(&picture.rgb).with_context(|| format!("{}: ffmpeg has stopped", self.out.display()))?;
            frames += 1;
            if frames % (10 * self.fps) == 0 {
                log::info!("{} of {} s", time / 1000, self.to.unwrap_or(length).min(length) / 1000);
            }
        }
        // A frame's sound is written as the next one begins.
        step(&mut engine)?;
        engine.shut_down()?.verdict?;
        if frames == 0 {
            bail!("{}: the demo has nothing to show", self.demo.display());
        }
        Ok((first_frame, frames))
    }
}

fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error", "-y"]).stdout(std::io::stderr());
    command
}
