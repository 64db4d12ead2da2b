//! Held buttons and mouse motion, turned into one user command a frame.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec2;
use temblor_abi::{Buttons, Key, UserCmd, angles};
use temblor_console::{CommandDef, Cvars};
use temblor_text::command::Args;
use temblor_text::number;

use crate::settings::Settings;

/// Units of movement for a count of the mouse, while it steers instead of looking.
const MOUSE_MOVE: f32 = 0.25;
/// How much faster keys turn while `+speed` is held.
const FAST_TURN: f32 = 1.5;

/// What a `+command` holds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Forward,
    Back,
    MoveLeft,
    MoveRight,
    MoveUp,
    MoveDown,
    Left,
    Right,
    LookUp,
    LookDown,
    Strafe,
    Speed,
    MouseLook,
    /// A bit of the user command's buttons.
    Button(u8),
}

macro_rules! actions {
    ($($name:literal => $action:expr, $help:literal;)*) => {
        pub(crate) const ACTIONS: &[CommandDef<Action>] = &[$(
            CommandDef { usage: concat!("+", $name), help: $help, run: $action },
            CommandDef { usage: concat!("-", $name), help: concat!("Ends +", $name, "."), run: $action },
        )*];
    };
}

actions! {
    "forward" => Action::Forward, "Moves forward.";
    "back" => Action::Back, "Moves back.";
    "moveleft" => Action::MoveLeft, "Steps left.";
    "moveright" => Action::MoveRight, "Steps right.";
    "moveup" => Action::MoveUp, "Jumps, or swims up.";
    "movedown" => Action::MoveDown, "Crouches, or swims down.";
    "left" => Action::Left, "Turns left.";
    "right" => Action::Right, "Turns right.";
    "lookup" => Action::LookUp, "Looks up.";
    "lookdown" => Action::LookDown, "Looks down.";
    "strafe" => Action::Strafe, "Makes the mouse and the turning keys step instead.";
    "speed" => Action::Speed, "Walks; or runs, with cl_run 0.";
    "mlook" => Action::MouseLook, "Makes the mouse look up and down, with cl_freelook 0.";
    "attack" => Action::Button(0), "Fires.";
    "button0" => Action::Button(0), "Fires.";
    "button1" => Action::Button(1), "Shows that you are talking.";
    "button2" => Action::Button(2), "Uses the item that you hold.";
    "button3" => Action::Button(3), "Gestures.";
    "button4" => Action::Button(4), "Holds a button whose meaning is the mod's.";
    "button5" => Action::Button(5), "Holds a button whose meaning is the mod's.";
    "button6" => Action::Button(6), "Holds a button whose meaning is the mod's.";
    "button7" => Action::Button(7), "Holds a button whose meaning is the mod's.";
    "button8" => Action::Button(8), "Holds a button whose meaning is the mod's.";
    "button9" => Action::Button(9), "Holds a button whose meaning is the mod's.";
    "button10" => Action::Button(10), "Holds a button whose meaning is the mod's.";
    "button11" => Action::Button(11), "Holds a button whose meaning is the mod's.";
    "button12" => Action::Button(12), "Holds a button whose meaning is the mod's.";
    "button13" => Action::Button(13), "Holds a button whose meaning is the mod's.";
    "button14" => Action::Button(14), "Holds a button whose meaning is the mod's.";
}

pub(crate) struct Input {
    /// Counts since the last command.
    pub(crate) mouse: Vec2,
    /// Degrees, before the game's own `delta_angles`.
    pub(crate) pitch: f32,
    /// What cgame asks for.
    pub(crate) weapon: u8,
    pub(crate) mouse_scale: f32,
    /// How far each direction of a gamepad's sticks is pushed.
    pub(crate) tilts: BTreeMap<Key, f32>,
    last_mouse: Vec2,
    yaw: f32,
    /// Each action that is down, with the key that holds it; a typed command has none.
    held: Vec<(Action, Option<i32>)>,
    /// Pressed since the last command, so that a tap shorter than a frame still counts.
    tapped: Vec<Action>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            mouse: Vec2::ZERO,
            pitch: 0.0,
            weapon: 0,
            mouse_scale: 1.0,
            tilts: BTreeMap::new(),
            last_mouse: Vec2::ZERO,
            yaw: 0.0,
            held: Vec::new(),
            tapped: Vec::new(),
        }
    }
}

