//! Fuzzes [`temblor_fuzz::maps`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(maps);
