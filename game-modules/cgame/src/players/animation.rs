//! A player model's animations.

pub(crate) use temblor_rules::Animations;
