//! What each page offers, and what choosing it does.

use temblor_module::abi::KeyCatcher;
use temblor_module::text::command::quoted;
use temblor_module::text::{BString, number, text};

use crate::layout::OpenPage;
use crate::{Dial, Mod, Ui};

const SKILLS: [&str; 5] = ["Beginner", "Casual", "Regular", "Hard", "Veteran"];

const OPPONENTS: Dial =
    Dial { cvar: "ui_opponents", default: "1", min: 0.0, max: 7.0, step: 1.0, label: |count| or_none(count, "") };
const SKILL: Dial = Dial {
    cvar: "g_spSkill",
    default: "2",
    min: 1.0,
    max: 5.0,
    step: 1.0,
    label: |level| SKILLS[(level as usize).clamp(1, 5) - 1].into(),
};
const FRAG_LIMIT: Dial =
    Dial { cvar: "fraglimit", default: "20", min: 0.0, max: 100.0, step: 5.0, label: |frags| or_none(frags, "") };
const TIME_LIMIT: Dial =
    Dial { cvar: "timelimit", default: "0", min: 0.0, max: 60.0, step: 5.0, label: |minutes| or_none(minutes, " min") };
const SENSITIVITY: Dial =
    Dial { cvar: "sensitivity", default: "5", min: 0.25, max: 20.0, step: 0.25, label: |value| format!("{value:.2}") };
const FIELD_OF_VIEW: Dial =
    Dial { cvar: "cg_fov", default: "90", min: 60.0, max: 140.0, step: 5.0, label: |degrees| degrees.to_string() };
const VOLUME: Dial = Dial {
    cvar: "s_volume",
    default: "0.8",
    min: 0.0,
    max: 1.0,
    step: 0.05,
    label: |share| format!("{:.0}%", share * 100.0),
};
const MUSIC: Dial = Dial { cvar: "s_musicvolume", default: "0.25", ..VOLUME };
const BRIGHTNESS: Dial =
    Dial { cvar: "r_gamma", default: "1", min: 0.5, max: 3.0, step: 0.1, label: |gamma| format!("{gamma:.1}") };
const RENDER_SCALE: Dial = Dial { cvar: "r_renderScale", default: "1", min: 0.25, max: 2.0, step: 0.25, ..VOLUME };
const MULTISAMPLING: Dial =
    Dial { cvar: "r_ext_multisample", default: "0", min: 0.0, max: 8.0, step: 4.0, label: |count| or_none(count, "x") };
const FULL_SCREEN: Dial = switch("r_fullscreen");
const VERTICAL_SYNC: Dial = switch("r_swapInterval");
const OVERBRIGHT: Dial = switch("r_overBrightBits");
const ANISOTROPY: Dial = switch("r_ext_texture_filter_anisotropic");
const FLARES: Dial = switch("r_flares");

/// A setting that starts off.
const fn switch(cvar: &'static str) -> Dial {
    Dial { cvar, default: "0", min: 0.0, max: 1.0, step: 1.0, label: |on| if on > 0.0 { "On" } else { "Off" }.into() }
}

fn or_none(value: f32, unit: &str) -> String {
    if value > 0.0 { format!("{value}{unit}") } else { "None".into() }
}

/// One screen of the menus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The first, with no game running.
    Main,
    /// Setting up a match.
    NewMatch,
    /// Every map.
    Maps,
    /// Mouse, view and sound.
    Settings,
    /// Brightness and quality.
    Picture,
    /// The first, over a running game.
    InGame,
    /// A mod's own, with this title.
    Custom(&'static str),
}

/// One line of a page.
#[derive(Clone, Debug)]
pub struct Row {
    /// What it says.
    pub label: BString,
    /// What it does.
    pub action: Action,
}

/// What a [`Row`] does.
#[derive(Clone, Debug)]
pub enum Action {
    /// Goes on to a page.
    Open(Page),
    /// Returns to the page before, or to the game.
    Back,
    /// Closes the menus and runs a console line.
    Run(BString),
    /// Changes a setting.
    Turn(Dial),
    /// Shows the renderer, and steps through the installed ones.
    PickRenderer,
    /// Shows the chosen map, steps through the others, and opens their list.
    BrowseMaps,
    /// Chooses the map with this place in the list.
    ChooseMap(usize),
    /// Starts the match that has been set up.
    StartMatch,
}

impl Row {
    /// A row that says `label`.
    pub fn new(label: impl Into<BString>, action: Action) -> Self {
        Self { label: label.into(), action }
    }
}

impl Page {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Main | Self::InGame => "",
            Self::NewMatch => "Free for all",
            Self::Maps => "Choose a map",
            Self::Settings => "Settings",
            Self::Picture => "Picture",
            Self::Custom(title) => title,
        }
    }
}

