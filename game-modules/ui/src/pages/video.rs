//! The renderer, the window and the picture.

use temblor_module::text::{ByteSlice, text};

use super::{diagrams, settings};
use crate::{Action, Context, Item, Page, Pick, Scale};

#[rustfmt::skip]
const WINDOW_SIZES: [(i32, i32); 11] = [
    (640, 480), (800, 600), (1024, 768), (1280, 720), (1366, 768), (1600, 900), (1920, 1080), (2560, 1080), (2560, 1440),
    (3440, 1440), (3840, 2160),
];
const FRAME_RATES: [&str; 9] = ["30", "60", "85", "125", "144", "165", "240", "250", "333"];

pub(super) fn video(menus: &Context) -> Page {
    let fullscreen = menus.setting("r_fullscreen");
    let is_soft = menus.host.cvar("r_activeRenderer") == "soft";
    let rates = FRAME_RATES.map(|rate| (rate, rate)).into_iter().chain([("0", "None")]);
    settings([
        renderer(menus).help("What draws the game. It changes at once, even in the middle of a match."),
        Item::toggle("Full screen", fullscreen.clone()).help("Alt and Enter switch this too."),
        window_size(menus).enabled(fullscreen.int() == 0).help("You can also drag the window's edges."),
        Item::toggle("Vertical sync", menus.setting("r_swapInterval"))
            .enabled(!is_soft)
            .help("Frames wait for the display. That ends tearing, and adds a little delay."),
        Item::choice("Frame limit", menus.setting("com_maxfps"), rates).help("The most frames in a second."),
        Item::heading("Picture"),
        Item::slider("Brightness", menus.setting("r_gamma"), Scale::new(0.5, 3.0, 0.05).in_percent())
            .help("Lifts the middle tones, and leaves black and white as they are."),
        Item::toggle("Overbright", menus.setting("r_overBrightBits")).help("Strong light may outshine a texture."),
        Item::slider("Render scale", menus.setting("r_renderScale"), Scale::new(0.25, 2.0, 0.05).in_percent())
            .help("The size at which the world is drawn. Lower is faster, and the HUD stays sharp."),
        Item::choice(
            "Smooth edges",
            menus.setting("r_ext_multisample"),
            [("0", "Off"), ("2", "2×"), ("4", "4×"), ("8", "8×")],
        )
        .enabled(!is_soft)
        .help("How many samples each pixel of the world takes."),
        Item::toggle("Sharp textures", menus.setting("r_ext_texture_filter_anisotropic"))
            .enabled(!is_soft)
            .help("Anisotropic filtering keeps floors and walls clear at a slant."),
        Item::choice(
            "Texture filter",
            menus.setting("r_textureMode"),
            [("GL_NEAREST_MIPMAP_NEAREST", "None"), ("GL_LINEAR_MIPMAP_LINEAR", "Smooth")],
        )
        .help("With none, textures show their pixels. That is faster in the renderer soft."),
        Item::choice(
            "Model detail",
            menus.setting("r_lodbias"),
            [("2", "Low"), ("1", "Medium"), ("0", "High"), ("-2", "Highest")],
        )
        .help("How near a player or an item must be to show its finest shape."),
        Item::toggle("Dynamic lights", menus.setting("r_dynamiclight"))
            .help("Shots and power-ups light what is near them."),
        Item::toggle("Flares", menus.setting("r_flares")).help("Lamps have a glare around them."),
        Item::heading("Without a graphics card"),
        Item::choice(
            "Keep frame rate",
            menus.setting("r_targetFps"),
            [("0", "Off"), ("30", "30"), ("60", "60"), ("85", "85"), ("125", "125")],
        )
        .enabled(is_soft)
        .help("The renderer soft draws the world smaller while it cannot reach this."),
        Item::toggle("256 colours", menus.setting("r_retro"))
            .enabled(is_soft)
            .help("The renderer soft dithers as in 1996."),
    ])
    .illustrated(diagrams::greys)
}

fn renderer(menus: &Context) -> Item {
    let installed = menus.host.cvar("r_renderers");
    // With null there would be no menu to see.
    let names = installed.fields_with(|letter| letter == ' ').filter(|&name| name != b"null");
    let pick = |name: &[u8]| Pick { value: name.into(), label: name.into(), action: Action::run([b"renderer", name]) };
    Item::picker("Renderer", menus.host.cvar("r_activeRenderer"), names.map(pick)).verbatim()
}

fn window_size(menus: &Context) -> Item {
    let label = |width: i32, height: i32| text!(width, " × ", height);
    let pick = |(width, height): (i32, i32)| {
        let values = [("r_customwidth", width), ("r_customheight", height), ("r_mode", -1)];
        let changes = values.map(|(cvar, value)| menus.setting(cvar).set_to(value.to_string()));
        Pick { value: label(width, height), label: label(width, height), action: Action::All(changes.into()) }
    };
    let [width, height] = menus.host.window_size();
    // The size that it has now is among them, so that a step leads to the next larger or smaller one.
    let sizes = std::collections::BTreeSet::from_iter(WINDOW_SIZES.into_iter().chain([(width, height)]));
    Item::picker("Window size", label(width, height), sizes.into_iter().map(pick))
}
