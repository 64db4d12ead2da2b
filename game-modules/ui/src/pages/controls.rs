//! The mouse, the keys and the gamepad.

use super::{diagrams, settings};
use crate::{Action, Context, Device, Item, Page, Scale, Setting};

type Commands = &'static [(&'static str, &'static str)];

const MOVING: Commands = &[
    ("Forward", "+forward"),
    ("Back", "+back"),
    ("Step left", "+moveleft"),
    ("Step right", "+moveright"),
    ("Jump", "+moveup"),
    ("Crouch", "+movedown"),
    ("Walk", "+speed"),
];
const LOOKING: Commands = &[
    ("Turn left", "+left"),
    ("Turn right", "+right"),
    ("Look up", "+lookup"),
    ("Look down", "+lookdown"),
    ("Step instead of turning", "+strafe"),
    ("Look straight ahead", "centerview"),
];
const FIGHTING: Commands = &[
    ("Fire", "+attack"),
    ("Zoom", "+zoom"),
    ("Use item", "+button2"),
    ("Next weapon", "weapnext"),
    ("Previous weapon", "weapprev"),
];
const WEAPONS: Commands = &[
    ("Gauntlet", "weapon 1"),
    ("Machine gun", "weapon 2"),
    ("Shotgun", "weapon 3"),
    ("Grenade launcher", "weapon 4"),
    ("Rocket launcher", "weapon 5"),
    ("Lightning gun", "weapon 6"),
    ("Railgun", "weapon 7"),
    ("Plasma gun", "weapon 8"),
    ("BFG", "weapon 9"),
    ("Grappling hook", "weapon 10"),
    ("Nail gun", "weapon 11"),
    ("Mine launcher", "weapon 12"),
    ("Chaingun", "weapon 13"),
];
const MATCH: Commands = &[
    ("Scores", "+scores"),
    ("Ready", "ready"),
    ("Vote yes", "vote yes"),
    ("Vote no", "vote no"),
    ("Taunt", "+button3"),
    ("Pause", "pause"),
    ("Screenshot", "screenshot"),
];
const TALKING: Commands = &[("To everyone", "messagemode"), ("To your team", "messagemode2")];

pub(super) fn controls(menus: &Context) -> Page {
    let mouse = [
        Item::slider("Mouse speed", menus.setting("sensitivity"), Scale::new(0.1, 15.0, 0.1))
            .help("On Quake III's scale, so the number that you use there feels the same here."),
        inversion("Invert the mouse", menus.setting("m_pitch")).help("Pushing the mouse away looks down."),
    ];
    let groups = [
        ("Moving", MOVING),
        ("Fighting", FIGHTING),
        ("Weapons", WEAPONS),
        ("Match", MATCH),
        ("Talking", TALKING),
        ("Looking", LOOKING),
    ];
    settings(mouse.into_iter().chain(bindings(menus, Device::Keyboard, &groups))).illustrated(diagrams::keyboard)
}

pub(super) fn gamepad(menus: &Context) -> Page {
    let pitch = menus.setting("pad_pitchspeed");
    let speeds = Scale::new(40.0, 600.0, 10.0).shown_as(|degrees| format!("{degrees}°/s"));
    let upwards = Scale::new(-600.0, -40.0, 10.0).shown_as(|degrees| format!("{}°/s", -degrees));
    let sticks = [
        Item::toggle("Use gamepads", menus.setting("in_joystick")).help("They work in the menus too."),
        Item::slider("Turning speed", menus.setting("pad_yawspeed"), speeds)
            .help("With the stick fully left or right."),
        Item::slider("Looking speed", pitch.clone(), if pitch.float() < 0.0 { upwards } else { speeds })
            .help("With the stick fully up or down."),
        inversion("Invert looking", pitch).help("Pushing the stick away looks down."),
        Item::slider("Dead zone", menus.setting("pad_deadzone"), Scale::new(0.0, 0.5, 0.01).in_percent())
            .help("How far a stick moves before it counts. Raise this if the view drifts."),
    ];
    let groups =
        [("Fighting", FIGHTING), ("Moving", MOVING), ("Looking", LOOKING), ("Match", MATCH), ("Weapons", WEAPONS)];
    settings(sticks.into_iter().chain(bindings(menus, Device::Gamepad, &groups))).illustrated(diagrams::gamepad)
}

/// A switch for the sign of a setting.
fn inversion(label: &str, speed: Setting) -> Item {
    Item::switch(label, speed.float() < 0.0, speed.set_to((-speed.float()).to_string()))
}

fn bindings(menus: &Context, device: Device, groups: &[(&str, Commands)]) -> Vec<Item> {
    let help = match device {
        Device::Keyboard => {
            "Choose it, then press a key or a mouse button. It can have two, and a third replaces both."
        }
        Device::Gamepad => {
            "Choose it, then press a button or tilt a stick. It can have two, and a third replaces both."
        }
    };
    let mut items = Vec::new();
    for (title, commands) in groups {
        items.push(Item::heading(*title));
        items.extend(menus.bindings(device, commands).into_iter().map(|item| item.help(help)));
    }
    let reset = Action::run(["resetbinds"]).after_asking("Reset every key and button?", "Reset");
    items.extend([
        Item::heading("Start over"),
        Item::button("Reset bindings", reset).help("For the keyboard, the mouse and the gamepad alike."),
    ]);
    items
}
