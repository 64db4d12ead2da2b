//! What a frame asks of the host's heap; modules and renderers have their own. This counts for the whole program, so
//! it is the only test in it.

mod common;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use common::Game;

#[global_allocator]
static COUNTED: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

/// The median and the mean of 2,000 frames, once 1,500 have filled the buffers.
fn allocations_in_a_frame(commands: &str) -> (usize, usize) {
    let mut game = Game::new(commands);
    let mut count = |_| {
        let region = Region::new(COUNTED);
        game.headless.frame().unwrap();
        game.headless.engine.client().scene().finish().unwrap();
        region.change().allocations + region.change().reallocations
    };
    let mut counts: Vec<usize> = (0..3500).map(&mut count).skip(1500).collect();
    assert!(game.headless.engine.client().scene().speeds().surfaces > 0);
    counts.sort_unstable();
    let (median, mean) = (counts[counts.len() / 2], counts.iter().sum::<usize>().div_ceil(counts.len()));
    println!("{commands}: a median of {median} allocations, and a mean of {mean}");
    (median, mean)
}

#[test]
fn a_frame_allocates_only_for_its_messages_and_for_what_is_new() {
    let (median, mean) = allocations_in_a_frame("+demo demo088-test1");
    assert!(median == 0 && mean <= 5);
    let (median, mean) = allocations_in_a_frame("+set bot_minplayers 4 +map oa_dm1");
    assert!(median <= 10 && mean <= 20);
}
