//! Fuzzes [`temblor_fuzz::menus`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(menus);
