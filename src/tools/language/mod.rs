//! What players read, in Japanese or English.
