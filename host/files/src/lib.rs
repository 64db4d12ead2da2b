//! The search path over folders and pk3 archives.
