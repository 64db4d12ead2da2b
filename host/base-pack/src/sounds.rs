//! Every sound that the stock modules ask for. The announcer plays tunes, and does not speak.

mod synth;

use crate::Pack;
use synth::{Sound, clang, hiss, tone, tune};

/// A name, and notes in semitones. What is good for the listener rises.
#[rustfmt::skip]
const CALLS: [(&str, &[i8]); 41] = [
    ("feedback/prepare", &[0, 0, 7]), ("feedback/three", &[0]), ("feedback/two", &[0]), ("feedback/one", &[0]),
    ("feedback/fight", &[12, 19, 24]), ("feedback/takenlead", &[0, 4, 7, 12]), ("feedback/tiedlead", &[7, 7]),
    ("feedback/lostlead", &[12, 8, 5, 0]), ("feedback/1_frag", &[14]), ("feedback/2_frags", &[14, 14]),
    ("feedback/3_frags", &[14, 14, 14]), ("feedback/1_minute", &[12, 6, 12, 6]), ("feedback/5_minute", &[12, 7]),
    ("feedback/sudden_death", &[0, 1, 0, 1, 6]), ("feedback/vote_now", &[5, 9]), ("feedback/impressive", &[7, 12, 19]),
    ("feedback/excellent", &[12, 16, 19, 24]), ("feedback/humiliation", &[6, 5, 4, -2]), ("feedback/defense", &[0, 7, 12]),
    ("feedback/assist", &[4, 7, 12]), ("feedback/denied", &[-5, -6]), ("feedback/voc_holyshit", &[12, 13, 12, 0]),
    ("feedback/redleads", &[0, 3, 7]), ("feedback/blueleads", &[5, 9, 12]), ("feedback/teamstied", &[5, 5]),
    ("teamplay/voc_red_scores", &[3, 7]), ("teamplay/voc_blue_scores", &[9, 12]), ("teamplay/voc_red_returned", &[7, 3]),
    ("teamplay/voc_blue_returned", &[12, 9]), ("teamplay/voc_you_flag", &[7, 12, 7, 12]), ("teamplay/voc_team_flag", &[7, 12]),
    ("teamplay/voc_enemy_flag", &[6, 0]), ("teamplay/voc_team_1flag", &[7, 12]), ("teamplay/voc_enemy_1flag", &[6, 0]),
    ("teamplay/voc_base_attack", &[6, 0, 6, 0]), ("teamplay/flagcapture_yourteam", &[0, 4, 7, 12, 16, 19]),
    ("teamplay/flagcapture_opponent", &[12, 8, 5, 1, 0]), ("teamplay/flagreturn_yourteam", &[12, 7, 12]),
    ("teamplay/flagreturn_opponent", &[0, 5, 0]), ("teamplay/flagtaken_yourteam", &[1, 0, 1, 0]), ("teamplay/flagtaken_opponent", &[0, 7, 14]),
];

/// The same for what is picked up.
#[rustfmt::skip]
const CHIMES: [(&str, &[i8]); 20] = [
    ("items/s_health", &[12]), ("items/n_health", &[7, 12]), ("items/l_health", &[4, 7, 12]), ("items/m_health", &[0, 4, 7, 12, 16]),
    ("items/holdable", &[2, 9]), ("items/use_medkit", &[0, 5, 9, 12]), ("items/regen", &[9]), ("items/wearoff", &[3, 0]),
    ("items/quaddamage", &[-12, -5, 0, 7, 12, 19]), ("items/protect", &[-12, -7, 0, 5, 12]), ("items/haste", &[0, 2, 4, 7, 9, 12]),
    ("items/invisibility", &[12, 10, 8, 6, 4]), ("items/regeneration", &[0, 7, 4, 12, 7, 16]), ("items/scout", &[0, 9]),
    ("items/guard", &[0, 5]), ("items/doubler", &[0, 12]), ("items/ammoregen", &[0, 3]), ("misc/menu1", &[0, 7]), ("misc/menu2", &[5]),
    ("misc/menu3", &[5, 0]),
];

