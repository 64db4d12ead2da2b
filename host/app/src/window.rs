//! The game in a window: the event loop, the real clock and the devices.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use temblor_abi::Key;
use temblor_audio::Device;
use temblor_scene::Size;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::window::{Fullscreen, Window, WindowId};

use crate::gamepads::Gamepads;
use crate::pacing::Pacer;
use crate::pointer::Pointer;
use crate::{Engine, Input, Launch, Report, keymap};

/// The connection to the window system, if there is one.
pub fn find_display() -> Option<EventLoop<()>> {
    EventLoop::new().inspect_err(|error| log::debug!("{error}")).ok()
}

/// Plays until the player quits.
pub fn run(display: EventLoop<()>, launch: Launch) -> Result<Report> {
    let mut app = App { launch: Some(launch), game: None, outcome: Ok(()), report: None };
    display.run_app(&mut app)?;
    app.outcome?;
    app.report.context("the window system never let the window open")?
}

struct App {
    launch: Option<Launch>,
    game: Option<Game>,
    outcome: Result<()>,
    report: Option<Result<Report>>,
}

struct Game {
    engine: Engine,
    window: Arc<Window>,
    _sound: Option<Device>,
    gamepads: Option<Gamepads>,
    pointer: Pointer,
    pacer: Pacer,
    started: Instant,
    /// What the cvars last asked of the window. The player may have resized it since.
    shape: Shape,
    /// Whether Alt is held, with which Enter switches to and from the full screen.
    alt: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    size: Size,
    fullscreen: bool,
}

impl App {
    fn with_game(&mut self, event_loop: &ActiveEventLoop, step: impl FnOnce(&mut Game) -> Result<()>) {
        if let Some(Err(error)) = self.game.as_mut().filter(|_| !event_loop.exiting()).map(step) {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Game::open(event_loop, launch)) {
            Some(Ok(game)) => self.game = Some(game),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            event => self.with_game(event_loop, |game| game.handle(event)),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(game), DeviceEvent::MouseMotion { delta }) = (&mut self.game, event) {
            game.pointer.moved(delta);
        }
    }

    /// Every waiting event has been handled by now, so a frame uses the newest input.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_game(event_loop, |game| {
            if Instant::now() >= game.pacer.due {
                game.frame()?;
            }
            if game.engine.services.is_quitting() {
                event_loop.exit();
            }
            event_loop.set_control_flow(ControlFlow::WaitUntil(game.pacer.due));
            Ok(())
        });
    }

    /// The GL context must go while the connection to the window system is still there.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.report = self.game.take().map(|game| game.engine.shut_down());
    }
}

impl Game {
    fn open(event_loop: &ActiveEventLoop, launch: Launch) -> Result<Self> {
        let screen = event_loop.primary_monitor().or(event_loop.available_monitors().next());
        let scale = screen.map_or(1.0, |screen| screen.scale_factor());
        let shape = Shape { size: launch.size(scale), fullscreen: false };
        let attributes = Window::default_attributes().with_title("Temblor").with_inner_size(physical(shape.size));
        let (window, output) = temblor_display::open_window(event_loop, attributes)?;
        let (mut engine, mixer) = Engine::new(launch, output)?;
        // A replay has no window to learn this from.
        let Size { width, height } = engine.client().scene().size();
        engine.deliver(Input::Resize(width, height))?;
        let wants_sound = engine.services.cvar(engine.settings.sound).is_on();
        let sound = mixer.filter(|_| wants_sound).map(Device::open);
        let started = Instant::now();
        Ok(Self {
            engine,
            window,
            _sound: sound,
            gamepads: Gamepads::open(),
            pointer: Pointer::default(),
            pacer: Pacer { due: started },
            started,
            shape,
            alt: false,
        })
    }

