//! `temblor doctor`.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Result, ensure};
use temblor_files::{Files, Installed};
use temblor_scene::{RendererCode, Scene, SceneError, Settings, Size};
use temblor_services::Folders;
use temblor_toolchain::{WASM_TARGET, WasmToolchain};

use crate::renderers::{self, Catalog};

/// A program that only some jobs need, how it is asked for its version, and those jobs.
const HELPERS: [(&str, &str, &str); 2] =
    [("clang", "--version", "mods in C"), ("ffmpeg", "-version", "temblor demo video")];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    Fine,
    /// The game plays without it.
    Lacking,
    Broken,
}

#[derive(Default)]
struct Report(Vec<(Health, &'static str, String)>);

pub(super) fn run(folders: &Folders) -> Result<()> {
    let mut report = Report::default();
    report.folder("home", folders.home().ok().as_deref(), Health::Broken, "name another with --home");
    report.folder("cache", Folders::cache().as_deref(), Health::Lacking, "set XDG_CACHE_HOME to another");
    let open = |folders: &Folders| anyhow::Ok(Files::open(folders.layout(None)?)?);
    let files = open(folders).or_else(|error| {
        report.add(Health::Broken, "data", format!("{error}"));
        open(&Folders { data: Vec::new(), no_data: true, ..folders.clone() })
    });
    if let Ok(files) = files {
        if let Some(config) = &files.layout().config {
            report.folder("config", Some(config), Health::Broken, "set XDG_CONFIG_HOME to another");
        }
        report.data(&files, folders);
        report.renderers(Arc::new(files))?;
    }
    report.devices();
    report.tools();
    for (health, topic, finding) in &report.0 {
        writeln!(std::io::stdout(), "{:8}{topic:10}{finding}", ["ok", "note", "BROKEN"][*health as usize])?;
    }
    ensure!(report.0.iter().all(|(health, ..)| *health != Health::Broken), "mend what is marked BROKEN");
    Ok(())
}

impl Report {
    fn add(&mut self, health: Health, topic: &'static str, finding: String) {
        self.0.push((health, topic, finding));
    }

    fn optional(&mut self, topic: &'static str, finding: Result<String, String>) {
        self.add(
            if finding.is_ok() { Health::Fine } else { Health::Lacking },
            topic,
            finding.unwrap_or_else(|advice| advice),
        );
    }

    fn folder(&mut self, topic: &'static str, folder: Option<&Path>, if_unwritable: Health, advice: &str) {
        let Some(folder) = folder else {
            return self.add(Health::Broken, topic, format!("this user has none: {advice}"));
        };
        match std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)) {
            Ok(_) => self.add(Health::Fine, topic, folder.display().to_string()),
            Err(cause) => {
                self.add(if_unwritable, topic, format!("{} cannot be written ({cause}): {advice}", folder.display()))
            }
        }
    }

    fn data(&mut self, files: &Files, folders: &Folders) {
        let places = files.layout().data.iter().chain([&files.layout().home]);
        let places: Vec<_> = places.map(|folder| folder.display().to_string()).collect();
        let found = format!(
            "{} maps and {} archives, from {}",
            files.list("maps", ".bsp").len(),
            files.paks().count(),
            places.join(", ")
        );
        self.optional("data", folders.notice(files).map_or(Ok(found), Err));
        files.damaged().iter().for_each(|damaged| self.add(Health::Broken, "data", damaged.to_string()));
        let retail = if folders.no_data { None } else { Installed::Quake3.find() };
        if let Some(retail) = retail.filter(|retail| !files.layout().data.contains(retail)) {
            self.add(
                Health::Lacking,
                "data",
                format!("Quake III is installed too: --data \"{}\" plays its maps", retail.display()),
            );
        }
    }

    /// Each one draws a frame.
    fn renderers(&mut self, files: Arc<Files>) -> Result<()> {
        let catalog = Catalog::new(&files.layout().home, [])?;
        for source in catalog.all() {
            let draw = || {
                let mut scene = Scene::new(
                    files.clone(),
                    temblor_display::headless(Size::new(64, 64)),
                    &source,
                    Settings::default(),
                )?;
                scene.end_frame_with_screenshot(0).map(|_| scene.description().clone())
            };
            match draw() {
                Ok(drawn) => self.add(
                    Health::Fine,
                    "renderer",
                    format!("{}: {} {}", source.name, drawn.device, drawn.version).trim_end_matches([':', ' ']).into(),
                ),
                Err(error @ SceneError::NoOpenGl { .. }) => {
                    let advice = format!(
                        "{} draws instead. Install your card's driver, or Mesa's libegl1 and libgl1-mesa-dri",
                        renderers::WITHOUT_GL
                    );
                    self.add(Health::Lacking, "renderer", format!("{error}. {advice}"));
                }
                Err(error) => {
                    let advice = match source.code {
                        RendererCode::File(_) => "rebuild it, or remove its file",
                        _ => "the cache folder must not be mounted noexec",
                    };
                    self.add(Health::Broken, "renderer", format!("{error}: {advice}"));
                }
            }
        }
        Ok(())
    }

    fn devices(&mut self) {
        let no_display = "none can be opened, so only --headless runs: start the game on a desktop, with libxkbcommon-x11 installed for X11";
        self.optional(
            "display",
            crate::window::find_display().map(|_| "a window can be opened".into()).ok_or(no_display.into()),
        );
        let silent = |cause| {
            format!(
                "the game is silent ({cause}): check that another program has sound, and that ALSA's plug-in for PipeWire or PulseAudio is installed"
            )
        };
        self.optional("audio", temblor_audio::Device::describe().map_err(silent));
    }

    fn tools(&mut self) {
        let no_target = format!("mods in Rust need Rust from rustup.rs, and then: rustup target add {WASM_TARGET}");
        self.optional(
            "toolchain",
            WasmToolchain::find().map(|found| format!("{} builds wasm", found.compiler().display())).ok_or(no_target),
        );
        for (program, flag, job) in HELPERS {
            let answer = Command::new(program)
                .arg(flag)
                .stdin(Stdio::null())
                .output()
                .ok()
                .filter(|answer| answer.status.success());
            self.optional(
                "toolchain",
                answer.map(|_| format!("{program}, for {job}")).ok_or(format!("install {program} for {job}")),
            );
        }
    }
}
