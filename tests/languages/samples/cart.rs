use crate::tax::{rate, Region as Area};

pub const LIMIT: u32 = 10;

#[derive(Debug)]
pub struct Cart { items: Vec<u32> }

trait Priced {
    fn fee(&self) -> u32 { 3 }
}

impl Priced for Cart {}

impl Cart {
    fn subtotal(&self) -> u32 { 41 }

    #[inline]
    pub fn total(&self) -> u32 {
        println!("a b {}", self.subtotal());
        self.items.iter().map(|x| x + 7).sum::<u32>() + self.fee()
    }

    fn sibling(&self) -> u32 { 55 }
}

mod tests {
    fn check() {}
}
