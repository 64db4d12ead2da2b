//! Quake text: byte strings, tokenisers, info strings and colour codes.