fn shot(length: f32, pitch: f32) -> Sound {
    hiss(length, [14.0 * pitch, 2.5 * pitch]).struck() * 1.3 + tone(0.8 * length, [pitch, 0.3 * pitch], 0.8).struck()
}

fn blast(length: f32) -> Sound {
    hiss(length, [1500.0, 70.0]).struck() * 2.2 + tone(0.7 * length, [95.0, 28.0], 0.6).struck() * 1.6
}

fn click(pitch: f32) -> Sound {
    hiss(0.04, [2.0 * pitch, pitch]).struck() * 0.6 + clang(0.09, pitch) * 0.5
}

fn thud(length: f32, pitch: f32) -> Sound {
    tone(length, [pitch, 0.45 * pitch], 0.3).struck() * 0.7
        + hiss(0.6 * length, [6.0 * pitch, 2.0 * pitch]).struck() * 0.35
}

/// A tenth of a second is a whole number of its cycles.
fn hum(pitch: f32, edge: f32) -> Sound {
    tone(0.6, [pitch; 2], edge).trembling(10.0).looped()
}

fn zap(length: f32, pitches: [f32; 2]) -> Sound {
    tone(length, pitches, 2.0).struck() * 0.7
}

fn cry(length: f32, pitches: [f32; 2]) -> Sound {
    tone(length, pitches, 2.4).trembling(34.0).struck() * 0.8
}

fn splash(length: f32, pitch: f32) -> Sound {
    hiss(length, [pitch, 0.4 * pitch]).trembling(21.0).struck() * 0.6
}

pub(crate) fn add(pack: &mut Pack) {
    let mut add = |names: &str, sound: Sound| {
        let file = sound.to_wav().expect("memory takes any sound");
        names.split(' ').for_each(|name| pack.add(format!("sound/{name}.wav"), file.clone()));
    };
    CALLS.iter().for_each(|(name, notes)| add(name, tune(440.0, 0.09, notes, 0.9)));
    CHIMES.iter().for_each(|(name, notes)| add(name, tune(660.0, 0.05, notes, 0.4) * 0.7));
    weapons(&mut add);
    players(&mut add);
    world(&mut add);
}

