//! The Temblor game.

fn main() {}
