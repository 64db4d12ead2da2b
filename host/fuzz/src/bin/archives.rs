//! Fuzzes [`temblor_fuzz::archives`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(archives);