impl<M: Mod> Ui<M> {
    pub(crate) fn rows(&self, page: Page) -> Vec<Row> {
        let run = |label, line: &str| Row::new(label, Action::Run(line.into()));
        let turn = |label, dial| Row::new(label, Action::Turn(dial));
        let (settings, back) = (Row::new("Settings", Action::Open(Page::Settings)), Row::new("Back", Action::Back));
        let mut rows = match page {
            Page::Main => vec![Row::new("Play", Action::Open(Page::NewMatch)), settings, run("Quit", "quit")],
            Page::NewMatch => vec![
                Row::new("Start match", Action::StartMatch),
                Row::new("Map", Action::BrowseMaps),
                turn("Opponents", OPPONENTS),
                turn("Skill", SKILL),
                turn("Frag limit", FRAG_LIMIT),
                turn("Time limit", TIME_LIMIT),
                back,
            ],
            Page::Maps => {
                let arenas = self.arenas.all(&self.host).iter().enumerate();
                arenas.map(|(index, arena)| Row::new(arena.name.clone(), Action::ChooseMap(index))).collect()
            }
            Page::Settings => vec![
                turn("Mouse speed", SENSITIVITY),
                turn("Field of view", FIELD_OF_VIEW),
                turn("Volume", VOLUME),
                turn("Music", MUSIC),
                Row::new("Picture", Action::Open(Page::Picture)),
                back,
            ],
            Page::Picture => vec![
                Row::new("Renderer", Action::PickRenderer),
                turn("Full screen", FULL_SCREEN),
                turn("Vertical sync", VERTICAL_SYNC),
                turn("Brightness", BRIGHTNESS),
                turn("Overbright", OVERBRIGHT),
                turn("Render scale", RENDER_SCALE),
                turn("Multisampling", MULTISAMPLING),
                turn("Anisotropy", ANISOTROPY),
                turn("Flares", FLARES),
                back,
            ],
            Page::InGame => {
                let as_host = [run("Add opponent", "addbot"), run("Restart match", "map_restart 0")];
                let as_host = as_host.into_iter().filter(|_| number::int(self.host.cvar("sv_running")) != 0);
                let ways_out = [settings, run("Leave match", "disconnect"), run("Quit", "quit")];
                [Row::new("Resume", Action::Back)].into_iter().chain(as_host).chain(ways_out).collect()
            }
            Page::Custom(_) => Vec::new(),
        };
        M::amend_page(self, page, &mut rows);
        rows
    }

    /// The setting that a row shows beside its label, if it has one.
    pub(crate) fn value_of(&self, action: &Action) -> Option<BString> {
        match action {
            Action::Turn(dial) => Some((dial.label)(dial.value(&self.host)).into()),
            Action::PickRenderer => Some(self.host.cvar("r_activeRenderer")),
            Action::BrowseMaps => Some(self.arenas.all(&self.host).get(self.arenas.chosen(&self.host))?.name.clone()),
            _ => None,
        }
    }

    pub(crate) fn activate(&mut self, action: Action) {
        match action {
            Action::Open(page) => self.stack.push(OpenPage::new(page, 0)),
            Action::Back if self.stack.len() > 1 => drop(self.stack.pop()),
            Action::Back if self.is_over_game() => self.close(),
            Action::Back => {}
            Action::Run(line) => {
                self.close();
                self.host.queue_command(line);
            }
            Action::Turn(_) | Action::PickRenderer => self.adjust(&action, 1),
            Action::BrowseMaps => self.stack.push(OpenPage::new(Page::Maps, self.arenas.chosen(&self.host))),
            Action::ChooseMap(index) => {
                self.choose_map(index);
                self.activate(Action::Back);
            }
            Action::StartMatch => self.start_match(),
        }
    }

    /// Steps a row's setting up or down.
    pub(crate) fn adjust(&mut self, action: &Action, steps: i32) {
        match action {
            Action::Turn(dial) => dial.turn(&self.host, steps),
            Action::PickRenderer => self.pick_renderer(steps),
            Action::BrowseMaps => {
                let count = self.arenas.all(&self.host).len().max(1) as i32;
                self.choose_map((self.arenas.chosen(&self.host) as i32 + steps).rem_euclid(count) as usize);
            }
            _ => {}
        }
    }

    fn pick_renderer(&self, steps: i32) {
        let (installed, active) = (self.host.cvar("r_renderers"), self.host.cvar("r_activeRenderer"));
        // With null there would be no menu to see.
        let names: Vec<&[u8]> = installed.split(|&byte| byte == b' ').filter(|&name| name != b"null").collect();
        let place = names.iter().position(|&name| name == active).unwrap_or(0) as i32 + steps;
        if let Some(place) = place.checked_rem_euclid(names.len() as i32) {
            self.host.queue_command(text!("renderer ", quoted(names[place as usize])));
        }
    }

    fn choose_map(&self, index: usize) {
        if let Some(arena) = self.arenas.all(&self.host).get(index) {
            self.host.set_cvar("ui_map", &arena.name);
        }
    }

    fn start_match(&mut self) {
        let Some(arena) = self.arenas.all(&self.host).get(self.arenas.chosen(&self.host)) else {
            self.host.set_cvar("com_errorMessage", "The game data has no maps: there is no maps/NAME.bsp in it.");
            return self.activate(Action::Back);
        };
        self.host.set_cvar("com_errorMessage", "");
        self.host.set_cvar("bot_minplayers", (OPPONENTS.value(&self.host) + 1.0).to_string());
        self.host.queue_command(text!("map ", quoted(&arena.name)));
    }

    pub(crate) fn is_over_game(&self) -> bool {
        self.stack.first().is_some_and(|open| open.page == Page::InGame)
    }

    /// Opens a first page, and takes the keys. Over a local game that pauses it.
    pub(crate) fn open(&mut self, page: Page) {
        self.stack = vec![OpenPage::new(page, 0)];
        self.host.set_cvar("cl_paused", if page == Page::InGame { "1" } else { "0" });
        self.host.set_key_catcher(self.host.key_catcher() | KeyCatcher::UI);
    }

    pub(crate) fn close(&mut self) {
        self.stack.clear();
        self.host.set_cvar("cl_paused", "0");
        self.host.set_key_catcher(self.host.key_catcher() - KeyCatcher::UI);
    }
}
