//! The stock menus.
