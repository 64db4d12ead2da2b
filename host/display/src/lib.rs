//! GL contexts for a window, or for no display at all.
