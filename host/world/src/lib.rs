//! Collision, PVS and areas.
