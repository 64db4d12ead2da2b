//! This counts for the whole program, so it is the only test in it.

mod common;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use temblor_renderer::Options;
use temblor_soft::{Instructions, Soft};

use common::*;

#[global_allocator]
static COUNTED: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_frame_allocates_nothing_once_one_like_it_has_been_drawn() {
    let (mut sketch, mut soft) = (Sketch::random(1), Soft::with(Some(2), Instructions::Best).unwrap());
    sketch.options = Options { render_scale: 0.75, gamma: 1.2, ..Options::default() };
    let mut pixels = sketch.draw(&mut soft, VIEW);
    let mut allocates = || {
        let region = Region::new(COUNTED);
        sketch.draw_into(&mut soft, VIEW, &mut pixels);
        region.change().allocations + region.change().reallocations > 0
    };
    // Rayon's queue takes a new block for every 63 pictures, and a thread that starts late takes a few.
    let frames = (0..300).filter(|_| allocates()).count();
    assert!(frames < 20, "{frames} of 300 frames allocated");
}
