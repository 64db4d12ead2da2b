//! Fuzzes [`temblor_fuzz::demos`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(demos);
