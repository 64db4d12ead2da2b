//! A bot's part in capture the flag.

use glam::Vec3;
use temblor_rules::Player;
use temblor_rules::wire::FlagStatus;

use super::Aim;
use crate::atlas::Sighting;
use crate::nav::Place;
use crate::{Atlas, Flag, Scene};

/// How far off a flag is made out.
const SIGHT: f32 = 2200.0;
/// Milliseconds for which word of a carrier's place is worth acting on.
const FRESH: i32 = 4000;
/// An escort who is nearer than this runs ahead instead of following.
const ESCORT_RANGE: f32 = 350.0;
/// One in this many stays at home.
const PLAYERS_TO_A_DEFENDER: usize = 4;

/// What the state of the flags asks of the bot, in a mode that has them.
pub(super) fn duty(scene: &Scene, atlas: &mut Atlas) -> Option<(Aim, Place)> {
    let (me, field) = (scene.me, &scene.field);
    let own = scene.situation.flag(me.team())?;
    let theirs = scene.situation.flags.iter().find(|flag| flag.team != me.team())?;
    let [own_seen, theirs_seen] = [own, theirs].map(|flag| watch(scene, atlas, flag));
    let at = |aim, point: Vec3| Some((aim, atlas.place_of_item(field, point).or(atlas.place_of_player(field, point))?));
    let distance = |point: Vec3| point.distance(me.origin);

    let mates = scene.situation.teams.iter().filter(|&&(_, team)| team == me.team());
    let (count, rank) = (mates.clone().count(), mates.filter(|(mate, _)| mate.number() > me.client_num).count());
    let is_defender = rank < (count + 1) / PLAYERS_TO_A_DEFENDER;
    let dropped = |flag: &Flag, seen: Option<Sighting>| {
        seen.filter(|_| flag.status == FlagStatus::Dropped).map(|seen| seen.point)
    };

    if me.carried_flag().is_some() {
        return match dropped(own, own_seen).filter(|&point| distance(point) < 1000.0) {
            Some(point) => at(Aim::Return, point),
            None if own.status == FlagStatus::Home => at(Aim::Capture, own.home),
            None => at(Aim::Defend, own.home),
        };
    }
    let loose = [(own, own_seen, Aim::Return), (theirs, theirs_seen, Aim::Attack)];
    let loose = loose.into_iter().filter_map(|(flag, seen, aim)| at(aim, dropped(flag, seen)?));
    let wanted = loose.filter(|&(aim, place)| aim == Aim::Return || !is_defender || distance(place.point) < 1000.0);
    if let Some(nearest) = wanted.min_by_key(|(_, place)| distance(place.point) as i32) {
        return Some(nearest);
    }

    // A thief who is out of sight is on the way to the thieves' own stand.
    let thief = own_seen.filter(|seen| own.status == FlagStatus::Carried && scene.now < seen.at + FRESH);
    let hunt = || thief.and_then(|seen| at(Aim::Return, seen.point)).or_else(|| at(Aim::Search, theirs.home));
    match (own.status, theirs.status) {
        (FlagStatus::Carried, _) if is_defender || thief.is_some_and(|seen| distance(seen.point) < 900.0) => hunt(),
        _ if is_defender => at(Aim::Defend, own.home),
        (_, FlagStatus::Home) => at(Aim::Attack, theirs.home),
        (FlagStatus::Home, FlagStatus::Carried) if distance(theirs.place) > ESCORT_RANGE => {
            at(Aim::Escort, theirs.place)
        }
        (FlagStatus::Home, FlagStatus::Carried) => at(Aim::Escort, own.home),
        (FlagStatus::Carried, _) => hunt(),
        _ => None,
    }
}

/// Where the bot's team believes a flag to be. The team overlay shows its own carrier, and the rest must be seen.
fn watch(scene: &Scene, atlas: &mut Atlas, flag: &Flag) -> Option<Sighting> {
    let (me, now) = (scene.me, scene.now);
    let sighting = atlas.sighting(me.team(), flag.team)?;
    let is_known = flag.status == FlagStatus::Carried && flag.team != me.team();
    let has_looked = |seen: &Sighting| seen.point.distance(me.origin) < 64.0 && seen.point.distance(flag.place) > 128.0;
    if flag.status == FlagStatus::Home {
        *sighting = None;
    } else if is_known || flag.place.distance(me.origin) < SIGHT && scene.sees(flag.place + Vec3::Z * 24.0, 0.0) {
        *sighting = Some(Sighting { point: flag.place, at: now });
    } else {
        sighting.take_if(|seen| has_looked(seen));
    }
    *sighting
}
