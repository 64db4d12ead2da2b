//! The connection, user commands and the syscalls of cgame and ui.
