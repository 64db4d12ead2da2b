//! What makes a map that compiles unfit to play.

use glam::DVec3;
use temblor_formats::bsp::Bsp;

use crate::Fault;
use crate::parts::Level;
use crate::regions::Space;

const STARTS: [&str; 2] = ["info_player_deathmatch", "info_player_start"];
const TEAM_STARTS: [&str; 4] = ["team_CTF_redplayer", "team_CTF_blueplayer", "team_CTF_redspawn", "team_CTF_bluespawn"];

pub(crate) fn warnings(level: &Level, space: &Space, map: &Bsp) -> Vec<Fault> {
    let of_classes = |classes: &'static [&str]| {
        level.entities.iter().filter(move |entity| classes.iter().any(|class| entity.is(class)))
    };
    let buried = of_classes(&STARTS).chain(of_classes(&TEAM_STARTS)).filter(|start| {
        space.cluster_at(start.vector("origin").unwrap_or_default() + DVec3::Z, &level.planes).is_none()
    });
    let buried = buried.map(|start| Fault::at(start.line, format!("this {} is inside a wall", start.class())));
    let is_dark = !map.lightmaps.is_empty() && map.lightmaps.iter().flatten().all(|&texel| texel == [0; 3]);
    let lacks = [
        (of_classes(&STARTS).next().is_none(), "nobody can start in this map: add an info_player_deathmatch"),
        (is_dark, "the map is pitch black: add a light or a sky, or give worldspawn an _ambient"),
    ];
    let lacks = lacks.into_iter().filter(|&(applies, _)| applies);
    lacks.map(|(_, problem)| Fault::at(level.world().line, problem)).chain(buried).collect()
}