    fn frame(&mut self) -> Result<()> {
        let (now, console, settings) = (Instant::now(), self.engine.services.console(), self.engine.settings);
        self.pacer.start_frame(now, settings.frames_per_second(&console.cvars));
        let wanted = Shape {
            size: settings.size(&console.cvars, self.window.scale_factor()),
            fullscreen: console.cvars[settings.fullscreen].is_on(),
        };
        drop(console);
        if std::mem::replace(&mut self.shape, wanted) != wanted {
            self.window.set_fullscreen(wanted.fullscreen.then_some(Fullscreen::Borderless(None)));
            // Where the size changes at once, no event follows.
            if let Some(size) =
                (!wanted.fullscreen).then(|| self.window.request_inner_size(physical(wanted.size))).flatten()
            {
                self.handle(WindowEvent::Resized(size))?;
            }
        }
        self.pointer.set_captured(&self.window, self.window.has_focus() && self.engine.client().wants_mouse());
        self.deliver_motion()?;
        self.deliver_gamepads()?;
        self.engine.frame(now - self.started)?;
        if self.engine.client().is_timing_demo() {
            self.pacer.due = now;
        } else if let Some(patience) = self.engine.patience {
            self.pacer.hold_for_renderer(Instant::now(), &self.engine.client().scene().speeds(), patience);
        }
        Ok(())
    }

    /// Pads report to every program, whichever has the focus.
    fn deliver_gamepads(&mut self) -> Result<()> {
        let is_heeded = self.window.has_focus() && self.engine.services.cvar(self.engine.settings.gamepads).is_on();
        for pad in self.gamepads.iter_mut().flat_map(Gamepads::poll) {
            self.engine.deliver(Input::from(if is_heeded { pad } else { <_>::default() }))?;
        }
        Ok(())
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::Resized(size) => self.engine.deliver(Input::Resize(size.width, size.height))?,
            WindowEvent::ModifiersChanged(modifiers) => self.alt = modifiers.state().alt_key(),
            WindowEvent::KeyboardInput { event, .. }
                if self.alt && event.physical_key == KeyCode::Enter && event.state.is_pressed() && !event.repeat =>
            {
                self.engine.deliver(Input::Fullscreen(!self.shape.fullscreen))?;
            }
            WindowEvent::Focused(false) => self.engine.deliver(Input::ReleaseAll)?,
            // Keys that were already down when the focus came, such as the Tab of Alt-Tab, were not meant for the game.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if let KeyEvent { physical_key: PhysicalKey::Code(code), state, .. } = event {
                    let was_playing = self.engine.client().wants_mouse();
                    self.key(keymap::key(code), state, event.text_with_all_modifiers().unwrap_or_default())?;
                    // On many layouts the console key is an accent, which would join the first letter typed.
                    if was_playing != self.engine.client().wants_mouse() {
                        self.window.reset_dead_keys();
                    }
                }
            }
            WindowEvent::MouseInput { button, state, .. } => {
                self.deliver_motion()?;
                self.key(keymap::button(button), state, "")?;
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = self.pointer.scrolled(delta);
                let key = Some(if notches > 0 { Key::MWHEELUP } else { Key::MWHEELDOWN });
                for state in
                    [ElementState::Pressed, ElementState::Released].repeat(notches.unsigned_abs().min(16) as usize)
                {
                    self.key(key, state, "")?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn key(&mut self, key: Option<Key>, state: ElementState, text: &str) -> Result<()> {
        let Some(key) = key else { return Ok(()) };
        if state.is_pressed() && self.engine.client().is_pasting(key) {
            let text = arboard::Clipboard::new().and_then(|mut clipboard| clipboard.get_text());
            self.engine.deliver(Input::Clipboard(text.unwrap_or_default()))?;
        }
        self.engine.deliver(if state.is_pressed() {
            Input::Press(key.code(), text.into())
        } else {
            Input::Release(key.code())
        })
    }

    fn deliver_motion(&mut self) -> Result<()> {
        self.pointer.take_motion().map_or(Ok(()), |counts| self.engine.deliver(Input::Mouse(counts)))
    }
}

fn physical(size: Size) -> PhysicalSize<u32> {
    PhysicalSize::new(size.width, size.height)
}
