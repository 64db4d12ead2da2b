//! Fuzzes [`temblor_fuzz::older_maps`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(older_maps);
