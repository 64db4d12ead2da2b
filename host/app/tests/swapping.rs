//! Two hundred swaps in a running match. It has a process to itself, because it watches the process's memory.
#![cfg(target_os = "linux")]

#[path = "common/memory.rs"]
mod memory;

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

use temblor::Launch;
use temblor::headless::Headless;
use temblor_console::{Lane, Origin};
use temblor_protocol::Snapshot;
use temblor_scene::{GlContext, Output, OutputError, PixelScreen, Size};
use temblor_services::{Circumstances, CommandLine, Folders};
use tempfile::TempDir;

const SWAPS: usize = 200;

/// The GL contexts that exist, and the objects in the one that last showed a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Census {
    contexts: usize,
    objects: usize,
}

struct Counted<T>(T, Arc<Mutex<Census>>);

impl Output for Counted<Box<dyn Output>> {
    fn size(&self) -> Size {
        self.0.size()
    }

    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        self.1.lock().unwrap().contexts += 1;
        Ok(Box::new(Context(Counted(self.0.gl_context()?, self.1.clone()))))
    }

    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError> {
        self.0.pixel_screen()
    }
}

struct Context(Counted<Box<dyn GlContext>>);

impl GlContext for Context {
    fn make_current(&mut self, size: Size) -> Result<(), OutputError> {
        self.0.0.make_current(size)
    }

    fn function(&self, name: &CStr) -> *const c_void {
        self.0.0.function(name)
    }

    #[expect(unsafe_code, reason = "asks OpenGL which names are in use")]
    fn present(&mut self, vsync: bool) -> Result<(), OutputError> {
        let kinds =
            [c"glIsTexture", c"glIsBuffer", c"glIsProgram", c"glIsShader", c"glIsVertexArray", c"glIsFramebuffer"];
        let count = |name| {
            // SAFETY: each of these core functions has this signature, and the context is current while it presents.
            let exists =
                unsafe { std::mem::transmute::<*const c_void, extern "system" fn(u32) -> u8>(self.function(name)) };
            (1..4096).filter(|&object| exists(object) != 0).count()
        };
        self.0.1.lock().unwrap().objects = kinds.into_iter().map(count).sum();
        self.0.0.present(vsync)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.0.1.lock().unwrap().contexts -= 1;
    }
}

struct Match {
    game: Headless,
    census: Arc<Mutex<Census>>,
    _home: TempDir,
}

impl Match {
    fn new() -> Self {
        let (home, census) = (TempDir::new().unwrap(), Arc::default());
        let folders = Folders {
            data: vec![temblor_fixtures::data_folder()],
            home: Some(home.path().to_owned()),
            ..Folders::default()
        };
        let script = "+renderer null +set r_customwidth 64 +set r_customheight 64 +set com_maxfps 20 +set bot_minplayers 0 \
                      +devmap oa_dm1 +addbot sarge +addbot sarge ++attack +wait 5 +echo";
        let circumstances = Circumstances::new(CommandLine::split(script.split_whitespace()).0, Some(1));
        let launch = Launch::new(folders, circumstances, |_| {}).unwrap();
        temblor_fixtures::claim_opengl();
        let output = Box::new(Counted(temblor_display::headless(launch.size(1.0)), Arc::clone(&census)));
        let mut game = Headless::with_output(launch, output).unwrap();
        game.engine.patience = None;
        game.finish_script().unwrap();
        Self { game, census, _home: home }
    }

    /// Runs a command and one frame, and waits until that frame has been shown.
    fn step(&mut self, command: &str) -> Snapshot {
        self.game.engine.services.console().append(Lane::Typed, Origin::User, command);
        self.game.frame().unwrap();
        self.game.engine.client().scene().finish().unwrap();
        self.game.engine.client().snapshot().unwrap()
    }
}

#[test]
fn the_match_is_untouched_and_nothing_piles_up() {
    let mut control = Match::new();
    let expected: Vec<Snapshot> = (0..SWAPS).map(|_| control.step("")).collect();
    assert_ne!(expected[0].player, expected[SWAPS - 1].player);
    drop(control);

    let (mut swapped, mut after_gl) = (Match::new(), Vec::new());
    let names = temblor_bundle::RENDERERS.iter().map(|&(name, _)| name).cycle();
    for (expected, name) in expected.iter().zip(names) {
        assert_eq!(&swapped.step(&format!("renderer {name}")), expected);
        assert_eq!(swapped.game.engine.client().scene().renderer_name(), name);
        if name == "gl" {
            after_gl.push((*swapped.census.lock().unwrap(), memory::resident_kibibytes() / 1024));
        }
    }

    // The first quarter warms the driver and the allocator up.
    let quarter = after_gl.len() / 4;
    // A leak would lift the least that is ever held.
    let levels = |run: &[(Census, usize)]| {
        run.iter().fold((0, usize::MAX), |(objects, memory), (census, resident)| {
            (census.objects.max(objects), memory.min(*resident))
        })
    };
    let (early, late) = (levels(&after_gl[quarter..2 * quarter]), levels(&after_gl[3 * quarter..]));
    println!("GL objects and MiB: {early:?} in the second quarter, {late:?} in the last");
    assert!(after_gl.iter().all(|(census, _)| census.contexts == 1 && census.objects > 0), "{after_gl:?}");
    // Which programs a frame needs depends on what is in view.
    assert!(late.0 <= early.0 + 16 && late.1 <= early.1 + 24, "{after_gl:?}");

    // A swap takes a context's objects with it. A new level must free its own.
    swapped.step("renderer gl");
    let objects = [0; 6].map(|_| {
        (0..4).for_each(|frame| drop(swapped.step(if frame == 0 { "vid_restart" } else { "" })));
        swapped.census.lock().unwrap().objects
    });
    assert!(objects[5] <= objects[0] + 16, "{objects:?}");
}
