//! Syscall numbers and structs of the module ABI, declared once for both sides.
