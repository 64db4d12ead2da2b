use temblor_console::{CvarId, Cvars, cvar_table};
use temblor_scene::Size;

/// Quake III's sizes for `r_mode` 0 and up.
const MODES: [(u32, u32); 12] = [
    (320, 240),
    (400, 300),
    (512, 384),
    (640, 480),
    (800, 600),
    (960, 720),
    (1024, 768),
    (1152, 864),
    (1280, 1024),
    (1600, 1200),
    (2048, 1536),
    (856, 480),
];

cvar_table! {
    /// The cvars of the window and the devices.
    pub(crate) struct Settings {
        /// Whether others can join a match that you start. Setting net_port on the command line turns it on.
        listen: "sv_listen" = "0";
        /// The renderer at start-up; the renderer command changes it.
        renderer: "r_renderer" = crate::renderers::DEFAULT, ARCHIVE | PROTECTED;
        /// The renderers that there are, for the menus.
        installed_renderers: "r_renderers" = "", ROM;
        /// The renderer that is drawing.
        active_renderer: "r_activeRenderer" = "", ROM;
        /// The window's size: -1 for r_customwidth by r_customheight, or one of Quake III's numbers.
        mode: "r_mode" = "-1", ARCHIVE;
        /// The window's width in pixels, with r_mode -1; 0 is 1280 times the screen's scale.
        width: "r_customwidth" = "0", ARCHIVE;
        /// The window's height in pixels, with r_mode -1; 0 is 720 times the screen's scale.
        height: "r_customheight" = "0", ARCHIVE;
        /// Whether the window fills the screen.
        fullscreen: "r_fullscreen" = "0", ARCHIVE;
        /// Whether frames wait for the display.
        vsync: "r_swapInterval" = "0", ARCHIVE;
        /// Whether visibility and drawing have threads of their own; read at start-up.
        threads: "r_threads" = "1", ARCHIVE;
        /// What to switch off and measure: buffers, grouping, collapsing, reuse, worker, thread; read at start-up.
        without: "r_without" = "";
        /// The most frames a second; 0 allows 1000.
        max_fps: "com_maxfps" = "125", ARCHIVE;
        /// Whether gamepads are heeded.
        gamepads: "in_joystick" = "1", ARCHIVE;
        /// Commands to run, once, when a demo ends.
        next_demo: "nextdemo" = "";
        /// Whether a sound device is opened; read at start-up.
        sound: "s_initsound" = "1";
    }
}

impl Settings {
    /// `scale` is the screen's pixels to a point.
    pub(crate) fn size(&self, cvars: &Cvars, scale: f64) -> Size {
        // X11 derives scales such as 1.04 from the screen's millimetres, which are not meant as HiDPI.
        let scale = (scale * 4.0).round().max(4.0) / 4.0;
        let side = |(id, points): (CvarId, f64)| match cvars[id].int() {
            ..=0 => (points * scale) as u32,
            pixels => pixels.max(64).cast_unsigned(),
        };
        let custom = [(self.width, 1280.0), (self.height, 720.0)].map(side).into();
        let numbered = usize::try_from(cvars[self.mode].int()).ok().and_then(|mode| MODES.get(mode));
        let (width, height) = numbered.copied().unwrap_or(custom);
        Size::new(width, height)
    }

    pub(crate) fn frames_per_second(&self, cvars: &Cvars) -> u32 {
        match cvars[self.max_fps].int() {
            wanted @ 1..1000 => wanted.cast_unsigned(),
            _ => 1000,
        }
    }
}
