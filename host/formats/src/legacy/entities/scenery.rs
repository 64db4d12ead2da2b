//! Flames and sounds, where the game's files for them are installed.

use temblor_text::{BString, ByteSlice, text};

use super::{Entity, Rewriter};

/// A class, its model and its frame.
const MODELS: [(&str, &str, f32); 5] = [
    ("light_torch_small_walltorch", "progs/flame.mdl", 0.0),
    ("light_flame_large_yellow", "progs/flame2.mdl", 1.0),
    ("light_flame_small_yellow", "progs/flame2.mdl", 0.0),
    ("light_flame_small_white", "progs/flame2.mdl", 0.0),
    ("light_globe", "progs/s_light.spr", 0.0),
];

const LOOPS: [(&str, &str); 8] = [
    ("ambient_suck_wind", "suck1"),
    ("ambient_drone", "drone6"),
    ("ambient_flouro_buzz", "buzz1"),
    ("ambient_drip", "drip1"),
    ("ambient_comp_hum", "comp1"),
    ("ambient_light_buzz", "fl_hum1"),
    ("ambient_swamp1", "swamp1"),
    ("ambient_swamp2", "swamp2"),
];
const LOOPS_FROM_THE_START: i32 = 1;

impl Rewriter<'_> {
    pub(super) fn scenery(&mut self, number: usize) -> Option<()> {
        let old = self.old[number];
        let speaker = Entity::of("target_speaker").with_keys(old, &["origin", "targetname"]);
        let (file, new): (BString, _) = if let Some(&(_, model, frame)) = MODELS.iter().find(|row| old.class() == row.0)
        {
            (
                model.into(),
                Entity::of("misc_prop").with_keys(old, &["origin", "angle"]).with("model", model).with("frame", frame),
            )
        } else if let Some((_, sound)) = LOOPS.iter().find(|row| old.class() == row.0) {
            let file = text!("sound/ambience/", *sound, ".wav");
            (file.clone(), speaker.with("noise", file).with_flags(LOOPS_FROM_THE_START))
        } else {
            let noise = old.get("noise").filter(|_| old.class() == "target_speaker")?;
            let file = text!("sound/", noise, if noise.contains_str(".wav") { "" } else { ".wav" });
            (file.clone(), speaker.with("noise", file).with_flags(old.flags(1 | 2)))
        };
        self.has_file(&file).then(|| self.new.push((new, None)))
    }
}
