//! Fuzzes [`temblor_fuzz::bytecode`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(bytecode);
