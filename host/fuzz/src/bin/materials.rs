//! Fuzzes [`temblor_fuzz::materials`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(materials);
