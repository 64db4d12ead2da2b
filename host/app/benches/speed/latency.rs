//! The time from a key's event at the X server until the server holds a picture in which the view has turned.

use std::time::{Duration, Instant};

use temblor_fixtures::{PATIENCE, Program};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, InputFocus, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, MapState};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;

use crate::figures::{Sample, heading};
use crate::rig::{Drawing, Engine, Rig};

const SCRIPT: &str = "set r_customwidth 640; set r_customheight 480; bind f +left; set cl_yawspeed 1500
    set cg_draw2D 0; set cg_drawGun 0; set activeAction \"echo ready\"\n";
const KEY_F: u8 = 41;
const PRESSES_A_ROUND: usize = 12;
/// The row of the window that is watched. Little moves there by itself.
const ROW: i16 = 440;
const WIDTH: u16 = 640;

const CASES: [(&str, Engine, &str); 5] = [
    ("ioquake3, llvmpipe", Engine::Ioquake3, ""),
    ("`gl`, llvmpipe, threads on", Engine::Temblor, "+renderer gl +set r_threads 1"),
    ("`gl`, llvmpipe, threads off", Engine::Temblor, "+renderer gl +set r_threads 0"),
    ("`soft`, threads on", Engine::Temblor, "+renderer soft +set r_threads 1"),
    ("`soft`, threads off", Engine::Temblor, "+renderer soft +set r_threads 0"),
];

pub(crate) fn key_to_picture(rig: &Rig) {
    // The settings that these runs save must not reach other parts.
    let rig = Rig::new(rig.rounds);
    rig.give_both("latency.cfg", SCRIPT.as_bytes());
    let (mut delays, mut random) = (CASES.map(|_| Vec::new()), fastrand::Rng::with_seed(1));
    for _ in 0..rig.rounds {
        for (&(_, engine, settings), delays) in CASES.iter().zip(&mut delays) {
            let size = "+set r_customwidth 640 +set r_customheight 480";
            let ready = if engine == Engine::Temblor { "+echo ready" } else { "" };
            let arguments = format!("{size} {settings} +exec latency.cfg +map oa_dm1 {ready}");
            let mut game = Program::start(&mut rig.client(engine, Drawing::Llvmpipe, &arguments));
            game.expect("ready");
            std::thread::sleep(Duration::from_secs(2));
            let screen = Screen::open(&rig.display).expect("the X server");
            let press = |_| screen.press(&mut random).expect("the X server").as_secs_f64() * 1e3;
            delays.extend((0..PRESSES_A_ROUND).map(press));
        }
    }
    heading("From a key to the picture, at 640x480", &["Engine", "Milliseconds"]);
    CASES.iter().zip(delays).for_each(|((name, ..), delays)| println!("| {name} | {} |", Sample::of(delays)));
}

struct Screen {
    server: RustConnection,
    window: u32,
}

impl Screen {
    /// Gives the focus to the game's window, as no window manager does.
    fn open(display: &str) -> anyhow::Result<Self> {
        let (server, screen) = x11rb::connect(Some(display))?;
        let is_shown = |&window: &u32| {
            let attributes = server.get_window_attributes(window).ok().and_then(|asked| asked.reply().ok());
            attributes.is_some_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        };
        let windows = server.query_tree(server.setup().roots[screen].root)?.reply()?.children;
        let window = windows.into_iter().rfind(is_shown).ok_or(anyhow::anyhow!("no window is shown"))?;
        server.set_input_focus(InputFocus::PARENT, window, x11rb::CURRENT_TIME)?.check()?;
        Ok(Self { server, window })
    }

    fn press(&self, random: &mut fastrand::Rng) -> anyhow::Result<Duration> {
        // The view comes to rest, and the key falls anywhere within a frame.
        std::thread::sleep(Duration::from_micros(random.u64(400_000..500_000)));
        let (before, started) = (self.row()?, Instant::now());
        self.key(KEY_PRESS_EVENT)?;
        while self.row()?.iter().zip(&before).filter(|(now, then)| now != then).count() < usize::from(WIDTH) {
            anyhow::ensure!(started.elapsed() < PATIENCE, "the view never turns");
            std::thread::sleep(Duration::from_micros(500));
        }
        let delay = started.elapsed();
        self.key(KEY_RELEASE_EVENT).map(|()| delay)
    }

    fn key(&self, event: u8) -> anyhow::Result<()> {
        Ok(self.server.xtest_fake_input(event, KEY_F, x11rb::CURRENT_TIME, x11rb::NONE, 0, 0, 0)?.check()?)
    }

    /// Four bytes for each pixel.
    fn row(&self) -> anyhow::Result<Vec<u8>> {
        Ok(self.server.get_image(ImageFormat::Z_PIXMAP, self.window, 0, ROW, WIDTH, 1, !0)?.reply()?.data)
    }
}
