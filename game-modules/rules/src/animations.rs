//! A player model's `animation.cfg`.

use temblor_text::{BString, Tokens, number};

use crate::wire::Animation;

/// A file has at least the rows up to this one.
const LAST_REQUIRED: Animation = Animation::Turn;
const LAST_OPTIONAL: Animation = Animation::Negative;

/// Which frames of a player model each [`Animation`] plays.
#[derive(Clone, Debug, Default)]
pub struct Animations {
    clips: Vec<Clip>,
    /// The start of its footsteps' file names.
    pub footsteps: BString,
    /// Whether its legs turn with its torso.
    pub fixed_legs: bool,
    /// Whether its torso stays upright.
    pub fixed_torso: bool,
}

/// A run of frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip {
    /// The model's frame that it begins with.
    pub first: i32,
    count: i32,
    /// So many of the last frames repeat.
    looping: i32,
    /// Milliseconds for each frame.
    pub period: i32,
    reversed: bool,
}

impl Animations {
    /// An error says what is wrong, to follow the file's name.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let mut tokens = Tokens::new(text).peekable();
        let mut file = Self { footsteps: "step".into(), ..Self::default() };
        while let Some(keyword) = tokens.next_if(|token| !token.first().is_some_and(u8::is_ascii_digit)) {
            match keyword.to_ascii_lowercase().as_slice() {
                b"footsteps" => {
                    let kind = tokens.next().unwrap_or_default().to_ascii_lowercase();
                    if matches!(kind.as_slice(), b"boot" | b"flesh" | b"mech" | b"energy") {
                        file.footsteps = kind.into();
                    }
                }
                b"headoffset" => drop(tokens.nth(2)),
                b"fixedlegs" => file.fixed_legs = true,
                b"fixedtorso" => file.fixed_torso = true,
                _ => {}
            }
        }
        let numbers: Vec<i32> = tokens.map(|token| number::int(token).clamp(-9999, 9999)).collect();
        let clip = |&[first, count, looping, rate]: &[i32; 4]| Clip {
            first,
            count: count.abs().max(1),
            looping: looping.clamp(0, count.abs()),
            period: (1000 / rate.max(1)).max(1),
            reversed: count < 0,
        };
        file.clips = numbers.as_chunks().0.iter().take(LAST_OPTIONAL as usize + 1).map(clip).collect();
        if file.clips.len() <= LAST_REQUIRED as usize {
            return Err(format!(
                "has {} animations, and a player needs {}",
                file.clips.len(),
                LAST_REQUIRED as usize + 1
            ));
        }
        // The legs' frames are numbered as if their model held the torso's too.
        let skipped = file.clips[Animation::CrouchWalk as usize].first - file.clips[Animation::Gesture as usize].first;
        file.clips[Animation::CrouchWalk as usize..=LAST_REQUIRED as usize]
            .iter_mut()
            .for_each(|clip| clip.first -= skipped);
        Ok(file)
    }

    /// A gesture stands in for an animation that the model lacks.
    pub fn clip(&self, animation: Animation) -> Clip {
        let backwards = |clip: Clip| Clip { reversed: !clip.reversed, ..clip };
        match animation {
            Animation::CrouchBack => backwards(self.clip(Animation::CrouchWalk)),
            Animation::WalkBack => backwards(self.clip(Animation::Walk)),
            _ => self.clips.get(animation as usize).copied().unwrap_or(self.clips[Animation::Gesture as usize]),
        }
    }
}

impl Clip {
    /// The model's frame, that many periods into the clip.
    pub fn frame(&self, step: i32) -> i32 {
        let step = match step - self.count {
            ..0 => step,
            _ if self.looping == 0 => self.count - 1,
            beyond => self.count - self.looping + beyond % self.looping,
        };
        self.first + if self.reversed { self.count - 1 - step } else { step }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(rows: i32) -> String {
        let rows: String = (0..rows).map(|row| format!("{} 4 {} 20 // row\r\n", row * 10, row % 2 * 2)).collect();
        format!("sex m\r\nheadoffset 1 -2 3\r\nFOOTSTEPS Boot\r\n{rows}")
    }

    #[test]
    fn legs_skip_the_torsos_frames_and_clips_loop_or_hold() {
        let animations = Animations::parse(file(25).as_bytes()).unwrap();
        let frames = |animation| [0, 3, 4, 5, 6].map(|step| animations.clip(animation).frame(step));
        assert_eq!(frames(Animation::Run), [80, 83, 82, 83, 82]);
        assert_eq!(frames(Animation::WalkBack), [73, 70, 70, 70, 70]);
        assert_eq!(frames(Animation::Patrol), frames(Animation::Gesture));
        assert_eq!((animations.clip(Animation::Run).period, animations.footsteps), (50, "boot".into()));
    }

    #[test]
    fn too_few_rows_are_refused() {
        assert_eq!(Animations::parse(file(24).as_bytes()).unwrap_err(), "has 24 animations, and a player needs 25");
    }
}
