//! Fuzzes [`temblor_fuzz::packets`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(packets);
