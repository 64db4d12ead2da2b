//! Things that show for a while, and fade at the end.

use std::collections::VecDeque;

const FADE_TIME: f32 = 250.0;

/// The latest `MOST` things that have happened, each of which shows for `TIME` milliseconds.
pub(crate) struct Timed<T, const TIME: i32, const MOST: usize = 1>(VecDeque<(T, i32)>);

impl<T, const TIME: i32, const MOST: usize> Default for Timed<T, TIME, MOST> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const TIME: i32, const MOST: usize> Timed<T, TIME, MOST> {
    pub(crate) fn show(&mut self, thing: T, now: i32) {
        self.0.drain(..(self.0.len() + 1).saturating_sub(MOST));
        self.0.push_back((thing, now));
    }

    /// Those that still show, oldest first, each with its opacity.
    pub(crate) fn all_shown(&self, now: i32) -> impl DoubleEndedIterator<Item = (&T, f32)> {
        let fading = self.0.iter().map(move |(thing, since)| (thing, (TIME - (now - since)) as f32 / FADE_TIME));
        fading.filter(|&(_, opacity)| opacity > 0.0).map(|(thing, opacity)| (thing, opacity.min(1.0)))
    }

    /// The newest, if it still shows.
    pub(crate) fn shown(&self, now: i32) -> Option<(&T, f32)> {
        self.all_shown(now).next_back()
    }

    /// The newest, however old.
    pub(crate) fn latest(&self) -> Option<&T> {
        self.0.back().map(|(thing, _)| thing)
    }

    /// How much of the newest one's time is left, from 1 to 0.
    pub(crate) fn left(&self, now: i32) -> f32 {
        self.0.back().map_or(0.0, |(_, since)| (1.0 - (now - since) as f32 / TIME as f32).clamp(0.0, 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_make_room_and_the_rest_fade_in_turn() {
        let mut feed = Timed::<char, 1000, 2>::default();
        [('a', 0), ('b', 100), ('c', 600)].into_iter().for_each(|(line, now)| feed.show(line, now));
        let at = |now| feed.all_shown(now).map(|(&line, opacity)| (line, opacity)).collect::<Vec<_>>();
        assert_eq!([at(975), at(1100), at(1600)], [vec![('b', 0.5), ('c', 1.0)], vec![('c', 1.0)], vec![]]);
    }
}
