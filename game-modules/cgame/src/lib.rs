//! The stock client game: prediction, presentation and HUD.
