//! The safe API that Temblor mods are written against.
