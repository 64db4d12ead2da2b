//! Fuzzes [`temblor_fuzz::recordings`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(recordings);