impl Input {
    /// Runs a `+command` or a `-command`, whose first argument is the key.
    pub(crate) fn switch(&mut self, action: Action, command: &Args) {
        let (key, down) = (command.get(1).map(number::int), command.name().starts_with(b"+"));
        // A typed `-command` lets go for every key, which is the way to free one that is stuck.
        self.held.retain(|&(other, holder)| other != action || (holder != key && (down || key.is_some())));
        if down {
            self.held.push((action, key));
            self.tapped.retain(|&other| other != action);
            self.tapped.extend(self.tilt_of(key).is_none().then_some(action));
        }
    }

    /// Whether a stick with this binding moves or turns by as much as it is pushed.
    pub(crate) fn is_analogue(binding: &[u8]) -> bool {
        use Action::*;
        let command = Args::parse(binding);
        let action = ACTIONS.iter().find(|row| command.is(row.usage)).map(|row| row.run);
        matches!(action, Some(Forward | Back | MoveLeft | MoveRight | Left | Right | LookUp | LookDown))
    }

    fn tilt_of(&self, holder: Option<i32>) -> Option<f32> {
        self.tilts.get(&Key::new(holder?)?).map(|tilt| tilt.max(0.0))
    }

    /// How far sticks push two pairs of opposite actions.
    fn stick(&self, pairs: [(Action, Action); 2]) -> Vec2 {
        let push = |action| {
            let holders = self.held.iter().filter(|&&(held, _)| held == action);
            holders.filter_map(|&(_, holder)| self.tilt_of(holder)).sum::<f32>()
        };
        Vec2::from(pairs.map(|(plus, minus)| push(plus) - push(minus))).clamp_length_max(1.0)
    }

    /// Forgets the taps and the motion of a frame that makes no command.
    pub(crate) fn discard(&mut self) {
        self.mouse = Vec2::ZERO;
        self.tapped.clear();
    }

