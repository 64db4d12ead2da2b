//! Builds the stock modules and renderers, and embeds them.
