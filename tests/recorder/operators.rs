// Reads raw pairs (x, y), and writes the results for each.

#![allow(dead_code, unused)]

use std::io::{stdin, stdout, Read, Write};

type Part = $part;
type Z = num_complex::Complex<Part>;

fn real(z: Z) -> Part { z.re }
fn imag(z: Z) -> Part { z.im }
fn conj(z: Z) -> Z { z.conj() }

fn read_part() -> Option<Part> {
    let mut bytes = [0; std::mem::size_of::<Part>()];
    stdin().read_exact(&mut bytes).ok()?;
    Some(Part::from_ne_bytes(bytes))
}

fn read_complex() -> Option<Z> {
    Some(Z::new(read_part()?, read_part()?))
}

fn main() {
    while let (Some(x), Some(y)) = (read_complex(), read_complex()) {
        for z in [$results] {
            stdout().write_all(&[z.re.to_ne_bytes(), z.im.to_ne_bytes()].concat()).unwrap();
        }
    }
}
