//! Cvars, commands, aliases, bindings and scripts.