fn weapons(add: &mut impl FnMut(&str, Sound)) {
    for (take, pitch) in (1..).zip([1.0, 1.05, 0.96, 1.1]) {
        add(&format!("weapons/machinegun/machgf{take}b"), shot(0.16, 210.0 * pitch) * 0.7);
        add(&format!("weapons/vulcan/vulcanf{take}b"), shot(0.1, 260.0 * pitch) * 0.6);
    }
    for (take, pitch) in [(1, 2600.0), (2, 3300.0), (3, 2100.0)] {
        add(
            &format!("weapons/machinegun/ric{take}"),
            (click(0.6 * pitch) + tone(0.14, [pitch, 0.6 * pitch], 0.0).struck() * 0.2) * 0.4,
        );
    }
    add("weapons/shotgun/sshotf1b", shot(0.45, 130.0) * 1.4 + click(700.0).after(0.5) + click(900.0).after(0.62));
    add("weapons/grenade/grenlf1a weapons/proxmine/wstbfire", thud(0.25, 240.0) * 1.6 + click(500.0));
    add("weapons/grenade/hgrenb1a weapons/proxmine/wstbimpd weapons/nailgun/wnalimpd", clang(0.2, 520.0) * 0.6);
    add(
        "weapons/grenade/hgrenb2a weapons/proxmine/wstbimpm weapons/nailgun/wnalimpm weapons/grapple/graphit",
        clang(0.2, 690.0) * 0.6,
    );
    add("weapons/proxmine/wstbimpl weapons/nailgun/wnalimpl", thud(0.12, 200.0));
    add("weapons/proxmine/wstbactv", tune(1320.0, 0.05, &[0, 5], 0.0) * 0.5);
    add("weapons/proxmine/wstbtick", (click(1800.0) + Sound::default().after(0.4)) * 0.5);
    add("weapons/rocket/rocklf1a", thud(0.3, 130.0) * 1.4 + hiss(0.55, [500.0, 2200.0]).struck());
    add("weapons/rocket/rockfly items/flight", hiss(0.7, [520.0; 2]).looped() * 0.4);
    add("weapons/rocket/rocklx1a weapons/proxmine/wstbexpl", blast(1.0));
    add("items/kam_explode", blast(2.0));
    add("items/kam_explode_far items/invul_juiced", hiss(1.2, [220.0, 50.0]).struck() * 1.5);
    add("weapons/lightning/lg_fire", zap(0.25, [1400.0, 200.0]) + hiss(0.2, [3200.0, 2000.0]).struck() * 0.6);
    add("weapons/lightning/lg_hum", hum(120.0, 4.0) * 0.35 + hiss(0.6, [3000.0; 2]).trembling(40.0).looped() * 0.3);
    add(
        "weapons/lightning/lg_hit weapons/lightning/lg_hit2 weapons/lightning/lg_hit3",
        hiss(0.1, [3400.0, 2400.0]).trembling(90.0).struck() * 0.4,
    );
    add("weapons/railgun/railgf1a", zap(0.7, [2400.0, 90.0]) * 1.4 + shot(0.2, 240.0) + clang(0.8, 1240.0) * 0.3);
    add("weapons/railgun/rg_hum weapons/bfg/bfg_hum weapons/melee/fsthum", hum(70.0, 0.8) * 0.07);
    add("weapons/plasma/hyprbf1a", zap(0.14, [1100.0, 260.0]) * 0.8);
    add("weapons/plasma/lasfly", hum(330.0, 0.6) * 0.08);
    add("weapons/plasma/plasmx1a", (zap(0.2, [500.0, 120.0]) + hiss(0.15, [2600.0, 900.0]).struck() * 0.5) * 0.6);
    add("weapons/bfg/bfg_fire", zap(0.45, [420.0, 60.0]) * 1.5 + thud(0.3, 110.0));
    add("weapons/melee/fstrun weapons/grapple/grappull weapons/vulcan/wvulfire", hum(190.0, 3.0) * 0.25);
    add("weapons/melee/fstatck weapons/grapple/grapfire", tone(0.3, [120.0, 420.0], 3.0).struck() * 0.6 + click(800.0));
    add("weapons/nailgun/wnalfire", shot(0.25, 170.0) + clang(0.25, 880.0) * 0.5);
    add("weapons/change", (click(620.0) + click(840.0).after(0.09)) * 0.6);
    add("weapons/noammo items/use_nothing", click(1100.0) * 0.7);
    add("items/damage3", zap(0.5, [180.0, 70.0]).trembling(28.0) * 1.3);
    add("items/protect3 items/invul_impact_01 items/invul_impact_02 items/invul_impact_03", clang(0.3, 330.0) * 0.7);
    add("items/obelisk_hit_01 items/obelisk_hit_02 items/obelisk_hit_03", clang(0.3, 210.0));
    add("feedback/hit", tone(0.09, [990.0; 2], 0.3).struck() * 0.6);
    add("feedback/hit_teammate", tone(0.12, [260.0; 2], 1.5).struck() * 0.6);
}

