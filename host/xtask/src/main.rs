//! Set-up, build, test and play.

fn main() {}
