//! Movement, trajectories, weapons and items: what server and prediction share.
