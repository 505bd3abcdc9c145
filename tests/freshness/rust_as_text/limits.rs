pub fn max_depth() -> u8 {
    4
}

pub fn max_width() -> u8 {
    80
}
