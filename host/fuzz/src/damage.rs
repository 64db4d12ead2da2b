//! Each target on a few hundred damaged seeds, which are the same in every run.

use fastrand::Rng;

const CASES: u64 = 400;
/// Counts and offsets at their edges, and as reals infinity, NaN and the greatest.
const WORDS: [u32; 10] =
    [0, 1, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, u32::MAX, 0x7f80_0000, 0x7fc0_0000, 0x7f7f_ffff];

macro_rules! tests {
    ($($target:ident)*) => {$(
        #[test]
        fn $target() {
            try_on(&crate::$target::seeds(), crate::$target::read);
        }
    )*};
}

tests! {
    archives bot_files bytecode configs demos images map_sources maps materials menus
    models navigation older_maps packets recordings sounds
}

fn try_on(seeds: &[Vec<u8>], read: fn(&[u8]) -> bool) {
    for (number, seed) in seeds.iter().enumerate() {
        assert!(read(seed), "seed {number} is refused");
    }
    let is_accepted = |&case: &u64| {
        let random = &mut Rng::with_seed(case);
        let mut input = seeds[random.usize(..seeds.len())].clone();
        (0..random.u8(1..4)).for_each(|_| harm(&mut input, random));
        std::panic::catch_unwind(|| read(&input)).unwrap_or_else(|_| panic!("case {case}: {}", input.escape_ascii()))
    };
    let accepted = (0..CASES).filter(is_accepted).count() as u64;
    assert!((1..CASES).contains(&accepted), "{accepted} of {CASES} are accepted, so one side is never tried");
}

fn harm(input: &mut Vec<u8>, random: &mut Rng) {
    let (at, length) = (random.usize(..=input.len()), input.len());
    let end = length.min(at + random.usize(1..40));
    match random.u8(..8) {
        0 => input.truncate(at),
        1 => drop(input.drain(at..end)),
        2 => input.extend_from_within(at..end),
        3 | 4 => input.iter_mut().skip(at).take(1).for_each(|byte| *byte = random.u8(..)),
        _ => {
            let word = if random.bool() { WORDS[random.usize(..WORDS.len())] } else { random.u32(..300) };
            input.iter_mut().skip(at / 4 * 4).zip(word.to_le_bytes()).for_each(|(byte, new)| *byte = new);
        }
    }
}
