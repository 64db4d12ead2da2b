//! Fuzzes [`temblor_fuzz::configs`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(configs);
