//! How a material will probably be drawn, so that its programs are compiled as a level loads and not in a fight.

use temblor_renderer::*;

pub(crate) struct Guess {
    /// Whether it is on a frame's own triangles.
    pub(crate) streamed: bool,
    pub(crate) posed: bool,
    pub(crate) copied: bool,
}

const STILL: Guess = Guess { streamed: false, posed: false, copied: false };

pub(crate) fn guesses(look: &Look) -> &'static [Guess] {
    if look.stages.iter().any(|stage| stage.color == ColorGen::Diffuse) {
        &[STILL, Guess { posed: true, ..STILL }, Guess { copied: true, ..STILL }]
    } else if look.stages.iter().any(|stage| stage.tc_gen == TcGen::Lightmap) {
        &[STILL]
    } else {
        &[Guess { streamed: true, ..STILL }]
    }
}
