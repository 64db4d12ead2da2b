//! The stock game's rules, as clients see them: the real wasm module, in the real server, over the real protocol.

mod arena;
mod rig;

mod bots;
mod entities;
mod flow;
mod items;
mod listed;
mod lists;
mod maps;
mod modes;
mod movers;
mod older;
mod overflow;
mod people;
mod physics;
mod text;
mod uptime;
mod weapons;
