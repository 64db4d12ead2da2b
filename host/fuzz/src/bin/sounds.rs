//! Fuzzes [`temblor_fuzz::sounds`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(sounds);
