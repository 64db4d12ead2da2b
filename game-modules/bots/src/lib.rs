//! Opponents that play through user commands.
