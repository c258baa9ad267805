#[repr(C)]
pub struct Complex {
    re: f64,
    im: f64,
}

#[no_mangle]
pub extern "C" fn divide(x: Complex, y: Complex) -> Complex {
    let denom = y.re * y.re + y.im * y.im;
    Complex {
        re: (x.re * y.re + x.im * y.im) / denom,
        im: (x.im * y.re - x.re * y.im) / denom,
    }
}
