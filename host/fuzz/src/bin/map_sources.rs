//! Fuzzes [`temblor_fuzz::map_sources`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(map_sources);
