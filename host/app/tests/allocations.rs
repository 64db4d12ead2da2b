//! What a frame asks of the heap. This counts for the whole program, so it is the only test in it.

mod common;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

use common::Game;

#[global_allocator]
static COUNTED: &StatsAlloc<std::alloc::System> = &INSTRUMENTED_SYSTEM;

/// The median of 500 frames, once as many have filled the buffers.
fn allocations_in_a_frame(commands: &str) -> usize {
    let mut game = Game::new(commands);
    let mut count = |_| {
        let region = Region::new(COUNTED);
        game.headless.frame().unwrap();
        game.headless.engine.client().scene().finish().unwrap();
        region.change().allocations + region.change().reallocations
    };
    let mut counts: Vec<usize> = (0..1000).map(&mut count).skip(500).collect();
    assert!(game.headless.engine.client().scene().speeds().surfaces > 0);
    counts.sort_unstable();
    println!("{commands}: a median of {} allocations, and at most {}", counts[250], counts[499]);
    counts[250]
}

#[test]
fn a_frame_allocates_only_for_the_messages_that_it_handles() {
    let counts = ["+demo demo088-test1", "+set timedemo 1 +demo demo088-test1", "+set bot_minplayers 4 +map oa_dm1"]
        .map(allocations_in_a_frame);
    assert!(counts[0] == 0 && counts[1] <= 2 && counts[2] <= 10, "{counts:?}");
}
