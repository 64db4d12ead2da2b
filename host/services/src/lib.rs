//! What server and client share: console, files, sandbox and their syscalls.
