//! Clients, snapshots and the game module's syscalls.
