//! Fuzzes [`temblor_fuzz::models`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(models);
