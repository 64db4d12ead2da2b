//! Transports that carry datagrams.
