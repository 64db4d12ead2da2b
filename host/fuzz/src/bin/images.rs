//! Fuzzes [`temblor_fuzz::images`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(images);
