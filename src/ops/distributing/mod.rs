//! distributing
