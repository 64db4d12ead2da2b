//! The Temblor dedicated server.

fn main() {}
