//! Bytes to values: maps, models, materials, images and sounds.
