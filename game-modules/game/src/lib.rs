//! The stock server game.