fn players(add: &mut impl FnMut(&str, Sound)) {
    for (name, length, pitches) in [
        ("pain100_1", 0.14, [330.0, 280.0]),
        ("pain75_1", 0.18, [300.0, 230.0]),
        ("pain50_1", 0.24, [270.0, 180.0]),
        ("pain25_1", 0.32, [240.0, 130.0]),
        ("death1", 0.8, [320.0, 40.0]),
        ("death2", 0.7, [420.0, 55.0]),
        ("death3", 0.9, [250.0, 35.0]),
        ("falling1", 1.4, [700.0, 120.0]),
        ("drown", 0.7, [180.0, 50.0]),
        ("gasp", 0.25, [160.0, 320.0]),
    ] {
        add(&format!("player/tremor/{name}"), cry(length, pitches));
    }
    add(
        "player/tremor/jump1",
        (tone(0.14, [170.0, 340.0], 1.0).struck() + hiss(0.12, [900.0, 1800.0]).struck() * 0.4) * 0.45,
    );
    add("player/tremor/fall1", thud(0.3, 110.0) * 1.4 + clang(0.25, 300.0) * 0.5);
    add("player/tremor/taunt", tune(330.0, 0.1, &[7, 4, 9, 7, 4], 2.0));
    for (take, pitch) in (1..).zip([1.0, 1.12, 0.93, 1.05]) {
        add(
            &format!("player/footsteps/mech{take} player/footsteps/step{take}"),
            (thud(0.1, 150.0 * pitch) + click(900.0 * pitch) * 0.15) * 0.4,
        );
        add(&format!("player/footsteps/clank{take}"), clang(0.14, 410.0 * pitch) * 0.35);
        add(&format!("player/footsteps/splash{take}"), splash(0.2, 2200.0 * pitch) * 0.6);
    }
    add("player/land1", thud(0.16, 120.0) * 0.8);
    add("player/gibsplt1", blast(0.35) * 0.5 + clang(0.4, 470.0) + clang(0.3, 730.0).after(0.08));
    add("player/watr_in", splash(0.5, 2000.0) * 1.3);
    add("player/watr_out", splash(0.3, 2800.0));
    add("player/watr_un player/gurp1 player/gurp2", tone(0.3, [200.0, 520.0], 0.0).trembling(17.0).struck() * 0.5);
    add("player/fry world/electro", hiss(0.5, [3200.0; 2]).trembling(50.0).looped() * 0.35);
    add("player/talk", tune(1320.0, 0.05, &[0, 4], 0.0) * 0.4);
}

fn world(add: &mut impl FnMut(&str, Sound)) {
    add("misc/w_pkup", click(520.0) + click(780.0).after(0.08) + tune(330.0, 0.08, &[0, 7], 1.0) * 0.6);
    add("misc/am_pkup", click(700.0) + click(930.0).after(0.06));
    add("misc/ar1_pkup", clang(0.2, 1320.0) * 0.6);
    add("misc/ar2_pkup", clang(0.35, 440.0) + clang(0.4, 660.0).after(0.08));
    add("items/respawn1", tone(0.3, [400.0, 1200.0], 0.4).swelling() * 0.2);
    add("items/poweruprespawn items/invul_activate", tone(0.9, [80.0, 330.0], 2.0).trembling(14.0).swelling() * 0.6);
    add("world/jumppad", tone(0.4, [110.0, 620.0], 1.0).struck() + hiss(0.4, [400.0, 2400.0]).struck() * 0.5);
    add("world/telein", tone(0.5, [250.0, 1900.0], 1.2).trembling(30.0).struck() * 0.6);
    add("world/teleout", tone(0.5, [1900.0, 250.0], 1.2).trembling(30.0).struck() * 0.6);
    add(
        "movers/doors/dr1_strt movers/plats/pt1_strt",
        tone(0.7, [70.0, 130.0], 2.0).swelling() * 0.3 + hiss(0.4, [1400.0, 700.0]).struck() * 0.3,
    );
    add("movers/doors/dr1_end movers/plats/pt1_end", thud(0.2, 100.0) + clang(0.2, 240.0) * 0.4);
    add("movers/switches/butn2", click(600.0) + tune(880.0, 0.06, &[0, 5], 0.3) * 0.5);
}
