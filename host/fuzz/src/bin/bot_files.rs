//! Fuzzes [`temblor_fuzz::bot_files`].

#![cfg_attr(fuzzing, no_main)]

temblor_fuzz::program!(bot_files);
