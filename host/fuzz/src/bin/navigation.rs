//! Fuzzes [`temblor_fuzz::navigation`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(navigation);