    /// The command for a frame that took `elapsed`.
    pub(crate) fn command(
        &mut self,
        server_time: i32,
        elapsed: Duration,
        cvars: &Cvars,
        settings: &Settings,
    ) -> UserCmd {
        let is_down = |action| self.tapped.contains(&action) || self.held.iter().any(|&(held, _)| held == action);
        let is_keyed = |action| {
            let by_key = |&(held, holder): &_| held == action && self.tilt_of(holder).is_none();
            self.tapped.contains(&action) || self.held.iter().any(by_key)
        };
        let axis = |plus, minus| f32::from(i8::from(is_keyed(plus)) - i8::from(is_keyed(minus)));
        let (strafing, running) = (is_down(Action::Strafe), is_down(Action::Speed) != cvars[settings.run].is_on());
        let pace = if running { 127.0 } else { 64.0 };
        let counts =
            if cvars[settings.mouse_filter].is_on() { self.mouse.midpoint(self.last_mouse) } else { self.mouse };
        let flick =
            counts.length() / (1000.0 * elapsed.as_secs_f32()).max(1.0) * cvars[settings.mouse_acceleration].float();
        let mouse = counts * (cvars[settings.sensitivity].float() + flick) * self.mouse_scale;
        let seconds = elapsed.as_secs_f32().min(0.2);
        let turn_time = seconds * if is_down(Action::Speed) { FAST_TURN } else { 1.0 };

        let (mut forward, mut right) =
            (axis(Action::Forward, Action::Back) * pace, axis(Action::MoveRight, Action::MoveLeft) * pace);
        let mut turn =
            Vec2::new(0.0, axis(Action::LookDown, Action::LookUp) * cvars[settings.pitch_speed].float() * turn_time);
        if strafing {
            right += axis(Action::Right, Action::Left) * pace + mouse.x * MOUSE_MOVE;
        } else {
            turn.x = axis(Action::Right, Action::Left) * cvars[settings.yaw_speed].float() * turn_time;
            turn.x += mouse.x * cvars[settings.mouse_yaw].float();
        }
        if !strafing && (cvars[settings.free_look].is_on() || is_down(Action::MouseLook)) {
            turn.y += mouse.y * cvars[settings.mouse_pitch].float();
        } else {
            forward -= mouse.y * MOUSE_MOVE;
        }
        // The game takes its speed from the longer side of a move, so the stick's circle is stretched to a square.
        let step = self.stick([(Action::Forward, Action::Back), (Action::MoveRight, Action::MoveLeft)]);
        let step = step * pace * step.length() / step.abs().max_element().max(f32::EPSILON);
        // The square of the tilt gives fine aim near the middle.
        let look = self.stick([(Action::Right, Action::Left), (Action::LookDown, Action::LookUp)]);
        let speeds = Vec2::from([settings.pad_yaw_speed, settings.pad_pitch_speed].map(|id| cvars[id].float()));
        turn += look * look.length() * speeds * seconds * self.mouse_scale;

        let rise = f32::from(i8::from(is_down(Action::MoveUp)) - i8::from(is_down(Action::MoveDown)));
        let [forward, right, up] = [forward + step.x.round(), right + step.y.round(), rise * pace]
            .map(|amount| amount.clamp(-127.0, 127.0) as i8);
        let pressed =
            (0..15).filter(|&bit| is_down(Action::Button(bit))).map(|bit| Buttons::from_bits_retain(1 << bit));
        let buttons = pressed.chain((!running).then_some(Buttons::WALKING)).collect();

        if turn.is_finite() {
            // More than a quarter turn of pitch in one command would wrap past the game's clamp.
            (self.yaw, self.pitch) = ((self.yaw - turn.x) % 360.0, (self.pitch + turn.y.clamp(-90.0, 90.0)) % 360.0);
        }
        self.last_mouse = self.mouse;
        self.discard();
        let angles = [self.pitch, self.yaw, 0.0].map(angles::to_short);
        UserCmd { server_time, angles, buttons, weapon: self.weapon, forward, right, up }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn frame(input: &mut Input, commands: &[&str]) -> UserCmd {
        for command in commands.iter().map(Args::parse) {
            input.switch(ACTIONS.iter().find(|row| command.is(row.usage)).unwrap().run, &command);
        }
        let mut cvars = Cvars::default();
        let settings = Settings::declare(&mut cvars);
        input.command(0, Duration::from_millis(100), &cvars, &settings)
    }

    #[test]
    fn a_tap_counts_once_and_two_keys_hold_until_both_let_go() {
        let input = &mut Input::default();
        assert_eq!(frame(input, &["+attack 178", "-attack 178"]).buttons, Buttons::ATTACK);
        assert_eq!(frame(input, &["+forward 119", "+forward 132"]).buttons, Buttons::empty());
        assert_eq!(frame(input, &["-forward 119"]).forward, 127);
        assert_eq!(frame(input, &["+speed"]).forward, 64);
        assert_eq!(frame(input, &["-forward"]).forward, 0);
    }

    #[test]
    fn acceleration_adds_to_the_sensitivity_and_the_filter_spreads_a_move_over_two_frames() {
        let mut cvars = Cvars::default();
        let settings = Settings::declare(&mut cvars);
        [settings.mouse_acceleration, settings.mouse_filter].into_iter().for_each(|id| cvars.force(id, "1"));
        let mut input = Input { mouse: Vec2::X * 100.0, ..Input::default() };
        let yaws = [(); 3].map(|()| input.command(0, Duration::from_millis(10), &cvars, &settings).angles[1]);
        assert_eq!(yaws, [-11.0, -22.0, -22.0].map(angles::to_short));
    }

    #[test]
    fn the_mouse_turns_by_quakes_scale() {
        let input = &mut Input { mouse: Vec2::new(100.0, 50.0), ..Input::default() };
        assert_eq!(frame(input, &[]).angles, [5.5, -11.0, 0.0].map(angles::to_short));
        assert_eq!(frame(input, &["+left"]).angles[1], angles::to_short(3.0));
    }
}
