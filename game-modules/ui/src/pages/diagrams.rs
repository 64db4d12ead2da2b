//! Small pictures that explain a page's settings. Each fills the top of its room, and returns the height that it took.

use temblor_canvas::{Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::Key;

use crate::{Brush, Item};

const MARGIN: f32 = 12.0;

/// A key, and its place among the others in widths of a letter's key.
type Cap = (Key, Rect);

/// Each row of a keyboard: keys by their names in `bind`, with a width unless it is 1. `_` is a gap.
const KEYBOARD: [&str; 6] = [
    "ESCAPE _ F1 F2 F3 F4 _:0.5 F5 F6 F7 F8 _:0.5 F9 F10 F11 F12",
    "` 1 2 3 4 5 6 7 8 9 0 - = BACKSPACE:2",
    "TAB:1.5 q w e r t y u i o p [ ] \\:1.5",
    "CAPSLOCK:1.75 a s d f g h j k l ; ' ENTER:2.25",
    "SHIFT:2.25 z x c v b n m , . / _:0.75 UPARROW",
    "CTRL:1.5 WINDOWS ALT:1.5 SPACE:6.5 _:1.5 LEFTARROW DOWNARROW RIGHTARROW",
];
const MOUSE: [Cap; 7] = [
    (Key::MOUSE1, Rect::new(15.8, 1.0, 1.1, 2.0)),
    (Key::MWHEELUP, Rect::new(16.9, 1.0, 0.6, 0.6)),
    (Key::MOUSE3, Rect::new(16.9, 1.6, 0.6, 0.8)),
    (Key::MWHEELDOWN, Rect::new(16.9, 2.4, 0.6, 0.6)),
    (Key::MOUSE2, Rect::new(17.5, 1.0, 1.1, 2.0)),
    (Key::MOUSE5, Rect::new(15.8, 3.0, 0.6, 1.0)),
    (Key::MOUSE4, Rect::new(15.8, 4.0, 0.6, 1.0)),
];
const SHOULDERS: [Cap; 6] = [
    (Key::PAD0_LEFTTRIGGER, Rect::new(0.75, 0.0, 1.5, 0.8)),
    (Key::PAD0_RIGHTTRIGGER, Rect::new(10.75, 0.0, 1.5, 0.8)),
    (Key::PAD0_LEFTSHOULDER, Rect::new(0.0, 0.8, 3.0, 0.6)),
    (Key::PAD0_RIGHTSHOULDER, Rect::new(10.0, 0.8, 3.0, 0.6)),
    (Key::PAD0_BACK, Rect::new(4.8, 2.6, 1.2, 0.6)),
    (Key::PAD0_START, Rect::new(7.0, 2.6, 1.2, 0.6)),
];
/// A gamepad's crosses: the corner of the middle, and the keys up, left, right, down and in the middle.
#[rustfmt::skip]
const CROSSES: [([f32; 2], &[Key]); 4] = [
    ([1.0, 2.9], &[Key::PAD0_LEFTSTICK_UP, Key::PAD0_LEFTSTICK_LEFT, Key::PAD0_LEFTSTICK_RIGHT, Key::PAD0_LEFTSTICK_DOWN, Key::PAD0_LEFTSTICK_CLICK]),
    ([3.8, 5.4], &[Key::PAD0_DPAD_UP, Key::PAD0_DPAD_LEFT, Key::PAD0_DPAD_RIGHT, Key::PAD0_DPAD_DOWN]),
    ([8.2, 5.4], &[Key::PAD0_RIGHTSTICK_UP, Key::PAD0_RIGHTSTICK_LEFT, Key::PAD0_RIGHTSTICK_RIGHT, Key::PAD0_RIGHTSTICK_DOWN, Key::PAD0_RIGHTSTICK_CLICK]),
    ([11.0, 2.9], &[Key::PAD0_Y, Key::PAD0_X, Key::PAD0_B, Key::PAD0_A]),
];

pub(super) fn keyboard(brush: &Brush, room: Rect) -> f32 {
    let mut caps = Vec::from(MOUSE);
    for (row, line) in KEYBOARD.into_iter().enumerate() {
        let mut x = 0.0;
        for (name, width) in line.split(' ').map(|word| word.split_once(':').unwrap_or((word, "1"))) {
            let width = width.parse().unwrap_or(1.0);
            let key = Key::from_name(name.as_bytes()).filter(|_| name != "_");
            caps.extend(key.map(|key| (key, Rect::new(x, row as f32, width, 1.0))));
            x += width;
        }
    }
    keys(brush, room, &caps)
}

pub(super) fn gamepad(brush: &Brush, room: Rect) -> f32 {
    let arms = [[0.0, -1.0], [-1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
    let cross = |([x, y], keys): ([f32; 2], &'static [Key])| {
        keys.iter().zip(arms).map(move |(&key, [right, down])| (key, Rect::new(x + right, y + down, 1.0, 1.0)))
    };
    keys(brush, room, &CROSSES.into_iter().flat_map(cross).chain(SHOULDERS).collect::<Vec<_>>())
}

/// Keys that are bound are lit, and those of the focused item most.
fn keys(brush: &Brush, room: Rect, caps: &[Cap]) -> f32 {
    let [across, down] =
        caps.iter().fold([0.0_f32; 2], |[x, y], (_, cap)| [x.max(cap.x + cap.width), y.max(cap.y + cap.height)]);
    let unit = (room.width - 2.0 * MARGIN) / across;
    let inside = card(brush, room, unit * down);
    for &(key, cap) in caps {
        let (ground, ink) = match brush.focused.map(Item::keys) {
            Some(keys) if keys.contains(&key) => (palette::ACCENT, palette::NIGHT),
            _ if brush.host.binding(key).is_empty() => (palette::FAINT, faded(palette::MUTED, 0.6)),
            _ => (faded(palette::MUTED, 0.42), palette::TEXT),
        };
        let place = Rect::new(
            inside.x + cap.x * unit,
            inside.y + cap.y * unit,
            cap.width * unit - 1.5,
            cap.height * unit - 1.5,
        );
        brush.canvas.fill(place, ground);
        let name = key.to_string().to_uppercase();
        if let letter @ [_] = name.trim_start_matches("PAD0_").as_bytes() {
            let style = Style::new(0.62 * unit).bold().flat().centered().colored(ink);
            brush.canvas.text(place.x + place.width / 2.0, place.y + place.height / 2.0, style, letter);
        }
    }
    inside.height + 2.0 * MARGIN
}

/// Steps from black to white, to set the brightness by.
pub(super) fn greys(brush: &Brush, room: Rect) -> f32 {
    const STEPS: u8 = 10;
    let inside = card(brush, room, 72.0);
    let width = inside.width / f32::from(STEPS);
    for step in (0..STEPS).map(f32::from) {
        let grey = (step / f32::from(STEPS - 1)).powf(1.6);
        brush.canvas.fill(Rect { x: inside.x + step * width, width, height: 52.0, ..inside }, [grey, grey, grey, 1.0]);
    }
    caption(brush, inside, "You should see all ten steps");
    inside.height + 2.0 * MARGIN
}

/// A wave as tall as the sound is loud.
pub(super) fn wave(brush: &Brush, room: Rect, loudness: f32) -> f32 {
    let inside = card(brush, room, 110.0);
    let height = inside.height * loudness.clamp(0.02, 1.0);
    brush.seismogram(Rect { y: inside.y + (inside.height - height) / 2.0, height, ..inside }, 1.6);
    inside.height + 2.0 * MARGIN
}

/// From above: what the window shows, and within that what it shows while zoomed.
pub(super) fn views(brush: &Brush, room: Rect, degrees: [f32; 2]) -> f32 {
    let radius = room.width / 2.0 - MARGIN;
    let (inside, pixel) = (card(brush, room, radius + 20.0), brush.canvas.scale.recip());
    let widening = (brush.canvas.width / brush.canvas.height * 0.75).max(1.0);
    let slopes = degrees.map(|degrees| (degrees.clamp(1.0, 160.0) / 2.0).to_radians().tan() * widening);
    for (slope, opacity) in slopes.into_iter().zip([0.3, 0.6]) {
        let base = ((inside.y + radius) / pixel).round() * pixel;
        for depth in (1..(radius / pixel) as u16).map(|row| f32::from(row) * pixel) {
            let half = (depth * slope).min((radius * radius - depth * depth).sqrt());
            let color = faded(palette::ACCENT, opacity * (1.2 - depth / radius));
            brush.canvas.fill(Rect::new(inside.x + radius - half, base - depth, 2.0 * half, pixel), color);
        }
    }
    caption(brush, inside, &format!("{:.0}° across this window", 2.0 * slopes[0].atan().to_degrees()));
    inside.height + 2.0 * MARGIN
}

/// Paints a card for a picture of this height, and gives the picture's place.
fn card(brush: &Brush, room: Rect, height: f32) -> Rect {
    brush.card(Rect { height: height + 2.0 * MARGIN, ..room });
    Rect::new(room.x + MARGIN, room.y + MARGIN, room.width - 2.0 * MARGIN, height)
}

fn caption(brush: &Brush, picture: Rect, text: &str) {
    let style = Style::new(12.0).flat().centered().colored(palette::MUTED).within(picture.width);
    brush.canvas.text(picture.x + picture.width / 2.0, picture.y + picture.height - 5.0, style, text);
}
