//! The renderer ABI, its safe wrapper and shared material maths.
