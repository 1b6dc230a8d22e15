//! Text for const code, which has no `format!`.

use crate::int::Int;

/// Text in a buffer. What does not fit is left out.
pub(super) struct Message<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Message<N> {
    pub const fn new() -> Self {
        Self {
            bytes: [0; N],
            len: 0,
        }
    }

    pub const fn push(&mut self, text: &str) {
        if self.len + text.len() <= N {
            self.bytes
                .split_at_mut(self.len)
                .1
                .split_at_mut(text.len())
                .0
                .copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
    }

    pub const fn text(&self) -> &str {
        super::text(self.bytes.split_at(self.len).0)
    }
}

/// An integer in decimal.
pub(super) struct Digits {
    bytes: [u8; 40],
    start: usize,
}

impl Digits {
    pub const fn new(int: Int) -> Self {
        let (mut digits, mut rest) = (
            Self {
                bytes: [b'-'; 40],
                start: 40,
            },
            int.magnitude,
        );
        loop {
            digits.start -= 1;
            digits.bytes[digits.start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                digits.start -= int.negative as usize;
                return digits;
            }
        }
    }

    pub const fn of(count: usize) -> Self {
        Self::new(Int {
            negative: false,
            magnitude: count as u128,
        })
    }

    pub const fn text(&self) -> &str {
        super::text(self.bytes.split_at(self.start).1)
    }
}

/// Stops the build, with the message made of `parts`.
#[track_caller]
pub(super) const fn refuse(mut parts: &[&str]) -> ! {
    let mut message = Message::<2048>::new();
    while let [part, rest @ ..] = parts {
        message.push(part);
        parts = rest;
    }
    panic!("{}", message.text())
}
