//! The positional mixer and sound output.
