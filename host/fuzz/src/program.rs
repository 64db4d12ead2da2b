//! What makes a target a program.

use std::path::Path;

/// The body of a target's program.
#[cfg(fuzzing)]
#[macro_export]
macro_rules! program {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::write_seeds(stringify!($target), &$crate::$target::seeds()), |input| {
            $crate::$target::read(input);
        });
    };
}

/// The body of a target's program. It is empty unless `cargo fuzz` builds it, so an ordinary build needs no C++.
#[cfg(not(fuzzing))]
#[macro_export]
macro_rules! program {
    ($target:ident) => {
        fn main() -> Result<(), &'static str> {
            let _: fn(&[u8]) -> bool = $crate::$target::read;
            Err("a fuzz target is built and run by `cargo fuzz`: see docs/limits.md")
        }
    };
}

/// Puts a target's seeds where `cargo fuzz` keeps its corpus.
pub fn write_seeds(target: &str, seeds: &[Vec<u8>]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    for (number, seed) in seeds.iter().enumerate() {
        temblor_fixtures::write(folder.join(format!("seed-{number}")), seed);
    }
}
