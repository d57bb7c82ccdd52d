//! Shipping a knowledge base as a package, looking into one, and looking after the cache.

pub mod cache;
